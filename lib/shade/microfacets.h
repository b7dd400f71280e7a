/* Kernel. The parts of the BRDF of glTF 2.0, appendix B. N is the normal, and L and V point to the light
 * and the eye. The half vector H is never formed: N.H and V.H follow from |L + V|^2 = 2 + 2 L.V. */
#ifndef TSR_SHADE_MICROFACETS_H
#define TSR_SHADE_MICROFACETS_H

#include "base/lane_maths.h"

TSR_INLINE vf sum_length_squared(vf LoV) {
    return vf_at_least(2 + 2 * LoV, 1e-6f);
}

/* One direction's part of what the visibility term divides by. */
TSR_INLINE vf ggx_masking(vf cosine, vf alpha_squared) {
    return vf_abs(cosine) + vf_sqrt(alpha_squared + (1 - alpha_squared) * (cosine * cosine));
}

/* Pi times the distribution times the visibility term. */
TSR_INLINE vf ggx_lobe(vf NoL, vf NoV, vf length_squared, vf alpha_squared, vf view_masking) {
    const vf N_sum = vf_at_least(NoL + NoV, 0), N_sum_squared = vf_min(N_sum * N_sum, length_squared);
    const vf d = (length_squared - N_sum_squared) + alpha_squared * N_sum_squared;
    return alpha_squared * (length_squared * length_squared) /
           (d * d * (ggx_masking(NoL, alpha_squared) * view_masking));
}

/* Schlick's share of the reflectance at grazing angles. */
TSR_INLINE vf edge_share(vf cosine) {
    const vf grazing = 1 - cosine, squared = grazing * grazing;
    return squared * squared * grazing;
}

#endif
