/* How much of the light from all around a level floor loses to what stands on it. Read from every thread. */
#ifndef TSR_SHADE_FLOOR_SHADE_H
#define TSR_SHADE_FLOOR_SHADE_H

#include "image/hdr_levels.h"

typedef struct tsr_floor_shade {
    const tsr_hdr_levels *picture; /* NULL for none. A texel has the share that is lost, and then the fade. */
    float from_view[3][4]; /* to u and v in the picture, and the height over the floor in view units */
} tsr_floor_shade;

#endif
