/* Tables that the build works out, so that the program starts at once. They live for ever. */
#ifndef TSR_BAKED_BAKED_H
#define TSR_BAKED_BAKED_H

#include "image/hdr_levels.h"

/* The panorama of the default lighting, in view space. */
extern const tsr_hdr_levels *const tsr_studio_panorama;

/* One level: how much of an even surrounding a surface reflects, with N.V across and roughness down, each
 * from 0 at the first texel's centre to 1 at the last one's. */
extern const tsr_hdr_levels *const tsr_albedo_table;

enum { TSR_ALBEDO_SIDE = 32 };
enum {
    TSR_ALBEDO_GGX,  /* with a Fresnel factor of 1 */
    TSR_ALBEDO_EDGE, /* with one of (1 - V.H)^5 */
    TSR_ALBEDO_SHEEN,
};

/* Smoother than these, a highlight is too small for floats. */
#define TSR_LEAST_ROUGHNESS 0.045f
#define TSR_LEAST_SHEEN_ROUGHNESS 0.07f

#endif
