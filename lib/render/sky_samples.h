/* Directions that each stand for an equal share of the light on a level floor. Pure. */
#ifndef TSR_RENDER_SKY_SAMPLES_H
#define TSR_RENDER_SKY_SAMPLES_H

#include "base/linear.h"
#include "image/hdr_levels.h"

typedef struct tsr_sky_sample {
    tsr_vec3 toward; /* of unit length, above the horizon, in the panorama's space */
    double spread;   /* the width of its patch of sky, in radians */
} tsr_sky_sample;

/* With no panorama, the sky is even. */
void tsr_sample_sky(const tsr_hdr_levels *panorama, tsr_sky_sample *samples, int count);

#endif
