#include "scene/survey.h"

#include "base/maths.h"
#include "geometry/clusters.h"

/* Between poses of a plain turn, nothing reaches a thousandth farther than in them. */
enum { MOST_POSES = 720, DEGREES_PER_POSE = 3 };

int tsr_count_poses(const tsr_animation *animation) {
    const double enough = animation->moves_meshes
                              ? MOST_POSES
                              : ceil(fabs(animation->turntable.degrees) / DEGREES_PER_POSE) + 1;
    return TSR_MIN(animation->frames, (int)TSR_MIN(enough, MOST_POSES));
}

int tsr_frame_of_pose(const tsr_animation *animation, int index, int poses) {
    return index ? (int)((int64_t)index * (animation->frames - 1) / (poses - 1)) : 0;
}

tsr_affine tsr_world_to_subject(const tsr_pose *pose, const tsr_animation *animation) {
    tsr_affine inverse = tsr_affine_identity();
    if (animation->turntable.node == TSR_NONE) return inverse;
    const tsr_affine *node = &pose->places.to_world[animation->turntable.node];
    if (tsr_affine_determinant(node) == 0) return inverse;
    const tsr_vec3 origin = tsr_affine_column(node, 3);
    const tsr_affine axes =
        tsr_look_along(origin, tsr_v3_scale(tsr_affine_column(node, 2), -1), tsr_affine_column(node, 1));
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = axes.m[column][row];
        inverse.m[row][3] = -tsr_v3_dot(tsr_affine_column(&axes, row), origin);
    }
    return inverse;
}

/* The height of a level top that nothing lies far under, or NAN. */
static double floor_level(const tsr_draw *floor, const tsr_box *rest) {
    if (!floor || tsr_box_is_empty(rest)) return NAN;
    const double top = tsr_draw_reach(floor, tsr_v3(0, 1, 0), -INFINITY), height = rest->max.y - rest->min.y;
    return fabs(rest->min.y - top) < height ? top : NAN;
}

/* Returns floor_level(). */
static double add_occluders(tsr_occluders *occluders, const tsr_pose *pose, const tsr_affine *to_subject,
                            bool has_eye) {
    const tsr_draw *floor = tsr_largest_convex_draw(pose);
    tsr_box in_world = tsr_box_empty();
    if (floor && has_eye) {
        const tsr_box room = tsr_box_transform(&floor->geometry->clusters->box, &floor->to_world);
        if (!floor->geometry->clusters->flat && tsr_pose_eye_is_in(pose, &room)) floor = NULL;
    }
    for (const tsr_draw *draw = pose->draws.items; draw != TSR_LIST_END(&pose->draws); draw++) {
        if (draw == floor) continue;
        const tsr_affine placing = tsr_affine_multiply(to_subject, &draw->to_world);
        const tsr_box *own = &draw->geometry->clusters->box, box = tsr_box_transform(own, &placing),
                      world_box = tsr_box_transform(own, &draw->to_world);
        tsr_box_add_box(&occluders->box, &box);
        tsr_box_add_box(&in_world, &world_box);
    }
    occluders->surround_camera |= has_eye && tsr_pose_eye_is_in(pose, &in_world);
    tsr_box_add_box(&occluders->on_floor, &in_world);
    return floor_level(floor, &in_world);
}

bool tsr_survey_scene(tsr_scene *scene, int threads, tsr_error *err) {
    const bool occludes = scene->output.occludes_ambient;
    if (!occludes && !scene->ground.is_on) return true;
    const tsr_animation *animation = &scene->animation;
    /* An automatic camera is not placed yet, and will stand outside. */
    const bool has_eye = occludes && scene->view.aim != TSR_AIM_AUTOMATIC;
    const int poses = has_eye                      ? TSR_MIN(animation->frames, MOST_POSES)
                      : tsr_meshes_move(animation) ? tsr_count_poses(animation)
                                                   : 1;
    scene->occluders = (tsr_occluders){.box = tsr_box_empty(), .on_floor = tsr_box_empty()};
    scene->ground.box = tsr_box_empty();
    scene->ground.fades_at_edges = scene->view.aim == TSR_AIM_AUTOMATIC;
    tsr_pose pose = {.threads = threads, .is_only_measured = true};
    bool ok = true;
    double level = NAN;
    for (int i = 0; ok && i < poses; i++) {
        const uint64_t revision = pose.revision;
        const int frame = tsr_frame_of_pose(animation, i, poses);
        ok = (has_eye ? tsr_pose_frame : tsr_pose_draws)(&pose, scene, frame, err);
        for (size_t d = 0; ok && scene->ground.is_on && pose.revision != revision && d < pose.draws.count;
             d++)
            tsr_box_add_draw(&scene->ground.box, &pose.draws.items[d]);
        if (!ok || !occludes) continue;
        const tsr_affine to_subject = tsr_world_to_subject(&pose, animation);
        const double now = add_occluders(&scene->occluders, &pose, &to_subject, has_eye);
        level = i == 0 || now == level ? now : NAN;
    }
    tsr_box *on_floor = &scene->occluders.on_floor;
    on_floor->min.y = level;
    if (!(level < on_floor->max.y) || scene->occluders.surround_camera) *on_floor = tsr_box_empty();
    tsr_pose_free(&pose);
    return ok;
}
