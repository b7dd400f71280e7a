/* A page opened from disk may show a picture but not read its pixels. So each frame also has a
 * script that holds its golden and actual pictures, which the page loads to show their values. */
#include "compare/report/pictures.h"

#include "base/writer.h"

#include <dirent.h>
#include <errno.h>
#include <resolv.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GOLDEN, ACTUAL, DIFF, VALUES, FILE_COUNT };

static const char *const ENDINGS[FILE_COUNT] = {"-golden.png", "-actual.png", "-diff.png", "-values.js"};

static bool path_of(const tsr_report *report, const char *start, int file, char path[PATH_MAX],
                    tsr_error *err) {
    return snprintf(path, PATH_MAX, "%s%s%s", report->folder, start, ENDINGS[file]) < PATH_MAX ||
           tsr_fail(err, TSR_ERR_LIMIT, "the path is too long: %s", path);
}

/* Adds a call of the page's addValues() to the script. */
static bool add_to_script(tsr_report *report, const char *start, int file, tsr_bytes png) {
    enum { ROOM_FOR_CODE = 64 };
    const size_t room = strlen(start) + png.size / 3 * 4 + ROOM_FOR_CODE;
    if (!TSR_LIST_RESERVE(&report->text, report->text.count + room)) return false;
    char *end = report->text.items + report->text.count;
    const int head = sprintf(end, "addValues(\"%s%s\", \"", start, ENDINGS[file]);
    end += head + b64_ntop(png.data, png.size, end + head, room - (size_t)head);
    report->text.count = (size_t)(stpcpy(end, "\");\n") - report->text.items);
    return true;
}

static bool write_picture(tsr_report *report, const char *start, int file, const tsr_image *image,
                          int threads, tsr_error *err) {
    char path[PATH_MAX];
    tsr_bytes png;
    return path_of(report, start, file, path, err) &&
           tsr_png_encode(&report->encoder, image, threads, &png, err) && tsr_file_write(path, png, err) &&
           (file == DIFF || add_to_script(report, start, file, png) || tsr_fail_memory(err));
}

static bool write_files(tsr_report *report, const char *start, const tsr_report_frame *frame,
                        tsr_error *err) {
    report->text.count = 0;
    if (!write_picture(report, start, ACTUAL, frame->actual, frame->threads, err)) return false;
    if (frame->golden && !(write_picture(report, start, GOLDEN, frame->golden, frame->threads, err) &&
                           tsr_draw_differences(frame->map, frame->actual, &report->drawing, err) &&
                           write_picture(report, start, DIFF, &report->drawing, frame->threads, err)))
        return false;
    char path[PATH_MAX];
    return path_of(report, start, VALUES, path, err) &&
           tsr_file_write(path, (tsr_bytes){(const uint8_t *)report->text.items, report->text.count}, err);
}

const char *tsr_report_add_pictures(tsr_report *report, const tsr_report_frame *frame, tsr_error *err) {
    const char *start =
        tsr_arena_format(&report->arena, TSR_REPORT_PICTURES "/%zu-%04d", frame->test, frame->number);
    if (!start) tsr_fail_memory(err);
    return start && write_files(report, start, frame, err) ? start : NULL;
}

void tsr_report_remove_pictures(const tsr_report *report, const char *start) {
    char path[PATH_MAX];
    tsr_error ignored;
    for (int file = 0; file < FILE_COUNT; file++)
        if (path_of(report, start, file, path, &ignored)) unlink(path);
}

static bool is_picture_name(const char *name) {
    int length = 0;
    sscanf(name, "%*[0-9]-%*[0-9]%n", &length);
    for (int file = 0; length && file < FILE_COUNT; file++)
        if (strcmp(name + length, ENDINGS[file]) == 0) return true;
    return false;
}

bool tsr_report_clear_pictures(tsr_report *report, tsr_error *err) {
    const char *path = tsr_path_join(&report->arena, report->folder, TSR_REPORT_PICTURES);
    if (!path) return tsr_fail_memory(err);
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || tsr_fail(err, TSR_ERR_IO, "%s: cannot search: %s", path, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        ok = !is_picture_name(entry->d_name) || unlinkat(dirfd(folder), entry->d_name, 0) == 0 ||
             tsr_fail(err, TSR_ERR_IO, "%s/%s: cannot remove: %s", path, entry->d_name, strerror(errno));
    closedir(folder);
    rmdir(path); /* if nothing else is in it */
    return ok;
}
