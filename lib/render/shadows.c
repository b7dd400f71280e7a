#include "render/renderer.h"
#include "render/shadow_cascades.h"

/* Cascades are chosen from this many frames of a camera's flight. */
enum { PLANNED_FRAMES = 5 };

typedef struct tsr_shadow_source {
    tsr_cascade_plan plan;
    uint64_t pose_revision;
    tsr_light light;
    tsr_shadow_fit fit; /* of the one map, or of the widest cascade */
    bool was_in_room;
} tsr_shadow_source;

static bool fail_memory(const tsr_light *light, tsr_error *err) {
    return tsr_fail(err, TSR_ERR_MEMORY, "out of memory for the shadow map of light \"%s\"", light->name);
}

static bool draw_map(tsr_renderer *renderer, const tsr_light *light, const tsr_shadow_fit *fit,
                     tsr_shadow_map *map, tsr_error *err) {
    if (!tsr_shadow_map_aim(map, &fit->view, fit->is_soft)) return fail_memory(light, err);
    map->fade_start = fit->fade_start;
    map->fade_end = fit->fade_end;
    const tsr_pass pass = {.raster = tsr_raster_job_for(&fit->view, 1),
                           .solid = &renderer->solid,
                           .blended = &renderer->blended,
                           .ground = fit->ground,
                           .ground_rect = tsr_ground_texels(fit),
                           .target = {.shadow_map = map}};
    if (!tsr_pass_run(&pass, renderer->workers, err)) return false;
    if (pass.ground_rect.width && fit->fade_end == 0) tsr_shadow_map_clear_rim(map);
    tsr_fill_shadow_bounds(map, renderer->workers);
    if (!fit->is_soft) return true;
    const double spread =
        tsr_light_spread(light) * map->view.zoom[0] * (map->view.orthographic ? 1 : map->view.scale);
    map->levels.spread = spread > 1e-9 ? (float)TSR_MIN(spread, 1e12) : 0;
    tsr_fill_shadow_levels(map, renderer->workers);
    return true;
}

static bool casts_the_same(const tsr_light *a, const tsr_light *b) {
    bool same = a->type == b->type && a->shadow_size == b->shadow_size && a->outer_angle == b->outer_angle &&
                tsr_light_spread(a) == tsr_light_spread(b);
    for (int axis = 0; axis < 3; axis++)
        same &=
            a->position.at[axis] == b->position.at[axis] && a->direction.at[axis] == b->direction.at[axis];
    return same;
}

static bool is_current(const tsr_shadow_source *source, const tsr_pose *pose, const tsr_light *light) {
    return source->pose_revision == pose->revision && casts_the_same(&source->light, light) &&
           source->was_in_room == tsr_pose_eye_is_in(pose, &source->fit.room);
}

static bool update_light(tsr_renderer *renderer, const tsr_light *light, tsr_shadow_source *source,
                         tsr_light_maps *maps, tsr_error *err) {
    const tsr_pose *pose = &renderer->pose;
    const bool is_stale = !is_current(source, pose, light), is_cube = tsr_cube_face_count(light) > 0;
    const int count =
        is_cube ? tsr_cube_face_count(light) : tsr_cascade_count(&source->plan, light->cascades);
    if (!maps->items) {
        maps->items = tsr_alloc_zeroed((size_t)count, sizeof *maps->items);
        if (!maps->items) return fail_memory(light, err);
        maps->count = count;
    }
    source->pose_revision = 0;
    if (is_stale) source->fit = is_cube ? tsr_fit_cube_face(pose, light, 0) : tsr_fit_shadow(pose, light);
    maps->has_casters = source->fit.has_casters;
    for (int i = 0; maps->has_casters && i < count; i++) {
        const tsr_shadow_fit fit = is_cube ? tsr_fit_cube_face(pose, light, i)
                                   : i < count - 1
                                       ? tsr_fit_cascade(&source->plan, pose, &source->fit, i, count)
                                       : source->fit;
        const bool has_moved =
            !tsr_same_bits(fit.view.center, maps->items[i].view.center, sizeof fit.view.center);
        if ((is_stale || has_moved) && !draw_map(renderer, light, &fit, &maps->items[i], err)) return false;
    }
    source->pose_revision = pose->revision;
    source->light = *light;
    source->was_in_room = tsr_pose_eye_is_in(pose, &source->fit.room);
    return true;
}

static bool make_room(tsr_shadows *shadows, size_t count) {
    if (!shadows->maps) shadows->maps = tsr_alloc_zeroed(count, sizeof *shadows->maps);
    if (!shadows->sources) shadows->sources = tsr_alloc_zeroed(count, sizeof *shadows->sources);
    if (!shadows->maps || !shadows->sources) return false;
    shadows->light_count = count;
    return true;
}

static bool may_have_cascades(const tsr_scene *scene) {
    for (size_t i = 0; i < scene->graph.lights.count; i++)
        if (scene->graph.lights.items[i].cascades != 1) return true;
    return false;
}

/* Looks at the same frames whichever one is asked for, so that the choice cannot change between frames. */
static bool plan_cascades(tsr_renderer *renderer, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    tsr_pose *pose = &renderer->pose;
    const bool flies = scene->view.tracks || scene->view.node != TSR_NONE;
    for (int step = flies ? PLANNED_FRAMES - 1 : 0; step >= 0; step--) {
        const int frame = step * (scene->animation.frames - 1) / (PLANNED_FRAMES - 1);
        if (!tsr_pose_frame(pose, scene, frame, err)) return false;
        if (!make_room(&renderer->shadows, pose->lights.count)) return tsr_fail_memory(err);
        for (size_t i = 0; i < pose->lights.count; i++) {
            if (pose->lights.items[i].cascades == 1) continue;
            const tsr_shadow_fit whole = tsr_fit_shadow(pose, &pose->lights.items[i]);
            tsr_plan_cascades(&renderer->shadows.sources[i].plan, pose, &whole);
        }
    }
    return true;
}

bool tsr_pose_with_shadows(tsr_renderer *renderer, int frame, tsr_error *err) {
    tsr_shadows *shadows = &renderer->shadows;
    const tsr_pose *pose = &renderer->pose;
    if (!shadows->is_planned && may_have_cascades(renderer->scene) && !plan_cascades(renderer, err))
        return false;
    shadows->is_planned = true;
    if (!tsr_renderer_pose(renderer, frame, err)) return false;
    if (!make_room(shadows, pose->lights.count)) return tsr_fail_memory(err);
    for (size_t i = 0; i < pose->lights.count; i++) {
        const tsr_light *light = &pose->lights.items[i];
        if (light->shadow_size &&
            !update_light(renderer, light, &shadows->sources[i], &shadows->maps[i], err))
            return false;
    }
    return true;
}

void tsr_shadows_free(tsr_shadows *shadows) {
    for (size_t i = 0; i < shadows->light_count; i++) {
        for (int map = 0; map < shadows->maps[i].count; map++)
            tsr_shadow_map_free(&shadows->maps[i].items[map]);
        tsr_free(shadows->maps[i].items);
    }
    tsr_free(shadows->maps);
    tsr_free(shadows->sources);
}
