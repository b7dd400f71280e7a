/* The results as JUnit XML, with one test case for each input. */
#include "check.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* XML 1.0 has no way to write most control characters. */
static void put_text(FILE *out, const char *text) {
    char *printable = strdup(text);
    if (!printable) run_out_of_memory();
    make_printable(printable);
    for (const char *c = printable; *c; c++) {
        switch (*c) {
        case '&': fputs("&amp;", out); break;
        case '<': fputs("&lt;", out); break;
        case '>': fputs("&gt;", out); break;
        case '"': fputs("&quot;", out); break;
        default: fputc(*c, out); break;
        }
    }
    free(printable);
}

static void put_attribute(FILE *out, const char *name, const cJSON *value) {
    fprintf(out, " %s=\"", name);
    put_text(out, value->valuestring);
    fputc('"', out);
}

static void put_line(FILE *out, const char *label, const cJSON *value) {
    fputs(label, out);
    put_text(out, value->valuestring);
    fputc('\n', out);
}

/* Some readers show only the message, and others only the element's text. */
static void put_problem(FILE *out, const char *element, const cJSON *test) {
    const cJSON *message = member(test, "message"), *accept = member(test, "accept"), *note;
    fprintf(out, ">\n      <%s", element);
    put_attribute(out, "message", message);
    put_line(out, ">", message);
    cJSON_ArrayForEach(note, member(test, "notes")) put_line(out, "", note);
    if (accept) put_line(out, "To accept: ", accept);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void put_test(FILE *out, const cJSON *test) {
    const char *status = member(test, "status")->valuestring;
    fputs("    <testcase classname=\"tessera\"", out);
    put_attribute(out, "name", member(test, "name"));
    put_attribute(out, "file", member(test, "input"));
    fprintf(out, " time=\"%.3f\"", member(test, "seconds")->valuedouble);
    if (strcmp(status, "failed") == 0)
        put_problem(out, "failure", test);
    else if (strcmp(status, "error") == 0)
        put_problem(out, "error", test);
    else
        fputs("/>\n", out);
}

char *junit_text(const cJSON *results) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) run_out_of_memory();
    const cJSON *tests = member(results, "tests"), *test;
    double seconds = 0;
    cJSON_ArrayForEach(test, tests) seconds += member(test, "seconds")->valuedouble;
    const char *totals =
        lasting_text("name=\"tessera\" tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\"",
                     cJSON_GetArraySize(tests), member(results, "failed")->valueint,
                     member(results, "errors")->valueint, seconds);
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n", totals,
            totals);
    cJSON_ArrayForEach(test, tests) put_test(out, test);
    fputs("  </testsuite>\n</testsuites>\n", out);
    if (fclose(out)) run_out_of_memory();
    return text;
}
