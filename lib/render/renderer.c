#include "render/renderer.h"

#include "render/backdrop.h"
#include "render/shadow_fit.h"

typedef struct tsr_shadow_source {
    uint64_t pose_revision;
    tsr_light light;
    tsr_box room;
    bool was_in_room;
} tsr_shadow_source;

tsr_renderer *tsr_renderer_create(const tsr_scene *scene, const tsr_render_options *options, tsr_error *err) {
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
    for (size_t i = 0; i < renderer->light_count; i++)
        tsr_shadow_map_free(&renderer->shadow_maps[i]);
    tsr_free(renderer->backdrop);
    tsr_free(renderer->shadow_maps);
    tsr_free(renderer->shadow_sources);
    tsr_view_lights_free(&renderer->lights);
    tsr_draw_tree_free(&renderer->solid);
    tsr_draw_tree_free(&renderer->blended);
    tsr_pose_free(&renderer->pose);
    tsr_workers_free(renderer->workers);
    tsr_free(renderer);
}

static bool update_trees(tsr_renderer *renderer, tsr_error *err) {
    if (renderer->trees_revision == renderer->pose.revision) return true;
    if (!tsr_draw_tree_update(&renderer->solid, &renderer->pose, false) ||
        !tsr_draw_tree_update(&renderer->blended, &renderer->pose, true))
        return tsr_fail_memory(err);
    renderer->trees_revision = renderer->pose.revision;
    return true;
}

static bool draw_shadow_map(tsr_renderer *renderer, const tsr_light *light, const tsr_shadow_fit *fit,
                            tsr_shadow_map *map, tsr_error *err) {
    map->has_casters = false;
    if (!fit->has_casters) return true;
    if (!tsr_shadow_map_aim(map, &fit->view))
        return tsr_fail(err, TSR_ERR_MEMORY, "out of memory for the shadow map of light \"%s\"", light->name);
    const tsr_pass pass = {.raster = tsr_raster_job_for(&fit->view, 1),
                           .solid = &renderer->solid,
                           .blended = &renderer->blended,
                           .ground = fit->ground,
                           .ground_rect = fit->ground_rect,
                           .target = {.shadow_map = map}};
    if (!tsr_pass_run(&pass, renderer->workers, err)) return false;
    if (fit->ground_rect.width) tsr_shadow_map_clear_rim(map);
    tsr_shadow_map_finish(map, renderer->threads);
    map->has_casters = true;
    return true;
}

static bool casts_the_same(const tsr_light *a, const tsr_light *b) {
    bool same = a->type == b->type && a->shadow_size == b->shadow_size && a->outer_angle == b->outer_angle;
    for (int axis = 0; axis < 3; axis++)
        same &=
            a->position.at[axis] == b->position.at[axis] && a->direction.at[axis] == b->direction.at[axis];
    return same;
}

static bool is_current(const tsr_shadow_source *source, const tsr_pose *pose, const tsr_light *light) {
    return source->pose_revision == pose->revision && casts_the_same(&source->light, light) &&
           source->was_in_room == tsr_pose_eye_is_in(pose, &source->room);
}

static bool make_room_for_shadows(tsr_renderer *renderer) {
    const size_t count = renderer->pose.lights.count;
    if (!renderer->shadow_maps) renderer->shadow_maps = tsr_alloc_zeroed(count, sizeof(tsr_shadow_map));
    if (!renderer->shadow_sources)
        renderer->shadow_sources = tsr_alloc_zeroed(count, sizeof(tsr_shadow_source));
    if (!renderer->shadow_maps || !renderer->shadow_sources) return false;
    renderer->light_count = count;
    return true;
}

static bool update_shadows(tsr_renderer *renderer, tsr_error *err) {
    const tsr_pose *pose = &renderer->pose;
    if (!make_room_for_shadows(renderer)) return tsr_fail_memory(err);
    for (size_t i = 0; i < pose->lights.count; i++) {
        const tsr_light *light = &pose->lights.items[i];
        tsr_shadow_source *source = &renderer->shadow_sources[i];
        if (!light->shadow_size || is_current(source, pose, light)) continue;
        const tsr_shadow_fit fit = tsr_fit_shadow(pose, light);
        source->pose_revision = 0;
        if (!draw_shadow_map(renderer, light, &fit, &renderer->shadow_maps[i], err)) return false;
        *source = (tsr_shadow_source){pose->revision, *light, fit.room, tsr_pose_eye_is_in(pose, &fit.room)};
    }
    return true;
}

static bool update_backdrop(tsr_renderer *renderer, const tsr_pass *pass, tsr_error *err) {
    if (!renderer->solid.has_glass && !renderer->blended.has_glass) return true;
    if (!tsr_draw_backdrop(&renderer->backdrop, pass, renderer->workers, renderer->threads, err))
        return false;
    const tsr_output *output = pass->output;
    renderer->lights.backdrop = renderer->backdrop;
    /* Exposure leaves the background alone, so it should where that shows through glass. */
    for (int c = 0; c < 4; c++)
        renderer->lights.background[c] =
            output->background[c] / (c < 3 ? TSR_MAX(output->exposure, 1e-9f) : 1);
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
    if (!tsr_renderer_pose(renderer, frame, err) || !update_shadows(renderer, err)) return false;
    const tsr_output *output = &renderer->scene->output;
    const tsr_view view = tsr_view_from_camera(&renderer->pose, output->width * output->supersample,
                                               output->height * output->supersample);
    if (!tsr_view_lights_update(&renderer->lights, &renderer->pose, &view, renderer->shadow_maps))
        return tsr_fail_memory(err);
    *pass = (tsr_pass){.raster = tsr_raster_job_for(&view, output->samples),
                       .solid = &renderer->solid,
                       .blended = &renderer->blended,
                       .lights = &renderer->lights,
                       .output = output};
    pass->raster.pixel_size = (float)output->supersample;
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
    pass.target.pixels = image->pixels;
    return tsr_pass_run(&pass, renderer->workers, err);
}
