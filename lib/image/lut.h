/* Colour look-up tables. Plain data. */
#ifndef TSR_IMAGE_LUT_H
#define TSR_IMAGE_LUT_H

#include "base/quad.h"

typedef struct tsr_lut_table {
    int size;              /* entries along each axis: at least 2, or 0 for no table */
    float low[3], high[3]; /* the inputs of the first entry and of the last */
    quad *entries;         /* red, green and blue; in a cube, the red input changes fastest */
} tsr_lut_table;

/* With both, a colour goes through the curves first. */
typedef struct tsr_lut {
    tsr_lut_table curves, cube;
} tsr_lut;

#endif
