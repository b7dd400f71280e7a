#include "scene/pose.h"

#include "base/maths.h"
#include "geometry/clusters.h"
#include "scene/derived.h"

/* In the camera's space, from the upper left, where the studio has its largest soft box. */
static const tsr_vec3 KEY_DIRECTION = {{0.55, -0.68, -0.6}};
static const float KEY_INTENSITY = 0.48f;
enum { KEY_SHADOW_SIZE = 384, KEY_DEGREES = 22 };

tsr_affine tsr_camera_orbit(const tsr_animation *animation, double frame) {
    const bool circles = tsr_camera_circles(animation);
    return tsr_affine_from_angles(tsr_v3(0, circles ? -tsr_turntable_degrees(animation, frame) : 0, 0));
}

static tsr_affine space_of(const tsr_pose *pose, int node) {
    return node == TSR_NONE ? tsr_affine_identity() : pose->places.to_world[node];
}

tsr_affine tsr_look_along(tsr_vec3 position, tsr_vec3 forward, tsr_vec3 up) {
    forward = tsr_v3_unit(forward);
    up = tsr_v3_unit(up);
    tsr_vec3 right = tsr_v3_cross(forward, up);
    if (tsr_v3_length(right) < 1e-9) {
        const double toward_up = tsr_v3_dot(forward, up) < 0 ? -1 : 1;
        right =
            tsr_v3_cross(forward, fabs(forward.z) < 0.9 ? tsr_v3(0, 0, toward_up) : tsr_v3(0, -toward_up, 0));
    }
    right = tsr_v3_unit(right);
    return tsr_affine_from_columns(right, tsr_v3_cross(right, forward), tsr_v3_scale(forward, -1), position);
}

static bool place_camera(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    tsr_camera *camera = &pose->camera;
    *camera = scene->view;
    tsr_tracks_apply(camera->tracks, tsr_animation_seconds(&scene->animation, frame), camera);
    const tsr_affine space = space_of(pose, camera->node);
    tsr_vec3 forward = tsr_v3_sub(camera->target, camera->position), up = camera->up;
    tsr_vec3 target = tsr_affine_point(&space, camera->target);
    if (camera->aim == TSR_AIM_ANGLES) {
        const tsr_affine turn = tsr_affine_from_angles(camera->angles);
        forward = tsr_affine_direction(&turn, tsr_v3(0, 0, -1));
        up = tsr_affine_column(&turn, 1);
        /* A middle that followed the meshes would shake a circling or orthographic camera. */
        const tsr_box *box = tsr_box_may_change(scene) ? &scene->first_box : &pose->box;
        if (!tsr_box_is_empty(box)) target = tsr_box_center(box);
    }
    forward = tsr_affine_direction(&space, forward);
    const tsr_vec3 arm = tsr_v3_sub(tsr_affine_point(&space, camera->position), target);
    pose->eye_distance = tsr_v3_length(arm);
    if (!(tsr_v3_length(forward) > 0 && pose->eye_distance < 100 * TSR_LARGEST_COORDINATE))
        return tsr_fail(err, TSR_ERR_INVALID, "camera \"%s\" has no direction to look in, or is too far away",
                        camera->name);
    const tsr_affine around_target = tsr_look_along(arm, forward, tsr_affine_direction(&space, up));
    const tsr_affine orbit = tsr_camera_orbit(&scene->animation, frame);
    pose->eye = tsr_affine_multiply(&orbit, &around_target);
    for (int row = 0; row < 3; row++)
        pose->eye.m[row][3] += target.at[row];
    pose->surroundings = scene->animation.turntable.spins_subject ? orbit : tsr_affine_identity();
    const tsr_vec3 shift = tsr_v3_sub(target, tsr_affine_direction(&pose->surroundings, target));
    for (int row = 0; row < 3; row++)
        pose->surroundings.m[row][3] = shift.at[row];
    return true;
}

static bool add_light(tsr_pose *pose, tsr_light light, const tsr_affine *space) {
    light.node = TSR_NONE;
    light.position = tsr_affine_point(space, light.position);
    light.direction = tsr_v3_unit(tsr_affine_direction(space, light.direction));
    light.up = tsr_affine_direction(space, light.up);
    return TSR_LIST_PUSH(&pose->lights, light);
}

tsr_vec3 tsr_studio_key_direction(const tsr_environment *environment, const tsr_affine *eye) {
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(0, environment->rotation, 0));
    return tsr_v3_unit(tsr_affine_direction(eye, tsr_affine_direction(&turn, KEY_DIRECTION)));
}

static bool place_lights(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    pose->lights.count = 0;
    for (size_t i = 0; i < scene->graph.lights.count; i++) {
        tsr_light light = scene->graph.lights.items[i];
        tsr_tracks_apply(light.tracks, tsr_animation_seconds(&scene->animation, frame), &light);
        tsr_cookie_hold(&light.cookie, tsr_animation_seconds(&scene->animation, frame));
        if (light.node != TSR_NONE && !pose->places.is_shown[light.node]) {
            light.intensity = 0;
            light.shadow_size = 0;
        }
        const tsr_affine space = light.node == TSR_NONE ? pose->surroundings : space_of(pose, light.node);
        if (!add_light(pose, light, &space)) return tsr_fail_memory(err);
    }
    if (!scene->studio_lights) return true;
    tsr_light key = tsr_light_defaults();
    key.name = "studio";
    key.type = TSR_LIGHT_DIRECTIONAL;
    key.intensity = KEY_INTENSITY * scene->environment.intensity;
    key.direction = KEY_DIRECTION;
    if (scene->output.has_studio_shadow) {
        key.shadow_size = KEY_SHADOW_SIZE;
        key.angular_size = KEY_DEGREES;
        key.shines_as_point = true;
        key.cascades = 1;
    }
    return add_light(pose, key, &pose->environment_axes) || tsr_fail_memory(err);
}

static void place_environment(tsr_pose *pose, const tsr_environment *environment) {
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(0, environment->rotation, 0));
    pose->environment = *environment;
    pose->environment_axes = tsr_affine_multiply(environment->name ? &pose->surroundings : &pose->eye, &turn);
}

bool tsr_pose_frame(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    if (!tsr_pose_draws(pose, scene, frame, err) || !place_camera(pose, scene, frame, err) ||
        !tsr_pose_lods(pose, scene, err))
        return false;
    pose->seconds = tsr_animation_seconds(&scene->animation, frame);
    if (!tsr_derive_draws(pose, scene, frame, err)) return false;
    pose->has_ground = scene->ground.is_on;
    if (!tsr_pose_decals(pose, scene, frame)) return tsr_fail_memory(err);
    place_environment(pose, &scene->environment);
    return place_lights(pose, scene, frame, err);
}

double tsr_pose_view_height(const tsr_pose *pose) {
    const tsr_camera *camera = &pose->camera;
    const double at_one = 2 * tsr_tan_degrees(camera->fov / 2);
    if (camera->projection == TSR_PERSPECTIVE) return at_one;
    return isnan(camera->height) ? at_one * pose->eye_distance : camera->height;
}

bool tsr_pose_eye_is_in(const tsr_pose *pose, const tsr_box *box) {
    bool is_in = true;
    for (int axis = 0; axis < 3; axis++)
        is_in &= box->min.at[axis] < pose->eye.m[axis][3] && pose->eye.m[axis][3] < box->max.at[axis];
    return is_in;
}

double tsr_draw_reach(const tsr_draw *draw, tsr_vec3 direction, double at_least) {
    tsr_vec3 local;
    for (int axis = 0; axis < 3; axis++)
        local.at[axis] = tsr_v3_dot(direction, tsr_affine_column(&draw->to_world, axis));
    const double offset = tsr_v3_dot(direction, tsr_affine_column(&draw->to_world, 3)),
                 to_beat = at_least - offset;
    const tsr_box *box = &draw->geometry->clusters->box;
    const tsr_vec3 corner =
        tsr_v3(local.x < 0 ? box->min.x : box->max.x, local.y < 0 ? box->min.y : box->max.y,
               local.z < 0 ? box->min.z : box->max.z);
    if (tsr_v3_dot(local, corner) <= to_beat) return at_least;
    const double reach = tsr_clusters_reach(draw->geometry->clusters, local, to_beat);
    return reach > to_beat ? reach + offset : at_least;
}

/* The square of its diagonal, or 0 if it can shadow itself. */
static double convex_size(const tsr_draw *draw) {
    const tsr_clusters *clusters = draw->geometry->clusters;
    if (draw->geometry->type != TSR_TRIANGLES) return 0;
    if (!clusters->flat && !(clusters->convex && draw->material->alpha_mode == TSR_ALPHA_OPAQUE)) return 0;
    /* Its thickness is read from shadow maps, so it must be in them. */
    if (!clusters->flat && tsr_material_scatters(draw->material)) return 0;
    const tsr_vec3 own = tsr_v3_sub(clusters->box.max, clusters->box.min);
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = draw->to_world.m[axis],
                     side = fabs(row[0]) * own.x + fabs(row[1]) * own.y + fabs(row[2]) * own.z;
        size += side * side;
    }
    return size;
}

typedef struct candidate {
    double size;
    size_t index;
} candidate;

static candidate better_of(candidate a, candidate b) {
    return b.size > a.size || (b.size == a.size && b.index < a.index) ? b : a;
}

const tsr_draw *tsr_largest_convex_draw(const tsr_pose *pose) {
    candidate best = {0, 0};
#pragma omp parallel num_threads(TSR_MAX(pose->threads, 1)) if (pose->draws.count > TSR_FEW_NODES)
    {
        candidate own = {0, 0};
#pragma omp for nowait
        for (size_t i = 0; i < tsr_lasting_draw_count(pose); i++)
            own = better_of(own, (candidate){convex_size(&pose->draws.items[i]), i});
#pragma omp critical(tsr_largest_draw)
        best = better_of(best, own);
    }
    return best.size > 0 ? &pose->draws.items[best.index] : NULL;
}

void tsr_box_add_draw(tsr_box *box, const tsr_draw *draw) {
    for (int axis = 0; axis < 3; axis++) {
        tsr_vec3 direction = {0};
        direction.at[axis] = 1;
        box->max.at[axis] = tsr_draw_reach(draw, direction, box->max.at[axis]);
        box->min.at[axis] = -tsr_draw_reach(draw, tsr_v3_scale(direction, -1), -box->min.at[axis]);
    }
}
