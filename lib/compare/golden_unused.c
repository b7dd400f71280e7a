/* Goldens whose scenes are gone. */
#include "base/folder.h"
#include "compare/golden_files.h"
#include "compare/golden_set.h"
#include "compare/report/pictures.h"
#include "render/viewpoints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The inputs whose golden a file would be: that of a still, and that of a sequence or NULL. */
typedef struct owner_names {
    const char *still, *sequence;
} owner_names;

/* Somewhere that a scene may be which shares the goldens, but was not among the inputs. */
typedef struct place {
    const char *folder;
    bool one_down;
} place;

typedef struct search {
    tsr_goldens *goldens;
    bool prune;
    tsr_arena *arena;
    char root[PATH_MAX]; /* the goldens' folder, past any links */
    TSR_LIST(place) places;
    tsr_names scenes; /* for each name looked for in the places, the scene's path or NULL */
} search;

/* Unless they take a tsr_error, the helpers are false only when memory runs out. */

static bool holds_goldens(const search *s, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(s->root, folder, length) == 0 && (s->root[length] == '/' || !s->root[length]);
}

/* The folder given may be part of a larger one, or have others beside it. The project is taken to
 * end at the folder that holds the goldens too. */
static bool add_places(search *s, const char *given) {
    char resolved[PATH_MAX];
    if (!realpath(given, resolved)) return false;
    const char *folder = tsr_arena_text(s->arena, resolved);
    for (bool is_above = false; folder && strcmp(folder, "/") != 0; is_above = true) {
        if (!TSR_LIST_PUSH(&s->places, (place){folder, false})) return false;
        if (is_above && !TSR_LIST_PUSH(&s->places, (place){folder, true})) return false;
        if (holds_goldens(s, folder)) break;
        folder = tsr_path_folder(s->arena, folder);
    }
    return folder;
}

static bool list_places(search *s) {
    const tsr_inputs *inputs = s->goldens->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const char *folder = inputs->items[i].folder;
        if ((i == 0 || folder != inputs->items[i - 1].folder) && !add_places(s, folder)) return false;
    }
    return true;
}

static bool find_nearby_scene(search *s, const char *name, const char **found) {
    tsr_name *known = tsr_names_enter(&s->scenes, name);
    if (!known) return false;
    *found = known->item;
    for (size_t i = 0; known->uses == 1 && !*found && i < s->places.count; i++)
        if (!tsr_find_scene_named(s->places.items[i].folder, s->places.items[i].one_down, name, s->arena,
                                  found))
            return false;
    known->item = (char *)*found;
    return true;
}

/* Only loading such a scene would tell its cameras, so all that follows a "-" may be a view. */
static bool find_nearby_owner(search *s, const char *name, const char **found) {
    if (!find_nearby_scene(s, name, found)) return false;
    for (const char *dash = tsr_path_name(name); !*found && *dash && (dash = strchr(dash + 1, '-'));) {
        const char *plain = tsr_arena_format(s->arena, "%.*s", (int)(dash - name), name);
        if (!plain) return false;
        if (!tsr_names_find(&s->goldens->camera_views, plain) && !find_nearby_scene(s, plain, found))
            return false;
    }
    return true;
}

static bool find_reason_to_keep(search *s, const char *tail, owner_names names, tsr_unused_golden *unused) {
    const char *direct = tsr_path_join(s->arena, s->root, tail);
    if (!direct) return false;
    char resolved[PATH_MAX];
    if (!realpath(direct, resolved) || strcmp(resolved, direct) != 0)
        unused->kept_because = "a link leads to it";
    else if (!tsr_is_own_picture(direct))
        unused->kept_because = "Tessera did not write it";
    if (unused->kept_because) return true;
    const char *scene = NULL;
    if ((names.sequence && !find_nearby_owner(s, names.sequence, &scene)) ||
        (!scene && !find_nearby_owner(s, names.still, &scene)))
        return false;
    if (scene) unused->kept_because = tsr_arena_format(s->arena, "%s may use it", scene);
    return !scene || unused->kept_because;
}

/* Also from a viewpoint that this run did not ask for. */
static bool names_an_input(const tsr_goldens *goldens, const char *name) {
    if (tsr_names_find(&goldens->camera_views, name)) return true;
    const char *dash = strrchr(name, '-');
    if (!dash || !tsr_is_side(dash + 1)) return false;
    char plain[PATH_MAX];
    snprintf(plain, sizeof plain, "%.*s", (int)(dash - name), name);
    return tsr_names_find(&goldens->camera_views, plain);
}

static bool consider_picture(search *s, const tsr_found_file *file, tsr_error *err) {
    tsr_goldens *goldens = s->goldens;
    const char *path = file->path, *tail = file->name;
    const bool is_frame = tsr_frame_of_file(tsr_path_name(tail)) >= 0 && strchr(tail, '/');
    const owner_names names = {
        tsr_arena_format(s->arena, "%.*s", (int)(tsr_path_extension(tail) - tail), tail),
        is_frame ? tsr_path_folder(s->arena, tail) : NULL};
    tsr_unused_golden unused = {.path = path};
    if (!names.still || (is_frame && !names.sequence)) return tsr_fail_memory(err);
    if (names_an_input(goldens, names.still) || (is_frame && names_an_input(goldens, names.sequence)) ||
        tsr_sources_know(goldens->layout.sources, path))
        return true;
    if (s->prune && !find_reason_to_keep(s, tail, names, &unused)) return tsr_fail_memory(err);
    if (s->prune && !unused.kept_because && !tsr_remove_golden(goldens->options.folder, path, err))
        return false;
    return TSR_LIST_PUSH(&goldens->unused, unused) || tsr_fail_memory(err);
}

static bool is_png_name(const char *name) {
    return strcmp(tsr_path_extension(name), ".png") == 0;
}

static bool walk_goldens(search *s, tsr_error *err) {
    const char *folder = s->goldens->options.folder;
    if (!realpath(folder, s->root)) return true; /* as when no test has a golden yet */
    tsr_found_files files = {0};
    bool ok =
        (list_places(s) && tsr_folder_search(folder, is_png_name, s->arena, &files)) || tsr_fail_memory(err);
    for (size_t i = 0; ok && i < files.count; i++) {
        const tsr_found_file *file = &files.items[i];
        const bool is_in_report = strstr(file->name, TSR_REPORT_PICTURES "/");
        ok = file->problem || is_in_report || consider_picture(s, file, err);
    }
    tsr_free(files.items);
    return ok;
}

bool tsr_goldens_find_unused(tsr_goldens *goldens, bool prune, tsr_unused_goldens *unused, tsr_error *err) {
    search s = {goldens, prune, &goldens->unused_arena};
    goldens->unused.count = 0;
    const bool ok = !tsr_goldens_all_checked(goldens) || walk_goldens(&s, err);
    tsr_free(s.places.items);
    tsr_names_free(&s.scenes);
    *unused = (tsr_unused_goldens){goldens->unused.items, goldens->unused.count};
    return ok;
}
