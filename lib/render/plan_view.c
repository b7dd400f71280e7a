#include "render/plan_view.h"

typedef TSR_LIST(float) height_list;

static size_t in_whole_tiles(int texels) {
    return ((size_t)texels + TSR_TILE_SIZE - 1) / TSR_TILE_SIZE * TSR_TILE_SIZE;
}

static bool draw_plan(tsr_renderer *renderer, const tsr_plan *plan, tsr_plan_reader *read,
                      height_list *heights) {
    const size_t stride = in_whole_tiles(plan->width);
    if (!TSR_LIST_RESERVE(heights, stride * in_whole_tiles(plan->height))) return false;
    const tsr_view view = {.from_world = plan->from_world,
                           .scale = 1,
                           .orthographic = true,
                           .width = plan->width,
                           .height = plan->height,
                           .zoom = {1, -1},
                           .center = {0.5, 0.5},
                           .near = -plan->ceiling,
                           .far = -plan->floor};
    tsr_pass pass = {.raster = tsr_raster_job_for(&view, 1),
                     .solid = &renderer->solid,
                     .blended = &renderer->blended,
                     .ground = plan->omitted,
                     .target = {.depths = heights->items, .depth_stride = stride}};
    pass.raster.draws_backs = true;
    if (!tsr_pass_run_alone(&pass, renderer->workers)) return false;
    read(plan, heights->items, stride);
    return true;
}

bool tsr_draw_plans(tsr_renderer *renderer, const tsr_plan *plans, int count, tsr_plan_reader *read,
                    tsr_error *err) {
    bool ok = true;
    /* Each thread has its own heights and workspace. */
#pragma omp parallel num_threads(tsr_workers_threads(renderer->workers)) reduction(&& : ok)
    {
        height_list heights = {0};
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < count; i++)
            ok = ok && draw_plan(renderer, &plans[i], read, &heights);
        tsr_free(heights.items);
    }
    return ok || tsr_fail_memory(err);
}
