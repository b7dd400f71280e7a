#include "shade/surroundings.h"

#include "image/panorama.h"

typedef struct hdr_taps {
    _Alignas(vi) int32_t above[LANES], below[LANES]; /* twice the index, to suit address scaling */
    vf across, down;
} hdr_taps;

TSR_INLINE void locate(const tsr_hdr_levels *levels, vi level, vf u, vf v, hdr_taps *taps) {
    const vi width = vi_look_up(levels->widths, level), stride = width + 2;
    /* Texel centres lie at +0.5, and the apron adds 1. */
    const vf x = u * vf_from_int(width) + 0.5f,
             y = v * vf_from_int(vi_look_up(levels->heights, level)) + 0.5f;
    const vi column = vi_truncate(x), row = vi_truncate(y);
    const vi first = vi_look_up(levels->offsets, level) + row * stride + column;
    vi_store(taps->above, 2 * first);
    vi_store(taps->below, 2 * (first + stride));
    taps->across = x - vf_from_int(column);
    taps->down = y - vf_from_int(row);
}

TSR_INLINE vf mix_row(const quad *texels, const int32_t *index, vf across) {
    return vf_mix(vf_load_groups(texels, index, sizeof(quad) / 2),
                  vf_load_groups(texels + 1, index, sizeof(quad) / 2), across);
}

/* Texels are mixed as they lie in memory, one to a group of lanes. */
TSR_INLINE void filter_level(const quad *texels, const hdr_taps *taps, vf groups[4]) {
    vf across[4], down[4];
    vf_spread_lanes(taps->across, across);
    vf_spread_lanes(taps->down, down);
    TSR_UNROLL
    for (int i = 0; i < 4; i++)
        groups[i] = vf_mix(mix_row(texels, taps->above + i, across[i]),
                           mix_row(texels, taps->below + i, across[i]), down[i]);
}

void tsr_filter_hdr(const tsr_hdr_levels *levels, size_t count, const tsr_hdr_point *points, vrgba *colors) {
    hdr_taps taps[BATCH_VECTORS][2];
    vf to_second[BATCH_VECTORS];
    const int last = levels->count - 1;
    for (size_t i = 0; i < count; i++) {
        const vf u = vf_clamp(points[i].u, 0, 1), v = vf_clamp(points[i].v, 0, 1),
                 level = vf_clamp(points[i].level, 0, (float)last);
        const vi first = vi_truncate(level);
        to_second[i] = level - vf_from_int(first);
        locate(levels, first, u, v, &taps[i][0]);
        if (vi_any(to_second[i] > 0)) locate(levels, vi_min(first + 1, vi_splat(last)), u, v, &taps[i][1]);
    }
    for (size_t i = 0; i < count; i++) {
        vf groups[4];
        filter_level(levels->texels, &taps[i][0], groups);
        if (vi_any(to_second[i] > 0)) {
            vf second[4], weights[4];
            filter_level(levels->texels, &taps[i][1], second);
            vf_spread_lanes(to_second[i], weights);
            TSR_UNROLL
            for (int group = 0; group < 4; group++)
                groups[group] = vf_mix(groups[group], second[group], weights[group]);
        }
        vf_transpose_groups(groups, colors[i].channel);
    }
}

/* Up to the first blurred level, a lobe's width grows as the square of its roughness. */
TSR_INLINE vf level_for(vf roughness) {
    const float least = TSR_LEAST_ROUGHNESS * TSR_ROUGHEST_LEVEL;
    const vf level = roughness * TSR_ROUGHEST_LEVEL;
    return vf_select(level < 1, (level * level - least * least) * (1 / (1 - least * least)), level);
}

void tsr_look_up_environment(const tsr_view_environment *environment, size_t count, const tsr_glance *glances,
                             vf3 *light) {
    if (!environment->panorama) {
        memset(light, 0, count * sizeof *light);
        return;
    }
    tsr_hdr_point points[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++)
        points[i] =
            point_in_panorama(environment->from_view, glances[i].direction, level_for(glances[i].roughness));
    vrgba colors[BATCH_VECTORS];
    tsr_filter_hdr(environment->panorama, count, points, colors);
    for (size_t i = 0; i < count; i++)
        light[i] = vf3_scale(rgb_of(&colors[i]), vf_splat(environment->intensity));
}
