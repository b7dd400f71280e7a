/* Aiming a light's shadow map at what can cast a shadow. Pure. */
#ifndef TSR_RENDER_SHADOW_FIT_H
#define TSR_RENDER_SHADOW_FIT_H

#include "raster/job.h"

/* A flat draw cannot shadow itself, nor can a convex solid seen from outside, so wherever it is alone
 * it needs no place in the map. The largest one, mostly a floor, is left out of the fit: a small
 * object on a wide floor then gets all the texels. */
typedef struct tsr_shadow_fit {
    tsr_box room;     /* the fit is good until the camera enters or leaves this */
    bool has_casters; /* if not, the rest is unset */
    tsr_view view;
    const tsr_draw *ground; /* that draw, or NULL */
    tsr_rect ground_rect;   /* the texels in which it may shadow something else */
} tsr_shadow_fit;

/* For a directional or spot light of the pose, with a shadow. */
tsr_shadow_fit tsr_fit_shadow(const tsr_pose *pose, const tsr_light *light);

#endif
