/* A texture's levels, laid out for the sampler. Once built, a mipmap may be read from any thread.
 *
 * A level has a one-texel apron that holds what its wrap modes put there, and is cut into upright
 * strips. Each row of a strip also repeats the first texel of the next strip. So the four texels of a
 * bilinear look-up are at fixed offsets, mostly in one cache line, whichever way a surface is turned.
 *
 * A texel is one word. Data keeps its four bytes. Colour is filtered in linear light, so it has the
 * square roots of R, G and B in 10 bits each, which tell all sRGB codes apart and are quick to undo. */
#ifndef TSR_IMAGE_MIPMAP_H
#define TSR_IMAGE_MIPMAP_H

#include "image/texture.h"

#include <tessera/image.h>

enum {
    TSR_MIP_LEVELS = 16,
    TSR_STRIP_WIDTH = 8,
    TSR_STRIP_ROW = TSR_STRIP_WIDTH + 1,
    TSR_DATA_TEXEL_SHIFT = 7,                    /* brings 8-bit data to the scale of colour */
    TSR_TEXEL_ONE = 255 << TSR_DATA_TEXEL_SHIFT, /* differences still fit a signed 16-bit lane */
    /* R and G are Q15 in the halves of a word. B's low and high five bits fill what is left of them. */
    TSR_ROOT_SHIFT = 5,
    TSR_ROOT_ONE = 1022,
};

/* Each level has half the sides of the one before, rounded down but at least 1, and 2 more with its apron. */
typedef struct tsr_mipmap {
    _Alignas(TSR_ALIGNMENT) int32_t offsets[TSR_MIP_LEVELS]; /* in texels, of each level's first strip */
    int width, height, level_count;
    uint32_t *alpha; /* of a colour texture that is not opaque: laid out as `texels`, as the A of data */
    _Alignas(TSR_ALIGNMENT) uint32_t texels[];
} tsr_mipmap;

/* The caller releases the result with tsr_free(); NULL when memory runs out. Inside an OpenMP
 * parallel region, idle threads help. */
tsr_mipmap *tsr_mipmap_build(const tsr_image *image, bool is_color, const tsr_sampler *sampler);

/* The mean of the first three channels, linear and from 0 to 1. With no smaller levels it is an estimate. */
void tsr_mipmap_mean(const tsr_mipmap *mipmap, bool is_color, float mean[3]);

#endif
