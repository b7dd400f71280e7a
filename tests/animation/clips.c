/* Choosing and playing glTF animations. */
#include "poses.h"

/* A triangle on one node. Accessor 0 has its positions. */
static void write_mover(const char *node, const char *animations) {
    write_gltf("m.gltf",
               text("'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'nodes': [{'mesh': 0%s}],"
                    "'animations': [%s]",
                    node, animations));
}

static void begin_mover(void) {
    ACCESSOR_OF(3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static const char *playing(const char *node_keys, const char *animation_keys) {
    return text("'meshes': {'m': {'file': 'm.gltf'}}, 'nodes': [{%s}], 'animation': {%s}",
                append(node_keys, "'mesh': 'm'"), append(animation_keys, "'fps': 10"));
}

/* "slide" takes x from 0 to 2 in 2 s, and "grow" the scale from 1 to 2 in 1 s. At rest, z is 7. */
static void write_two_clips(void) {
    begin_mover();
    const int two = ACCESSOR_OF(1, 0, 2), slide = ACCESSOR_OF(3, 0, 0, 0, 2, 0, 0);
    const int one = ACCESSOR_OF(1, 0, 1), grow = ACCESSOR_OF(3, 1, 1, 1, 2, 2, 2);
    write_mover(", 'translation': [0, 0, 7]", append(clip_of("slide", 0, "translation", "LINEAR", two, slide),
                                                     clip_of("grow", 0, "scale", "LINEAR", one, grow)));
}

static void a_clip_plays_only_as_it_is_asked_to(void **state) {
    (void)state;
    static const struct {
        const char *node, *animation;
        int frames;
        double frame, x, y, z; /* of the point (0, 1, 0) */
    } CASES[] = {
        {"", "", 1, 5, 0, 1, 7},
        {"", "'time': 1", 1, 0, 0, 1, 7},
        {"'clip': 'slide'", "", 20, 5, 0.5, 1, 0},
        {"'clip': 1", "", 10, 5, 0, 1.5, 7},
        {"", "'clip': '1'", 10, 2.5, 0, 1.25, 7},
        {"'clip': 'all'", "", 20, 15, 1.5, 1.5, 0},
        {"'clip': 0", "'frames': 99", 99, 45, 0.5, 1, 0},
        {"'clip': 0", "'frames': 99", 99, 20, 0, 1, 0},
        {"'clip': 0", "'time': 2.5", 1, 0, 0.5, 1, 0},
        {"'loop': false", "", 21, 45, 2, 1, 0},
        {"'time': 1.5", "", 1, 9, 1.5, 1, 0},
        {"'time': 9", "", 1, 0, 2, 1, 0},
        {"'start': 1, 'speed': 2", "", 10, 1, 1.2, 1, 0},
        {"'speed': -1", "", 20, 5, 1.5, 1, 0},
        {"'speed': -1, 'loop': false", "", 21, 5, 1.5, 1, 0},
        /* 5 s hold three laps, to the nearest. */
        {"'clip': 0", "'frames': 50, 'turntable': {}", 50, 25, 1, 1, 0},
        {"'speed': 1", "'frames': 50, 'turntable': {}", 50, 25, 0.5, 1, 0},
    };
    write_two_clips();
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        open_posed(playing(CASES[i].node, CASES[i].animation));
        assert_int_equal(tsr_scene_frame_count(scene), CASES[i].frames);
        assert_vector(point_at(CASES[i].frame, 0, 1, 0), CASES[i].x, CASES[i].y, CASES[i].z);
    }
}

static void each_use_of_a_model_plays_for_itself(void **state) {
    (void)state;
    write_two_clips();
    open_posed(
        "'meshes': {'m': {'file': 'm.gltf'}}, 'nodes': [{'mesh': 'm', 'time': 1}, {'mesh': 'm'}, {'mesh': 'm', 'clip': 0}]");
    const tsr_draw *draws = pose_at(15)->draws.items;
    assert_vector(tsr_affine_column(&draws[0].to_world, 3), 1, 0, 0);
    assert_vector(tsr_affine_column(&draws[1].to_world, 3), 0, 0, 7);
    assert_vector(tsr_affine_column(&draws[2].to_world, 3), 0.5, 0, 0);
}

static void a_step_falls_on_the_frame_that_its_float_was_meant_for(void **state) {
    (void)state;
    begin_mover();
    /* As floats, 0.1 and 0.3 are a little more, and 0.7 a little less. */
    const int times = ACCESSOR_OF(1, 0, 0.1f, 0.3f, 0.7f),
              values = ACCESSOR_OF(3, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0);
    write_mover("", clip_of("", 0, "translation", "STEP", times, values));
    open_posed(playing("'clip': 0", ""));
    assert_int_equal(tsr_scene_frame_count(scene), 7);
    static const double X[] = {0, 1, 1, 2, 2, 2, 2};
    for (int number = 0; number < 700; number++)
        assert_near(point_at(number, 0, 0, 0).x, X[number % 7], 0);
}

static void a_cubic_spline_uses_its_tangents(void **state) {
    (void)state;
    begin_mover();
    /* x = t^3 from t = 0 to 2. The outer tangents are never used. */
    const int times = ACCESSOR_OF(1, 0, 2),
              values = ACCESSOR_OF(3, 99, 0, 0, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 99, 0, 0);
    write_mover("", clip_of("", 0, "translation", "CUBICSPLINE", times, values));
    open_posed(playing("'clip': 0", ""));
    assert_vector(point_at(5, 0, 0, 0), 0.125, 0.5, 0);
    assert_vector(point_at(15, 0, 0, 0), 3.375, 1.5, 0);
}

static void a_rotation_is_slerped_and_keeps_the_rest_of_a_matrix(void **state) {
    (void)state;
    begin_mover();
    /* 120 degrees about Z, written as the long way round. */
    const int times = ACCESSOR_OF(1, 0, 2), values = ACCESSOR_OF(4, 0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f);
    write_mover(", 'matrix': [0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 5, 1]",
                clip_of("", 0, "rotation", "LINEAR", times, values));
    open_posed(playing("'clip': 0", ""));
    assert_vector(point_at(5, 1, 0, 0), sqrt(3), 1, 5);
}

static void a_wrong_choice_says_what_there_is(void **state) {
    (void)state;
    write_two_clips();
    assert_mistake(
        playing("'clip': 'slid'", ""),
        "nodes[0].clip: no clip \"slid\" among the file's 2, counted from 0; did you mean \"slide\"?");
    assert_mistake(playing("", "'clip': 2"), "animation.clip: no clip \"2\" among the file's 2");
    assert_mistake(playing("'time': 1, 'speed': 2", ""), "expected \"time\" or \"speed\", not both");
    assert_mistake("'nodes': [{'clip': 0}]", "nodes[0].clip: applies only where \"mesh\" is a model file");
    assert_mistake("'animation': {'clip': 0}", "animation.clip: no model has clips");
    begin_mover();
    write_mover("", "");
    assert_mistake(playing("'time': 1", ""), "nodes[0].time: no clip \"0\"; the file has none");
}

static void a_faulty_clip_fails_only_when_it_is_played(void **state) {
    (void)state;
    begin_mover();
    const int times = ACCESSOR_OF(1, 0, 1), falling = ACCESSOR_OF(1, 1, 0),
              values = ACCESSOR_OF(3, 0, 0, 0, 1, 1, 1);
    const int infinite = ACCESSOR_OF(3, 0, 0, 0, 1, INFINITY, 1),
              zero = ACCESSOR_OF(4, 0, 0, 0, 1, 0, 0, 0, 0);
    const char *const faults[][2] = {
        {clip_of("", 0, "scale", "LINEAR", falling, values), "animations[0].samplers[0].input: time 1 is 0"},
        {clip_of("", 0, "scale", "CUBICSPLINE", times, values),
         "expected 6 elements of 3 numbers for the scale, not 2 of 3"},
        {clip_of("", 0, "rotation", "LINEAR", times, values), "expected 2 elements of 4 numbers"},
        {clip_of("", 0, "scale", "SMOOTH", times, values), "expected STEP, LINEAR or CUBICSPLINE"},
        {clip_of("", 0, "scale", "STEP", times, infinite), "element 1 is not finite"},
        {clip_of("", 0, "rotation", "STEP", times, zero), "rotation 1 is zero"},
        {clip_of("", 5, "scale", "STEP", times, values), "there is no nodes[5]"},
        {"{'channels': [{'sampler': 0}]}", "there is no samplers[0]"},
    };
    const char *all = "";
    for (size_t i = 0; i < TSR_COUNT_OF(faults); i++)
        all = append(all, faults[i][0]);
    write_mover("", all);
    open_posed(playing("", ""));
    for (size_t i = 0; i < TSR_COUNT_OF(faults); i++)
        assert_mistake(playing(text("'clip': %zu", i), ""), faults[i][1]);
}

static void public_clips_have_their_names_and_lengths(void **state) {
    (void)state;
    open_posed(text(
        "'meshes': {'m': {'file': '%s'}}, 'nodes': [{'mesh': 'm', 'clip': 'Walk'}], 'animation': {'fps': 24}",
        corpus_path("gltf/Fox/glTF/Fox.gltf")));
    const tsr_model *fox = scene->models.items[0];
    assert_int_equal(fox->clip_count, 3);
    assert_string_equal(fox->clips[2].name, "Run");
    assert_int_equal(tsr_scene_frame_count(scene), 17);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_plays_only_as_it_is_asked_to),
        cmocka_unit_test(each_use_of_a_model_plays_for_itself),
        cmocka_unit_test(a_step_falls_on_the_frame_that_its_float_was_meant_for),
        cmocka_unit_test(a_cubic_spline_uses_its_tangents),
        cmocka_unit_test(a_rotation_is_slerped_and_keeps_the_rest_of_a_matrix),
        cmocka_unit_test(a_wrong_choice_says_what_there_is),
        cmocka_unit_test(a_faulty_clip_fails_only_when_it_is_played),
        cmocka_unit_test(public_clips_have_their_names_and_lengths),
    };
    return cmocka_run_group_tests(tests, NULL, close_posed);
}
