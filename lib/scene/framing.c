/* Each side of the view is a plane of known slope, pushed in until it touches a vertex. Opposite
 * planes meet in a line, and the camera stands on the farther of the two lines. */
#include "scene/framing.h"

#include "base/maths.h"
#include "scene/sprites.h"
#include "scene/survey.h"

enum { MOST_CENTERING_ROUNDS = 8 };

/* Pairs: +X and -X, +Y and -Y, then back and front. */
enum { SIDES = 6, BACK = 4 };

typedef struct framing {
    tsr_affine axes; /* the camera's right, up and back */
    tsr_vec3 pivot;  /* what a turntable's camera circles */
    double fill;     /* how much of the picture's tighter side the scene fills */
    double slopes[2];
    double reach[SIDES]; /* from the pivot, along each side's normal */
    const tsr_scene *scene;
    const tsr_scene *grounded; /* the scene, if the shadow on its ground is to fit too */
} framing;

static tsr_vec3 side_normal(const framing *fit, int side) {
    const int axis = side / 2;
    tsr_vec3 normal = tsr_v3(0, 0, axis < 2 ? fit->slopes[axis] : 0);
    normal.at[axis] = side % 2 ? -1 : 1;
    return tsr_affine_direction(&fit->axes, normal);
}

/* How far a shadow's soft edge is taken to spread, for each unit of height. */
static const double PENUMBRA = 0.25;

/* The way that light falls on the ground, for each unit of height. */
static tsr_vec3 fall_of_light(const framing *fit, const tsr_affine *orbit) {
    const tsr_affine eye = tsr_affine_multiply(orbit, &fit->axes);
    const tsr_vec3 key = tsr_studio_key_direction(&fit->grounded->environment, &eye);
    const bool casts = fit->grounded->studio_lights && fit->grounded->output.has_studio_shadow && key.y < 0;
    return casts ? tsr_v3_scale(key, 1 / TSR_MAX(-key.y, 0.6)) : tsr_v3(0, -1, 0);
}

static double reach_along(const tsr_pose *pose, bool only_moving, tsr_vec3 direction, double reach) {
    for (size_t i = 0; i < (only_moving ? pose->moving.count : pose->draws.count); i++)
        reach = tsr_draw_reach(&pose->draws.items[only_moving ? pose->moving.items[i].index : i], direction,
                               reach);
    return reach;
}

static void touch_side(framing *fit, int side, const tsr_pose *pose, const tsr_affine *orbit,
                       bool only_moving) {
    const tsr_vec3 normal = tsr_affine_direction(orbit, side_normal(fit, side));
    const double at_pivot = tsr_v3_dot(normal, fit->pivot);
    double reach = reach_along(pose, only_moving, normal, fit->reach[side] + at_pivot);
    reach = tsr_sprites_reach(pose, fit->scene, normal, reach);
    if (fit->grounded) {
        /* A vertex's shadow is a linear function of it, so the farthest is found in the same way. */
        const tsr_box *box = &fit->grounded->ground.box;
        const tsr_vec3 fall = fall_of_light(fit, orbit);
        const double level = tsr_v3_length(tsr_v3(normal.x, 0, normal.z)),
                     per_height = normal.x * fall.x + normal.z * fall.z + PENUMBRA * level,
                     rest = (normal.y - per_height) * box->min.y +
                            PENUMBRA * level * (box->max.y - box->min.y) / 4;
        reach = rest + reach_along(pose, only_moving, tsr_v3(normal.x, per_height, normal.z), reach - rest);
    }
    fit->reach[side] = reach - at_pivot;
}

static double span(const framing *fit, int axis) {
    const int side = 2 * axis;
    return fit->reach[side] + fit->reach[side + 1];
}

/* A point, a line seen end on, or nothing at all has no size to fit, so a cube stands in for it. */
static void widen_if_sizeless(framing *fit) {
    const double noise = 1e-14 * tsr_v3_length(fit->pivot) + 1e-9 * TSR_MAX(span(fit, 2), 0);
    if (span(fit, 0) + span(fit, 1) > noise) return;
    const double half_side = TSR_MAX(1e3 * noise, 1);
    for (int side = 0; side < SIDES; side++)
        fit->reach[side] = TSR_MAX(fit->reach[side], 0) + half_side;
}

static tsr_box box_with_sprites(const tsr_pose *pose, const tsr_scene *scene) {
    tsr_box box = pose->box;
    for (int axis = 0; axis < 3; axis++) {
        tsr_vec3 direction = {0};
        direction.at[axis] = 1;
        box.max.at[axis] = tsr_sprites_reach(pose, scene, direction, box.max.at[axis]);
        box.min.at[axis] = -tsr_sprites_reach(pose, scene, tsr_v3_scale(direction, -1), -box.min.at[axis]);
    }
    return box;
}

static bool measure(framing *fit, const tsr_scene *scene, tsr_pose *pose, tsr_error *err) {
    const tsr_animation *animation = &scene->animation;
    const int poses = tsr_count_poses(animation);
    for (int side = 0; side < SIDES; side++)
        fit->reach[side] = -INFINITY;
    for (int i = 0; i < poses; i++) {
        const int frame = tsr_frame_of_pose(animation, i, poses);
        const uint64_t list_before = pose->list_revision;
        if (!tsr_pose_draws(pose, scene, frame, err)) return false;
        const tsr_box box = i == 0 ? box_with_sprites(pose, scene) : tsr_box_empty();
        if (!tsr_box_is_empty(&box)) fit->pivot = tsr_box_center(&box);
        const tsr_affine orbit = tsr_camera_orbit(animation, frame);
        const bool only_moving = !tsr_camera_circles(animation) && pose->list_revision == list_before;
        /* Each side writes only its own reach. */
#pragma omp parallel for num_threads(TSR_MIN(pose->threads, SIDES)) if (pose->draws.count > TSR_FEW_NODES)
        for (int side = 0; side < SIDES; side++)
            touch_side(fit, side, pose, &orbit, only_moving);
    }
    widen_if_sizeless(fit);
    return true;
}

static double middle(const framing *fit, int axis) {
    const int side = 2 * axis;
    return (fit->reach[side] - fit->reach[side + 1]) / 2;
}

/* So nearly along the Y axis that a line of sight beside it would meet it far away, or behind the eye. */
static bool is_steep(const framing *fit) {
    return fit->axes.m[1][1] < 0.5;
}

/* From the pivot, along the camera's axes. A circling camera must face the axis that it turns about. */
static tsr_vec3 find_eye(const framing *fit, double aspect, bool circles, tsr_camera *camera) {
    const double *reach = fit->reach, depth = span(fit, 2);
    const double half_width = circles ? TSR_MAX(reach[0], reach[1]) : span(fit, 0) / 2;
    const bool faces_pivot = circles && is_steep(fit);
    const double half_height = faces_pivot ? TSR_MAX(reach[2], reach[3]) : span(fit, 1) / 2;
    tsr_vec3 eye = tsr_v3(circles ? 0 : middle(fit, 0), faces_pivot ? 0 : middle(fit, 1), 0);
    if (camera->projection == TSR_ORTHOGRAPHIC) {
        const double height = 2 * TSR_MAX(half_width / aspect, half_height) / fit->fill;
        if (isnan(camera->height)) camera->height = height;
        eye.z = reach[BACK] + depth + height;
    } else {
        eye.z = TSR_MAX(half_width / fit->slopes[0], half_height / fit->slopes[1]);
        eye.z = TSR_MAX(eye.z, reach[BACK] + 0.05 * depth);
    }
    return eye;
}

/* Sides with room to spare touch other vertices than those that bound the picture. The gaps at both edges
 * are equal for the slope at which the sides meet at the eye's distance, which the secant method finds. */
static double center_eye(const framing *fit, const tsr_pose *pose, int axis, double distance) {
    const double room = fit->slopes[axis] * distance - span(fit, axis) / 2;
    if (!(room > 1e-9 * span(fit, axis))) return middle(fit, axis);
    const tsr_affine still = tsr_affine_identity();
    framing narrow = *fit;
    double slope = 0, last_slope = fit->slopes[axis], last_miss = -room;
    for (int round = 0; round < MOST_CENTERING_ROUNDS; round++) {
        narrow.slopes[axis] = slope;
        for (int side = 2 * axis; side < 2 * axis + 2; side++) {
            narrow.reach[side] = -INFINITY;
            touch_side(&narrow, side, pose, &still, false);
        }
        const double miss = span(&narrow, axis) / 2 - slope * distance;
        if (fabs(miss) <= 1e-3 * span(&narrow, axis) || miss == last_miss) break;
        const double next = slope - miss * (slope - last_slope) / (miss - last_miss);
        last_slope = slope, last_miss = miss;
        slope = TSR_CLAMP(next, 0, fit->slopes[axis]);
    }
    return TSR_CLAMP(middle(&narrow, axis), middle(fit, axis) - room, middle(fit, axis) + room);
}

static void place(const framing *fit, tsr_vec3 eye, bool circles, tsr_camera *camera) {
    /* The target is where the line of sight passes the pivot's vertical axis. */
    const tsr_vec3 up = tsr_affine_column(&fit->axes, 1), back = tsr_affine_column(&fit->axes, 2);
    const double target_z = circles && !is_steep(fit) ? eye.y * back.y / up.y : 0;
    camera->position = tsr_v3_add(fit->pivot, tsr_affine_direction(&fit->axes, eye));
    eye.z = TSR_MIN(target_z, eye.z - 0.01 * (span(fit, 2) + span(fit, 1) / 2));
    camera->target = tsr_v3_add(fit->pivot, tsr_affine_direction(&fit->axes, eye));
    camera->aim = TSR_AIM_TARGET;
    camera->node = TSR_NONE;
}

bool tsr_frame_camera(const tsr_scene *scene, tsr_camera *camera, int threads, tsr_error *err) {
    const double aspect = (double)scene->output.width / scene->output.height, fill = 1 - 2 * camera->margin;
    const bool in_perspective = camera->projection == TSR_PERSPECTIVE;
    const double slope = in_perspective ? fill * tsr_tan_degrees(camera->fov / 2) : 0;
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(-camera->elevation, camera->azimuth, 0));
    const tsr_vec3 forward = tsr_affine_direction(&turn, tsr_v3(0, 0, -1));
    /* From straight above or below, only the azimuth says which way is up. */
    if (fabs(camera->elevation) > 89.9) camera->up = tsr_affine_column(&turn, 1);
    framing fit = {.axes = tsr_look_along(tsr_v3(0, 0, 0), forward, camera->up),
                   .fill = fill,
                   .scene = scene,
                   .slopes = {slope * aspect, slope}};
    if (scene->ground.is_on && !tsr_box_is_empty(&scene->ground.box) && camera->elevation > 0)
        fit.grounded = scene;
    const bool circles = tsr_camera_circles(&scene->animation);
    tsr_pose pose = {.threads = threads, .is_only_measured = true};
    const bool ok = measure(&fit, scene, &pose, err);
    if (ok) {
        tsr_vec3 eye = find_eye(&fit, aspect, circles, camera);
        if (in_perspective && !circles && pose.draws.count && tsr_count_poses(&scene->animation) == 1)
            eye = tsr_v3(center_eye(&fit, &pose, 0, eye.z), center_eye(&fit, &pose, 1, eye.z), eye.z);
        place(&fit, eye, circles, camera);
    }
    tsr_pose_free(&pose);
    return ok;
}
