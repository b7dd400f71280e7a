/* Kernel. Look-ups in the pictures of what surrounds a surface. Each takes up to BATCH_VECTORS vectors,
 * so that its divisions and cache misses overlap. */
#ifndef TSR_SHADE_SURROUNDINGS_H
#define TSR_SHADE_SURROUNDINGS_H

#include "baked/baked.h"
#include "shade/batch.h"
#include "shade/colors.h"

/* u and v run from 0 to 1 across each level. A fractional level mixes two. All are clamped. */
typedef struct tsr_hdr_point {
    vf u, v, level;
} tsr_hdr_point;

#define tsr_filter_hdr TSR_KERNEL(tsr_filter_hdr)
#define tsr_look_up_environment TSR_KERNEL(tsr_look_up_environment)

void tsr_filter_hdr(const tsr_hdr_levels *levels, size_t count, const tsr_hdr_point *points, vrgba *colors);

/* A direction in view space, of any length, and the roughness that blurs what lies there. */
typedef struct tsr_glance {
    vf3 direction;
    vf roughness;
} tsr_glance;

/* Gives black if there is no environment. */
void tsr_look_up_environment(const tsr_view_environment *environment, size_t count, const tsr_glance *glances,
                             vf3 *light);

/* For tsr_filter_hdr() in tsr_albedo_table. */
TSR_INLINE tsr_hdr_point albedo_point(vf NoV, vf roughness) {
    const float step = 1.0f / TSR_ALBEDO_SIDE;
    return (tsr_hdr_point){vf_abs(NoV) * (1 - step) + step / 2, roughness * (1 - step) + step / 2, {0}};
}

/* How much of an even surrounding the specular lobe reflects, with the light that bounces more than once
 * among its facets (Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models"). */
typedef struct specular_albedo {
    vf facing, edge, regained;
} specular_albedo;

TSR_INLINE specular_albedo specular_albedo_from(const vrgba *entry) {
    const vf total = entry->channel[TSR_ALBEDO_GGX], edge = entry->channel[TSR_ALBEDO_EDGE];
    return (specular_albedo){total - edge, edge, 1 / total - 1};
}

TSR_INLINE vf reflectance(specular_albedo albedo, vf f0, vf f90) {
    return (f0 * albedo.facing + f90 * albedo.edge) * (1 + f0 * albedo.regained);
}

/* A rough lobe leans from the mirror direction toward the normal. A curved surface blurs what it mirrors
 * by what one pixel spans. */
TSR_INLINE tsr_glance mirror_glance(const tsr_fragments *f, vf3 normal, vf roughness) {
    const vf alpha = roughness * roughness, lean = alpha * alpha, NoV = vf3_dot(normal, f->to_eye);
    return (tsr_glance){
        vf3_sub(vf3_scale(normal, 2 * NoV * (1 - lean) + lean), vf3_scale(f->to_eye, 1 - lean)),
        vf_sqrt(vf_sqrt(lean + f->variance))};
}

#endif
