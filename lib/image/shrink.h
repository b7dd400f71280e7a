/* Making a picture smaller by a whole factor. Safe to call from any thread. */
#ifndef TSR_IMAGE_SHRINK_H
#define TSR_IMAGE_SHRINK_H

#include "image/srgb_tables.h"

#include <tessera/image.h>

static inline int tsr_shrunk_side(int side, int factor) {
    return (side + factor - 1) / factor;
}

/* Each pixel is the mean of factor x factor, or fewer at the right and bottom, taken in linear light
 * and weighted by alpha. Resizes `shrunk` as tsr_image_reserve() does. */
bool tsr_image_shrink(const tsr_image *image, int factor, const tsr_srgb_tables *srgb, int threads,
                      tsr_image *shrunk, tsr_error *err);

#endif
