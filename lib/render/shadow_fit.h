/* Aiming a light's shadow map at what can cast a shadow. Pure. */
#ifndef TSR_RENDER_SHADOW_FIT_H
#define TSR_RENDER_SHADOW_FIT_H

#include "shade/shadow_map.h"

/* A flat draw cannot shadow itself, nor can a convex solid seen from outside, so wherever it is alone
 * it needs no place in the map. The largest one, mostly a floor, is left out of the fit: a small
 * object on a wide floor then gets all the texels. */
typedef struct tsr_shadow_fit {
    tsr_box room;     /* the fit is good until the camera enters or leaves this */
    bool has_casters; /* if not, the rest is unset */
    tsr_view view;
    const tsr_draw *ground;        /* that draw, or NULL */
    tsr_box casters, under_ground; /* in the light's picture plane; the ground may shadow the second */
    float fade_start, fade_end;    /* as in tsr_shadow_map */
    bool is_soft;
} tsr_shadow_fit;

/* For a directional or spot light of the pose, with a shadow. */
tsr_shadow_fit tsr_fit_shadow(const tsr_pose *pose, const tsr_light *light);

/* The texels in which the ground must be drawn. */
tsr_rect tsr_ground_texels(const tsr_shadow_fit *fit);

/* How many maps surround a light; 0 for one that tsr_fit_shadow() serves. */
int tsr_cube_face_count(const tsr_light *light);

/* The faces overlap, so that a filter near the edge of one finds its casters there. */
tsr_shadow_fit tsr_fit_cube_face(const tsr_pose *pose, const tsr_light *light, int face);

#endif
