/* Automatic framing, judged by where the scene's own vertices land in the picture. */
#include "base/maths.h"
#include "scene/survey.h"
#include "support/frames.h"

static const char *const MODELS[] = {
    "[[0, 0, 0], [3, 0.5, 1], [1, 2, -2], [-1, 1, 0.3], [0.2, -0.7, 4], [2, 2, 2]]", /* lopsided */
    "[[0, 0, 0], [5, 0, 1], [1, 0, -3]]",                                            /* flat */
    "[[0, 0, 0], [900, 1000, -200], [900.01, 1000, -200]]",                          /* thin */
};

/* From -1 to 1 across the picture, over all frames. */
static tsr_box project_vertices(const char *members) {
    tsr_scene *scene = good_scene(text("{%s}", members));
    const double aspect = (double)scene->output.width / scene->output.height;
    tsr_box seen = tsr_box_empty();
    tsr_pose pose = {0};
    for (int number = 0; number < scene->animation.frames; number++) {
        assert_true(tsr_pose_frame(&pose, scene, number, &(tsr_error){0}));
        const tsr_draw *draw = pose.draws.items;
        for (size_t i = 0; i < draw->geometry->vertex_count; i++) {
            const tsr_vec3 world =
                tsr_affine_point(&draw->to_world, tsr_v3_from_floats(draw->geometry->positions + 3 * i));
            tsr_vec3 p;
            for (int axis = 0; axis < 3; axis++)
                p.at[axis] = tsr_v3_dot(tsr_v3_sub(world, tsr_affine_column(&pose.eye, 3)),
                                        tsr_affine_column(&pose.eye, axis));
            assert_true(p.z < 0);
            const double half = pose.camera.projection == TSR_ORTHOGRAPHIC
                                    ? pose.camera.height / 2
                                    : -p.z * tan(pose.camera.fov * TSR_PI / 360);
            tsr_box_add_point(&seen, tsr_v3(p.x / half / aspect, p.y / half, 0));
        }
    }
    tsr_pose_free(&pose);
    tsr_scene_free(scene);
    return seen;
}

static void vertices_touch_the_margin_and_are_centred(void **state) {
    (void)state;
    static const char *const PLACES[] = {"'scale': 1", "'scale': 1e-6", "'scale': 1e9",
                                         "'translation': [4e6, -2e7, 9e6]"};
    static const int SIZES[][2] = {{64, 64}, {160, 90}, {9, 400}, {300, 100}};
    static const char *const VIEWS[] = {"", "'side': 'top',", "'side': 'iso',", "'azimuth': 160,"};
    for (int i = 0; i < 3 * 64; i++) {
        /* To fill so wide a view, the eye would have to pass the needle's tip. */
        if (i / 64 == 2 && i % 4 == 3) continue;
        const char *scene =
            text("'output': {'width': %d, 'height': %d}, 'view': {%s 'margin': 0.05},"
                 "'meshes': {'m': {'positions': %s}}, 'nodes': [{'mesh': 'm', %s}]",
                 SIZES[i % 4][0], SIZES[i % 4][1], VIEWS[i / 4 % 4], MODELS[i / 64], PLACES[i / 16 % 4]);
        const tsr_box seen = project_vertices(scene);
        const tsr_vec3 center = tsr_box_center(&seen);
        if (fabs(fmax(seen.max.x, seen.max.y) - 0.9) > 1e-5 || tsr_v3_length(center) > 0.005)
            fail_msg("%g to %g by %g to %g: %s", seen.min.x, seen.max.x, seen.min.y, seen.max.y, scene);
    }
}

static void a_circling_camera_keeps_all_in_view_from_any_height(void **state) {
    (void)state;
    for (int i = 0; i < 3 * 19; i++) {
        const char *scene = text("'view': {'elevation': %d}, 'animation': {'frames': 7, 'turntable': {}},"
                                 "'meshes': {'m': {'positions': %s}}, 'nodes': [{'mesh': 'm'}]",
                                 i % 19 * 10 - 90, MODELS[i / 19]);
        const tsr_box seen = project_vertices(scene);
        const double reach = fmax(fmax(seen.max.x, seen.max.y), -fmin(seen.min.x, seen.min.y));
        if (fabs(reach - 0.92) > 1e-5) fail_msg("reaches %g: %s", reach, scene);
    }
}

static void a_long_turntable_is_framed_from_few_poses(void **state) {
    (void)state;
    static const int DEGREES[] = {360, 20, -1000};
    for (int i = 0; i < 9; i++) {
        const char *scene = text("'animation': {'frames': 1500, 'turntable': {'degrees': %d}},"
                                 "'meshes': {'m': {'positions': %s}}, 'nodes': [{'mesh': 'm'}]",
                                 DEGREES[i % 3], MODELS[i / 3]);
        const tsr_box seen = project_vertices(scene);
        assert_near(fmax(fmax(seen.max.x, seen.max.y), -fmin(seen.min.x, seen.min.y)), 0.92, 0.002);
    }
    assert_int_equal(tsr_count_poses(&(tsr_animation){.frames = 1500, .turntable.degrees = 360}), 121);
}

static void what_has_no_size_is_put_in_the_middle(void **state) {
    (void)state;
    static const char *const SPECKS[] = {"[[1, 2, 3], [1, 2, 3], [1, 2, 3]]",
                                         "[[3e15, 1e15, 7], [3e15, 1e15, 7], [3e15, 1e15, 7]]",
                                         "[[5, 5, 0], [5, 5, 1e6], [5, 5, -1e6]]"};
    for (int i = 0; i < 6; i++) {
        const tsr_box seen = project_vertices(text(
            "'view': {'side': '%s', 'type': '%s'}, 'meshes': {'m': {'positions': %s}}, 'nodes': [{'mesh': 'm'}]",
            i < 4 ? "iso" : "front", i % 2 ? "orthographic" : "perspective", SPECKS[i / 2]));
        assert_near(tsr_v3_length(seen.min) + tsr_v3_length(seen.max), 0, 1e-3);
    }
    assert_pixel(render("'output': {'width': 1, 'height': 1}, 'view': {'side': 'top'}").pixels[0], 0, 0, 0,
                 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_touch_the_margin_and_are_centred),
        cmocka_unit_test(a_circling_camera_keeps_all_in_view_from_any_height),
        cmocka_unit_test(a_long_turntable_is_framed_from_few_poses),
        cmocka_unit_test(what_has_no_size_is_put_in_the_middle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
