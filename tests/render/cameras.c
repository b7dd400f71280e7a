/* Where the camera is and what it sees, still and on a turntable. */
#include "base/maths.h"
#include "support/frames.h"

#define OUTPUT "'output': {'width': 64, 'height': 48, 'msaa': 4}, 'meshes': {" SHAPES "}"

/* With no symmetry, and off the origin. */
#define STILL_LIFE                                                                                           \
    "{'mesh': 'box', 'translation': [0.9, 0, 0], 'scale': [1, 0.4, 0.6]},"                                   \
    "{'mesh': 'ball', 'translation': [-0.4, 0.3, -0.7]},"                                                    \
    "{'mesh': 'box', 'translation': [0, -0.3, 1], 'scale': 0.4}"

/* Equal views that are worked out in different ways may snap a vertex differently, and so lose a sample. */
static void assert_same_view(frame a, frame b) {
    size_t differing = 0, covered = 0;
    for (size_t i = 0; i < a.point_count; i++) {
        differing += a.nodes[i] != b.nodes[i] && (a.nodes[i] == TSR_NONE || b.nodes[i] == TSR_NONE);
        differing += fabsf(a.hdr[i][0] - b.hdr[i][0]) > 1e-3f;
        covered += a.hdr[i][0] > 0;
    }
    assert_true(covered > 100);
    assert_in_range(differing, 0, 4);
}

static frame render_with(const char *camera) {
    return render(OUTPUT ", 'cameras': {'main': {%s}}, 'nodes': [" STILL_LIFE "]", camera);
}

static void the_field_of_view_is_vertical(void **state) {
    (void)state;
    /* Both show 4 units from top to bottom at z = 0, so a unit is 12 pixels. */
    static const char *const CAMERAS[] = {"'position': [0, 0, 2], 'fov': 90",
                                          "'position': [0, 0, 9], 'type': 'orthographic', 'height': 4"};
    for (size_t i = 0; i < TSR_COUNT_OF(CAMERAS); i++) {
        const frame picture =
            render(OUTPUT ", 'cameras': {'main': {%s}}, 'nodes': [{'mesh': 'card'}]", CAMERAS[i]);
        FOR_EACH_PIXEL (x, y, picture)
            assert_near(AT(picture, hdr, x, y)[3], x >= 32 && x < 44 && y >= 24 && y < 36, 0);
    }
}

static void only_what_lies_between_near_and_far_shows(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int node;
    } CASES[] = {{"'far': 9", 0},
                 {"'near': 1.01", 1},
                 {"'near': 2.01, 'far': 3.01", 2},
                 {"'near': 2.01, 'far': 2.99", TSR_NONE}};
    for (size_t i = 0; i < 2 * TSR_COUNT_OF(CASES); i++) {
        const frame picture = render(
            OUTPUT ", 'cameras': {'main': {'type': '%s', 'position': [0, 3, 0], %s}}, 'nodes': ["
                   "{'mesh': 'plane', 'scale': 9, 'translation': [0, 2, 0]},"
                   "{'mesh': 'plane', 'scale': 9, 'translation': [0, 1, 0]}, {'mesh': 'plane', 'scale': 9},"
                   "{'mesh': 'plane', 'scale': 9, 'translation': [0, 4, 0]}]",
            i % 2 ? "orthographic" : "perspective", CASES[i / 2].keys);
        FOR_EACH_PIXEL (x, y, picture)
            assert_int_equal(AT(picture, nodes, x, y), CASES[i / 2].node);
    }
}

static void looking_along_up_works(void **state) {
    (void)state;
    assert_same_view(render_with("'position': [0, 5, 0]"),
                     render_with("'position': [0, 5, 0], 'up': [0, 0, -1]"));
    assert_same_view(render_with("'position': [0, -5, 0]"),
                     render_with("'position': [0, -5, 0], 'up': [0, 0, 1]"));
    assert_same_view(render_with("'position': [0, 0, 5], 'up': [0, 0, 1]"),
                     render_with("'position': [0, 0, 5]"));
}

static void angles_aim_a_camera_as_they_turn_a_node(void **state) {
    (void)state;
    assert_same_view(render_with("'position': [4, 4, 0], 'rotation': [-45, 90, 0]"),
                     render_with("'position': [4, 4, 0]"));
    assert_same_view(render_with("'position': [0, 0, 5], 'rotation': [0, 0, 90]"),
                     render_with("'position': [0, 0, 5], 'up': [-1, 0, 0]"));
}

static void cameras_and_lights_move_with_their_nodes(void **state) {
    (void)state;
    /* The rig takes (x, y, z) to (5 + 2 z, 1 + 2 y, -2 x). */
    const frame rigged = render(
        OUTPUT
        ", 'cameras': {'main': {'node': 'rig'}}, 'nodes': [" STILL_LIFE ","
        "  {'translation': [5, 1, 0], 'rotation': [0, 90, 0], 'children': [{'name': 'rig', 'scale': 2}]}],"
        "'lights': {'sun': {'node': 'rig', 'direction': [1, -1, -1], 'shadow': {'size': 128}},"
        "  'spot': {'type': 'spot', 'node': 'rig', 'position': [0, 1, -1], 'direction': [0, -1, -1],"
        "           'intensity': 9}}");
    const frame placed = render(
        OUTPUT
        ", 'cameras': {'main': {'position': [5, 1, 0], 'target': [0, 1, 0]}}, 'nodes': [" STILL_LIFE "],"
        "'lights': {'sun': {'direction': [-1, -1, -1], 'shadow': {'size': 128}},"
        "  'spot': {'type': 'spot', 'position': [3, 3, 0], 'direction': [-1, -1, 0], 'intensity': 9}}");
    assert_same_view(rigged, placed);
}

static const char *turning_scene(const char *camera, double y_angle, const char *animation) {
    return text(OUTPUT ", 'cameras': {'main': {'position': %s, 'target': [1, 0, 0]}}, 'animation': {%s},"
                       "'lights': {'sun': {'direction': [1, -2, -1], 'shadow': {'size': 128}}},"
                       "'nodes': [{'name': 'all', 'translation': [1, 0, 0], 'rotation': [20, %g, 10],"
                       "           'children': [" STILL_LIFE "]}]",
                camera, animation, y_angle);
}

static void a_turntable_adds_to_its_nodes_y_angle(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        turning_scene("[1, 2, 5]", 15, "'frames': 4, 'turntable': {'node': 'all', 'degrees': 200}"), NULL);
    for (int number = 0; number < 4; number++)
        assert_same_view(render_frame(renderer, number),
                         render("%s", turning_scene("[1, 2, 5]", 15 + 50 * number, "")));
    close_scene(renderer);
}

static void a_turntable_with_no_node_circles_the_camera_the_opposite_way(void **state) {
    (void)state;
    static const char *const POSITIONS[] = {"[1, 2, 5]", "[-4, 2, 0]", "[1, 2, -5]", "[6, 2, 0]"};
    tsr_renderer *renderer =
        open_scene(turning_scene(POSITIONS[0], 15, "'frames': 4, 'turntable': {}"), NULL);
    for (int number = 0; number < 4; number++)
        assert_same_view(render_frame(renderer, number),
                         render("%s", turning_scene(POSITIONS[number], 15, "")));
    tsr_error err;
    assert_false(tsr_render_frame(renderer, 4, &(tsr_image){0}, &err));
    assert_string_equal(err.message, "there is no frame 4: the last is 3");
    close_scene(renderer);
}

/* Asserts that no frame touches the picture's edge, and that together they fill its width or its height. */
static void assert_framed(const char *scene) {
    tsr_renderer *renderer = open_scene(scene, NULL);
    tsr_box seen = tsr_box_empty();
    for (int number = 0; number < tsr_scene_frame_count(renderer->scene); number++) {
        const frame picture = render_frame(renderer, number);
        FOR_EACH_PIXEL (x, y, picture) {
            if (AT(picture, nodes, x, y) == TSR_NONE) continue;
            assert_in_range(x, 1, picture.width - 2);
            assert_in_range(y, 1, picture.height - 2);
            tsr_box_add_point(&seen, tsr_v3((double)x / picture.width, (double)y / picture.height, 0));
        }
    }
    close_scene(renderer);
    if (fmax(seen.max.x - seen.min.x, seen.max.y - seen.min.y) < 0.8) fail_msg("too small: %s", scene);
}

static void automatic_framing_fills_the_picture_and_stays_inside_it(void **state) {
    (void)state;
    static const char *const PLACES[] = {"'scale': 1",           "'scale': 1e-6",
                                         "'scale': 1e6",         "'scale': [0.2, 5, 0.2]",
                                         "'scale': [5, 0.2, 1]", "'translation': [1e7, -1e7, 1e7]"};
    static const char *const MOTIONS[] = {"", "'frames': 6, 'turntable': {}",
                                          "'frames': 6, 'turntable': {'node': 'all'}"};
    for (int i = 0; i < 36; i++)
        assert_framed(text("'output': {'width': %d, 'height': 64}, 'cameras': {'main': {'type': '%s'}},"
                           "'meshes': {'box': {'shape': 'box'}, 'ball': {'shape': 'sphere', 'segments': 12}},"
                           "'nodes': [{'name': 'all', %s, 'children': [" STILL_LIFE "]}], 'animation': {%s}",
                           i % 5 < 2 ? 48 : 96, i / 18 ? "orthographic" : "perspective", PLACES[i % 6],
                           MOTIONS[i / 6 % 3]));
}

static void automatic_framing_looks_from_the_positive_side(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(OUTPUT ", 'nodes': [{'mesh': 'box'}]", NULL);
    const frame picture = render_frame(renderer, 0);
    for (int axis = 0; axis < 3; axis++)
        assert_true(tsr_affine_column(&renderer->pose.eye, 3).at[axis] > 0.5);
    /* The studio lights leave no face black and burn none out. */
    FOR_EACH_PIXEL (x, y, picture)
        if (AT(picture, hdr, x, y)[3] == 1) assert_in_range(AT(picture, pixels, x, y)[1], 80, 250);
    close_scene(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_of_view_is_vertical),
        cmocka_unit_test(only_what_lies_between_near_and_far_shows),
        cmocka_unit_test(looking_along_up_works),
        cmocka_unit_test(angles_aim_a_camera_as_they_turn_a_node),
        cmocka_unit_test(cameras_and_lights_move_with_their_nodes),
        cmocka_unit_test(a_turntable_adds_to_its_nodes_y_angle),
        cmocka_unit_test(a_turntable_with_no_node_circles_the_camera_the_opposite_way),
        cmocka_unit_test(automatic_framing_fills_the_picture_and_stays_inside_it),
        cmocka_unit_test(automatic_framing_looks_from_the_positive_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
