#include "render/shadow_cascades.h"

#include "base/limit.h"
#include "base/maths.h"

/* From the width of one cascade to that of the next. */
static const double LEAST_STEP = 2, USUAL_STEP = 4, GREATEST_STEP = 6;

static bool is_near(const tsr_box *box, tsr_vec3 point, double distance, int axes) {
    bool near = true;
    for (int axis = 0; axis < axes; axis++)
        near &=
            point.at[axis] > box->min.at[axis] - distance && point.at[axis] < box->max.at[axis] + distance;
    return near;
}

void tsr_plan_cascades(tsr_cascade_plan *plan, const tsr_pose *pose, const tsr_shadow_fit *whole) {
    if (!whole->has_casters) return;
    const tsr_vec3 size = tsr_v3_sub(whole->casters.max, whole->casters.min),
                   eye = tsr_affine_column(&pose->eye, 3);
    const double extent = TSR_MAX(TSR_MAX(size.x, size.y), 1), width = extent / whole->view.scale;
    /* A camera's height is the best sign of how far off the nearest things in its picture are. */
    const double height = fabs(eye.y - pose->box.min.y), nearness = TSR_MIN(height, pose->eye_distance);
    plan->width = TSR_MAX(plan->width, width);
    plan->excess = TSR_MAX(plan->excess, width / TSR_MAX(4 * nearness, 1e-3 * width));
    plan->is_inside |=
        pose->camera.projection == TSR_PERSPECTIVE && is_near(&pose->box, eye, 0.1 * width, 3) &&
        is_near(&whole->casters, tsr_affine_point(&whole->view.from_world, eye), 0.1 * extent, 2);
}

int tsr_cascade_count(const tsr_cascade_plan *plan, int wanted) {
    if (plan->width == 0) return 1;
    if (wanted) return wanted;
    if (!plan->is_inside || plan->excess < LEAST_STEP) return 1;
    return TSR_MIN(1 + (int)ceil(tsr_log2(plan->excess) / tsr_log2(USUAL_STEP)), TSR_MAX_CASCADES);
}

tsr_shadow_fit tsr_fit_cascade(const tsr_cascade_plan *plan, const tsr_pose *pose,
                               const tsr_shadow_fit *whole, int cascade, int count) {
    const double even_step = tsr_pow(plan->excess, 1.0 / (count - 1));
    const double width =
        plan->width / tsr_pow(TSR_CLAMP(even_step, LEAST_STEP, GREATEST_STEP), count - 1 - cascade);
    const double ahead = pose->camera.projection == TSR_PERSPECTIVE ? 0.35 * width : pose->eye_distance;
    tsr_shadow_fit fit = *whole;
    tsr_view *view = &fit.view;
    const tsr_vec3 middle =
        tsr_affine_point(&view->from_world, tsr_affine_point(&pose->eye, tsr_v3(0, 0, -ahead)));
    for (int axis = 0; axis < 2; axis++) {
        const double zoom = view->width / (width * view->scale), world_origin = view->from_world.m[axis][3];
        const double texels = floor((middle.at[axis] - world_origin) * zoom) + world_origin * zoom;
        view->zoom[axis] = zoom;
        view->center[axis] = view->width / 2.0 + (axis ? texels : -texels);
    }
    fit.fade_end = 1 - 4.0f * TSR_SHADOW_FOOTPRINT / (float)view->width;
    fit.fade_start = 0.8f * fit.fade_end;
    return fit;
}
