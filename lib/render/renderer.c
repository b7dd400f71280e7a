#include "render/renderer.h"

#include "base/cores.h"
#include "render/backdrop.h"
#include "render/darkroom.h"
#include "render/floor_shade.h"
#include "render/occlusion.h"
#include "render/reflections.h"

tsr_renderer *tsr_renderer_create(const tsr_scene *scene, const tsr_render_options *options, tsr_error *err) {
    if (!tsr_check_threads(options->threads, err)) return NULL;
    tsr_workers *workers = tsr_workers_create(options, err);
    if (!workers) return NULL;
    tsr_renderer *renderer = tsr_alloc(1, sizeof *renderer);
    if (renderer) {
        *renderer = (tsr_renderer){.scene = scene,
                                   .threads = options->threads,
                                   .workers = workers,
                                   .pose = {.threads = options->threads}};
    } else {
        tsr_workers_free(workers);
        tsr_error_set(err, TSR_ERR_MEMORY, "out of memory");
    }
    return renderer;
}

void tsr_renderer_free(tsr_renderer *renderer) {
    if (!renderer) return;
    tsr_shadows_free(&renderer->shadows);
    tsr_free(renderer->backdrop);
    tsr_darkroom_free(renderer->darkroom);
    tsr_floor_picture_free(renderer->ground);
    tsr_reflections_free(renderer->reflections);
    tsr_occlusion_free(renderer->occlusion);
    tsr_view_lights_free(&renderer->lights);
    tsr_draw_tree_free(&renderer->solid);
    tsr_draw_tree_free(&renderer->blended);
    tsr_pose_free(&renderer->pose);
    tsr_workers_free(renderer->workers);
    tsr_free(renderer);
}

static bool update_trees(tsr_renderer *renderer, tsr_error *err) {
    /* Neither ever falls. */
    const uint64_t revision = renderer->pose.revision + renderer->pose.list_revision;
    if (renderer->trees_revision == revision) return true;
    if (!tsr_draw_tree_update(&renderer->solid, &renderer->pose, false) ||
        !tsr_draw_tree_update(&renderer->blended, &renderer->pose, true))
        return tsr_fail_memory(err);
    renderer->trees_revision = revision;
    return true;
}

static bool update_backdrop(tsr_renderer *renderer, const tsr_pass *pass, tsr_error *err) {
    if (!renderer->solid.has_glass && !renderer->blended.has_glass) return true;
    const tsr_output *output = pass->output;
    /* Exposure leaves the background alone, so it should where that shows through glass. */
    for (int c = 0; c < 4; c++)
        renderer->lights.background[c] =
            output->background[c] / (c < 3 ? TSR_MAX(output->exposure, 1e-9f) : 1);
    if (!tsr_draw_backdrop(&renderer->backdrop, pass, renderer->workers, renderer->threads, err))
        return false;
    renderer->lights.backdrop = renderer->backdrop;
    return true;
}

bool tsr_renderer_pose(tsr_renderer *renderer, int frame, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    if (frame < 0 || frame >= scene->animation.frames)
        return tsr_fail(err, TSR_ERR_INVALID, "there is no frame %d: the last is %d", frame,
                        scene->animation.frames - 1);
    return tsr_pose_frame(&renderer->pose, scene, frame, err) && update_trees(renderer, err);
}

bool tsr_renderer_begin_frame(tsr_renderer *renderer, int frame, tsr_pass *pass, tsr_error *err) {
    if (!tsr_draw_occlusion(renderer, frame, err)) return false;
    if (!tsr_pose_with_shadows(renderer, frame, err)) return false;
    const tsr_output *output = &renderer->scene->output;
    const tsr_view view = tsr_view_from_camera(&renderer->pose, output->width * output->supersample,
                                               output->height * output->supersample);
    tsr_view_world world;
    return tsr_draw_reflections(renderer, &view, &world, err) &&
           tsr_renderer_aim(renderer, &view, &world, pass, err);
}

bool tsr_renderer_aim(tsr_renderer *renderer, const tsr_view *view, const tsr_view_world *world,
                      tsr_pass *pass, tsr_error *err) {
    const tsr_output *output = &renderer->scene->output;
    if (!tsr_view_lights_update(&renderer->lights, &renderer->pose, view, renderer->shadows.maps))
        return tsr_fail_memory(err);
    renderer->lights.world = *world;
    if (!tsr_aim_occlusion(renderer, view, err) || !tsr_update_ground(renderer, view, err)) return false;
    *pass = (tsr_pass){.raster = tsr_raster_job_for(view, output->samples),
                       .solid = &renderer->solid,
                       .blended = &renderer->blended,
                       .lights = &renderer->lights,
                       .output = output};
    pass->raster.pixel_size = (float)output->supersample;
    pass->raster.omits_water = world->depths.is_on;
    pass->raster.texture_probes = output->texture_probes;
    pass->raster.smooths_masks = output->smooths_masks;
    pass->raster.smooths_highlights = output->smooths_highlights;
    return update_backdrop(renderer, pass, err);
}

bool tsr_render_frame(tsr_renderer *renderer, int frame, tsr_image *image, tsr_error *err) {
    tsr_pass pass;
    if (!tsr_renderer_begin_frame(renderer, frame, &pass, err) ||
        !tsr_image_reserve(image, pass.output->width, pass.output->height, err))
        return false;
    return tsr_print_frame(renderer, frame, pass, (tsr_print){.pixels = image->pixels}, err);
}
