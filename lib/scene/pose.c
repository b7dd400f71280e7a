#include "scene/pose.h"

#include "base/maths.h"
#include "geometry/clusters.h"

/* Beyond this, squares of distances are no longer safe in a float. */
static const double LARGEST_COORDINATE = 1e18;

/* In the camera's space: a key light from the upper left, a fill from the right and a rim from behind. */
static const struct {
    tsr_light_type type;
    float intensity;
    tsr_vec3 direction;
} STUDIO[] = {
    {TSR_LIGHT_AMBIENT, 0.18f, {{0, -1, 0}}},
    {TSR_LIGHT_DIRECTIONAL, 0.78f, {{0.5, -0.75, -0.65}}},
    {TSR_LIGHT_DIRECTIONAL, 0.22f, {{-0.8, 0.1, -0.55}}},
    {TSR_LIGHT_DIRECTIONAL, 0.3f, {{-0.45, -0.5, 0.75}}},
};

static double turntable_degrees(const tsr_animation *animation, int frame) {
    return animation->turntable.degrees * frame / animation->frames;
}

static tsr_affine turn_about_y(double degrees) {
    return tsr_affine_from_angles(tsr_v3(0, degrees, 0));
}

tsr_affine tsr_camera_orbit(const tsr_animation *animation, int frame) {
    return turn_about_y(animation->turntable.node == TSR_NONE ? -turntable_degrees(animation, frame) : 0);
}

/* Y is the outermost of a node's angles, so adding to it is a turn between T and the rest. */
static tsr_affine local_matrix(const tsr_scene *scene, int node, int frame) {
    const tsr_affine still = tsr_transform_matrix(&scene->graph.nodes.items[node].transform);
    if (node != scene->animation.turntable.node) return still;
    const tsr_affine turn = turn_about_y(turntable_degrees(&scene->animation, frame));
    tsr_affine turned = tsr_affine_multiply(&turn, &still);
    for (int row = 0; row < 3; row++)
        turned.m[row][3] = still.m[row][3];
    return turned;
}

static bool is_within_range(const tsr_box *box, const tsr_affine *to_world) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(box->min.at[axis]) + fabs(box->max.at[axis]) < 2 * LARGEST_COORDINATE) ||
            !isfinite(tsr_v3_length(tsr_affine_row(to_world, axis))))
            return false;
    return true;
}

static bool add_draws(tsr_pose *pose, const tsr_node *node, int index, tsr_error *err) {
    for (size_t i = 0; i < node->mesh->part_count; i++) {
        const tsr_part *part = &node->mesh->parts[i];
        if (!part->geometry->clusters) continue;
        const tsr_material *material = node->material ? node->material : part->material;
        tsr_draw draw = {pose->node_to_world.items[index], part->geometry,
                         material ? material : tsr_material_fallback(), index};
        const tsr_vec3 origin = tsr_affine_point(&draw.to_world, part->geometry->origin);
        for (int row = 0; row < 3; row++)
            draw.to_world.m[row][3] = origin.at[row];
        const tsr_box box = tsr_box_transform(&part->geometry->clusters->box, &draw.to_world);
        if (!is_within_range(&box, &draw.to_world))
            return tsr_fail(err, TSR_ERR_LIMIT, "mesh \"%s\" is placed more than %g units from the origin",
                            node->mesh->name, LARGEST_COORDINATE);
        tsr_box_add_box(&pose->box, &box);
        if (!TSR_LIST_PUSH(&pose->draws, draw)) return tsr_fail_memory(err);
    }
    return true;
}

bool tsr_pose_draws(tsr_pose *pose, const tsr_scene *scene, int frame, tsr_error *err) {
    const size_t count = scene->graph.nodes.count;
    const bool is_posed = pose->revision && pose->node_to_world.count == count;
    if (is_posed && scene->animation.turntable.node == TSR_NONE) return true;
    if (!TSR_LIST_RESERVE(&pose->node_to_world, count)) return tsr_fail_memory(err);
    pose->revision++;
    pose->draws.count = pose->node_to_world.count = 0;
    pose->box = tsr_box_empty();
    tsr_affine *to_world = pose->node_to_world.items;
    for (int i = 0; i < (int)count; i++) {
        const tsr_node *node = &scene->graph.nodes.items[i];
        const tsr_affine local = local_matrix(scene, i, frame);
        to_world[i] = node->parent == TSR_NONE ? local : tsr_affine_multiply(&to_world[node->parent], &local);
        if (node->mesh && !add_draws(pose, node, i, err)) return false;
    }
    pose->node_to_world.count = count;
    return true;
}

static tsr_affine space_of(const tsr_pose *pose, int node) {
    return node == TSR_NONE ? tsr_affine_identity() : pose->node_to_world.items[node];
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

static bool place_camera(tsr_pose *pose, const tsr_scene *scene, int frame, tsr_error *err) {
    const tsr_camera *camera = &scene->view;
    const tsr_affine space = space_of(pose, camera->node);
    tsr_vec3 forward = tsr_v3_sub(camera->target, camera->position), up = camera->up;
    tsr_vec3 target = tsr_affine_point(&space, camera->target);
    if (camera->aim == TSR_AIM_ANGLES) {
        const tsr_affine turn = tsr_affine_from_angles(camera->angles);
        forward = tsr_affine_direction(&turn, tsr_v3(0, 0, -1));
        up = tsr_affine_column(&turn, 1);
        if (!tsr_box_is_empty(&pose->box)) target = tsr_box_center(&pose->box);
    }
    forward = tsr_affine_direction(&space, forward);
    const tsr_vec3 arm = tsr_v3_sub(tsr_affine_point(&space, camera->position), target);
    pose->camera = *camera;
    pose->eye_distance = tsr_v3_length(arm);
    if (!(tsr_v3_length(forward) > 0 && pose->eye_distance < 100 * LARGEST_COORDINATE))
        return tsr_fail(err, TSR_ERR_INVALID, "camera \"%s\" has no direction to look in, or is too far away",
                        camera->name);
    const tsr_affine around_target = tsr_look_along(arm, forward, tsr_affine_direction(&space, up));
    const tsr_affine orbit = tsr_camera_orbit(&scene->animation, frame);
    pose->eye = tsr_affine_multiply(&orbit, &around_target);
    for (int row = 0; row < 3; row++)
        pose->eye.m[row][3] += target.at[row];
    return true;
}

static bool add_light(tsr_pose *pose, tsr_light light, const tsr_affine *space) {
    light.node = TSR_NONE;
    light.position = tsr_affine_point(space, light.position);
    light.direction = tsr_v3_unit(tsr_affine_direction(space, light.direction));
    return TSR_LIST_PUSH(&pose->lights, light);
}

static bool place_lights(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    pose->lights.count = 0;
    for (size_t i = 0; i < scene->graph.lights.count; i++) {
        const tsr_light *light = &scene->graph.lights.items[i];
        const tsr_affine space = space_of(pose, light->node);
        if (!add_light(pose, *light, &space)) return tsr_fail_memory(err);
    }
    for (size_t i = 0; scene->studio_lights && i < TSR_COUNT_OF(STUDIO); i++) {
        tsr_light light = tsr_light_defaults();
        light.type = STUDIO[i].type;
        light.intensity = STUDIO[i].intensity;
        light.direction = STUDIO[i].direction;
        if (!add_light(pose, light, &pose->eye)) return tsr_fail_memory(err);
    }
    return true;
}

bool tsr_pose_frame(tsr_pose *pose, const tsr_scene *scene, int frame, tsr_error *err) {
    return tsr_pose_draws(pose, scene, frame, err) && place_camera(pose, scene, frame, err) &&
           place_lights(pose, scene, err);
}

void tsr_pose_free(tsr_pose *pose) {
    tsr_free(pose->draws.items);
    tsr_free(pose->lights.items);
    tsr_free(pose->node_to_world.items);
    *pose = (tsr_pose){0};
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
    const double reach = tsr_clusters_reach(draw->geometry->clusters, local, to_beat);
    return reach > to_beat ? reach + offset : at_least;
}
