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
#define tsr_look_up_floor TSR_KERNEL(tsr_look_up_floor)

void tsr_filter_hdr(const tsr_hdr_levels *levels, size_t count, const tsr_hdr_point *points, vrgba *colors);

/* The direction may have any length. */
TSR_INLINE tsr_hdr_point point_in_panorama(const float from_view[3][3], vf3 direction, vf level) {
    const vf x = vf3_dot(direction, vf3_splat(from_view[0])), y = vf3_dot(direction, vf3_splat(from_view[1])),
             z = vf3_dot(direction, vf3_splat(from_view[2]));
    const vf half_longitude = 0.5f * vf_half_turns(vf_abs(z), x);
    return (tsr_hdr_point){0.5f + vf_select(z < 0, -half_longitude, half_longitude),
                           vf_half_turns(vf_sqrt(x * x + z * z), y), level};
}

/* A direction in view space, of any length, and the roughness that blurs what lies there. */
typedef struct tsr_glance {
    vf3 direction;
    vf roughness;
} tsr_glance;

/* Gives black if there is no environment. */
void tsr_look_up_environment(const tsr_view_environment *environment, size_t count, const tsr_glance *glances,
                             vf3 *light);

/* The texels under the batch's positions. */
void tsr_look_up_floor(const tsr_batch *batch, const tsr_floor_shade *shade, vrgba *texels);

/* The rows are close enough to take the nearest, so one load has both neighbours. */
TSR_INLINE void look_up_albedo(const tsr_albedo_table *table, vf NoV, vf roughness, vf albedo[2]) {
    const vf across = vf_clamp(vf_abs(NoV), 0, 0.9999f) * TSR_ALBEDO_COLUMNS;
    const vi column = vi_truncate(across), row = vi_round(vf_clamp(roughness, 0, 1) * TSR_ALBEDO_ROWS);
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, row * (TSR_ALBEDO_COLUMNS + 1) + column);
    vf words[4];
    vf_load_rows(table->entries, index, sizeof table->entries[0][0], words);
    TSR_UNROLL
    for (int i = 0; i < 2; i++)
        albedo[i] = vf_mix(words[i], words[2 + i], across - vf_from_int(column));
}

/* How much of an even surrounding the specular lobe reflects, with the light that bounces more than once
 * among its facets (Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models"). */
typedef struct specular_albedo {
    vf facing, edge, regained;
} specular_albedo;

TSR_INLINE specular_albedo specular_albedo_of(const tsr_fragments *f) {
    vf albedo[2];
    look_up_albedo(tsr_specular_albedo, f->NoV, f->roughness, albedo);
    return (specular_albedo){albedo[0] - albedo[1], albedo[1], 1 / albedo[0] - 1};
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
