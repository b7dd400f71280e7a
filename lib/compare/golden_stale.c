/* Goldens that outlived their frames: those past the end of a sequence, and those from when a
 * sequence was a still, or a still a sequence. */
#include "compare/golden_files.h"
#include "compare/golden_set.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct search {
    const tsr_goldens *goldens;
    const tsr_input *input;
    int frame_count, threads;
    tsr_arena *arena;
    tsr_path_list *stale;
} search;

/* With the scenes shot.json and shot/0001.json, shot/0001.png is a still, whether or not this run
 * was given its scene. These helpers are false when memory runs out. */
static bool is_other_scenes(const search *s, const char *still, bool *is_taken) {
    const char *path = s->input->path, *found = NULL;
    const char *folder = tsr_arena_format(s->arena, "%.*s", (int)(tsr_path_extension(path) - path), path);
    const char *name = tsr_arena_format(s->arena, "%.*s", (int)(tsr_path_extension(still) - still), still);
    if (!folder || !name || !tsr_find_scene_named(folder, false, tsr_path_name(name), s->arena, &found))
        return false;
    *is_taken = found || tsr_names_find(&s->goldens->layout.names, name);
    return true;
}

/* Where the scene would not write, a file that Tessera did not write is nobody's golden. */
static bool add_stale(const search *s, const char *tail, bool is_in_place) {
    const char *path = tsr_path_join(s->arena, s->goldens->options.folder, tail);
    if (!path) return false;
    if ((!is_in_place && !tsr_is_own_picture(path)) ||
        tsr_sources_hold(s->goldens->layout.sources, path, s->threads))
        return true;
    return TSR_LIST_PUSH(s->stale, path);
}

static bool consider_file(const search *s, const char *file) {
    const bool is_sequence = s->frame_count > 1;
    if (tsr_frame_of_file(file) < (is_sequence ? s->frame_count : 0)) return true;
    const char *tail = tsr_path_join(s->arena, s->input->name, file);
    bool is_taken;
    return tail && is_other_scenes(s, tail, &is_taken) && (is_taken || add_stale(s, tail, is_sequence));
}

static int compare_frames(const struct dirent **a, const struct dirent **b) {
    return tsr_frame_of_file((*a)->d_name) - tsr_frame_of_file((*b)->d_name);
}

static bool find_stale_frames(const search *s, tsr_error *err) {
    const char *folder = tsr_path_join(s->arena, s->goldens->options.folder, s->input->name);
    if (!folder) return tsr_fail_memory(err);
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, compare_frames);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ||
               tsr_fail(err, TSR_ERR_IO, "%s: cannot search: %s", folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && consider_file(s, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return ok || tsr_fail_memory(err);
}

static bool find_stale_still(const search *s, tsr_error *err) {
    if (s->frame_count == 1) return true;
    const char *tail = tsr_arena_format(s->arena, "%s.png", s->input->name);
    return (tail && add_stale(s, tail, false)) || tsr_fail_memory(err);
}

static bool remove_stale(const tsr_goldens *goldens, const tsr_path_list *stale, tsr_error *err) {
    for (size_t i = 0; i < stale->count; i++)
        if (!tsr_is_own_picture(stale->items[i]))
            return tsr_fail(
                err, TSR_ERR_INVALID,
                "%s: the scene has no such frame, but Tessera did not write the file; remove it yourself",
                stale->items[i]);
    for (size_t i = 0; i < stale->count; i++)
        if (!tsr_remove_golden(goldens->options.folder, stale->items[i], err)) return false;
    return true;
}

bool tsr_goldens_check_stale(const tsr_goldens *goldens, const tsr_job *job, tsr_findings *findings,
                             tsr_error *err) {
    const search s = {
        goldens,          job->input,      tsr_scene_frame_count(job->scene), job->render.threads,
        &findings->arena, &findings->stale};
    return find_stale_still(&s, err) && find_stale_frames(&s, err) &&
           (!goldens->options.update || remove_stale(goldens, s.stale, err));
}
