/* From sRGB to the planes of a video frame. Safe to call from any thread. */
#ifndef TSR_IMAGE_YCBCR_H
#define TSR_IMAGE_YCBCR_H

#include "image/srgb_tables.h"

#include <stddef.h>
#include <tessera/image.h>

/* Whether one chroma sample stands for 2 x 2 pixels, as against one. */
static inline bool tsr_ycbcr_is_subsampled(int width, int height) {
    return width % 2 == 0 && height % 2 == 0;
}

/* Bytes in the three planes. */
static inline size_t tsr_ycbcr_size(int width, int height) {
    const size_t area = (size_t)width * (size_t)height;
    return area + (tsr_ycbcr_is_subsampled(width, height) ? area / 2 : 2 * area);
}

/* Writes Y, Cb and Cr by the matrix of BT.601, in limited range, with chroma sited at the centre. */
void tsr_ycbcr_convert(const tsr_image *image, int threads, uint8_t *planes);

/* Lays the picture over black, in linear light. Resizes `opaque` as tsr_image_reserve() does. */
bool tsr_image_over_black(const tsr_image *image, const tsr_srgb_tables *srgb, int threads, tsr_image *opaque,
                          tsr_error *err);

#endif
