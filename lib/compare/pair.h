/* Two pictures, as the steps of a comparison see them. */
#ifndef TSR_COMPARE_PAIR_H
#define TSR_COMPARE_PAIR_H

#include <tessera/compare.h>

typedef struct tsr_pair {
    const tsr_image *images[2]; /* the picture, then the one expected */
    const uint16_t *deep[2];    /* the same at 16 bits; both or neither are NULL */
} tsr_pair;

/* Bytes, at the depth that is compared. */
static inline size_t tsr_pair_pixel_size(const tsr_pair *pair) {
    return pair->deep[0] ? 8 : 4;
}

static inline const uint8_t *tsr_pair_row(const tsr_pair *pair, int side, int y) {
    const uint8_t *first = pair->deep[side] ? (const uint8_t *)pair->deep[side] : pair->images[side]->pixels;
    return first + (size_t)y * (size_t)pair->images[side]->width * tsr_pair_pixel_size(pair);
}

static inline bool tsr_pair_sizes_match(const tsr_pair *pair) {
    return pair->images[0]->width == pair->images[1]->width &&
           pair->images[0]->height == pair->images[1]->height;
}

static inline bool tsr_ignores_areas(const tsr_tolerance *tolerance) {
    return tolerance->ignored_count || tolerance->mask;
}

/* What a comparison gives if nothing has changed and nothing is ignored. */
tsr_comparison tsr_unchanged(int width, int height, bool is_deep, const tsr_compare_options *options);

/* Failing is worst, then more differing pixels, then a larger change. */
bool tsr_is_worse(const tsr_comparison *a, const tsr_comparison *b);

/* As tsr_compare(). */
bool tsr_compare_pair(const tsr_pair *pair, const tsr_compare_options *options, tsr_comparison *result,
                      tsr_pixel_map *map, tsr_error *err);

#endif
