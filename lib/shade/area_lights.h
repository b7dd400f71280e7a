/* Kernel. Spheres, rectangles and suns: what each lobe of a material gathers of a light with a size. A small
 * light shines as a point does, and a mirror shows the light's own radiance. */
#ifndef TSR_SHADE_AREA_LIGHTS_H
#define TSR_SHADE_AREA_LIGHTS_H

#include "shade/batch.h"

typedef struct tsr_beam {
    vf3 L;       /* toward the light, of length 1 */
    vf strength; /* in place of the inverse square of the distance */
} tsr_beam;

/* What a lobe sees of a light: one or two beams, to answer as any others, and a radiance that is even over
 * the lobe. */
typedef struct tsr_overlap {
    tsr_beam beams[2];
    int beam_count;
    vf even;
} tsr_overlap;

typedef struct tsr_gathered {
    vf light; /* with a Fresnel factor of 1 */
    vf edge;  /* the mean of edge_share() over that */
} tsr_gathered;

#define tsr_diffuse_beam TSR_KERNEL(tsr_diffuse_beam)
#define tsr_overlap_phong TSR_KERNEL(tsr_overlap_phong)
#define tsr_gather_specular TSR_KERNEL(tsr_gather_specular)
#define tsr_gather_coat TSR_KERNEL(tsr_gather_coat)

/* Its strength times N.L is the exact irradiance, with what lies under the horizon cut off. */
void tsr_diffuse_beam(const tsr_view_light *light, const tsr_fragments *f, tsr_beam *beam);

/* Here `even` is already what the lobe makes of it. */
void tsr_overlap_phong(const tsr_view_light *light, const tsr_fragments *f, float shininess,
                       const tsr_beam *diffuse, tsr_overlap *overlap);

/* Also weakens `diffuse` where both lobes together would be brighter than the light itself, as glTF's BRDF is
 * at grazing angles. */
void tsr_gather_specular(const tsr_view_light *light, const tsr_batch *batch, size_t vector,
                         tsr_beam *diffuse, tsr_gathered *specular);

vf tsr_gather_coat(const tsr_view_light *light, const tsr_batch *batch, size_t vector,
                   const tsr_beam *diffuse);

#endif
