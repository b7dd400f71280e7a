#include "raster/view.h"

#include "base/maths.h"

/* The farthest point of the scene lies about 2^16 view units from the eye. */
enum { SCENE_SIZE_BITS = 16 };

tsr_view tsr_view_from_eye(const tsr_affine *eye, const tsr_box *box, int width, int height) {
    const tsr_vec3 position = tsr_affine_column(eye, 3);
    double farthest = 0;
    for (int corner = 0; corner < 8 && !tsr_box_is_empty(box); corner++)
        farthest = TSR_MAX(tsr_v3_length(tsr_v3_sub(tsr_box_corner(box, corner), position)), farthest);
    int exponent;
    frexp(farthest, &exponent);
    tsr_view view = {.scale = ldexp(1, SCENE_SIZE_BITS - TSR_MAX(exponent, -100)),
                     .width = width,
                     .height = height,
                     .center = {width / 2.0, height / 2.0},
                     .far = INFINITY};
    for (int row = 0; row < 3; row++) {
        const tsr_vec3 axis = tsr_v3_scale(tsr_affine_column(eye, row), view.scale);
        for (int column = 0; column < 3; column++)
            view.from_world.m[row][column] = axis.at[column];
        view.from_world.m[row][3] = -tsr_v3_dot(axis, position);
    }
    return view;
}

/* Reversed float depth is as precise for a tiny near distance as for any other, so the near plane
 * need only stay in front of whatever could be meant to show. */
static double fitted_near(const tsr_view *view, const tsr_pose *pose) {
    if (view->orthographic) return 0;
    const double scene_size = ldexp(1, SCENE_SIZE_BITS), to_target = pose->eye_distance * view->scale;
    return 1e-4 * (to_target > 0 ? TSR_MIN(to_target, scene_size) : scene_size);
}

tsr_view tsr_view_from_camera(const tsr_pose *pose, int width, int height) {
    const tsr_camera *camera = &pose->camera;
    tsr_view view = tsr_view_from_eye(&pose->eye, &pose->box, width, height);
    view.orthographic = camera->projection == TSR_ORTHOGRAPHIC;
    const double extent = tsr_pose_view_height(pose) * (view.orthographic ? view.scale : 1);
    view.zoom[0] = view.zoom[1] = height / extent;
    const double near = isnan(camera->near) ? fitted_near(&view, pose) : camera->near * view.scale;
    view.near = (float)TSR_CLAMP(near, view.orthographic ? -1e30 : 1e-9, 1e30);
    if (camera->far * view.scale < 1e30) view.far = (float)(camera->far * view.scale);
    return view;
}

void tsr_view_add_clip_plane(tsr_view *view, tsr_vec3 normal, double offset) {
    /* from_world is a scaled rotation, so it serves for normals too. */
    const tsr_vec3 turned = tsr_v3_scale(tsr_affine_direction(&view->from_world, normal), 1 / view->scale);
    double *plane = view->clip_planes[view->clip_plane_count++];
    for (int axis = 0; axis < 3; axis++)
        plane[axis] = turned.at[axis];
    plane[3] = -tsr_v3_dot(turned, tsr_affine_column(&view->from_world, 3)) - offset * view->scale;
}
