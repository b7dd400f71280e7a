/* The highest point of what casts shadows over each texel of a grid, for any meaning of "up". */
#ifndef TSR_RENDER_PLAN_VIEW_H
#define TSR_RENDER_PLAN_VIEW_H

#include "render/renderer.h"

/* Steps of this share of a turn spread evenly, however many are taken. */
#define TSR_GOLDEN_TURN 0.3819660112501051

typedef struct tsr_plan {
    tsr_affine
        from_world; /* to texels across and down, with whole centres, and a height; it may be oblique */
    int width, height;
    float floor, ceiling;    /* only heights between these are drawn */
    const tsr_draw *omitted; /* may be NULL */
    void *purpose;           /* the caller's */
} tsr_plan;

/* Called from several threads at once, in any order. A height is the plan's `floor` where there is nothing.
 */
typedef void tsr_plan_reader(const tsr_plan *plan, const float *heights, size_t stride);

/* Draws both sides of the surfaces in the renderer's pose. Plans are small, so each has one thread. */
bool tsr_draw_plans(tsr_renderer *renderer, const tsr_plan *plans, int count, tsr_plan_reader *read,
                    tsr_error *err);

#endif
