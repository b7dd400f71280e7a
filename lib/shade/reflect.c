/* N is the normal, and L and V point to the light and the eye. */
#include "shade/reflect.h"

#include "base/maths.h"
#include "shade/area_lights.h"
#include "shade/effects.h"
#include "shade/finish.h"
#include "shade/microfacets.h"

/* How much of a light's colour a fragment sends to the eye: tinted by its base colour, and as it is. */
typedef struct response {
    vf tinted, added;
} response;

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

void tsr_prepare_microfacets(tsr_batch *batch) {
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf alpha = f->roughness * f->roughness;
        f->alpha_squared = alpha * alpha;
        f->view_masking = ggx_masking(f->NoV, f->alpha_squared);
    }
}

void tsr_reflect_with_gloss(tsr_batch *batch, const tsr_view_light *light, highlight gloss) {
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

void tsr_reflect_light(tsr_batch *batch, const tsr_view_light *light) {
    if (batch->model >= METALLIC_ROUGHNESS && tsr_material_is_lit_at_corners(batch->material))
        tsr_prepare_microfacets(batch);
    tsr_reflect_with_gloss(batch, light, gloss_of(batch));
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
