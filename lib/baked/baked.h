/* Tables that the build works out, so that the program starts at once. They live for ever. */
#ifndef TSR_BAKED_BAKED_H
#define TSR_BAKED_BAKED_H

#include "image/hdr_levels.h"

/* The panorama of the default lighting, in view space. */
extern const tsr_hdr_levels *const tsr_studio_panorama;

enum { TSR_ALBEDO_ROWS = 128, TSR_ALBEDO_COLUMNS = 32 };

/* How much of an even surrounding a lobe reflects. Rows step through the roughness, and columns through
 * N.V, from 0 to 1. The two numbers are for a Fresnel factor of 1, and of (1 - V.H)^5. */
typedef struct tsr_albedo_table {
    float entries[TSR_ALBEDO_ROWS + 1][TSR_ALBEDO_COLUMNS + 1][2];
} tsr_albedo_table;

extern const tsr_albedo_table *const tsr_specular_albedo;
extern const tsr_albedo_table *const tsr_direct_albedo; /* of the lobe that lights shine on */
extern const tsr_albedo_table *const tsr_sheen_albedo;  /* has only the first number */

/* Smoother than these, a highlight is too small for floats. */
#define TSR_LEAST_ROUGHNESS 0.045f
#define TSR_LEAST_SHEEN_ROUGHNESS 0.07f

#endif
