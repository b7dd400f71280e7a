/* Finer maps around the camera, for a sun over a large scene. Pure. */
#ifndef TSR_RENDER_SHADOW_CASCADES_H
#define TSR_RENDER_SHADOW_CASCADES_H

#include "render/shadow_fit.h"

/* What cascades are chosen from. It is the same for all frames of a scene. Zeroed, nothing is known. */
typedef struct tsr_cascade_plan {
    double width;   /* of all that casts a shadow, as the sun sees it, in world units */
    double excess;  /* of that width over the one that suits the camera */
    bool is_inside; /* the camera is among the casters */
} tsr_cascade_plan;

/* Makes the plan suit this pose too. `whole` is the fit of the light's one map. */
void tsr_plan_cascades(tsr_cascade_plan *plan, const tsr_pose *pose, const tsr_shadow_fit *whole);

/* With the whole map. `wanted` is as in tsr_light. */
int tsr_cascade_count(const tsr_cascade_plan *plan, int wanted);

/* Cascade 0 is the finest, and `count` - 1 would be `whole` itself. Its texels keep their places in the
 * world. */
tsr_shadow_fit tsr_fit_cascade(const tsr_cascade_plan *plan, const tsr_pose *pose,
                               const tsr_shadow_fit *whole, int cascade, int count);

#endif
