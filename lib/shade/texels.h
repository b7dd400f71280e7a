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

TSR_INLINE packed_texels filter_row(const uint8_t *texels, bool is_color, const int32_t *first, vi weight) {
    if (is_color) {
        vf words[4];
        vf_load_rows(texels, first, 8, words);
        return mix_texels((packed_texels){{(vi)words[0], (vi)words[1]}},
                          (packed_texels){{(vi)words[2], (vi)words[3]}}, weight);
    }
    vi words[2];
    vi_load_pairs(texels, first, 4, words);
    return mix_texels(widen_data(words[0]), widen_data(words[1]), weight);
}

TSR_INLINE packed_texels filter_level(const uint8_t *texels, bool is_color, const tsr_taps *taps, int level) {
    return mix_texels(filter_row(texels, is_color, taps->above[level], taps->across[level]),
                      filter_row(texels, is_color, taps->below[level], taps->across[level]),
                      taps->down[level]);
}

/* Gives R, G, B and A from 0 to TSR_TEXEL_ONE. `is_color` is the texture's. */
TSR_INLINE void filter_texels(const tsr_mipmap *mipmap, bool is_color, const tsr_taps *taps, vf rgba[4]) {
    packed_texels texels = filter_level(mipmap->texels, is_color, taps, 0);
    if (vi_any(taps->to_second_level > 0))
        texels = mix_texels(texels, filter_level(mipmap->texels, is_color, taps, 1), taps->to_second_level);
    rgba[0] = vf_from_int(texels.pair[0] & 0xffff);
    rgba[is_color ? 1 : 2] = vf_from_int(texels.pair[0] >> 16);
    rgba[is_color ? 2 : 1] = vf_from_int(texels.pair[1] & 0xffff);
    rgba[3] = vf_from_int(texels.pair[1] >> 16);
}

#endif
