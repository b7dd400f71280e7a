#include "render/recipe.h"

#include "render/sources.h"
#include "scene/overlays.h"
#include "scene/scene.h"

#include <sys/stat.h>
#include <tessera/revision.h>

/* Smaller files are read again for each user, so that memory does not grow with their number. */
enum { LEAST_REMEMBERED_BYTES = 1 << 20 };

static uint64_t add_edits(uint64_t checksum, const tsr_edit *edits, size_t count) {
    for (size_t i = 0; i < count; i++)
        checksum = tsr_checksum_text(tsr_checksum_text(checksum, edits[i].path), edits[i].value);
    return checksum;
}

void tsr_recipes_start(tsr_recipes *recipes, const tsr_load_options *load, const char *output) {
    const int revision = TSR_RENDER_REVISION;
    const uint64_t program = tsr_checksum(tsr_checksum_text(0, TSR_VERSION), &revision, sizeof revision);
    *recipes = (tsr_recipes){add_edits(tsr_checksum_text(program, output), load->edits, load->edit_count)};
    clock_gettime(CLOCK_REALTIME, &recipes->start);
}

void tsr_recipes_free(tsr_recipes *recipes) {
    tsr_names_free(&recipes->checksums);
}

static bool recall(const tsr_recipes *recipes, const char *path, uint64_t *checksum) {
    const tsr_name *known = tsr_names_find(&recipes->checksums, path);
    if (known) *checksum = *(const uint64_t *)known->item;
    return known;
}

/* Without memory for it, the file is merely read again. */
static void remember(tsr_recipes *recipes, const char *path, uint64_t checksum) {
    tsr_arena *arena = &recipes->checksums.arena;
    uint64_t *kept = tsr_arena_alloc(arena, 1, sizeof *kept);
    const char *key = tsr_arena_text(arena, path);
    tsr_name *entry = kept && key ? tsr_names_enter(&recipes->checksums, key) : NULL;
    if (!entry) return;
    *kept = checksum;
    entry->item = kept;
}

static bool is_after(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* False if the file may no longer be what the scene was loaded from. A missing one counts as empty. */
static bool add_file(tsr_recipes *recipes, const char *path, uint64_t *recipe) {
    struct stat status;
    uint64_t checksum = 0;
    bool is_known;
#pragma omp critical(tsr_recipes)
    is_known = recall(recipes, path, &checksum);
    const bool is_read = !is_known && tsr_checksum_file(path, &checksum);
    *recipe = tsr_checksum(*recipe, &checksum, sizeof checksum);
    if (stat(path, &status)) return true;
    if (is_read && status.st_size >= LEAST_REMEMBERED_BYTES) {
#pragma omp critical(tsr_recipes)
        remember(recipes, path, checksum);
    }
    return !is_after(status.st_ctim, recipes->start);
}

tsr_stamp tsr_job_recipe(tsr_recipes *recipes, const tsr_job *job) {
    const tsr_input *input = job->input;
    tsr_stamp stamp = {tsr_checksum(recipes->settings, input->text, input->text_size)};
    if (input->view) stamp.checksum = add_edits(stamp.checksum, &input->view_edit, 1);
    const tsr_overlays *overlays = job->scene->overlays;
    if (overlays && overlays->name) stamp.checksum = tsr_checksum_text(stamp.checksum, overlays->name);
    tsr_path_list files = {0};
    stamp.is_wanted = tsr_job_list_files(job, &files);
    for (size_t i = 0; stamp.is_wanted && i < files.count; i++)
        stamp.is_wanted = add_file(recipes, files.items[i], &stamp.checksum);
    tsr_free(files.items);
    return stamp;
}

tsr_stamp tsr_stamp_for_frames(const tsr_job *job, int first, int count) {
    if (!job->stamp) return (tsr_stamp){0};
    tsr_stamp stamp = *job->stamp;
    const int frames[] = {first, count, count > 1 ? job->frame_step : 0};
    stamp.checksum = tsr_checksum(stamp.checksum, frames, sizeof frames);
    return stamp;
}
