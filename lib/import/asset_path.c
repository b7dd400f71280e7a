#include "import/asset_path.h"

#include "import/encoding.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Of a path from another machine, this many last parts are tried. */
enum { MOST_KEPT_PARTS = 4 };

typedef struct search {
    const tsr_source *source;
    char model_folder[PATH_MAX];
    char path[PATH_MAX], real[PATH_MAX]; /* of the latest candidate */
    bool met_forbidden;
    int problem; /* the errno of the first candidate */
} search;

static bool lies_under(const char *real, const char *folder, bool top_counts) {
    char root[PATH_MAX];
    if (!folder || !realpath(folder[0] ? folder : ".", root)) return false;
    const size_t length = strlen(root);
    if (length == 1) return top_counts;
    return !strncmp(real, root, length) && (real[length] == '/' || !real[length]);
}

static bool is_allowed(const search *s) {
    const tsr_model_options *options = s->source->options;
    for (size_t i = 0; i < options->assets.root_count; i++)
        if (lies_under(s->real, options->assets.roots[i], true)) return true;
    return !options->assets.root_count &&
           (lies_under(s->real, s->model_folder, false) ||
            lies_under(s->real, options->scene_folder, false) || lies_under(s->real, ".", false));
}

/* Respells the last part of `path`, from `part` on, as its folder has it. Of several, the lowest wins. */
static bool match_case(char *path, char *part) {
    if (!access(path, F_OK)) return true;
    const char first = *part;
    *part = 0;
    DIR *folder = opendir(path[0] ? path : ".");
    *part = first;
    if (!folder) return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, part) != 0 || (found && strcmp(entry->d_name, part) > 0)) continue;
        memcpy(part, entry->d_name, strlen(part));
        found = true;
    }
    closedir(folder);
    return found;
}

static void match_all_cases(char *path, char *first_part) {
    for (char *part = first_part, *end; *part; part = end + (*end != 0)) {
        end = part + strcspn(part, "/");
        const char separator = *end;
        *end = 0;
        const bool found = end == part || match_case(path, part);
        *end = separator;
        if (!found) return;
    }
}

/* `folder` is empty or ends in a slash. */
static bool try_name(search *s, const char *folder, const char *name) {
    if (name[0] == '/') folder = "";
    if (snprintf(s->path, sizeof s->path, "%s%s", folder, name) >= (int)sizeof s->path) return false;
    if (access(s->path, F_OK)) {
        if (!s->problem) s->problem = errno;
        match_all_cases(s->path, s->path + strlen(folder));
    }
    if (!realpath(s->path, s->real)) return false;
    if (is_allowed(s)) return true;
    s->met_forbidden = true;
    return false;
}

static bool try_folders(search *s, const char *folder, const char *name) {
    return try_name(s, folder, name) ||
           (strcmp(folder, s->model_folder) != 0 && try_name(s, s->model_folder, name));
}

static bool try_last_parts(search *s, const char *folder, const char *name) {
    const char *tails[MOST_KEPT_PARTS];
    int count = 0;
    for (size_t i = strlen(name); i-- > 0 && count < MOST_KEPT_PARTS;)
        if (name[i] == '/' && name[i + 1] && name[i + 1] != '/') tails[count++] = name + i + 1;
    while (count--)
        if (try_folders(s, folder, tails[count])) return true;
    char usual[PATH_MAX];
    snprintf(usual, sizeof usual, "textures/%s", tsr_path_name(name));
    return try_folders(s, folder, usual);
}

static bool try_spelling(search *s, const char *folder, const char *name, bool *has_moved) {
    *has_moved = !try_folders(s, folder, name);
    return !*has_moved || try_last_parts(s, folder, name);
}

static void copy_folder(char folder[PATH_MAX], const char *path) {
    snprintf(folder, PATH_MAX, "%.*s", (int)(tsr_path_name(path) - path), path);
}

void tsr_extra_asset_folder(const char *model_path, const tsr_model_options *options, char folder[PATH_MAX]) {
    char model_folder[PATH_MAX];
    copy_folder(model_folder, model_path);
    if (options->assets.root_count || !options->scene_folder || !realpath(options->scene_folder, folder) ||
        lies_under(folder, model_folder, false) || lies_under(folder, ".", false))
        folder[0] = 0;
}

static bool fail_search(const search *s, const char *folder, const char *name, tsr_error *err) {
    if (name[0] == '/' || strchr(name, ':')) folder = "";
    if (!s->met_forbidden)
        return tsr_fail(err, TSR_ERR_IO, "%s%.300s: cannot read: %s", folder, name,
                        strerror(s->problem ? s->problem : ENAMETOOLONG));
    return tsr_fail(err, TSR_ERR_INVALID, "%s%.300s: not read, because it lies outside %s", folder, name,
                    s->source->options->assets.root_count
                        ? "every --asset-root"
                        : "the model's folder, the scene's and the working directory; --asset-root DIR "
                          "allows another folder");
}

static void turn_backslashes(char *name) {
    while ((name = strchr(name, '\\')))
        *name = '/';
}

char *tsr_scene_file_path(tsr_arena *arena, const char *folder, const char *name) {
    char *path = tsr_path_join(arena, folder, name);
    if (path && strchr(name, '\\') && access(path, F_OK))
        turn_backslashes(path + strlen(path) - strlen(name));
    return path;
}

bool tsr_find_asset(const tsr_source *source, const char *named_in, const char *name, tsr_asset_path *found,
                    tsr_error *err) {
    search s = {.source = source};
    char folder[PATH_MAX], *slashed = tsr_arena_text(source->scratch, name);
    if (!slashed) return tsr_fail_memory(err);
    turn_backslashes(slashed);
    copy_folder(s.model_folder, source->path);
    copy_folder(folder, named_in);

    found->has_moved = false;
    bool is_found = try_folders(&s, folder, name) || try_spelling(&s, folder, slashed, &found->has_moved);
    if (!is_found) {
        const char *western = tsr_text_from_windows(slashed, source->scratch);
        is_found = western && try_spelling(&s, folder, western, &found->has_moved);
    }
    if (!is_found && strchr(slashed, '%')) {
        tsr_text_decode_percents(slashed);
        is_found = try_spelling(&s, folder, slashed, &found->has_moved);
    }
    if (!is_found) return fail_search(&s, folder, name, err);
    found->shown = tsr_arena_text(source->scratch, s.path);
    found->real = tsr_arena_text(source->scratch, s.real);
    return (found->shown && found->real) || tsr_fail_memory(err);
}
