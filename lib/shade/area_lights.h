/* Kernel. Spheres and rectangles of light. To each lobe of a material, such a light is one beam, which the
 * lobe then answers as it would any other light. */
#ifndef TSR_SHADE_AREA_LIGHTS_H
#define TSR_SHADE_AREA_LIGHTS_H

#include "shade/batch.h"

typedef struct tsr_beam {
    vf3 L;       /* toward the light, of length 1 */
    vf strength; /* in place of the inverse square of the distance */
} tsr_beam;

/* A highlight, as the angles from its middle at which it is down to a quarter: in the plane of the normal and
 * the eye, and across that. */
typedef struct tsr_lobe_shape {
    vf along, across;
    vf lean; /* from the mirror direction to the normal */
} tsr_lobe_shape;

#define tsr_diffuse_beam TSR_KERNEL(tsr_diffuse_beam)
#define tsr_specular_beam TSR_KERNEL(tsr_specular_beam)

/* Its strength times N.L is the exact irradiance, with what lies under the horizon cut off. */
void tsr_diffuse_beam(const tsr_view_light *light, const tsr_fragments *f, tsr_beam *beam);

/* It comes from the part of the light that the lobe sees best, and is as strong as makes the lobe gather what
 * it overlaps of the light. So a small light shines as a point does, and a mirror shows the light's own
 * radiance. */
void tsr_specular_beam(const tsr_view_light *light, const tsr_fragments *f, const vf3 *normal,
                       const tsr_lobe_shape *shape, const tsr_beam *diffuse, tsr_beam *beam);

TSR_INLINE tsr_lobe_shape ggx_shape(vf alpha, vf NoV) {
    const vf width = 2 * alpha * vf_inverse_root(1 + 3 * alpha * alpha);
    return (tsr_lobe_shape){width, width * vf_mix(vf_clamp(vf_abs(NoV), 0.01f, 1), vf_splat(1), alpha),
                            alpha * alpha};
}

TSR_INLINE tsr_lobe_shape phong_shape(float shininess) {
    const vf width = vf_sqrt(vf_splat(2 / (shininess + 2)));
    return (tsr_lobe_shape){width, width, {0}};
}

#endif
