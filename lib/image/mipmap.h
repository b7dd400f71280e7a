/* A texture's levels, laid out for the sampler. Once built, a mipmap may be read from any thread.
 *
 * Each level has a one-texel apron that holds what its wrap modes put there, so a bilinear look-up
 * is always two pairs of neighbours in memory. Colour is stored as linear 16-bit RGBA, because it
 * is filtered in linear light; data keeps its 8 bits. */
#ifndef TSR_IMAGE_MIPMAP_H
#define TSR_IMAGE_MIPMAP_H

#include "image/texture.h"

#include <tessera/image.h>

enum {
    TSR_MIP_LEVELS = 16,
    TSR_DATA_TEXEL_SHIFT = 7,                    /* brings 8-bit data to the scale of colour */
    TSR_TEXEL_ONE = 255 << TSR_DATA_TEXEL_SHIFT, /* differences still fit a signed 16-bit lane */
};

/* Each level has half the sides of the one before, rounded down but at least 1, and 2 more with its apron. */
typedef struct tsr_mipmap {
    _Alignas(TSR_ALIGNMENT) int32_t offsets[TSR_MIP_LEVELS]; /* in texels, of each apron's top-left corner */
    int width, height, level_count;
    _Alignas(TSR_ALIGNMENT) uint8_t texels[];
} tsr_mipmap;

/* The caller releases the result with tsr_free(); NULL when memory runs out. Inside an OpenMP
 * parallel region, idle threads help. */
tsr_mipmap *tsr_mipmap_build(const tsr_image *image, bool is_color, const tsr_sampler *sampler);

#endif
