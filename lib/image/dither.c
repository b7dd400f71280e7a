/* Each point of a lattice over the colour cube is matched, when first needed, by a mix of two colours
 * of the palette. One ordered pattern rounds a pixel to the lattice, and another picks from the mix. */
#include "image/dither.h"

#include "base/maths.h"
#include "base/memory.h"

#include <limits.h>
#include <string.h>

enum {
    SPACING = 4,
    LATTICE_SIDE = 256 / SPACING + 1,
    PATTERN_SIDE = 4,
    SHARES = PATTERN_SIDE * PATTERN_SIDE,
    EXACT_BITS = 14,
    LEAST_STRAY_DISTANCE = 9 * 24 * 24, /* 24 levels in every channel */
    GRAIN_COST = 8,                     /* the variance of a mix counts an eighth as much as its error */
};

static const uint8_t BAYER[PATTERN_SIDE][PATTERN_SIDE] = {
    {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

typedef struct mix {
    uint8_t indices[2];
    uint8_t share;           /* of the second, in SHARES */
    uint8_t misfit_plus_one; /* 0 until the mix is found */
} mix;

struct tsr_ditherer {
    int count, stray_distance;
    int16_t channels[3][TSR_PALETTE_COLORS];
    uint32_t exact[1 << EXACT_BITS]; /* 0xIIBBGGRR with the index inverted, so that 0 is an empty slot */
    mix lattice[LATTICE_SIDE * LATTICE_SIDE * LATTICE_SIDE];
};

/* The slot that has the colour, or else an empty one. */
static inline uint32_t *exact_slot(tsr_ditherer *self, uint32_t pixel) {
    uint32_t slot = (pixel << 8) * 0x9e3779b1u >> (32 - EXACT_BITS);
    while (self->exact[slot] && (self->exact[slot] ^ pixel) << 8)
        slot = (slot + 1) % TSR_COUNT_OF(self->exact);
    return &self->exact[slot];
}

tsr_ditherer *tsr_ditherer_create(const tsr_palette *palette) {
    tsr_ditherer *self = tsr_alloc_zeroed(1, sizeof *self);
    if (!self) return NULL;
    self->count = palette->count;
    self->stray_distance = TSR_MAX(palette->reach, LEAST_STRAY_DISTANCE);
    for (int i = 0; i < palette->count; i++) {
        const uint32_t color = palette->colors[i];
        for (int c = 0; c < 3; c++)
            self->channels[c][i] = (int16_t)tsr_channel_of(color, c);
        *exact_slot(self, color) = color ^ (uint32_t)i << 24;
    }
    return self;
}

/* The squared distance times 256, plus the index. */
static uint32_t find_nearest(const tsr_ditherer *self, const int color[3], int excluded) {
    int nearest = INT_MAX;
    for (int i = 0; i < self->count; i++) {
        int distance = 0;
        for (int c = 0; c < 3; c++) {
            const int16_t step = (int16_t)(self->channels[c][i] - color[c]);
            distance += (int16_t)(tsr_channel_weight(c) * step) * step;
        }
        const int key = i == excluded ? INT_MAX : distance << 8 | i;
        nearest = TSR_MIN(nearest, key);
    }
    return (uint32_t)nearest;
}

static __attribute__((noinline)) mix find_mix(const tsr_ditherer *self, const int color[3]) {
    if (!self->count) return (mix){.misfit_plus_one = 1 + TSR_GROSS_MISFIT};
    const uint32_t nearest = find_nearest(self, color, -1);
    const int distance = (int)(nearest >> 8);
    const uint8_t first = nearest & 0xff;
    const uint8_t misfit =
        distance > 4 * self->stray_distance ? TSR_GROSS_MISFIT : distance > self->stray_distance;
    if (self->count == 1) return (mix){{first, first}, 0, 1 + misfit};
    int opposite[3], along = 0, length = 0;
    for (int c = 0; c < 3; c++)
        opposite[c] = 2 * color[c] - self->channels[c][first];
    const uint8_t second = find_nearest(self, opposite, first) & 0xff;
    for (int c = 0; c < 3; c++) {
        const int step = self->channels[c][second] - self->channels[c][first];
        along += tsr_channel_weight(c) * step * (color[c] - self->channels[c][first]);
        length += tsr_channel_weight(c) * step * step;
    }
    /* The share t that makes the least of |error|^2 + t (1 - t) length / GRAIN_COST. */
    const int share = (SHARES * (2 * GRAIN_COST * along - length) + (GRAIN_COST - 1) * length) /
                      (2 * (GRAIN_COST - 1) * TSR_MAX(length, 1));
    return (mix){{first, second}, (uint8_t)TSR_CLAMP(share, 0, SHARES), 1 + misfit};
}

static inline const mix *mix_for(tsr_ditherer *self, uint32_t pixel, int rounding) {
    const int r = (tsr_channel_of(pixel, 0) + rounding) / SPACING,
              g = (tsr_channel_of(pixel, 1) + rounding) / SPACING,
              b = (tsr_channel_of(pixel, 2) + rounding) / SPACING;
    mix *known = &self->lattice[(r * LATTICE_SIDE + g) * LATTICE_SIDE + b];
    if (!known->misfit_plus_one) *known = find_mix(self, (int[]){r * SPACING, g * SPACING, b * SPACING});
    return known;
}

/* Returns the misfit. */
static inline size_t dither_pixel(tsr_ditherer *self, uint32_t pixel, int threshold, uint8_t *index) {
    const uint32_t exact = tsr_has_color(pixel) ? *exact_slot(self, pixel) : 1;
    if (exact) {
        *index = (uint8_t)(~exact >> 24);
        return 0;
    }
    const mix *found = mix_for(self, pixel, threshold % SPACING);
    *index = found->indices[(found->share + threshold) / SHARES];
    return found->misfit_plus_one - 1;
}

size_t tsr_dither_row(tsr_ditherer *ditherer, const uint32_t *pixels, int x, int y, size_t count,
                      uint8_t *indices) {
    int thresholds[PATTERN_SIDE];
    for (int i = 0; i < PATTERN_SIDE; i++)
        thresholds[i] = BAYER[y % PATTERN_SIDE][(x + i) % PATTERN_SIDE];
    size_t misfit = 0, done = 0;
    for (size_t group_misfit = 0; done + PATTERN_SIDE <= count;
         done += PATTERN_SIDE, misfit += group_misfit) {
        if (done && memcmp(pixels + done, pixels + done - PATTERN_SIDE, PATTERN_SIDE * sizeof *pixels) == 0) {
            memcpy(indices + done, indices + done - PATTERN_SIDE, PATTERN_SIDE);
            continue;
        }
        group_misfit = 0;
        for (size_t i = 0; i < PATTERN_SIDE; i++)
            group_misfit += dither_pixel(ditherer, pixels[done + i], thresholds[i], &indices[done + i]);
    }
    for (size_t i = 0; done + i < count; i++)
        misfit += dither_pixel(ditherer, pixels[done + i], thresholds[i], &indices[done + i]);
    return misfit;
}
