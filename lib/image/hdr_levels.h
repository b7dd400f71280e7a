/* Pictures of floats at several degrees of blur, laid out for the sampler. Each has a one-texel apron,
 * and its rows run from the top. Once filled, they may be read from any thread. */
#ifndef TSR_IMAGE_HDR_LEVELS_H
#define TSR_IMAGE_HDR_LEVELS_H

#include "base/memory.h"
#include "base/quad.h"

enum { TSR_MOST_HDR_LEVELS = 16 };

/* One block with no pointer in it, so that the build can make some beforehand. */
typedef struct tsr_hdr_levels {
    _Alignas(TSR_ALIGNMENT) int32_t offsets[TSR_MOST_HDR_LEVELS]; /* in texels, of each apron's corner */
    int32_t widths[TSR_MOST_HDR_LEVELS], heights[TSR_MOST_HDR_LEVELS];
    int32_t count, texel_count;
    _Alignas(TSR_ALIGNMENT) quad texels[];
} tsr_hdr_levels;

/* The texels are unset. The caller releases the result with tsr_free(); NULL when memory runs out. */
tsr_hdr_levels *tsr_hdr_levels_create(int count, const int *widths, const int *heights);

/* Where a row's first texel is in `texels`. `y` may be -1 or the height, for the apron. */
static inline size_t tsr_hdr_row(const tsr_hdr_levels *levels, int level, int y) {
    return (size_t)levels->offsets[level] + (size_t)(y + 1) * (size_t)(levels->widths[level] + 2) + 1;
}

/* Repeats the level's edges or, for a sphere, carries on around it and over the poles. */
void tsr_hdr_fill_apron(tsr_hdr_levels *levels, int level, bool is_sphere);

#endif
