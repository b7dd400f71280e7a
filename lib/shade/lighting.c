/* Adds each direct light to a batch. N is the normal, and L and V point to the light and the eye. */
#include "shade/batch.h"

#include "base/maths.h"

typedef enum reflection { MATTE, PHONG, METALLIC_ROUGHNESS } reflection;

/* A Phong highlight fainter than 2^this is none, so that most vectors can skip it. */
static const float FAINTEST_HIGHLIGHT = -20;

typedef struct incidence {
    vf3 L;
    vf strength; /* times the light's colour, and 0 where N.L is not positive */
    vf NoL;
} incidence;

typedef struct highlight {
    vf3 color;
    float shininess, least_cosine;
} highlight;

TSR_INLINE vf falloff(const tsr_view_light *light, const tsr_fragments *f, vf3 *L) {
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    const vf distance_squared = vf3_dot(to_light, to_light),
             ratio = distance_squared * light->inverse_range_squared;
    const vf inverse_distance = vf_inverse_root(distance_squared);
    *L = vf3_scale(to_light, inverse_distance);
    const vf strength = vf_at_least(1 - ratio * ratio, 0) * (inverse_distance * inverse_distance);
    if (light->type != TSR_LIGHT_SPOT) return strength;
    const vf ramp =
        vf_clamp((vf3_dot(*L, vf3_splat(light->toward)) + light->cone_offset) * light->cone_scale, 0, 1);
    return strength * (ramp * ramp);
}

TSR_INLINE vf3 reflect_phong(const tsr_fragments *f, const incidence *in, const highlight *gloss) {
    const vf3 diffuse = vf3_scale(f->base, in->NoL);
    const vf RoV = 2 * in->NoL * vf3_dot(f->normal, f->to_eye) - vf3_dot(in->L, f->to_eye);
    const vi shines = RoV > gloss->least_cosine;
    if (!vi_any(shines)) return diffuse;
    const vf power =
        vf_exp2(vf_at_least(gloss->shininess * vf_log2(vf_clamp(RoV, 1e-30f, 1)), 2 * FAINTEST_HIGHLIGHT));
    return vf3_add(diffuse, vf3_scale(gloss->color, vf_where(shines, power)));
}

/* Pi times the BRDF of glTF 2.0, appendix B, times N.L. The half vector H is never formed:
 * |L + V|^2 is 2 + 2 L.V, and both N.H and V.H follow from it. */
TSR_INLINE vf3 reflect_metallic_roughness(const tsr_fragments *f, const incidence *in) {
    const vf NoL = in->NoL, NoV = f->NoV, a2 = f->alpha_squared;
    const vf length_squared = vf_at_least(2 + 2 * vf3_dot(in->L, f->to_eye), 1e-6f);
    const vf N_sum = vf_at_least(NoL + NoV, 0), N_sum_squared = vf_min(N_sum * N_sum, length_squared);
    const vf d = (length_squared - N_sum_squared) + a2 * N_sum_squared;
    const vf masking = (NoL + vf_sqrt(a2 + (1 - a2) * (NoL * NoL))) * f->view_masking;
    const vf specular = a2 * (length_squared * length_squared) / (d * d * masking);
    const vf grazing = 1 - 0.5f * vf_sqrt(length_squared), squared = grazing * grazing,
             schlick = squared * squared * grazing;
    const vf dielectric = 1 - f->metallic, fresnel = dielectric * (0.04f + 0.96f * schlick),
             edge = f->metallic * schlick;
    const vf tinted = ((dielectric - fresnel) + specular * (f->metallic - edge)) * NoL;
    const vf white = specular * (fresnel + edge) * NoL;
    return (vf3){f->base.x * tinted + white, f->base.y * tinted + white, f->base.z * tinted + white};
}

TSR_INLINE void add_light(tsr_batch *batch, const tsr_view_light *light, const highlight *gloss,
                          reflection model, bool is_directional) {
    const vf3 color = vf3_splat(light->color), toward = vf3_splat(light->toward);
    const bool has_shadow = light->shadow.map;
    const int shadow_index = TSR_MIN(light->shadow.number, EARLY_SHADOWS);
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        incidence in = {toward, vf_splat(1)};
        if (!is_directional) in.strength = falloff(light, f, &in.L);
        if (has_shadow) in.strength *= f->visibility[shadow_index];
        in.NoL = vf3_dot(f->normal, in.L);
        const vi is_lit = (in.NoL > 0) & (in.strength > 0);
        if (model != MATTE && !vi_any(is_lit)) continue;
        const vf3 reflected = model == MATTE   ? vf3_scale(f->base, in.NoL)
                              : model == PHONG ? reflect_phong(f, &in, gloss)
                                               : reflect_metallic_roughness(f, &in);
        const vf3 added = vf3_multiply(reflected, vf3_scale(color, in.strength));
        f->radiance = vf3_add(f->radiance, (vf3){vf_where(is_lit, added.x), vf_where(is_lit, added.y),
                                                 vf_where(is_lit, added.z)});
    }
}

TSR_INLINE void add_light_of_any_type(tsr_batch *batch, const tsr_view_light *light, const highlight *gloss,
                                      reflection model) {
    if (light->type == TSR_LIGHT_DIRECTIONAL)
        add_light(batch, light, gloss, model, true);
    else
        add_light(batch, light, gloss, model, false);
}

/* What depends on the eye but on no light. */
static void face_the_eye(tsr_batch *batch, reflection model) {
    const bool is_orthographic = batch->tile->job->view.orthographic;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        f->to_eye = is_orthographic
                        ? (vf3){.z = vf_splat(1)}
                        : vf3_scale(f->position, -vf_inverse_root(vf3_dot(f->position, f->position)));
    }
    if (model != METALLIC_ROUGHNESS) return;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf alpha = f->roughness * f->roughness, a2 = alpha * alpha, NoV = vf3_dot(f->normal, f->to_eye);
        f->alpha_squared = a2;
        f->NoV = NoV;
        f->view_masking = vf_abs(NoV) + vf_sqrt(a2 + (1 - a2) * (NoV * NoV));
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

void tsr_find_lit_vectors(tsr_batch *batch, const tsr_view_lights *lights) {
    batch->lit_vectors = 0;
    if (batch->material->type == TSR_MATERIAL_UNLIT) return;
    const int early = TSR_MIN(lights->shadow_count, EARLY_SHADOWS);
    for (int shadow = 0, i = 0; shadow < early; i++)
        if (lights->direct.items[i].shadow.map)
            tsr_look_up_shadow(batch, &lights->direct.items[i].shadow, shadow++);
    if (lights->direct.count > (size_t)early) {
        batch->lit_vectors = all_vectors(batch);
        return;
    }
    uint64_t lit = 0;
    for (int shadow = 0; shadow < early; shadow++)
        for (size_t i = 0; i < batch->vector_count; i++)
            lit |= (uint64_t)vi_any(batch->fragments[i].visibility[shadow] > 0) << i;
    batch->lit_vectors = lit;
}

void tsr_shade_lights(tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_material *material = batch->material;
    if (!batch->lit_vectors) return;
    const reflection model = material->type == TSR_MATERIAL_PBR ? METALLIC_ROUGHNESS
                             : has_highlight(material)          ? PHONG
                                                                : MATTE;
    highlight gloss = {vf3_splat(material->specular), material->shininess, 0};
    if (model == PHONG && gloss.shininess > 1)
        gloss.least_cosine = vf_exp2(vf_splat(FAINTEST_HIGHLIGHT / gloss.shininess))[0] * 0.999f;
    if (model != MATTE) face_the_eye(batch, model);
    const batch_bounds bounds = lights->has_ranges ? bounds_of(batch) : (batch_bounds){0};
    for (const tsr_view_light *light = lights->direct.items;
         light < lights->direct.items + lights->direct.count; light++) {
        if (is_out_of_range(light, &bounds)) continue;
        if (light->shadow.map && light->shadow.number >= EARLY_SHADOWS)
            tsr_look_up_shadow(batch, &light->shadow, EARLY_SHADOWS);
        if (model == MATTE)
            add_light_of_any_type(batch, light, &gloss, MATTE);
        else if (model == PHONG)
            add_light_of_any_type(batch, light, &gloss, PHONG);
        else
            add_light_of_any_type(batch, light, &gloss, METALLIC_ROUGHNESS);
    }
}
