#include "compare/golden_files.h"

#include "image/png_revision.h"
#include "import/model.h"
#include "render/layout.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

int tsr_frame_of_file(const char *name) {
    const char *extension = tsr_path_extension(name);
    return strcmp(extension, ".png") == 0 ? tsr_frame_of_digits(name, (size_t)(extension - name)) : -1;
}

bool tsr_is_own_picture(const char *path) {
    struct stat status;
    tsr_arena arena = {0};
    tsr_bytes file;
    tsr_error ignored;
    const bool is_own = lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                        tsr_file_read(path, &arena, &file, &ignored) &&
                        tsr_png_revision(file) != TSR_NO_REVISION;
    tsr_arena_free(&arena);
    return is_own;
}

static const char *escape_wildcards(tsr_arena *arena, const char *text) {
    char *escaped = tsr_arena_alloc(arena, strlen(text) + 1, 2);
    for (char *end = escaped; end && *text; text++) {
        if (strchr("\\*?[", *text)) *end++ = '\\';
        *end++ = *text;
    }
    return escaped;
}

/* NAME.v2.json matches the pattern too, but has another name. */
static bool is_scene_named(const char *path, const char *name) {
    const char *extension = tsr_path_extension(path);
    return (size_t)(extension - tsr_path_name(path)) == strlen(tsr_path_name(name)) &&
           (strcasecmp(extension, ".json") == 0 || tsr_is_model_path(path));
}

bool tsr_find_scene_named(const char *folder, bool one_down, const char *name, tsr_arena *arena,
                          const char **found) {
    *found = NULL;
    const char *start = escape_wildcards(arena, folder), *end = escape_wildcards(arena, name);
    const char *pattern =
        start && end ? tsr_arena_format(arena, "%s/%s%s.*", start, one_down ? "*/" : "", end) : NULL;
    if (!pattern) return false;
    glob_t matches = {0};
    bool ok = glob(pattern, 0, NULL, &matches) != GLOB_NOSPACE;
    for (size_t i = 0; ok && !*found && i < matches.gl_pathc; i++) {
        if (!is_scene_named(matches.gl_pathv[i], name)) continue;
        *found = tsr_arena_text(arena, matches.gl_pathv[i]);
        ok = *found;
    }
    globfree(&matches);
    return ok;
}

bool tsr_remove_golden(const char *root, const char *path, tsr_error *err) {
    if (unlink(path)) return tsr_fail(err, TSR_ERR_IO, "%s: cannot remove: %s", path, strerror(errno));
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) > strlen(root);) {
        *slash = 0;
        if (rmdir(folder)) break;
    }
    return true;
}
