/* One colour or picture to be laid over a rectangle of a print. */
#ifndef TSR_POST_INK_H
#define TSR_POST_INK_H

#include "post/develop.h"
#include "raster/job.h"

typedef struct tsr_ink {
    tsr_rect rect; /* within the print */
    const tsr_channels
        *picture;   /* of that size: coverage, or premultiplied colour and alpha; NULL for full cover */
    float color[4]; /* premultiplied; it multiplies the picture */
    const float *linear_of_code; /* 256 of them */
    tsr_print print;
    int print_width;
} tsr_ink;

#endif
