/* Kernel. Reads and filters the texels that tsr_locate_taps() found. Filtering is in 15-bit fixed
 * point, two channels to a lane. */
#ifndef TSR_SHADE_TEXELS_H
#define TSR_SHADE_TEXELS_H

#include "image/mipmap.h"
#include "shade/batch.h"

/* Four channels, paired as the texel format gives them. */
typedef struct packed_texels {
    vi pair[2];
} packed_texels;

/* Multiplying by this brings a filtered channel to the range 0 to 1. */
static const float PER_TEXEL_UNIT = 1.0f / TSR_TEXEL_ONE;

TSR_INLINE packed_texels mix_texels(packed_texels a, packed_texels b, vi weight) {
    TSR_UNROLL
    for (int i = 0; i < 2; i++)
        a.pair[i] =
            (vi)((vi16)a.pair[i] + (vi16)vi_multiply_q15((vi)((vi16)b.pair[i] - (vi16)a.pair[i]), weight));
    return a;
}

TSR_INLINE packed_texels widen_data(vi texel) {
    const int32_t bytes = 0x00ff00ff << TSR_DATA_TEXEL_SHIFT;
    return (packed_texels){{(vi)((vu)texel << TSR_DATA_TEXEL_SHIFT) & bytes,
                            (vi)((vu)texel >> (8 - TSR_DATA_TEXEL_SHIFT)) & bytes}};
}

/* R and G in the first pair, and B in the high half of the second. */
TSR_INLINE packed_texels widen_color(vi texel) {
    const int32_t low_bits = 0x00010001 * ((1 << TSR_ROOT_SHIFT) - 1);
    const vi red_green = texel & ~low_bits;
    const vi blue = (vi)((vu)(texel & low_bits) * (1u << (16 + TSR_ROOT_SHIFT) | 1u << 2 * TSR_ROOT_SHIFT));
    return (packed_texels){{vi_multiply_q15(red_green, red_green), vi_multiply_q15(blue, blue)}};
}

TSR_INLINE packed_texels filter_row(const uint32_t *texels, bool is_color, const int32_t *first, vi weight) {
    vi words[2];
    vi_load_pairs(texels, first, sizeof *texels, words);
    return is_color ? mix_texels(widen_color(words[0]), widen_color(words[1]), weight)
                    : mix_texels(widen_data(words[0]), widen_data(words[1]), weight);
}

TSR_INLINE packed_texels filter_level(const uint32_t *texels, bool is_color, const tsr_taps *taps,
                                      int level) {
    return mix_texels(filter_row(texels, is_color, taps->first[level], taps->across[level]),
                      filter_row(texels + TSR_STRIP_ROW, is_color, taps->first[level], taps->across[level]),
                      taps->down[level]);
}

/* Gives R, G and B, and for data A, from 0 to TSR_TEXEL_ONE. */
TSR_INLINE void filter_taps(const uint32_t *plane, bool is_color, const tsr_taps *taps, vf rgba[4]) {
    packed_texels texels = filter_level(plane, is_color, taps, 0);
    if (vi_any(taps->to_second_level > 0))
        texels = mix_texels(texels, filter_level(plane, is_color, taps, 1), taps->to_second_level);
    rgba[0] = vf_from_int(texels.pair[0] & 0xffff);
    rgba[is_color ? 1 : 2] = vf_from_int(texels.pair[0] >> 16);
    rgba[is_color ? 2 : 3] = vf_from_int(texels.pair[1] >> 16);
    if (!is_color) rgba[1] = vf_from_int(texels.pair[1] & 0xffff);
}

#define tsr_filter_probes TSR_KERNEL(tsr_filter_probes)
void tsr_filter_probes(const tsr_batch *batch, size_t vector, const uint32_t *plane, bool is_color,
                       vf rgba[4]);

/* The same for one vector of a batch whose map is open. */
TSR_INLINE void filter_texels(const tsr_batch *batch, size_t vector, const uint32_t *plane, bool is_color,
                              vf rgba[4]) {
    if (__builtin_expect(batch->has_probes, 0)) {
        vf mean[4];
        tsr_filter_probes(batch, vector, plane, is_color, mean);
        memcpy(rgba, mean, sizeof mean);
    } else {
        filter_taps(plane, is_color, &batch->fragments[vector].taps, rgba);
    }
}

/* A colour map's linear value, times `factor`. */
TSR_INLINE vf3 filter_color(const tsr_batch *batch, size_t vector, const tsr_mipmap *mipmap, float factor) {
    vf texel[4];
    filter_texels(batch, vector, mipmap->texels, true, texel);
    return vf3_scale((vf3){texel[0], texel[1], texel[2]}, vf_splat(factor * PER_TEXEL_UNIT));
}

#endif
