#include "base/writer.h"
#include "compare/report/page_text.h"
#include "compare/report/pictures.h"

#include <string.h>
#include <unistd.h>

/* As page.html has it. */
#define PAGE_MARK "<meta name=\"generator\" content=\"Tessera\">"

static tsr_bytes bytes_of(const char *text) {
    return (tsr_bytes){(const uint8_t *)text, strlen(text)};
}

/* A file with something in it, but not `mark`, was named by mistake. */
static bool check_replaceable(const char *path, const char *mark, const char *kind, tsr_error *err) {
    if (access(path, F_OK)) return true;
    tsr_arena arena = {0};
    tsr_bytes old;
    const bool ok = tsr_file_read(path, &arena, &old, err) &&
                    (!old.size || strstr((const char *)old.data, mark) ||
                     tsr_fail(err, TSR_ERR_INVALID, "will not overwrite %s, which is not %s", path, kind));
    tsr_arena_free(&arena);
    return ok;
}

static bool start(tsr_report *report, const char *folder, tsr_error *err) {
    report->folder = tsr_path_join(&report->arena, folder, "");
    report->page = tsr_path_join(&report->arena, folder, "index.html");
    if (!report->folder || !report->page) return tsr_fail_memory(err);
    /* Without results, the page says that the check did not finish. */
    return check_replaceable(report->page, PAGE_MARK, "a Tessera report", err) &&
           tsr_report_finish(report, "null", err) && tsr_report_clear_pictures(report, err);
}

tsr_report *tsr_report_open(const char *folder, tsr_error *err) {
    tsr_report *report = tsr_alloc_zeroed(1, sizeof *report);
    if (report ? start(report, folder, err) : tsr_fail_memory(err)) return report;
    tsr_report_free(report);
    return NULL;
}

/* JSON has '<' only in strings, where its escape means the same and cannot end the script element. */
bool tsr_report_finish(tsr_report *report, const char *results, tsr_error *err) {
    static const char ESCAPE[] = "\\u003c";
    size_t size = sizeof TSR_PAGE_HEAD + sizeof TSR_PAGE_TAIL;
    for (const char *c = results; *c; c++)
        size += *c == '<' ? strlen(ESCAPE) : 1;
    if (!TSR_LIST_RESERVE(&report->text, size)) return tsr_fail_memory(err);
    char *end = stpcpy(report->text.items, TSR_PAGE_HEAD);
    for (const char *c = results; *c; c++)
        end = *c == '<' ? stpcpy(end, ESCAPE) : mempcpy(end, c, 1);
    memcpy(end, TSR_PAGE_TAIL, sizeof TSR_PAGE_TAIL);
    return tsr_file_write(report->page, bytes_of(report->text.items), err);
}

const char *tsr_report_path(const tsr_report *report) {
    return report->page;
}

void tsr_report_free(tsr_report *report) {
    if (!report) return;
    tsr_arena_free(&report->arena);
    tsr_png_encoder_free(&report->encoder);
    tsr_image_free(&report->drawing);
    tsr_free(report->text.items);
    tsr_free(report);
}

bool tsr_junit_start(const char *path, tsr_error *err) {
    return tsr_is_stream(path) ||
           (check_replaceable(path, "<testsuite", "a JUnit file", err) && tsr_junit_finish(path, "", err));
}

bool tsr_junit_finish(const char *path, const char *xml, tsr_error *err) {
    return tsr_file_write(path, bytes_of(xml), err);
}
