/* Each side of the view is a plane of known slope, pushed in until it touches a vertex. Opposite
 * planes meet in a line, and the camera stands on the farther of the two lines. */
#include "scene/framing.h"

#include "base/maths.h"
#include "scene/pose.h"

static const double AZIMUTH = 35, ELEVATION = 25;
/* How much of the picture's tighter side the scene fills. */
static const double FILL = 0.92;
/* Half a degree of a full turn, which the margin covers. */
enum { MOST_POSES = 720 };

/* Pairs: +X and -X, +Y and -Y, then back and front. */
enum { SIDES = 6, BACK = 4 };

typedef struct framing {
    tsr_affine axes; /* the camera's right, up and back */
    tsr_vec3 pivot;  /* what a turntable's camera circles */
    double slopes[2];
    double reach[SIDES]; /* from the pivot, along each side's normal */
} framing;

static tsr_vec3 side_normal(const framing *fit, int side) {
    const int axis = side / 2;
    tsr_vec3 normal = tsr_v3(0, 0, axis < 2 ? fit->slopes[axis] : 0);
    normal.at[axis] = side % 2 ? -1 : 1;
    return tsr_affine_direction(&fit->axes, normal);
}

static void touch_draws(framing *fit, const tsr_pose *pose, const tsr_affine *orbit) {
    for (int side = 0; side < SIDES; side++) {
        const tsr_vec3 normal = tsr_affine_direction(orbit, side_normal(fit, side));
        const double at_pivot = tsr_v3_dot(normal, fit->pivot);
        double reach = fit->reach[side] + at_pivot;
        for (size_t i = 0; i < pose->draws.count; i++)
            reach = tsr_draw_reach(&pose->draws.items[i], normal, reach);
        fit->reach[side] = reach - at_pivot;
    }
}

static bool measure(framing *fit, const tsr_scene *scene, tsr_pose *pose, tsr_error *err) {
    const tsr_animation *animation = &scene->animation;
    const int poses = animation->turntable.degrees != 0 || animation->moves_meshes
                          ? TSR_MIN(animation->frames, MOST_POSES)
                          : 1;
    for (int side = 0; side < SIDES; side++)
        fit->reach[side] = -INFINITY;
    for (int i = 0; i < poses; i++) {
        const int frame = (int)((int64_t)i * animation->frames / poses);
        if (!tsr_pose_draws(pose, scene, frame, err)) return false;
        if (i == 0 && pose->draws.count) fit->pivot = tsr_box_center(&pose->box);
        const tsr_affine orbit = tsr_camera_orbit(animation, frame);
        touch_draws(fit, pose, &orbit);
    }
    /* With nothing to see, or only a point, any view will do. */
    if (!(fit->reach[0] + fit->reach[1] + fit->reach[2] + fit->reach[3] > 0))
        for (int side = 0; side < SIDES; side++)
            fit->reach[side] = 1;
    return true;
}

static void place(const framing *fit, double aspect, bool circles, tsr_camera *camera) {
    const double *reach = fit->reach, depth = reach[BACK] + reach[BACK + 1];
    /* A circling camera must face the axis that it turns about. */
    const double half_width = circles ? TSR_MAX(reach[0], reach[1]) : (reach[0] + reach[1]) / 2;
    const double half_height = (reach[2] + reach[3]) / 2;
    tsr_vec3 eye = tsr_v3(circles ? 0 : (reach[0] - reach[1]) / 2, (reach[2] - reach[3]) / 2, 0);
    if (camera->projection == TSR_ORTHOGRAPHIC) {
        const double height = 2 * TSR_MAX(half_width / aspect, half_height) / FILL;
        if (isnan(camera->height)) camera->height = height;
        eye.z = reach[BACK] + depth + height;
    } else {
        eye.z = TSR_MAX(half_width / fit->slopes[0], half_height / fit->slopes[1]);
        eye.z = TSR_MAX(eye.z, reach[BACK] + 0.05 * depth);
    }
    /* The target is where the line of sight passes the pivot's vertical axis. */
    const tsr_vec3 up = tsr_affine_column(&fit->axes, 1), back = tsr_affine_column(&fit->axes, 2);
    const double target_z = circles && up.y > 0.1 ? eye.y * back.y / up.y : 0;
    camera->position = tsr_v3_add(fit->pivot, tsr_affine_direction(&fit->axes, eye));
    eye.z = TSR_MIN(target_z, eye.z - 0.01 * (depth + half_height));
    camera->target = tsr_v3_add(fit->pivot, tsr_affine_direction(&fit->axes, eye));
    camera->aim = TSR_AIM_TARGET;
    camera->node = TSR_NONE;
}

bool tsr_frame_camera(const tsr_scene *scene, tsr_camera *camera, tsr_error *err) {
    const double aspect = (double)scene->output.width / scene->output.height;
    const double slope = camera->projection == TSR_PERSPECTIVE ? FILL * tsr_tan_degrees(camera->fov / 2) : 0;
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(-ELEVATION, AZIMUTH, 0));
    const tsr_vec3 forward = tsr_affine_direction(&turn, tsr_v3(0, 0, -1));
    framing fit = {.axes = tsr_look_along(tsr_v3(0, 0, 0), forward, camera->up),
                   .slopes = {slope * aspect, slope}};
    tsr_pose pose = {0};
    const bool ok = measure(&fit, scene, &pose, err);
    tsr_pose_free(&pose);
    const tsr_turntable *turntable = &scene->animation.turntable;
    if (ok) place(&fit, aspect, turntable->degrees != 0 && turntable->node == TSR_NONE, camera);
    return ok;
}
