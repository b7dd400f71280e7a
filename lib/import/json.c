#include "import/json.h"

#include "base/budget.h"
#include "import/encoding.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { BLOCK_OVERHEAD = 16, SMALLEST_BLOCK = 32 }; /* of malloc */

/* cJSON says only where it stopped, and lets some mistakes pass. So one scan goes first: it blanks
 * comments, which keeps positions, and names the mistakes that people make by hand. */
typedef struct scanner {
    const char *original;
    char *text; /* our own copy, ending in a NUL */
    size_t size;
    const char *name;
    tsr_error *err;
    const char *last_token;
    const char *open[CJSON_NESTING_LIMIT]; /* the brackets not yet closed */
    int depth;
    size_t most_values, string_bytes; /* that cJSON will allocate */
} scanner;

static bool blame(const scanner *s, const char *place) {
    size_t line = 1, column = 1;
    for (const char *c = s->text; c < place; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) line++, column = 0;
        if ((s->original[c - s->text] & 0xc0) != 0x80) column++; /* characters, not bytes */
    }
    return tsr_fail_in(s->err, "%s:%zu:%zu", s->name, line, column);
}

#define fail_at(s, place, ...) (tsr_error_set((s)->err, TSR_ERR_INVALID, __VA_ARGS__), blame(s, place))

static bool blank_comment(const scanner *s, char *start) {
    char *end = start[1] == '/' ? start + strcspn(start, "\r\n") : strstr(start + 2, "*/");
    if (!end) return fail_at(s, start, "this comment is never closed with */");
    if (start[1] == '*') end += 2;
    for (char *c = start; c < end; c++)
        if (*c != '\r' && *c != '\n') *c = ' ';
    return true;
}

/* Moves `cursor` from a string's opening quote to its closing one. */
static bool skip_string(scanner *s, char **cursor) {
    char *c = *cursor + 1;
    for (c += strcspn(c, "\"\\\r\n"); *c == '\\' && c[1]; c += 2 + strcspn(c + 2, "\"\\\r\n"))
        if (!strncmp(c, "\\u0000", 6)) return fail_at(s, c, "a string cannot hold \\u0000");
    if (*c != '"') return fail_at(s, *cursor, "this string is not closed on its line");
    s->string_bytes += (size_t)(c - *cursor) + SMALLEST_BLOCK;
    *cursor = c;
    return true;
}

/* Moves `cursor` from a number's first character to its last. cJSON would stop in the middle of a long one.
 */
static bool skip_number(const scanner *s, char **cursor) {
    enum { LONGEST_NUMBER = 63 };
    const size_t length = strspn(*cursor, "0123456789+-.eE");
    if (length > LONGEST_NUMBER)
        return fail_at(s, *cursor, "a number may have at most %d characters", LONGEST_NUMBER);
    *cursor += length - 1;
    return true;
}

static bool open_bracket(scanner *s, const char *bracket) {
    if (s->depth == CJSON_NESTING_LIMIT) {
        tsr_error_set(s->err, TSR_ERR_LIMIT, "nested more than %d levels deep", CJSON_NESTING_LIMIT);
        return blame(s, bracket);
    }
    s->open[s->depth++] = bracket;
    return true;
}

static bool close_bracket(scanner *s, const char *bracket) {
    if (s->depth == 0) return fail_at(s, bracket, "'%c' has nothing to close", *bracket);
    if (*s->last_token == ',') return fail_at(s, s->last_token, "trailing comma before '%c'", *bracket);
    const char expected = *s->open[--s->depth] == '{' ? '}' : ']';
    return *bracket == expected || fail_at(s, bracket, "expected '%c', not '%c'", expected, *bracket);
}

static bool key_is_due(const scanner *s) {
    return s->depth > 0 && *s->open[s->depth - 1] == '{' && (*s->last_token == '{' || *s->last_token == ',');
}

static bool scan_token(scanner *s, char **cursor) {
    const char *c = *cursor;
    if (*c == '}' || *c == ']') return close_bracket(s, c);
    if (*c == '"') return skip_string(s, cursor);
    if (*c == '\'' || !strncmp(c, "\u201c", 3)) return fail_at(s, c, "strings take straight double quotes");
    if (!strncmp(c, "\u00a0", 2)) return fail_at(s, c, "a no-break space; use a plain one");
    if (key_is_due(s)) return fail_at(s, c, "expected a key in double quotes");
    if (*c == '-' || (*c >= '0' && *c <= '9')) return skip_number(s, cursor);
    return (*c != '{' && *c != '[') || open_bracket(s, c);
}

static bool scan(scanner *s, tsr_json_dialect dialect) {
    const size_t length = strlen(s->text);
    if (length < s->size) return fail_at(s, s->text + length, "a zero byte: expected JSON, not binary data");
    for (char *c = s->text + strspn(s->text, SPACES); *c; c += 1 + strspn(c + 1, SPACES)) {
        if (*c == '/' && (c[1] == '/' || c[1] == '*')) {
            if (dialect == TSR_JSON_PLAIN) return fail_at(s, c, "comments are not allowed here");
            if (!blank_comment(s, c)) return false;
            continue;
        }
        /* Whatever follows the outermost value is junk, which cJSON's stopping there will show. */
        if (s->depth == 0 && s->last_token) return true;
        if (!scan_token(s, &c)) return false;
        s->last_token = c;
        s->most_values += *c == ',' || *c == '[' || *c == '{';
    }
    if (!s->last_token) return fail_at(s, s->text, "the text is empty; expected JSON");
    if (s->depth == 0) return true;
    const char *bracket = s->open[s->depth - 1];
    return fail_at(s, bracket, "the text ends before this '%c' is closed", *bracket);
}

static bool explain_failure(const scanner *s, const char *place) {
    if (*place == '\\')
        return fail_at(s, place, "not an escape of JSON; write \\\\ for a backslash, or use / in a path");
    const char *before = place;
    while (before > s->text && strchr(SPACES, before[-1]))
        before--;
    if (before == s->text || strchr(":,[", before[-1]))
        return fail_at(s, place, "expected a value: a number such as 0.5, a \"string\", [, {, true or false");
    return fail_at(s, place, "expected a comma, a colon or a closing bracket here");
}

static cJSON *parse_scanned(const scanner *s) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!tsr_budget_has_room(s->most_values * (sizeof(cJSON) + BLOCK_OVERHEAD) + s->string_bytes)) {
        tsr_error_set(s->err, TSR_ERR_MEMORY, "%s: out of memory", s->name);
        return NULL;
    }
    const char *end = s->text;
    pthread_mutex_lock(&lock);
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(s->text, s->size + 1, &end, false);
    const bool out_of_memory = !root && errno == ENOMEM;
    pthread_mutex_unlock(&lock);

    end += strspn(end, SPACES);
    if (root && !*end) return root;
    if (root)
        fail_at(s, end, "trailing junk after the end of the JSON value");
    else if (out_of_memory)
        tsr_error_set(s->err, TSR_ERR_MEMORY, "%s: out of memory", s->name);
    else
        explain_failure(s, end);
    cJSON_Delete(root);
    return NULL;
}

static cJSON *parse_utf8(tsr_bytes text, const char *name, tsr_json_dialect dialect, tsr_error *err) {
    while (text.size && !text.data[text.size - 1])
        text.size--; /* the end of a C string */
    scanner s = {.original = (const char *)text.data,
                 .text = tsr_alloc(text.size + 1, 1),
                 .size = text.size,
                 .name = name,
                 .err = err};
    if (!s.text) {
        tsr_error_set(err, TSR_ERR_MEMORY, "%s: out of memory", name);
        return NULL;
    }
    if (text.size) memcpy(s.text, text.data, text.size);
    s.text[text.size] = 0;
    cJSON *root = scan(&s, dialect) ? parse_scanned(&s) : NULL;
    tsr_free(s.text);
    return root;
}

cJSON *tsr_json_parse(tsr_bytes text, const char *name, tsr_json_dialect dialect, tsr_error *err) {
    tsr_arena decoded = {0};
    const bool is_text = tsr_text_decode(&text, &decoded, err) || tsr_fail_in(err, "%s", name);
    cJSON *root = is_text ? parse_utf8(text, name, dialect, err) : NULL;
    tsr_arena_free(&decoded);
    return root;
}
