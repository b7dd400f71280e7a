/* Pixels of either depth, as a vector for each channel. For kernels. */
#ifndef TSR_COMPARE_CHANNELS_H
#define TSR_COMPARE_CHANNELS_H

#include "base/lanes.h"

enum { ALPHA = 3, DEEP_PIXEL_SIZE = 8, DEEP_PER_CODE = 257 };

/* Reads LANES pixels. */
TSR_INLINE void load_channels(const uint8_t *pixels, bool is_deep, vi channels[4]) {
    vi words[2];
    if (is_deep) {
        int32_t lanes[LANES];
        vi_store(lanes, vi_lane_numbers());
        vi_load_pairs(pixels, lanes, DEEP_PIXEL_SIZE, words);
    } else {
        memcpy(words, pixels, sizeof words[0]);
    }
    TSR_UNROLL
    for (int c = 0; c < 4; c++)
        channels[c] = is_deep ? words[c / 2] >> c % 2 * 16 & 0xffff : words[0] >> c * 8 & 0xff;
}

#endif
