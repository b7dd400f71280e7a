#include "render/occlusion_picture.h"

#include "base/maths.h"
#include "render/kernels.h"
#include "shade/occlusion_maps.h"

/* The shorter side has at least this many samples, if it has the pixels: about one for a texel of the maps.
 */
enum { LEAST_SIDE = 340 };

static tsr_view coarse_view(const tsr_view *view) {
    const int step = TSR_MAX(TSR_MIN(view->width, view->height) / LEAST_SIDE, 1);
    tsr_view coarse = *view;
    coarse.width = TSR_MAX((view->width + step - 1) / step, 2);
    coarse.height = TSR_MAX((view->height + step - 1) / step, 2);
    for (int i = 0; i < 2; i++) {
        coarse.zoom[i] /= step;
        coarse.center[i] /= step;
    }
    return coarse;
}

static bool smooth(const tsr_occlusion_picture *picture, const tsr_workers *workers) {
    /* A sweep leaves faint streaks along its lines, so the last is a light one. */
    static const tsr_sweep SWEEPS[] = {{false, TSR_SWEEP_EDGES},        {true, TSR_SWEEP_DETAIL},
                                       {false, TSR_SWEEP_SEEN_LIGHTLY}, {true, TSR_SWEEP_SEEN},
                                       {false, TSR_SWEEP_SEEN},         {true, TSR_SWEEP_SEEN_LIGHTLY}};
    const tsr_kernels *kernels = tsr_workers_kernels(workers);
    bool ok = true;
    /* A strip reads and writes only its own samples. */
#pragma omp parallel num_threads(tsr_workers_threads(workers)) reduction(&& : ok)
    {
        void *memory = tsr_alloc((size_t)TSR_MAX(picture->width, picture->height), TSR_STRIP_STEP_SIZE);
        ok = memory;
        for (size_t i = 0; i < TSR_COUNT_OF(SWEEPS); i++) {
            const int lines = SWEEPS[i].is_down ? picture->width : picture->height;
#pragma omp for schedule(dynamic)
            for (int strip = 0; strip < (lines + TSR_STRIP_LINES - 1) / TSR_STRIP_LINES; strip++)
                if (memory) kernels->smooth_occlusion_strip(picture, SWEEPS[i], strip, memory);
        }
        tsr_free(memory);
    }
    return ok;
}

bool tsr_draw_occlusion_picture(tsr_occlusion_picture *picture, tsr_renderer *renderer, const tsr_view *view,
                                tsr_error *err) {
    const tsr_view coarse = coarse_view(view);
    if (picture->width != coarse.width || picture->height != coarse.height || !picture->samples) {
        tsr_free(picture->samples);
        picture->samples = tsr_alloc((size_t)coarse.width * (size_t)coarse.height, sizeof *picture->samples);
        if (!picture->samples) return tsr_fail_memory(err);
    }
    const tsr_view_lights sampling = {.occlusion = renderer->lights.occlusion,
                                      .floor = renderer->lights.floor};
    *picture = (tsr_occlusion_picture){picture->samples,
                                       coarse.width,
                                       coarse.height,
                                       coarse.orthographic,
                                       {(float)coarse.zoom[0], (float)coarse.zoom[1]},
                                       {(float)(coarse.center[0] - 0.5), (float)(coarse.center[1] - 0.5)},
                                       sampling.occlusion->view_texel,
                                       sampling.occlusion->widest_step};
    tsr_pass pass = {.raster = tsr_raster_job_for(&coarse, 1),
                     .solid = &renderer->solid,
                     .lights = &sampling,
                     .target = {.hdr = picture->samples}};
    pass.raster.omits_water = renderer->lights.world.depths.is_on;
    return tsr_pass_run(&pass, renderer->workers, err) &&
           (smooth(picture, renderer->workers) || tsr_fail_memory(err));
}
