/* Floats are compared as well as bytes, since rounding to 8 bits hides most drift. */
#include "random_scene.h"
#include "support/frames.h"

/* Sanitizers make a scene seven times as slow. Five still have every sample count. */
#ifdef __SANITIZE_ADDRESS__
enum { SCENES = 5 };
#else
enum { SCENES = 10 };
#endif
enum { LAST_FRAME = RANDOM_SCENE_FRAMES - 1 };

static const char *scenes[SCENES];
static frame references[SCENES];

static frame render_alone(const char *scene, int number, tsr_render_options options) {
    tsr_renderer *renderer = open_scene(scene, &options);
    const frame result = render_frame(renderer, number);
    close_scene(renderer);
    return result;
}

static int render_references(void **state) {
    (void)state;
    for (int i = 0; i < SCENES; i++) {
        scenes[i] = random_scene(i);
        references[i] = render_alone(scenes[i], LAST_FRAME, (tsr_render_options){1, TSR_ISA_GENERIC});
    }
    return 0;
}

static void assert_same_bits(frame actual, int scene, const char *variant) {
    const frame *expected = &references[scene];
    const size_t points = expected->point_count;
    const char *fault = memcmp(actual.nodes, expected->nodes, points * sizeof(int))             ? "draws"
                        : memcmp(actual.distances, expected->distances, points * sizeof(float)) ? "distances"
                        : memcmp(actual.hdr, expected->hdr, points * sizeof *actual.hdr)        ? "floats"
                        : code_difference(actual, *expected)                                    ? "pixels"
                                                                                                : NULL;
    if (fault) fail_msg("the %s of scene %d differ with %s", fault, scene, variant);
}

static void the_scenes_are_worth_comparing(void **state) {
    (void)state;
    for (int i = 0; i < SCENES; i++) {
        size_t edges = 0;
        for (size_t point = 1; point < references[i].point_count; point++) {
            edges += references[i].nodes[point] != references[i].nodes[point - 1];
            for (int c = 0; c < 4; c++)
                assert_true(isfinite(references[i].hdr[point][c]));
        }
        assert_true(edges > references[i].point_count / 100);
    }
}

static void instruction_sets_and_threads_change_nothing(void **state) {
    (void)state;
    static const int THREADS[] = {1, 2, 7};
    for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++) {
        if (!tsr_isa_available(isa)) print_message("not available here: %s\n", tsr_isa_name(isa));
        for (size_t t = 0; tsr_isa_available(isa) && t < TSR_COUNT_OF(THREADS); t++)
            for (int i = 0; i < SCENES; i++)
                assert_same_bits(render_alone(scenes[i], LAST_FRAME, (tsr_render_options){THREADS[t], isa}),
                                 i, text("%s on %d threads", tsr_isa_name(isa), THREADS[t]));
    }
}

static void earlier_frames_change_nothing(void **state) {
    (void)state;
    static const int ORDER[] = {0, 1, LAST_FRAME, LAST_FRAME, 0, LAST_FRAME};
    for (int i = 0; i < SCENES; i++) {
        tsr_renderer *renderer = open_scene(scenes[i], NULL);
        for (size_t step = 0; step < TSR_COUNT_OF(ORDER); step++) {
            const frame picture = render_frame(renderer, ORDER[step]);
            if (ORDER[step] == LAST_FRAME)
                assert_same_bits(picture, i, text("%zu frames before it", step));
            else
                assert_true(code_difference(picture, references[i]) > 0);
        }
        close_scene(renderer);
    }
}

static void culling_changes_nothing(void **state) {
    (void)state;
    for (int i = 0; i < SCENES; i++) {
        tsr_renderer *renderer = open_scene(scenes[i], NULL);
        tsr_pass pass = begin_frame(renderer, LAST_FRAME);
        pass.raster.draws_all = true;
        assert_same_bits(run_pass(renderer, pass), i, "no culling");
        close_scene(renderer);
    }
}

static void pixels_alone_equal_pixels_among_other_targets(void **state) {
    (void)state;
    tsr_image image = {0};
    for (int i = 0; i < SCENES; i++) {
        tsr_renderer *renderer = open_scene(scenes[i], NULL);
        tsr_error err;
        assert_true(tsr_render_frame(renderer, LAST_FRAME, &image, &err));
        assert_memory_equal(image.pixels, references[i].pixels, 4 * references[i].pixel_count);
        close_scene(renderer);
    }
    tsr_image_free(&image);
}

/* False if the edited scene is refused. */
static bool compare_edited(const char *members, tsr_edit edit) {
    const tsr_edit edits[] = {
        edit, {"output.width", "24", "the test"}, {"output.height", "20", "the test"}, {0}};
    tsr_error err;
    tsr_scene *scene = try_scene(text("{%s}", members), edits, &err);
    tsr_image images[2] = {0};
    bool ok = scene;
    for (int i = 0; i < 2 && ok; i++) {
        const tsr_render_options options = {1, i ? tsr_render_defaults().isa : TSR_ISA_GENERIC};
        tsr_renderer *renderer = tsr_renderer_create(scene, &options, &err);
        ok = tsr_render_frame(renderer, 0, &images[i], &err);
        tsr_renderer_free(renderer);
    }
    if (ok && memcmp(images[0].pixels, images[1].pixels, 4 * 24 * 20) != 0)
        fail_msg("pixels differ with %s=%s", edit.path, edit.value);
    tsr_image_free(&images[0]);
    tsr_image_free(&images[1]);
    tsr_scene_free(scene);
    return ok;
}

/* Floats may overflow here, so only the pixels are compared. */
static void extreme_values_give_the_same_pixels(void **state) {
    (void)state;
    static const char *const SUBJECTS[] = {
        "cameras.main.fov",         "cameras.main.height",     "cameras.main.near",
        "cameras.main.far",         "lights.spot.intensity",   "lights.spot.outer_angle",
        "lights.bulb.range",        "lights.bulb.position[0]", "materials.0.uv_scale",
        "materials.0.normal_scale", "materials.0.shininess",   "materials.0.roughness",
        "nodes[0].scale",           "nodes[1].scale",          "output.exposure",
        "cameras.main.position[1]"};
    static const char *const VALUES[] = {"0", "1e-30", "1e-9", "89.9999", "179.9999", "1e15", "1e30"};
    int rendered = 0;
    for (size_t subject = 0; subject < TSR_COUNT_OF(SUBJECTS); subject++) {
        /* Scene 3 is orthographic. */
        const char *scene = scenes[subject % 4 == 1 ? 3 : 1];
        for (size_t value = 0; value < TSR_COUNT_OF(VALUES); value++)
            rendered += compare_edited(scene, (tsr_edit){SUBJECTS[subject], VALUES[value], "the test"});
    }
    assert_true(rendered > 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scenes_are_worth_comparing),
        cmocka_unit_test(instruction_sets_and_threads_change_nothing),
        cmocka_unit_test(earlier_frames_change_nothing),
        cmocka_unit_test(culling_changes_nothing),
        cmocka_unit_test(pixels_alone_equal_pixels_among_other_targets),
        cmocka_unit_test(extreme_values_give_the_same_pixels),
    };
    return cmocka_run_group_tests(tests, render_references, NULL);
}
