/* How a finish answers light. A direct light and the environment each work out what every lobe
 * gathers, and one function stacks the lobes, so that none passes on more than the one above it left. */
#include "shade/finish.h"

#include "shade/microfacets.h"
#include "shade/world_stages.h"

typedef struct lobes {
    vf3 dielectric_share, metal_share; /* of `specular`, before any film */
    vf3 diffuse, specular, sheen, coat;
} lobes;

typedef struct stack {
    vf3 light;
    vf to_diffuse; /* what reaches the base colour's diffuse part */
} stack;

TSR_INLINE stack stack_lobes(unsigned features, const tsr_fragments *f, const tsr_finish *x, lobes in) {
    if (features & TSR_HAS_IRIDESCENCE) {
        in.dielectric_share = vf3_mix(in.dielectric_share, x->film_on_dielectric, x->film);
        in.metal_share = vf3_mix(in.metal_share, x->film_on_metal, x->film);
    }
    const vf to_diffuse = (1 - f->metallic) * vf_at_least(1 - vf3_greatest(in.dielectric_share), 0);
    stack out = {
        vf3_add(vf3_scale(vf3_multiply(in.diffuse, f->base), to_diffuse),
                vf3_multiply(in.specular, vf3_mix(in.dielectric_share, in.metal_share, f->metallic))),
        to_diffuse};
    if (features & TSR_HAS_SHEEN)
        out = (stack){vf3_add(vf3_scale(out.light, x->under_sheen), vf3_multiply(in.sheen, x->sheen)),
                      out.to_diffuse * x->under_sheen};
    if (features & TSR_HAS_CLEARCOAT)
        out = (stack){vf3_mix(out.light, in.coat, x->coat_share), out.to_diffuse * (1 - x->coat_share)};
    return out;
}

TSR_INLINE vf3 grey(vf x) {
    return (vf3){x, x, x};
}

TSR_INLINE vf stretched_masking(vf3 direction, vf cosine, const tsr_finish *x, vf alpha_along, vf alpha) {
    const vf along = alpha_along * vf3_dot(x->along, direction),
             across = alpha * vf3_dot(x->across, direction);
    return vf_abs(cosine) + vf_sqrt(along * along + across * across + cosine * cosine);
}

/* As ggx_lobe(), rougher along the grain. */
static vf stretched_lobe(const tsr_fragments *f, const tsr_finish *x, vf3 L, vf NoL) {
    const vf alpha = f->roughness * f->roughness,
             alpha_along = vf_mix(alpha, vf_splat(1), x->stretch * x->stretch);
    const vf3 H = vf3_unit(vf3_add(L, f->to_eye));
    const vf3 slope = {vf3_dot(x->along, H) / alpha_along, vf3_dot(x->across, H) / alpha,
                       vf3_dot(f->normal, H)};
    const vf d = vf_at_least(vf3_dot(slope, slope), 1);
    return 1 / vf_at_least(alpha * alpha_along * d * d * stretched_masking(L, NoL, x, alpha_along, alpha) *
                               stretched_masking(f->to_eye, f->NoV, x, alpha_along, alpha),
                           1e-12f);
}

/* Pi times the distribution of Estevez and Kulla 2017, with the visibility of Neubelt and Pettineo 2013. */
static vf sheen_lobe(vf NoL, vf NoV, vf length_squared, vf roughness) {
    const vf per_alpha = 1 / (roughness * roughness), N_sum = NoL + NoV;
    const vf sine_squared = vf_clamp(1 - N_sum * N_sum / length_squared, 1e-6f, 1);
    return (2 + per_alpha) * vf_exp2(vf_at_least(0.5f * per_alpha * vf_log2(sine_squared), -60)) /
           (8 * vf_at_least(N_sum - NoL * NoV, 1e-3f));
}

vf tsr_coat_lobe(const tsr_batch *batch, size_t vector, const vf3 *L) {
    const tsr_finish *x = &batch->finishes[vector];
    const vf3 V = batch->fragments[vector].to_eye;
    const vf NoL = vf_at_least(vf3_dot(x->coat_normal, *L), 0), NoV = vf3_dot(x->coat_normal, V);
    const vf alpha = x->coat_roughness * x->coat_roughness;
    return ggx_lobe(NoL, NoV, sum_length_squared(vf3_dot(*L, V)), alpha * alpha,
                    ggx_masking(NoV, alpha * alpha)) *
           NoL;
}

vf tsr_specular_lobe(const tsr_batch *batch, size_t vector, const vf3 *L) {
    const tsr_fragments *f = &batch->fragments[vector];
    const vf NoL = vf_at_least(vf3_dot(f->normal, *L), 0);
    if (batch->features & TSR_HAS_ANISOTROPY)
        return NoL * stretched_lobe(f, &batch->finishes[vector], *L, NoL);
    return NoL * ggx_lobe(NoL, f->NoV, sum_length_squared(vf3_dot(*L, f->to_eye)), f->alpha_squared,
                          f->view_masking);
}

/* With no light in them yet. */
TSR_INLINE lobes lobes_at(const tsr_fragments *f, const tsr_finish *x, vf edge) {
    return (lobes){vf3_mix(x->f0, grey(x->f90), edge), vf3_mix(f->base, grey(vf_splat(1)), edge)};
}

vf3 tsr_reflect_finish(const tsr_batch *batch, size_t vector, const vf3 *L, unsigned chosen) {
    const tsr_fragments *f = &batch->fragments[vector];
    const tsr_finish *x = &batch->finishes[vector];
    const unsigned features = batch->features;
    const vf NoL = vf_at_least(vf3_dot(f->normal, *L), 0),
             length_squared = sum_length_squared(vf3_dot(*L, f->to_eye));
    const vf specular = chosen & TSR_GLOSSY_LOBES ? tsr_specular_lobe(batch, vector, L) : vf_splat(0);
    const vf coat = (chosen & TSR_GLOSSY_LOBES) && (features & TSR_HAS_CLEARCOAT)
                        ? tsr_coat_lobe(batch, vector, L)
                        : vf_splat(0);
    lobes in = lobes_at(f, x, edge_share(0.5f * vf_sqrt(length_squared)));
    in.diffuse = grey(features & TSR_HAS_TRANSMISSION ? NoL * (1 - x->transmission) : NoL);
    in.specular = grey(specular);
    in.coat = grey(coat);
    if (features & TSR_HAS_SHEEN)
        in.sheen = grey(NoL * sheen_lobe(NoL, vf_abs(f->NoV), length_squared, x->sheen_roughness));
    return stack_lobes(features, f, x, in).light;
}

vf3 tsr_reflect_highlights(const tsr_batch *batch, size_t vector, vf specular, vf edge, vf coat) {
    const tsr_fragments *f = &batch->fragments[vector];
    const tsr_finish *x = &batch->finishes[vector];
    lobes in = lobes_at(f, x, edge);
    in.specular = grey(specular);
    in.coat = grey(coat);
    return stack_lobes(batch->features, f, x, in).light;
}

/* Squares the grain with the bent normal, and gives the normal that smears a reflection across it. */
static vf3 follow_grain(const tsr_fragments *f, tsr_finish *x) {
    x->across = vf3_unit(vf3_cross(f->normal, x->along));
    x->along = vf3_cross(x->across, f->normal);
    /* A surface with no tangents has no grain. */
    const vi has_grain = vf3_dot(x->across, x->across) > 0.5f;
    x->stretch = vf_where(has_grain, x->stretch);
    const vf straight = 1 - x->stretch * (1 - f->roughness), squared = straight * straight;
    return vf3_unit(
        vf3_mix(vf3_cross(vf3_cross(x->across, f->to_eye), x->across), f->normal, squared * squared));
}

static void gather_base(tsr_batch *batch, const tsr_view_lights *lights, lobes *in) {
    const size_t count = batch->vector_count;
    tsr_glance glances[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++) {
        const tsr_fragments *f = &batch->fragments[i];
        glances[i] = mirror_glance(
            f, batch->features & TSR_HAS_ANISOTROPY ? follow_grain(f, &batch->finishes[i]) : f->normal,
            f->roughness);
    }
    vf3 irradiance[BATCH_VECTORS], mirrored[BATCH_VECTORS];
    tsr_look_up_irradiance(batch, lights, count, irradiance);
    tsr_look_up_environment(&lights->environment, count, glances, mirrored);
    for (size_t i = 0; i < count; i++) {
        const specular_albedo albedo = specular_albedo_of(&batch->fragments[i]);
        const vf3 f0 = batch->finishes[i].f0, base = batch->fragments[i].base;
        const vf f90 = batch->finishes[i].f90, one = vf_splat(1);
        in[i] = (lobes){
            {reflectance(albedo, f0.x, f90), reflectance(albedo, f0.y, f90), reflectance(albedo, f0.z, f90)},
            {reflectance(albedo, base.x, one), reflectance(albedo, base.y, one),
             reflectance(albedo, base.z, one)},
            irradiance[i],
            mirrored[i]};
    }
}

/* The environment is not blurred for this lobe. As in other renderers, that of GGX stands in. */
static void gather_sheen(tsr_batch *batch, const tsr_view_lights *lights, lobes *in) {
    tsr_glance glances[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(batch->vector_count); i++) {
        const tsr_fragments *f = &batch->fragments[i];
        glances[i] = mirror_glance(f, f->normal, batch->finishes[i].sheen_roughness);
    }
    vf3 mirrored[BATCH_VECTORS];
    tsr_look_up_environment(&lights->environment, batch->vector_count, glances, mirrored);
    for (size_t i = 0; i < batch->vector_count; i++) {
        vf albedo[2];
        look_up_albedo(tsr_sheen_albedo, batch->fragments[i].NoV, batch->finishes[i].sheen_roughness, albedo);
        batch->finishes[i].under_sheen =
            vf_at_least(1 - vf3_greatest(batch->finishes[i].sheen) * albedo[0], 0);
        in[i].sheen = vf3_scale(mirrored[i], albedo[0]);
    }
}

static void gather_coat(tsr_batch *batch, const tsr_view_lights *lights, lobes *in) {
    tsr_glance glances[BATCH_VECTORS];
    vf3 mirrored[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(batch->vector_count); i++) {
        tsr_fragments *f = &batch->fragments[i];
        tsr_finish *x = &batch->finishes[i];
        x->coat_share =
            x->coat *
            (0.04f + 0.96f * edge_share(vf_clamp(vf_abs(vf3_dot(x->coat_normal, f->to_eye)), 0, 1)));
        f->added_light = vf3_scale(f->added_light, 1 - x->coat_share);
        glances[i] = mirror_glance(f, x->coat_normal, x->coat_roughness);
    }
    tsr_look_up_environment(&lights->environment, batch->vector_count, glances, mirrored);
    for (size_t i = 0; i < batch->vector_count; i++)
        in[i].coat = mirrored[i];
}

/* One alpha cannot tint a background that is not known yet. The grey part of the tint goes there, and the
 * rest is added as it would look on white. What is left must be opaque enough to carry its light. */
static void add_transmitted(tsr_fragments *f, tsr_finish *x, vf3 tint, vf3 light, vf3 unknown) {
    const vf3 through = vf3_multiply(tint, unknown);
    const vf clear = vf_clamp(-vf3_greatest(vf3_scale(through, vf_splat(-1))), 0, 1);
    f->added_light =
        vf3_add(f->added_light, vf3_add(vf3_multiply(tint, light), vf3_sub(through, grey(clear))));
    x->opacity = 1 - clear;
}

void tsr_surround_finish(tsr_batch *batch, const tsr_view_lights *lights) {
    const unsigned features = batch->features;
    lobes in[BATCH_VECTORS];
    vf3 behind[BATCH_VECTORS], unknown[BATCH_VECTORS];
    gather_base(batch, lights, in);
    if (features & TSR_HAS_IRIDESCENCE) tsr_shade_film(batch);
    if (features & TSR_HAS_SHEEN) gather_sheen(batch, lights, in);
    if (features & TSR_HAS_CLEARCOAT) gather_coat(batch, lights, in);
    if (features & TSR_HAS_TRANSMISSION) tsr_look_through_glass(batch, lights, behind, unknown);
    if (features & TSR_HAS_TRANSMISSION && lights->world.fog.is_on)
        tsr_take_fog_from(batch, &lights->world.fog, behind);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        tsr_finish *x = &batch->finishes[i];
        if (features & TSR_HAS_TRANSMISSION) {
            in[i].diffuse = vf3_scale(in[i].diffuse, 1 - x->transmission);
            f->tinted_light = vf3_scale(f->tinted_light, 1 - x->transmission * (1 - f->metallic));
        }
        const stack out = stack_lobes(features, f, x, in[i]);
        f->added_light = vf3_add(f->added_light, vf3_scale(out.light, f->occlusion));
        if (features & TSR_HAS_TRANSMISSION)
            add_transmitted(f, x, vf3_scale(f->base, out.to_diffuse * x->transmission), behind[i],
                            unknown[i]);
    }
}
