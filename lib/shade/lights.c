#include "shade/lights.h"

#include "base/maths.h"

static void store(float to[3], tsr_vec3 v) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = (float)v.at[axis];
}

tsr_affine tsr_view_to_world(const tsr_view *view) {
    const double factor = 1 / (view->scale * view->scale);
    tsr_vec3 axes[3], eye = tsr_v3(0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = tsr_v3_scale(tsr_affine_row(&view->from_world, axis), factor);
        eye = tsr_v3_sub(eye, tsr_v3_scale(axes[axis], view->from_world.m[axis][3]));
    }
    return tsr_affine_from_columns(axes[0], axes[1], axes[2], eye);
}

static tsr_shadow_look_up look_up_for(const tsr_shadow_map *map, const tsr_view *view) {
    tsr_shadow_look_up look_up = {.map = map,
                                  .near = map->view.near,
                                  .to_corner = (float)(map->view.width - 3) * TSR_SUBPIXELS / 2,
                                  .last_corner = (float)TSR_MAX(map->view.width - TSR_SHADOW_FOOTPRINT, 0) *
                                                 TSR_SUBPIXELS};
    const tsr_affine to_world = tsr_view_to_world(view),
                     from_world = tsr_clip_space_of(&map->view).from_world;
    const tsr_affine to_clip = tsr_affine_multiply(&from_world, &to_world);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            look_up.to_clip[row][column] = (float)to_clip.m[row][column];
    for (int row = 0; row < 3; row++)
        look_up.gains[row] = (float)tsr_v3_length(tsr_affine_row(&to_clip, row));
    for (int axis = 0; axis < 2; axis++) {
        const double size = view->scale / (map->view.scale * map->view.zoom[axis]);
        const tsr_vec3 along =
            tsr_affine_direction(&view->from_world, tsr_affine_row(&map->view.from_world, axis));
        store(look_up.texel_steps[axis], tsr_v3_scale(tsr_v3_unit(along), size));
        look_up.texel_size = TSR_MAX((float)size, look_up.texel_size);
    }
    return look_up;
}

static tsr_view_light in_view(const tsr_light *light, const tsr_view *view) {
    tsr_view_light result = {.type = light->type};
    /* The inverse square is taken in view units. */
    const double units = light->type == TSR_LIGHT_DIRECTIONAL ? 1 : view->scale * view->scale;
    store(result.color, tsr_v3_scale(tsr_v3_from_floats(light->color), light->intensity * units));
    store(result.position, tsr_affine_point(&view->from_world, light->position));
    store(result.toward,
          tsr_v3_scale(tsr_affine_direction(&view->from_world, light->direction), -1 / view->scale));
    if (light->type != TSR_LIGHT_DIRECTIONAL)
        result.inverse_range_squared = (float)(1 / (light->range * light->range * units));
    const double outer = tsr_cos_degrees(light->outer_angle),
                 ramp = tsr_cos_degrees(light->inner_angle) - outer;
    result.cone_scale = (float)(1 / TSR_MAX(ramp, 1e-5));
    result.cone_offset = (float)-outer;
    return result;
}

static tsr_view_environment environment_in_view(const tsr_pose *pose, const tsr_view *view) {
    const tsr_environment *environment = &pose->environment;
    tsr_view_environment result = {environment->panorama, .intensity = environment->intensity,
                                   .visible = environment->visible && environment->panorama,
                                   .blur = environment->blur};
    for (int axis = 0; axis < 3; axis++)
        store(result.from_view[axis],
              tsr_v3_unit(
                  tsr_affine_direction(&view->from_world, tsr_affine_column(&pose->environment_axes, axis))));
    return result;
}

bool tsr_view_lights_update(tsr_view_lights *lights, const tsr_pose *pose, const tsr_view *view,
                            const tsr_shadow_map *maps) {
    *lights = (tsr_view_lights){.direct = lights->direct, .environment = environment_in_view(pose, view)};
    lights->direct.count = 0;
    for (size_t i = 0; i < pose->lights.count; i++) {
        const tsr_light *light = &pose->lights.items[i];
        if (light->type == TSR_LIGHT_AMBIENT) {
            for (int channel = 0; channel < 3; channel++)
                lights->ambient[channel] += light->color[channel] * light->intensity;
            continue;
        }
        tsr_view_light direct = in_view(light, view);
        if (light->shadow_size && maps[i].has_casters) direct.shadow = look_up_for(&maps[i], view);
        if (direct.shadow.map) direct.shadow.number = lights->shadow_count++;
        lights->has_ranges |= direct.inverse_range_squared > 0;
        lights->has_positions |= light->type != TSR_LIGHT_DIRECTIONAL;
        if (!TSR_LIST_PUSH(&lights->direct, direct)) return false;
    }
    return true;
}

void tsr_view_lights_free(tsr_view_lights *lights) {
    tsr_free(lights->direct.items);
    *lights = (tsr_view_lights){0};
}
