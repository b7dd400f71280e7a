#include "render/owners.h"

#include "base/limit.h"
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

/* Supersampling is stood in for by more samples, so that the buffer has one item for each pixel. */
static bool find_draws(tsr_renderer *renderer, int frame, const tsr_draw **draws, tsr_error *err) {
    tsr_pass camera;
    if (!tsr_renderer_begin_frame(renderer, frame, &camera, err)) return false;
    const tsr_output *output = camera.output;
    const tsr_view view = tsr_view_from_camera(&renderer->pose, output->width, output->height);
    const tsr_pass pass = {
        .raster = tsr_raster_job_for(&view, output->supersample > 1 ? TSR_MAX_SAMPLES : output->samples),
        .solid = camera.solid,
        .blended = camera.blended,
        .target.draws = draws,
    };
    return tsr_pass_run(&pass, renderer->workers, err);
}

/* A node's draws stand together, so only the end of the list can hold the same owner. */
static bool add_owner(tsr_owner_list *owners, tsr_owner owner) {
    if (!owner.pixels) return true;
    for (size_t i = owners->count; i-- && owners->items[i].node == owner.node;) {
        if (owners->items[i].material != owner.material) continue;
        owners->items[i].pixels += owner.pixels;
        return true;
    }
    return TSR_LIST_PUSH(owners, owner);
}

static bool list_owners(const tsr_renderer *renderer, const tsr_draw *const *draws, const uint8_t *marks,
                        uint8_t chosen, tsr_owner_list *owners) {
    const tsr_pose *pose = &renderer->pose;
    const size_t area = (size_t)renderer->scene->output.width * (size_t)renderer->scene->output.height;
    size_t *counts = tsr_alloc_zeroed(pose->draws.count, sizeof *counts), background = 0;
    if (!counts) return false;
    for (size_t i = 0; i < area; i++)
        if (!marks || marks[i] == chosen) ++*(draws[i] ? &counts[draws[i] - pose->draws.items] : &background);
    bool ok = add_owner(owners, (tsr_owner){TSR_NONE, NULL, background});
    for (size_t i = 0; ok && i < pose->draws.count; i++)
        ok = add_owner(owners,
                       (tsr_owner){pose->draws.items[i].node, pose->draws.items[i].material, counts[i]});
    tsr_free(counts);
    return ok;
}

static int most_pixels_first(const void *first, const void *second) {
    const tsr_owner *a = first, *b = second;
    if (a->pixels != b->pixels) return a->pixels > b->pixels ? -1 : 1;
    return a->node != b->node ? a->node - b->node : strcmp(a->material->name, b->material->name);
}

bool tsr_count_owners(tsr_renderer *renderer, int frame, const uint8_t *marks, uint8_t chosen,
                      tsr_owner_list *owners, tsr_error *err) {
    const tsr_output *output = &renderer->scene->output;
    const tsr_draw **draws = tsr_alloc((size_t)output->width * (size_t)output->height, sizeof *draws);
    if (!draws) return tsr_fail_memory(err);
    owners->count = 0;
    const bool ok = find_draws(renderer, frame, draws, err) &&
                    (list_owners(renderer, draws, marks, chosen, owners) || tsr_fail_memory(err));
    tsr_free(draws);
    if (ok && owners->count) qsort(owners->items, owners->count, sizeof *owners->items, most_pixels_first);
    return ok;
}
