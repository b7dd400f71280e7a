/* Light from all directions, as surfaces of each roughness reflect it (Karis 2013, "Real Shading in
 * Unreal Engine 4"). Every level is equirectangular, with +Y at the top, +X in the middle and +Z at
 * three quarters of the width. */
#ifndef TSR_IMAGE_PANORAMA_H
#define TSR_IMAGE_PANORAMA_H

#include "base/linear.h"
#include "image/hdr_levels.h"

/* Level i is for a roughness of i over this. At 1 the lobe is a cosine, so that level is also what a
 * matte white surface shows. */
enum { TSR_ROUGHEST_LEVEL = 8 };

/* The caller fills the first level, blurs it, and releases the result with tsr_free(). NULL when memory
 * runs out. */
tsr_hdr_levels *tsr_panorama_create(int width, int height);

/* Makes the other levels and all aprons. Inside an OpenMP parallel region, idle threads help. False
 * when memory runs out. */
bool tsr_panorama_blur(tsr_hdr_levels *panorama);

/* u and v run from 0 to 1, across and down. */
tsr_vec3 tsr_panorama_direction(double u, double v);

#endif
