#include "render/renderer.h"
#include "render/shadow_fit.h"

typedef struct tsr_shadow_source {
    uint64_t pose_revision;
    tsr_light light;
    tsr_box room;
    bool was_in_room;
} tsr_shadow_source;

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
    if (!renderer->shadows.maps) renderer->shadows.maps = tsr_alloc_zeroed(count, sizeof(tsr_shadow_map));
    if (!renderer->shadows.sources)
        renderer->shadows.sources = tsr_alloc_zeroed(count, sizeof(tsr_shadow_source));
    if (!renderer->shadows.maps || !renderer->shadows.sources) return false;
    renderer->shadows.light_count = count;
    return true;
}

bool tsr_update_shadows(tsr_renderer *renderer, tsr_error *err) {
    const tsr_pose *pose = &renderer->pose;
    if (!make_room_for_shadows(renderer)) return tsr_fail_memory(err);
    for (size_t i = 0; i < pose->lights.count; i++) {
        const tsr_light *light = &pose->lights.items[i];
        tsr_shadow_source *source = &renderer->shadows.sources[i];
        if (!light->shadow_size || is_current(source, pose, light)) continue;
        const tsr_shadow_fit fit = tsr_fit_shadow(pose, light);
        source->pose_revision = 0;
        if (!draw_shadow_map(renderer, light, &fit, &renderer->shadows.maps[i], err)) return false;
        *source = (tsr_shadow_source){pose->revision, *light, fit.room, tsr_pose_eye_is_in(pose, &fit.room)};
    }
    return true;
}

void tsr_shadows_free(tsr_shadows *shadows) {
    for (size_t i = 0; i < shadows->light_count; i++)
        tsr_shadow_map_free(&shadows->maps[i]);
    tsr_free(shadows->maps);
    tsr_free(shadows->sources);
}
