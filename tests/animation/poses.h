/* Posing scenes written in a test, given without their outer braces. */
#ifndef TESTS_ANIMATION_POSES_H
#define TESTS_ANIMATION_POSES_H

#include "support/rigs.h"

/* Those of the last scene opened. */
static tsr_scene *scene;
static tsr_pose pose;

static int close_posed(void **state) {
    (void)state;
    tsr_pose_free(&pose);
    tsr_scene_free(scene);
    scene = NULL;
    return 0;
}

static inline void open_posed(const char *members) {
    close_posed(NULL);
    scene = good_scene(text("{%s}", members));
}

static inline const tsr_pose *pose_at(double frame_number) {
    tsr_error err;
    if (!tsr_pose_frame(&pose, scene, frame_number, &err)) fail_msg("%s", err.message);
    return &pose;
}

/* Where the first draw puts a point. */
static inline tsr_vec3 point_at(double frame_number, double x, double y, double z) {
    return tsr_affine_point(&pose_at(frame_number)->draws.items[0].to_world, tsr_v3(x, y, z));
}

static inline void assert_mistake(const char *members, const char *message) {
    tsr_error err;
    if (try_scene(text("{%s}", members), NULL, &err)) fail_msg("%s was accepted", members);
    assert_contains(err.message, message);
}

#endif
