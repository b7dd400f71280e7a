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

static void add_softness(tsr_shadow_look_up *look_up, const tsr_light *light, const tsr_view *view) {
    const tsr_shadow_map *map = look_up->map;
    const bool is_sun = map->view.orthographic;
    look_up->spread = tsr_light_spread(light) > 0 ? map->levels.spread : 0;
    store(look_up->source, is_sun ? tsr_v3_scale(tsr_affine_direction(&view->from_world, light->direction),
                                                 1 / map->view.scale)
                                  : tsr_affine_point(&view->from_world, light->position));
    /* A map that holds only some of the casters cannot blur by more than a part of itself. */
    look_up->last_level =
        map->fade_end > 0 ? 29 - __builtin_clz((unsigned)map->view.width) : map->levels.last;
}

static void add_oblong(tsr_shadow_look_up *look_up, const tsr_view_light *rectangle) {
    enum { MOST_PROBES = 12 };
    double lengths[2];
    for (int side = 0; side < 2; side++) {
        const tsr_vec3 half = tsr_v3_from_floats(rectangle->half_sides[side]);
        lengths[side] = tsr_v3_length(half);
        for (int row = 0; row < 3; row++)
            look_up->half_sides[side][row] =
                (float)(tsr_v3_dot(tsr_v3_from_floats(look_up->to_clip[row]), half) /
                        (TSR_SUBPIXELS * look_up->spread));
    }
    const double aspect = TSR_MAX(lengths[0] / lengths[1], lengths[1] / lengths[0]);
    look_up->probes = (int)TSR_MIN(1.15 * aspect + 0.4, MOST_PROBES);
}

/* `lights` has room for the later maps. */
static tsr_shadow_look_up shadow_in_view(tsr_view_lights *lights, const tsr_light *light,
                                         const tsr_view_light *direct, const tsr_light_maps *maps,
                                         const tsr_view *view) {
    tsr_shadow_look_up first = {0}, *look_up = &first;
    for (int i = 0; i < maps->count; i++) {
        if (i > 0) {
            tsr_shadow_look_up *next = &lights->later_maps.items[lights->later_maps.count++];
            look_up->next = next;
            look_up = next;
        }
        *look_up = look_up_for(&maps->items[i], view);
        add_softness(look_up, light, view);
        if (light->type == TSR_LIGHT_RECTANGLE && look_up->spread > 0) add_oblong(look_up, direct);
    }
    first.number = lights->shadow_count++;
    return first;
}

static void add_area(tsr_view_light *result, const tsr_light *light, const tsr_view *view) {
    /* In view units: what floats can square, and a size under which a light cannot be told from a point. */
    const double least = 1e-3, greatest = 1e9;
    if (light->type == TSR_LIGHT_RECTANGLE) {
        const tsr_affine axes = tsr_look_along(light->position, light->direction, light->up);
        double area = 1;
        for (int side = 0; side < 2; side++) {
            const double length = TSR_CLAMP(light->size[side] * view->scale, least, greatest);
            const tsr_vec3 along = tsr_affine_direction(&view->from_world, tsr_affine_column(&axes, side));
            store(result->half_sides[side], tsr_v3_scale(along, length / (2 * view->scale)));
            area *= length;
        }
        result->per_area = (float)(1 / area);
        return;
    }
    /* A sun is a sphere at a distance of 1. */
    const double radius = light->type != TSR_LIGHT_DIRECTIONAL ? light->radius * view->scale
                          : light->shines_as_point             ? 0
                                                               : tsr_sin_degrees(light->angular_size / 2);
    if (radius <= least) return;
    result->radius = (float)TSR_MIN(radius, greatest);
    result->per_area = (float)(1 / (TSR_PI * result->radius * result->radius));
}

static tsr_view_light in_view(const tsr_light *light, const tsr_view *view) {
    tsr_view_light result = {.type = light->type, .cookie = tsr_cookie_in_view(light, view)};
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
    add_area(&result, light, view);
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
                            const tsr_light_maps *maps) {
    *lights = (tsr_view_lights){.direct = lights->direct,
                                .later_maps = lights->later_maps,
                                .decals = lights->decals,
                                .environment = environment_in_view(pose, view)};
    lights->direct.count = lights->later_maps.count = lights->decals.count = 0;
    for (size_t i = 0; i < pose->decals.count; i++)
        if (!TSR_LIST_PUSH(&lights->decals, tsr_decal_in_view(&pose->decals.items[i], view))) return false;
    size_t map_count = 0;
    for (size_t i = 0; i < pose->lights.count; i++)
        map_count += pose->lights.items[i].shadow_size ? (size_t)maps[i].count : 0;
    if (!TSR_LIST_RESERVE(&lights->later_maps, map_count)) return false;
    for (size_t i = 0; i < pose->lights.count; i++) {
        const tsr_light *light = &pose->lights.items[i];
        if (light->type == TSR_LIGHT_AMBIENT) {
            for (int channel = 0; channel < 3; channel++)
                lights->ambient[channel] += light->color[channel] * light->intensity;
            continue;
        }
        tsr_view_light direct = in_view(light, view);
        if (light->shadow_size && maps[i].has_casters)
            direct.shadow = shadow_in_view(lights, light, &direct, &maps[i], view);
        lights->has_reaches |= direct.inverse_range_squared > 0 || light->type == TSR_LIGHT_SPOT;
        lights->has_positions |= light->type != TSR_LIGHT_DIRECTIONAL || direct.cookie.texture;
        if (!TSR_LIST_PUSH(&lights->direct, direct)) return false;
    }
    return true;
}

void tsr_view_lights_free(tsr_view_lights *lights) {
    tsr_free(lights->direct.items);
    tsr_free(lights->later_maps.items);
    tsr_free(lights->decals.items);
    *lights = (tsr_view_lights){0};
}
