/* Finds which direct lights reach a batch, and adds each. */
#include "base/maths.h"
#include "shade/effects.h"
#include "shade/finish.h"
#include "shade/reflect.h"

typedef struct batch_bounds {
    quad low, high;
} batch_bounds;

static batch_bounds bounds_of(tsr_batch *batch) {
    vf3 low = batch->fragments[0].position, high = low;
    FOR_EACH_FRAGMENTS (f, batch) {
        low = (vf3){vf_min(f->position.x, low.x), vf_min(f->position.y, low.y), vf_min(f->position.z, low.z)};
        high = (vf3){vf_max(f->position.x, high.x), vf_max(f->position.y, high.y),
                     vf_max(f->position.z, high.z)};
    }
    return (batch_bounds){vf_least_of_each((vf[]){low.x, low.y, low.z, {0}}),
                          -vf_least_of_each((vf[]){-high.x, -high.y, -high.z, {0}})};
}

/* The same sums as falloff() makes, on the box's nearest point, so it errs on no fragment. */
static bool is_out_of_range(const tsr_view_light *light, const batch_bounds *bounds) {
    const quad position = {light->position[0], light->position[1], light->position[2], 0};
    const quad below = bounds->low - position, above = position - bounds->high;
    const quad gap = (quad)(((quad_int)below & (below > 0)) | ((quad_int)above & (above > 0))),
               squares = gap * gap;
    return (squares[0] + squares[1] + squares[2]) * light->inverse_range_squared >= 1;
}

/* Takes the box as the sphere around it, with room for rounding. */
static bool is_out_of_cone(const tsr_view_light *light, const batch_bounds *bounds) {
    if (light->type != TSR_LIGHT_SPOT || light->per_area > 0) return false;
    const quad position = {light->position[0], light->position[1], light->position[2], 0};
    const quad to_light = position - 0.5f * (bounds->low + bounds->high),
               half = 0.5f * (bounds->high - bounds->low);
    const quad dots = quad_dots(
        (quad[]){to_light, half, position, to_light},
        (quad[]){to_light, half, position, {light->toward[0], light->toward[1], light->toward[2], 0}});
    const quad lengths = quad_sqrt(dots * (quad){1, 1, 1, 0});
    const float radius = lengths[1] + 1e-5f * (lengths[0] + lengths[1] + lengths[2]);
    return dots[3] + radius < -light->cone_offset * (lengths[0] - radius);
}

/* Whether a directional light's highlight may fall on a flat batch, anywhere in its tile. */
static bool may_shine(const tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_view *view = &batch->tile->job->view;
    const float half = TSR_TILE_SIZE / 2.0f,
                spread = view->orthographic ? 0 : (float)(half / view->zoom[0] + half / view->zoom[1]);
    const float least_cosine = highlight_of(batch->material).least_cosine - spread - 1e-3f;
    const vf3 normal = flat_normal(batch), to_eye = to_eye_from(batch->tile, vf_splat(half), vf_splat(half));
    for (size_t i = 0; i < lights->direct.count; i++) {
        const vf3 to_light = vf3_splat(lights->direct.items[i].toward);
        const vf NoL = vf3_dot(normal, to_light),
                 RoV = 2 * NoL * vf3_dot(normal, to_eye) - vf3_dot(to_light, to_eye);
        if (lights->direct.items[i].per_area > 0 || (NoL[0] > 0 && RoV[0] > least_cosine)) return true;
    }
    return false;
}

static reflection reflection_of(const tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_material *material = batch->material;
    if (material->type == TSR_MATERIAL_PBR) return batch->features ? FINISH : METALLIC_ROUGHNESS;
    if (material->specular[0] <= 0 && material->specular[1] <= 0 && material->specular[2] <= 0) return MATTE;
    return batch->has_one_normal && material->highlight == TSR_HIGHLIGHT_PHONG && !lights->has_positions &&
                   !lights->environment.panorama && !may_shine(batch, lights)
               ? MATTE
               : PHONG;
}

/* Returns whether each of the lights is equally visible to all fragments. */
static bool look_up_early_shadows(tsr_batch *batch, const tsr_view_lights *lights) {
    bool is_even = lights->shadow_count <= EARLY_SHADOWS;
    int remaining = TSR_MIN(lights->shadow_count, EARLY_SHADOWS);
    for (const tsr_view_light *light = lights->direct.items; remaining; light++) {
        if (!light->shadow.map) continue;
        remaining--;
        if (batch->has_one_normal && light->type == TSR_LIGHT_DIRECTIONAL &&
            vf3_dot(flat_normal(batch), vf3_splat(light->toward))[0] <= 0) {
            FOR_EACH_FRAGMENTS (f, batch)
                f->visibility[light->shadow.number] = vf_splat(0);
        } else {
            is_even &= tsr_look_up_shadow(batch, &light->shadow, light->shadow.number);
        }
    }
    return is_even;
}

static uint64_t vectors_in_light(const tsr_batch *batch, const tsr_view_lights *lights) {
    const int early = TSR_MIN(lights->shadow_count, EARLY_SHADOWS);
    if (lights->direct.count > (size_t)early || lights->environment.panorama || batch->features ||
        lights->occlusion || tsr_material_scatters(batch->material))
        return all_vectors(batch);
    uint64_t lit = 0;
    for (int shadow = 0; shadow < early; shadow++)
        for (size_t i = 0; i < batch->vector_count; i++)
            lit |= (uint64_t)vi_any(batch->fragments[i].visibility[shadow] > 0) << i;
    return lit;
}

/* Whether a light needs more than tsr_reflect_light(). */
static bool has_own_lighting(const tsr_material *material) {
    return material->type == TSR_MATERIAL_TOON || tsr_material_is_lit_at_corners(material) ||
           tsr_material_scatters(material);
}

void tsr_find_lit_vectors(tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_map *maps = batch->material->maps;
    const bool is_matcap = !batch->is_unlit && batch->material->type == TSR_MATERIAL_MATCAP;
    batch->lit_vectors = is_matcap ? all_vectors(batch) : 0;
    batch->has_even_light = !is_matcap && !maps[TSR_MAP_LIGHT].texture;
    if (batch->is_unlit || is_matcap) return;
    if (has_own_lighting(batch->material)) batch->has_one_normal = false;

    const bool has_even_shadows = look_up_early_shadows(batch, lights);
    batch->lit_vectors = vectors_in_light(batch, lights);
    if (batch->lit_vectors) batch->model = reflection_of(batch, lights);
    batch->has_even_light &=
        !lights->occlusion && !maps[TSR_MAP_OCCLUSION].texture && !maps[TSR_MAP_EMISSIVE].texture &&
        (!batch->lit_vectors ||
         (batch->has_one_normal && has_even_shadows && batch->model == MATTE && !lights->has_positions));
    if (batch->has_even_light) batch->lit_vectors &= 1;
}

void tsr_add_light(tsr_batch *batch, const tsr_view_light *light) {
    if (batch->material->type == TSR_MATERIAL_TOON)
        tsr_add_toon_light(batch, light);
    else if (tsr_material_is_lit_at_corners(batch->material))
        tsr_add_gouraud_light(batch, light);
    else
        tsr_reflect_light(batch, light);
    if (tsr_material_scatters(batch->material)) tsr_add_subsurface_light(batch, light);
}

void tsr_shade_lights(tsr_batch *batch, const tsr_view_lights *lights) {
    if (!batch->lit_vectors) return;
    const reflection model = batch->model;
    const highlight gloss = gloss_of(batch);
    const bool is_plain = !has_own_lighting(batch->material);
    /* A light may reach a triangle's corner and none of the batch's pixels. */
    const bool culls = lights->has_reaches && !tsr_material_is_lit_at_corners(batch->material);
    if (lights->has_positions) tsr_interpolate_position(batch);
    if (model != MATTE) tsr_face_the_eye(batch);
    if (model >= METALLIC_ROUGHNESS && lights->direct.count) tsr_prepare_microfacets(batch);
    if (model == FINISH)
        tsr_surround_finish(batch, lights);
    else if (lights->environment.panorama)
        tsr_add_environment(batch, lights);
    const batch_bounds bounds = culls ? bounds_of(batch) : (batch_bounds){0};
    for (const tsr_view_light *light = lights->direct.items; light != TSR_LIST_END(&lights->direct);
         light++) {
        if (culls && (is_out_of_range(light, &bounds) || is_out_of_cone(light, &bounds))) continue;
        if (light->shadow.map && light->shadow.number >= EARLY_SHADOWS)
            tsr_look_up_shadow(batch, &light->shadow, EARLY_SHADOWS);
        if (light->cookie.texture)
            tsr_add_cookie_light(batch, light);
        else if (is_plain)
            tsr_reflect_with_gloss(batch, light, gloss);
        else
            tsr_add_light(batch, light);
    }
}
