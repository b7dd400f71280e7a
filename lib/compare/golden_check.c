/* Comparing the frames of one job with their goldens. Only a frame that fails costs more than
 * reading its golden. */
#include "base/maths.h"
#include "base/writer.h"
#include "compare/golden_set.h"
#include "compare/pair.h"
#include "compare/report/pictures.h"
#include "image/decode.h"
#include "image/png_encode.h"
#include "image/png_revision.h"
#include "render/owners.h"
#include "render/sequence.h"
#include "scene/node_path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct job_check {
    const tsr_goldens *goldens;
    const tsr_job *job;
    const tsr_tolerance *tolerance;
    tsr_findings *findings;
    tsr_names node_paths; /* by the node's number */
} job_check;

/* A worker's buffers, and what it found for its current frame. */
typedef struct frame_check {
    char path[PATH_MAX];
    tsr_image golden;
    tsr_pixel_map map;
    tsr_owner_list owners;
    tsr_png_encoder encoder;
    bool is_bad;
    tsr_bad_frame found; /* without its text */
} frame_check;

/* To an update, a golden that is no picture is as good as missing. */
static bool read_golden(frame_check *check, bool update, tsr_error *err) {
    if (access(check->path, F_OK) && errno == ENOENT) return true;
    tsr_arena arena = {0};
    tsr_bytes file;
    bool ok = tsr_file_read(check->path, &arena, &file, err);
    if (ok) {
        check->found.golden_revision = tsr_png_revision(file);
        check->found.has_golden = tsr_image_decode(file, &check->golden, err);
        ok = check->found.has_golden || (update && err->status != TSR_ERR_MEMORY) ||
             tsr_fail_in(err, "%s", check->path);
    }
    tsr_arena_free(&arena);
    return ok;
}

static void find_peak(const tsr_pixel_map *map, tsr_bad_frame *found) {
    const uint8_t *peak =
        memchr(map->differences, found->comparison.max_difference, (size_t)map->width * (size_t)map->height);
    if (!peak) return;
    found->peak_x = (int)((peak - map->differences) % map->width);
    found->peak_y = (int)((peak - map->differences) / map->width);
}

static bool compare_frame(const job_check *test, const tsr_finished_frame *frame, tsr_error *err) {
    frame_check *check = frame->scratch;
    tsr_comparison *comparison = &check->found.comparison;
    const tsr_image *image = frame->image, *golden = &check->golden;
    check->is_bad =
        image->width != golden->width || image->height != golden->height ||
        memcmp(image->pixels, golden->pixels, (size_t)image->width * (size_t)image->height * 4) != 0;
    /* Even the same pixels are compared under a mask, so that one of the wrong size is noticed. */
    if (!check->is_bad && !test->tolerance->mask) return true;
    const tsr_compare_options options = {*test->tolerance, .work = {frame->threads, test->job->render.isa}};
    if (!tsr_compare(image, golden, &options, comparison, &check->map, err)) return false;
    check->is_bad = comparison->failures;
    if (!check->is_bad || comparison->failures & TSR_FAILS_SIZE) return true;
    find_peak(&check->map, &check->found);
    const tsr_pixel_state changed = comparison->differing_pixels ? TSR_PIXEL_DIFFERENT : TSR_PIXEL_TOLERATED;
    return tsr_count_owners(frame->renderer, frame->number, check->map.states, changed, &check->owners, err);
}

static bool check_frame(const void *context, const tsr_finished_frame *frame, tsr_error *err) {
    const job_check *test = context;
    const bool update = test->goldens->options.update;
    frame_check *check = frame->scratch;
    check->is_bad = true;
    check->found = (tsr_bad_frame){.number = frame->number};
    check->owners.count = 0;
    if (!tsr_layout_path(&test->goldens->layout, test->job, frame->number, check->path, err) ||
        !read_golden(check, update, err))
        return false;
    if (check->found.has_golden && !compare_frame(test, frame, err))
        return tsr_fail_in(err, "%s", test->job->input->path);
    if (!update || !check->is_bad) return true;
    tsr_bytes file;
    return tsr_png_encode(&check->encoder, frame->image, frame->threads, &file, err) &&
           tsr_file_write(check->path, file, err);
}

/* Finding a path takes a walk through every node, so each is found once. NULL when memory runs out. */
static const char *path_of(job_check *test, int node) {
    tsr_arena *arena = &test->findings->arena;
    const char *key = tsr_arena_format(arena, "%d", node);
    tsr_name *known = key ? tsr_names_enter(&test->node_paths, key) : NULL;
    if (known && !known->item) known->item = (char *)tsr_node_path(&test->job->scene->graph, node, arena);
    return known ? known->item : NULL;
}

static bool name_site(job_check *test, const tsr_owner *owner, tsr_change_site *site) {
    *site = (tsr_change_site){.pixels = owner->pixels};
    if (owner->node == TSR_NONE) return true;
    const tsr_node *node = &test->job->scene->graph.nodes.items[owner->node];
    if (!node->name && node->mesh->name[0]) site->mesh = node->mesh->name;
    site->material = owner->material->name;
    site->node = path_of(test, owner->node);
    return site->node;
}

static bool add_bad_frame(job_check *test, const frame_check *check) {
    tsr_bad_frame bad = check->found;
    bad.golden = tsr_arena_text(&test->findings->arena, check->path);
    bad.site_count = (int)TSR_MIN(check->owners.count, (size_t)TSR_MAX_CHANGES);
    for (int i = 0; i < bad.site_count; i++)
        if (!name_site(test, &check->owners.items[i], &bad.sites[i])) return false;
    return bad.golden && TSR_LIST_PUSH(&test->findings->bad, bad);
}

/* Makes the latest bad frame the worst if it is. Past the frames that a report always shows, only
 * the worst has pictures. */
static void rank_latest(job_check *test) {
    tsr_bad_frame *bad = test->findings->bad.items;
    const int latest = (int)test->findings->bad.count - 1, former = test->findings->worst;
    if (!bad[latest].has_golden) return;
    if (former != TSR_NONE && !tsr_is_worse(&bad[latest].comparison, &bad[former].comparison)) return;
    test->findings->worst = latest;
    if (former < TSR_MAX_REPORTED_FRAMES || !bad[former].pictures) return;
    tsr_report_remove_pictures(test->goldens->options.report, bad[former].pictures);
    bad[former].pictures = NULL;
}

static bool record_frame(void *context, const tsr_finished_frame *frame, tsr_error *err) {
    job_check *test = context;
    const tsr_goldens *goldens = test->goldens;
    const frame_check *check = frame->scratch;
    if (!check->is_bad) return true;
    const int index = (int)test->findings->bad.count;
    if (!add_bad_frame(test, check)) return tsr_fail_memory(err);
    rank_latest(test);
    if (!goldens->options.report || (index >= TSR_MAX_REPORTED_FRAMES && index != test->findings->worst))
        return true;
    const tsr_report_frame shown = {
        .test = (size_t)(test->job->input - goldens->inputs->items),
        .number = frame->number,
        .actual = frame->image,
        .golden = check->found.has_golden ? &check->golden : NULL,
        .map = &check->map,
        .threads = frame->threads,
    };
    tsr_bad_frame *bad = &test->findings->bad.items[index];
#pragma omp critical(tsr_report)
    bad->pictures = tsr_report_add_pictures(goldens->options.report, &shown, err);
    return bad->pictures;
}

static void release_check(void *scratch) {
    frame_check *check = scratch;
    tsr_image_free(&check->golden);
    tsr_pixel_map_free(&check->map);
    tsr_free(check->owners.items);
    tsr_png_encoder_free(&check->encoder);
}

bool tsr_goldens_check_frames(const tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                              tsr_findings *findings, tsr_error *err) {
    job_check test = {goldens, job, tolerance, findings};
    const tsr_frame_sink sink = {&test, sizeof(frame_check), check_frame, record_frame, release_check};
    const bool ok = tsr_sequence_run(job, &sink, err);
    tsr_names_free(&test.node_paths);
    return ok;
}
