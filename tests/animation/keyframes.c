/* Keyframes in scene files, against values worked out by hand. */
#include "import/scene/keyframes.h"
#include "poses.h"

static const char *box_with(const char *keyframes) {
    return text("'meshes': {" SHAPES
                "}, 'animation': {'fps': 4}, 'nodes': [{'mesh': 'box', 'keyframes': [%s]}]",
                keyframes);
}

static void each_interpolation_follows_its_formula(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double at_a_quarter;
    } WAYS[] = {{"step", 0},         {"linear", 0.25},     {"ease", 0.15625},
                {"ease_in", 0.0625}, {"ease_out", 0.4375}, {"cubic", 0.25}};
    for (size_t i = 0; i < TSR_COUNT_OF(WAYS); i++) {
        open_posed(box_with(text("{'time': 1, 'translation': [2, 0, 0], 'interpolation': '%s'},"
                                 "{'frame': 8, 'translation': [10, 0, 0]}",
                                 WAYS[i].name)));
        assert_int_equal(tsr_scene_frame_count(scene), 9);
        assert_vector(point_at(0, 0, 0, 0), 2, 0, 0);
        assert_vector(point_at(5, 0, 0, 0), 2 + 8 * WAYS[i].at_a_quarter, 0, 0);
        assert_vector(point_at(8, 0, 0, 0), 10, 0, 0);
        assert_vector(point_at(99, 0, 0, 0), 10, 0, 0);
    }
}

static void a_frame_may_be_fractional_and_a_jump_is_two_keyframes(void **state) {
    (void)state;
    open_posed(box_with("{'frame': 0, 'scale': 1}, {'frame': 1, 'scale': 3}, {'frame': 1, 'scale': 7},"
                        "{'frame': 0, 'translation': [0, 1, 0]}"));
    assert_vector(point_at(0.75, 1, 0, 0), 2.5, 1, 0);
    assert_vector(point_at(1, 1, 0, 0), 7, 1, 0);
}

static void a_cubic_is_smooth_and_never_overshoots(void **state) {
    (void)state;
    open_posed(box_with(
        "{'time': 0, 'translation': [0, 0, 0], 'interpolation': 'cubic'}, {'time': 1, 'translation': [1, 5, 0]},"
        "{'time': 2, 'translation': [4, 5, 0]}, {'time': 3, 'translation': [9, 0, 0]}"));
    /* Central differences are exact for a parabola. */
    assert_vector(point_at(6, 0, 0, 0), 2.25, 5, 0);
    open_posed(box_with(
        "{'time': 0, 'translation': [0, 0, 0], 'interpolation': 'cubic'}, {'time': 1, 'translation': [1, 0, 0]},"
        "{'time': 2, 'translation': [-3, 0, 0]}, {'time': 3, 'translation': [0, 0, 0]}"));
    /* The loop's joint has the mean of the slopes 3 and 1, on both sides. */
    assert_near(point_at(4e-4, 0, 0, 0).x, 2e-4, 1e-6);
    assert_near(point_at(12 - 4e-4, 0, 0, 0).x, -2e-4, 1e-6);
}

static void rotations_take_the_shortest_arc(void **state) {
    (void)state;
    /* [90, 90, 0] is 120 degrees about (1, 1, -1), so half way is 60 degrees about it. */
    static const char *const TURNS[] = {
        "{'time': 0, 'rotation': [0, 0, 0]}, {'time': 1, 'rotation': [90, 90, 0]}",
        "{'time': 0, 'rotation': [360, 0, -720]}, {'time': 1, 'rotation': [90, 90, 0]}",
        "{'time': 0, 'quaternion': [0, 0, 0, 3]}, {'time': 1, 'quaternion': [-1, -1, 1, -1]}"};
    for (size_t i = 0; i < TSR_COUNT_OF(TURNS); i++) {
        open_posed(box_with(TURNS[i]));
        assert_vector(point_at(2, 3, 0, 0), 2, -1, -2);
        assert_vector(point_at(1, 1, 1, -1), 1, 1, -1);
        assert_vector(point_at(1, 1, -1, 0), (sqrt(3) - 1 / sqrt(3)) / 2, -(sqrt(3) + 1 / sqrt(3)) / 2,
                      -1 / sqrt(3));
    }
    /* Through the pose in which the Y and Z angles share an axis. */
    open_posed(box_with("{'time': 0, 'rotation': [90, 40, 10]}, {'time': 1, 'rotation': [90, 200, 50]}"));
    assert_vector(point_at(2, 1, 0, 0), 0, 0, -1);
    open_posed(box_with("{'time': 0, 'rotation': [0, 0, 0]}, {'time': 2, 'rotation': [0, 720, 0]}"));
    assert_vector(point_at(5, 1, 0, 0), 0, 0, -1);
}

static void hiding_a_node_hides_its_descendants_and_their_lights(void **state) {
    (void)state;
    open_posed("'meshes': {" SHAPES
               "}, 'lights': {'lamp': {'type': 'spot', 'node': 'child', 'shadow': true}},"
               "'nodes': [{'mesh': 'box', 'visible': false}, {'mesh': 'box'},"
               "  {'keyframes': [{'frame': 0, 'visible': false}, {'frame': 7, 'visible': true}],"
               "   'children': [{'name': 'child', 'mesh': 'box', 'translation': [9, 0, 0]}]}]");
    for (int round = 0; round < 2; round++) {
        assert_int_equal(pose_at(6.9)->draws.count, 1);
        assert_near(pose.box.max.x, 0.5, 0);
        assert_near(pose.lights.items[0].intensity, 0, 0);
        assert_int_equal(pose_at(7)->draws.count, 2);
        assert_near(pose.box.max.x, 9.5, 0);
        assert_near(pose.lights.items[0].intensity, 1, 0);
    }
}

static const char *stage(const char *camera, const char *light, const char *material) {
    write_texture("checks.png", 2, 1, (uint8_t[]){255, 255, 255, 255, 90, 90, 90, 255});
    return text(
        "'output': {'width': 48, 'height': 32}, 'meshes': {" SHAPES "}, 'cameras': {'c': {%s}},"
        "'lights': {'sun': {'shadow': {'size': 64}, %s}}, 'materials': {'m': {'texture': 'checks.png', %s}},"
        "'nodes': [{'mesh': 'plane', 'scale': 5}, {'mesh': 'ball', 'material': 'm', 'translation': [0, 1, 0]}]",
        camera, light, material);
}

static void a_frame_equals_the_still_scene_with_its_values(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        stage(
            "'keyframes': [{'frame': 0, 'position': [0, 2, 4], 'fov': 60}, {'frame': 2, 'position': [2, 4, 4], 'fov': 40}]",
            "'keyframes': [{'frame': 0, 'direction': [3, -3, 0], 'intensity': 2},"
            "              {'frame': 2, 'direction': [-1, -1, 0], 'intensity': 1}]",
            "'keyframes': [{'frame': 0, 'color': [1, 0, 0], 'opacity': 1, 'uv_scale': 1},"
            "              {'frame': 2, 'color': '#0000ff', 'opacity': 0, 'uv_scale': [5, 1]}]"),
        NULL);
    const frame stills[] = {
        render("%s", stage("'position': [0, 2, 4], 'fov': 60", "'direction': [1, -1, 0], 'intensity': 2",
                           "'color': [1, 0, 0]")),
        render("%s", stage("'position': [1, 3, 4], 'fov': 50", "'intensity': 1.5",
                           "'color': [0.5, 0, 0.5], 'opacity': 0.5, 'uv_scale': [3, 1]"))};
    assert_true(code_difference(stills[0], stills[1]) > 100);
    for (int i = 0; i < 3; i++)
        assert_int_equal(code_difference(render_frame(renderer, i % 2), stills[i % 2]), 0);
    close_scene(renderer);
}

static void the_revision_rises_only_when_an_outline_changes(void **state) {
    (void)state;
    open_posed(
        "'meshes': {" SHAPES "}, 'materials': {"
        "  'paint': {'keyframes': [{'frame': 0, 'color': [1, 0, 0]}, {'frame': 9, 'color': [0, 1, 0]}]},"
        "  'lace': {'alpha_mode': 'mask', 'keyframes': [{'frame': 6, 'opacity': 1}, {'frame': 7, 'opacity': 0}]}},"
        "'nodes': [{'mesh': 'box', 'material': 'lace'}, {'keyframes': [{'frame': 0, 'scale': 1}, {'frame': 9, 'scale': 2}]},"
        "  {'mesh': 'box', 'material': 'paint', 'keyframes': [{'frame': 2, 'scale': 1}, {'frame': 4, 'scale': 2}]}]");
    static const uint64_t REVISIONS[] = {1, 1, 1, 2, 3, 3, 3, 4, 4};
    for (size_t i = 0; i < TSR_COUNT_OF(REVISIONS); i++)
        assert_int_equal(pose_at((double)i)->revision, REVISIONS[i]);
    assert_int_equal(pose.places.level_starts[pose.places.level_count], 2);
}

static void a_lone_mover_is_seen_wherever_it_goes_in_a_tree_that_keeps_its_shape(void **state) {
    (void)state;
    const char *cards = "{'mesh': 'card', 'scale': 4, 'keyframes': [{'frame': 0, 'translation': [0, 0, 1]},"
                        "{'frame': 1, 'translation': [150, -90, 1]}]}";
    for (int i = 0; i < 300; i++)
        cards = append(cards, card("m", i % 20, floor(i / 20.0), 1, 1, 0));
    tsr_renderer *renderer =
        open_scene(text("%s, 'meshes': {" SHAPES "}, 'materials': {'m': {}}, 'nodes': [%s]",
                        pixel_view(160, 100, "'msaa': 1"), cards),
                   NULL);
    const frame first = render_frame(renderer, 0);
    assert_int_equal(AT(first, nodes, 2, 2), 0);
    assert_non_null(renderer->solid.leaves);
    const frame moved = render_frame(renderer, 1);
    assert_int_equal(AT(moved, nodes, 2, 2), 1 + 2 * 20 + 2);
    assert_int_equal(AT(moved, nodes, 152, 92), 0);
    close_scene(renderer);
}

static void a_camera_with_no_target_circles_where_the_scene_began(void **state) {
    (void)state;
    open_posed(
        "'meshes': {" SHAPES "}, 'animation': {'frames': 4, 'turntable': {}},"
        "'cameras': {'c': {'position': [1, 0, 5], 'rotation': [0, 0, 0]}}, 'nodes': [{'mesh': 'box',"
        "  'keyframes': [{'frame': 0, 'translation': [1, 0, 0]}, {'frame': 1, 'translation': [9, 0, 0]}]}]");
    assert_vector(tsr_affine_column(&pose_at(2)->eye, 3), 1, 0, -5);
}

static void a_moment_holds_every_keyframe(void **state) {
    (void)state;
    open_posed("'meshes': {" SHAPES "}, 'animation': {'time': 0.5},"
               "'nodes': [{'mesh': 'box', 'keyframes': [{'time': 0, 'scale': 1}, {'time': 1, 'scale': 2}]}]");
    assert_int_equal(tsr_scene_frame_count(scene), 1);
    assert_vector(point_at(0, 1, 0, 0), 1.5, 0, 0);
}

static void a_new_row_of_a_table_needs_no_other_code(void **state) {
    (void)state;
    typedef struct gadget {
        float pair[2];
        int count;
    } gadget;
    const tsr_key keys[] = {{"pair", TSR_KEY_VECTOR, TSR_FIELD(gadget, pair)},
                            {"count", TSR_KEY_INTEGER, TSR_FIELD(gadget, count)}};
    const tsr_section section = {TSR_SECTION("gadget", keys, gadget)};
    tsr_error err;
    tsr_document document = {cJSON_Parse("{\"keyframes\": [{\"time\": 0, \"pair\": [0, 8], \"count\": 0},"
                                         "{\"time\": 4, \"pair\": [4, 0], \"count\": 11}]}"),
                             "g.json", .err = &err};
    open_posed("");
    tsr_reader reader = {&document, &err, .scene = scene};
    gadget value = {0};
    const tsr_track *tracks = NULL;
    assert_true(tsr_read_keyframes(&reader, document.root, &(tsr_keyframed){&section, sizeof value}, &value,
                                   &tracks));
    tsr_tracks_apply(tracks, 1, &value);
    assert_memory_equal(&value, (&(gadget){{1, 6}, 3}), sizeof value);
    tsr_document_free(&document);
}

static void mistakes_are_located(void **state) {
    (void)state;
    static const char *const OF_NODES[][2] = {
        {"{'time': 0, 'translaton': [0, 0, 0]}",
         "nodes[0].keyframes[0].translaton: unknown key; did you mean \"translation\"?"},
        {"{'tme': 0}", "did you mean \"time\"?"},
        {"{'time': 0, 'mesh': 'box'}",
         "keyframes[0].mesh: this cannot change with time; expected one of \"translation\""},
        {"{'time': 0, 'speed': 2}", "keyframes[0].speed: this cannot change with time"},
        {"{'scale': 1}", "nodes[0].keyframes[0]: expected \"time\" or \"frame\" in it"},
        {"{'time': 0, 'frame': 0}", "expected \"time\" or \"frame\", not both"},
        {"{'time': 0, 'scale': 1, 'scale': 2}", "keyframes[0].scale: repeated key"},
        {"[0, 1]", "keyframes[0]: expected an object, not a list of 2"},
        {"{'time': 0, 'interpolation': 'eased'}", "did you mean \"ease\"?"},
        {"{'time': 0, 'rotation': 90}", "keyframes[0].rotation: expected a list of 3 numbers, not 90"},
        {"{'time': 2, 'scale': 1}, {'time': 1, 'scale': 2}",
         "keyframes[1].scale: this is at 1 s, and the one before it at 2 s"},
        {"{'time': 0, 'quaternion': [0, 0, 0, 0]}", "keyframes[0].quaternion: expected a rotation, not zero"},
        {"{'time': 0, 'rotation': [0, 0, 0]}, {'time': 1, 'quaternion': [0, 0, 0, 1]}", "not both"},
        {"{'time': 1e9, 'scale': 1}", "the motion lasts 4000000001 frames; the limit is 1000000"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(OF_NODES); i++)
        assert_mistake(box_with(OF_NODES[i][0]), OF_NODES[i][1]);
    assert_mistake("'materials': {'m': {'keyframes': [{'time': 0, 'opacity': 2}]}}",
                   "materials.m.keyframes[0].opacity: expected a number from 0 to 1, not 2");
    assert_mistake("'lights': {'l': {'keyframes': [{'time': 0, 'position': [0, 0, 0]}]}}",
                   "lights.l.keyframes[0].position: applies only where \"type\" is \"point\", \"spot\" or");
    assert_mistake(
        "'lights': {'l': {'type': 'spot', 'keyframes': [{'time': 0, 'inner_angle': 9}, {'time': 1, 'inner_angle': 50}]}}",
        "keyframes[1].inner_angle: expected \"inner_angle\" (50) to be at most \"outer_angle\" (45)");
    assert_mistake(
        "'lights': {'l': {'keyframes': [{'time': 0, 'direction': [1, 0, 0]}, {'time': 1, 'direction': [-2, 0, 0]}]}}",
        "keyframes[1].direction: it is opposite to the one before");
    assert_mistake(
        "'cameras': {'c': {'keyframes': [{'time': 0, 'position': [1, 0, 0]}, {'time': 1, 'position': [0, 0, 0]}]}}",
        "cameras.c.keyframes[1].position: the camera is at its target");
    assert_mistake(
        "'nodes': [{'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 'keyframes': [{'time': 0, 'scale': 2}]}]",
        "expected \"matrix\" or \"scale\", not both");
}

static void cubic_rotations_follow_arcs(void **state) {
    (void)state;
    /* With two keyframes it is slerp, and so goes the short way. */
    open_posed(box_with(
        "{'time': 0, 'rotation': [360, 0, 0], 'interpolation': 'cubic'}, {'time': 1, 'rotation': [90, 90, 0]}"));
    assert_vector(point_at(2, 3, 0, 0), 2, -1, -2);
    assert_vector(point_at(1, 1, 1, -1), 1, 1, -1);
    /* About one axis it is the cubic of the angle, also beside whole turns: 40 degrees times t squared. */
    open_posed(box_with(
        "{'time': 0, 'rotation': [0, 0, 0], 'interpolation': 'cubic'}, {'time': 1, 'rotation': [0, 40, 0]},"
        "{'time': 2, 'rotation': [0, 160, 0]}, {'time': 3, 'rotation': [0, 360, 0]}"));
    assert_vector(point_at(6, 1, 0, 0), 0, 0, -1);
    /* Where the axis changes, the velocity does not jump; nor at the joint of a loop. */
    open_posed(box_with(
        "{'time': 0, 'rotation': [0, 0, 0], 'interpolation': 'cubic'}, {'time': 1, 'rotation': [10, 50, 0]},"
        "{'time': 3, 'rotation': [70, 80, 20]}, {'time': 4, 'rotation': [60, 0, 40]}, {'time': 5, 'rotation': [0, 360, 0]}"));
    static const double JOINTS[][2] = {{4, 4}, {12, 12}, {16, 16}, {20, 0}};
    for (size_t i = 0; i < TSR_COUNT_OF(JOINTS); i++) {
        const double step = 1e-3;
        const tsr_vec3 at = point_at(JOINTS[i][0], 1, 2, 3);
        const tsr_vec3 arriving = tsr_v3_sub(at, point_at(JOINTS[i][0] - step, 1, 2, 3));
        const tsr_vec3 leaving = tsr_v3_sub(point_at(JOINTS[i][1] + step, 1, 2, 3), at);
        assert_true(tsr_v3_length(tsr_v3_sub(arriving, leaving)) < 0.01 * tsr_v3_length(arriving));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_follows_its_formula),
        cmocka_unit_test(a_frame_may_be_fractional_and_a_jump_is_two_keyframes),
        cmocka_unit_test(a_cubic_is_smooth_and_never_overshoots),
        cmocka_unit_test(rotations_take_the_shortest_arc),
        cmocka_unit_test(hiding_a_node_hides_its_descendants_and_their_lights),
        cmocka_unit_test(a_frame_equals_the_still_scene_with_its_values),
        cmocka_unit_test(the_revision_rises_only_when_an_outline_changes),
        cmocka_unit_test(a_lone_mover_is_seen_wherever_it_goes_in_a_tree_that_keeps_its_shape),
        cmocka_unit_test(a_camera_with_no_target_circles_where_the_scene_began),
        cmocka_unit_test(a_moment_holds_every_keyframe),
        cmocka_unit_test(a_new_row_of_a_table_needs_no_other_code),
        cmocka_unit_test(mistakes_are_located),
        cmocka_unit_test(cubic_rotations_follow_arcs),
    };
    return cmocka_run_group_tests(tests, NULL, close_posed);
}
