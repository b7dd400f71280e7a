/* An image as heights, with all the bits that its file has. Once decoded, any thread may read it. */
#ifndef TSR_IMAGE_HEIGHTS_H
#define TSR_IMAGE_HEIGHTS_H

#include "base/file.h"

typedef struct tsr_heights {
    int width, height;
    uint16_t *values; /* row by row; white is UINT16_MAX */
} tsr_heights;

/* Takes the red of a colour image, as it is stored. The caller passes `values` to tsr_free(). The message
 * does not name the file. */
bool tsr_heights_decode(tsr_bytes file, tsr_heights *heights, tsr_error *err);

/* From 0 to 1, filtered linearly. Texels are at whole numbers. Along x and y, the image repeats or else its
 * edge goes on. */
double tsr_heights_at(const tsr_heights *heights, double x, double y, const bool repeats[2]);

#endif
