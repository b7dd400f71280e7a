/* Adds each direct light to a batch. N is the normal, and L and V point to the light and the eye. */
#include "shade/batch.h"

#include "base/maths.h"
#include "shade/area_lights.h"
#include "shade/effects.h"
#include "shade/finish.h"
#include "shade/microfacets.h"

/* A Phong highlight fainter than 2^this is none, so that most vectors can skip it. */
static const float FAINTEST_HIGHLIGHT = -20;

/* How much of a light's colour a fragment sends to the eye: tinted by its base colour, and as it is. */
typedef struct response {
    vf tinted, added;
} response;

typedef struct highlight {
    float shininess, least_cosine;
    bool is_blinn;
} highlight;

/* A light at a batch's fragments. */
typedef struct incidence {
    vf NoL, LoV; /* N.L is at least 0 */
    vf strength;
    vf3 L; /* for a finish */
} incidence;

TSR_INLINE vf range_fade(const tsr_view_light *light, vf distance_squared) {
    const vf ratio = distance_squared * light->inverse_range_squared;
    return vf_at_least(1 - ratio * ratio, 0);
}

TSR_INLINE vf cone_fade(const tsr_view_light *light, vf3 to_light, vf per_length) {
    const vf cosine = vf3_dot(to_light, vf3_splat(light->toward)) * per_length;
    const vf ramp = vf_clamp((cosine + light->cone_offset) * light->cone_scale, 0, 1);
    return ramp * ramp;
}

TSR_INLINE incidence incidence_of(const tsr_view_light *light, const tsr_fragments *f, reflection model,
                                  tsr_light_type type) {
    vf3 to_light = vf3_splat(light->toward);
    incidence in = {.strength = vf_splat(1)};
    vf per_length = vf_splat(1);
    if (type != TSR_LIGHT_DIRECTIONAL) {
        to_light = vf3_sub(vf3_splat(light->position), f->position);
        const vf distance_squared = vf3_dot(to_light, to_light);
        per_length = vf_inverse_root(distance_squared);
        in.strength = range_fade(light, distance_squared) * (per_length * per_length);
    }
    if (type == TSR_LIGHT_SPOT) in.strength *= cone_fade(light, to_light, per_length);
    in.NoL = vf_at_least(vf3_dot(f->normal, to_light) * per_length, 0);
    if (model == FINISH) in.L = vf3_scale(to_light, per_length);
    if (model != MATTE) in.LoV = vf3_dot(to_light, f->to_eye) * per_length;
    return in;
}

TSR_INLINE response reflect_phong(const tsr_fragments *f, const incidence *in, highlight gloss) {
    /* N.H, or R.V. */
    const vf cosine = gloss.is_blinn ? (in->NoL + f->NoV) * vf_inverse_root(sum_length_squared(in->LoV))
                                     : 2 * in->NoL * f->NoV - in->LoV;
    const vi shines = cosine > gloss.least_cosine;
    if (!vi_any(shines)) return (response){in->NoL, {0}};
    const vf power =
        vf_exp2(vf_at_least(gloss.shininess * vf_log2(vf_clamp(cosine, 1e-30f, 1)), 2 * FAINTEST_HIGHLIGHT));
    return (response){in->NoL, vf_where(shines, power)};
}

TSR_INLINE response tint_lobes(const tsr_fragments *f, vf specular, vf schlick, unsigned lobes) {
    const vf dielectric = 1 - f->metallic, fresnel = dielectric * (0.04f + 0.96f * schlick),
             edge = f->metallic * schlick;
    return (response){(lobes & TSR_MATTE_LOBES ? dielectric - fresnel : vf_splat(0)) +
                          specular * (f->metallic - edge),
                      specular * (fresnel + edge)};
}

/* Pi times the BRDF, times N.L. */
TSR_INLINE response reflect_metallic_roughness(const tsr_fragments *f, const incidence *in, unsigned lobes) {
    const vf NoL = in->NoL, length_squared = sum_length_squared(in->LoV);
    const vf specular = lobes & TSR_GLOSSY_LOBES
                            ? ggx_lobe(NoL, f->NoV, length_squared, f->alpha_squared, f->view_masking)
                            : vf_splat(0);
    const response out = tint_lobes(f, specular, edge_share(0.5f * vf_sqrt(length_squared)), lobes);
    return (response){out.tinted * NoL, out.added * NoL};
}

static void add_finish(tsr_batch *batch, size_t vector, const incidence *in, vf3 color, unsigned lobes) {
    const vf3 light =
        vf3_scale(vf3_multiply(tsr_reflect_finish(batch, vector, &in->L, lobes), color), in->strength);
    const vi is_lit = in->strength > 0;
    vf3 *added = &batch->fragments[vector].added_light;
    *added = vf3_add(*added,
                     (vf3){vf_where(is_lit, light.x), vf_where(is_lit, light.y), vf_where(is_lit, light.z)});
}

TSR_INLINE void add_response(tsr_fragments *f, response out, vf strength, vf3 color, vf3 added_color) {
    const vi is_lit = strength > 0;
    f->tinted_light = vf3_add(f->tinted_light, vf3_scale(color, vf_where(is_lit, out.tinted * strength)));
    f->added_light = vf3_add(f->added_light, vf3_scale(added_color, vf_where(is_lit, out.added * strength)));
}

TSR_INLINE void add_light(tsr_batch *batch, const tsr_view_light *shared_light, highlight gloss,
                          reflection model, tsr_light_type type) {
    const tsr_view_light light = *shared_light;
    const vf3 color = vf3_splat(light.color);
    const vf3 added_color =
        model == PHONG ? vf3_multiply(color, vf3_splat(batch->material->specular)) : color;
    const int shadow_index = TSR_MIN(light.shadow.number, EARLY_SHADOWS);
    const bool is_mapped = model == PHONG && batch->material->maps[TSR_MAP_SPECULAR].texture;
    incidence incidences[BATCH_VECTORS];
    uint64_t reached = 0;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        incidence in = incidence_of(&light, f, model, type);
        if (light.shadow.map) in.strength *= f->visibility[shadow_index];
        if (model == MATTE) {
            f->tinted_light = vf3_add(f->tinted_light, vf3_scale(color, in.strength * in.NoL));
            continue;
        }
        if (model == FINISH) {
            if (vi_any(in.strength > 0)) add_finish(batch, i, &in, color, TSR_ALL_LOBES);
            continue;
        }
        in.strength = vf_where(in.NoL > 0, in.strength);
        incidences[i].NoL = in.NoL, incidences[i].LoV = in.LoV, incidences[i].strength = in.strength;
        reached |= (uint64_t)vi_any(in.strength > 0) << i;
    }
    FOR_EACH_BIT (i, reached) {
        tsr_fragments *f = &batch->fragments[i];
        const incidence *in = &incidences[i];
        const response out =
            model == PHONG ? reflect_phong(f, in, gloss) : reflect_metallic_roughness(f, in, TSR_ALL_LOBES);
        add_response(f, out, in->strength, color,
                     is_mapped ? vf3_multiply(added_color, f->specular) : added_color);
    }
}

TSR_INLINE incidence incidence_of_beam(const tsr_batch *batch, const tsr_fragments *f, const tsr_beam *beam,
                                       vf fade) {
    return (incidence){vf_at_least(vf3_dot(f->normal, beam->L), 0),
                       batch->model == MATTE ? vf_splat(0) : vf3_dot(beam->L, f->to_eye),
                       beam->strength * fade, beam->L};
}

TSR_INLINE void add_matte_beam(tsr_batch *batch, size_t vector, const tsr_beam *beam, vf fade, vf3 color) {
    tsr_fragments *f = &batch->fragments[vector];
    const incidence in = incidence_of_beam(batch, f, beam, fade);
    if (batch->model == FINISH)
        add_finish(batch, vector, &in, color, TSR_MATTE_LOBES);
    else if (batch->model == METALLIC_ROUGHNESS)
        add_response(f, reflect_metallic_roughness(f, &in, TSR_MATTE_LOBES), in.strength, color, color);
    else
        add_response(f, (response){in.NoL, {0}}, in.strength, color, color);
}

TSR_INLINE void add_wide_phong(tsr_batch *batch, tsr_fragments *f, const tsr_view_light *light,
                               const tsr_beam *diffuse, vf fade, highlight gloss) {
    tsr_overlap overlap;
    tsr_overlap_phong(light, f, tsr_material_phong_shininess(batch->material), diffuse, &overlap);
    vf3 color = vf3_multiply(vf3_splat(light->color), vf3_splat(batch->material->specular));
    if (batch->material->maps[TSR_MAP_SPECULAR].texture) color = vf3_multiply(color, f->specular);
    vf added = overlap.even;
    for (int i = 0; i < overlap.beam_count; i++) {
        const incidence in = incidence_of_beam(batch, f, &overlap.beams[i], vf_splat(1));
        added += vf_where((in.NoL > 0) & (in.strength > 0), reflect_phong(f, &in, gloss).added * in.strength);
    }
    add_response(f, (response){{0}, added}, fade, color, color);
}

TSR_INLINE void add_wide_microfacets(tsr_batch *batch, size_t vector, const tsr_view_light *light,
                                     tsr_beam *diffuse, vf fade) {
    tsr_fragments *f = &batch->fragments[vector];
    const vf coat =
        batch->features & TSR_HAS_CLEARCOAT ? tsr_gather_coat(light, batch, vector, diffuse) : vf_splat(0);
    tsr_gathered specular;
    tsr_gather_specular(light, batch, vector, diffuse, &specular);
    const vf3 color = vf3_splat(light->color);
    if (batch->model == FINISH)
        add_response(
            f, (response){{0}, vf_splat(1)}, fade, color,
            vf3_multiply(color, tsr_reflect_highlights(batch, vector, specular.light, specular.edge, coat)));
    else
        add_response(f, tint_lobes(f, specular.light, specular.edge, TSR_GLOSSY_LOBES), fade, color, color);
}

__attribute__((noinline)) static void add_area_light(tsr_batch *batch, const tsr_view_light *light,
                                                     highlight gloss) {
    const vf3 color = vf3_splat(light->color);
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        vf fade = vf_splat(1);
        if (light->type != TSR_LIGHT_DIRECTIONAL) {
            const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
            const vf distance_squared = vf3_dot(to_light, to_light);
            fade = range_fade(light, distance_squared);
            if (light->type == TSR_LIGHT_SPOT)
                fade *= cone_fade(light, to_light, vf_inverse_root(distance_squared));
        }
        if (light->shadow.map) fade *= f->visibility[TSR_MIN(light->shadow.number, EARLY_SHADOWS)];
        if (!vi_any(fade > 0)) continue;
        tsr_beam diffuse;
        tsr_diffuse_beam(light, f, &diffuse);
        if (!vi_any(diffuse.strength > 0)) continue;
        if (batch->model == PHONG)
            add_wide_phong(batch, f, light, &diffuse, fade, gloss);
        else if (batch->model != MATTE)
            add_wide_microfacets(batch, i, light, &diffuse, fade);
        add_matte_beam(batch, i, &diffuse, fade, color);
    }
}

TSR_INLINE void add_light_of_any_type(tsr_batch *batch, const tsr_view_light *light, highlight gloss,
                                      reflection model) {
    if (light->type == TSR_LIGHT_DIRECTIONAL)
        add_light(batch, light, gloss, model, TSR_LIGHT_DIRECTIONAL);
    else if (light->type == TSR_LIGHT_POINT)
        add_light(batch, light, gloss, model, TSR_LIGHT_POINT);
    else
        add_light(batch, light, gloss, model, TSR_LIGHT_SPOT);
}

/* The parts of the BRDF that no light changes. */
static void prepare_microfacets(tsr_batch *batch) {
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf alpha = f->roughness * f->roughness;
        f->alpha_squared = alpha * alpha;
        f->view_masking = ggx_masking(f->NoV, f->alpha_squared);
    }
}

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

static highlight highlight_of(const tsr_material *phong) {
    const float shininess = phong->shininess;
    return (highlight){shininess,
                       shininess > 1 ? vf_exp2(vf_splat(FAINTEST_HIGHLIGHT / shininess))[0] * 0.999f : 0,
                       phong->highlight == TSR_HIGHLIGHT_BLINN};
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

static void reflect_light(tsr_batch *batch, const tsr_view_light *light, highlight gloss) {
    if (light->per_area > 0 && (batch->model != MATTE || light->type != TSR_LIGHT_DIRECTIONAL))
        add_area_light(batch, light, gloss);
    else if (batch->model == MATTE)
        add_light_of_any_type(batch, light, gloss, MATTE);
    else if (batch->model == PHONG)
        add_light_of_any_type(batch, light, gloss, PHONG);
    else if (batch->model == METALLIC_ROUGHNESS)
        add_light_of_any_type(batch, light, gloss, METALLIC_ROUGHNESS);
    else
        add_light_of_any_type(batch, light, gloss, FINISH);
}

static highlight gloss_of(const tsr_batch *batch) {
    return batch->model == PHONG ? highlight_of(batch->material) : (highlight){0};
}

void tsr_reflect_light(tsr_batch *batch, const tsr_view_light *light) {
    if (batch->model >= METALLIC_ROUGHNESS && tsr_material_is_lit_at_corners(batch->material))
        prepare_microfacets(batch);
    reflect_light(batch, light, gloss_of(batch));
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

void tsr_find_arrival(const tsr_view_light *light, const tsr_fragments *f, tsr_arrival *arrival) {
    *arrival = (tsr_arrival){vf3_splat(light->toward), vf_splat(1)};
    if (light->type == TSR_LIGHT_DIRECTIONAL) return;
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    const vf distance_squared = vf3_dot(to_light, to_light), per_length = vf_inverse_root(distance_squared);
    /* Close to a light with a size, the inverse square levels off. */
    const float least_square = light->per_area > 0 ? 1 / ((float)TSR_PI * light->per_area) : 1e-30f;
    *arrival =
        (tsr_arrival){vf3_scale(to_light, per_length),
                      range_fade(light, distance_squared) / vf_at_least(distance_squared, least_square)};
    if (light->type == TSR_LIGHT_SPOT) arrival->strength *= cone_fade(light, to_light, per_length);
    if (light->type == TSR_LIGHT_RECTANGLE)
        arrival->strength *= vf_at_least(vf3_dot(arrival->L, vf3_splat(light->toward)), 0);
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
    if (model >= METALLIC_ROUGHNESS && lights->direct.count) prepare_microfacets(batch);
    if (model == FINISH)
        tsr_surround_finish(batch, lights);
    else if (lights->environment.panorama)
        tsr_add_environment(batch, lights);
    const batch_bounds bounds = culls ? bounds_of(batch) : (batch_bounds){0};
    for (const tsr_view_light *light = lights->direct.items;
         light < lights->direct.items + lights->direct.count; light++) {
        if (culls && (is_out_of_range(light, &bounds) || is_out_of_cone(light, &bounds))) continue;
        if (light->shadow.map && light->shadow.number >= EARLY_SHADOWS)
            tsr_look_up_shadow(batch, &light->shadow, EARLY_SHADOWS);
        if (light->cookie.texture)
            tsr_add_cookie_light(batch, light);
        else if (is_plain)
            reflect_light(batch, light, gloss);
        else
            tsr_add_light(batch, light);
    }
}
