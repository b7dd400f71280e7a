/* Every effect at once. */
#include "effects/prints.h"

static const char *const OUTPUTS[] = {
    "'width': 203, 'height': 131, 'tonemap': 'neutral', 'background': '#203040'",
    "'width': 77, 'height': 70, 'supersample': 3, 'msaa': 2, 'background': 'transparent'",
    "'width': 1, 'height': 3, 'msaa': 1"};

static const char *busy_scene(const char *output, bool has_sky) {
    uint64_t seed = 5;
    const char *nodes = "";
    for (int i = 0; i < 24; i++) {
        static const char *const MATERIALS[] = {"plain", "lamp", "pane"};
        const tsr_vec3 at =
            tsr_v3(random_between(&seed, -2, 2), random_between(&seed, 0, 2), random_between(&seed, -5, 3.5));
        nodes = append(
            nodes,
            text(
                "{'mesh': '%s', 'material': '%s', 'scale': 0.5, 'keyframes': [{'frame': 0, 'translation': %s,"
                "'rotation': [0, 0, 0]}, {'frame': 2, 'translation': %s, 'rotation': [0, 0, %d]}]}",
                i % 2 ? "box" : "ball", MATERIALS[i % 3], vector(at),
                vector(tsr_v3(at.y, at.x / 2 + 1, at.z)), 9 * i));
    }
    write_texture("logo.png", 2, 1, (uint8_t[]){200, 100, 7, 255, 255, 0, 0, 128});
    scratch_text(
        "look.cube",
        "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 .9 1\n0 0 .1\n1 0 0\n0 1 0\n1 .8 0\n0 0 1\n1 0 1\n0 1 .7\n1 1 1\n");
    return text("'output': {%s}, 'meshes': {" SHAPES
                "}, 'nodes': [%s], 'ground': %s, 'environment': {'visible': %s},"
                "'materials': {'plain': {}, 'lamp': {'emissive': [5, 2, 1]}, 'pane': {'opacity': 0.5}},"
                "'cameras': {'main': {'position': [0, 2, 5]}}, 'animation': {'turntable': {'degrees': 20}},"
                "'depth_of_field': {'aperture': 0.6}, 'motion_blur': true, 'bloom': true,"
                "'grade': {'vignette': 0.4, 'contrast': 1.2, 'saturation': 0.8, 'lut': 'look.cube'},"
                "'overlays': [{'text': '{frame}', 'size': 0.2}, {'image': 'logo.png', 'anchor': 'right',"
                "  'keyframes': [{'frame': 0, 'size': 0.1}, {'frame': 2, 'size': 0.3}]}]",
                output, nodes, has_sky ? "false" : "true", has_sky ? "true" : "false");
}

static void assert_same_print(frame a, frame b) {
    assert_int_equal(code_difference(a, b), 0);
    assert_true(tsr_same_bits(a.hdr, b.hdr, a.pixel_count * sizeof *a.hdr));
}

static void threads_instruction_sets_and_earlier_frames_change_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < TSR_COUNT_OF(OUTPUTS); i++) {
        const char *scene = busy_scene(OUTPUTS[i], i == 0);
        const frame alone = print_scene(1, "%s", scene);
        assert_true(isfinite(total_light(alone, 0)));
        for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++) {
            if (!tsr_isa_available(isa)) continue;
            tsr_renderer *renderer = open_scene(scene, &(tsr_render_options){2 + (int)isa, isa});
            print_frame(renderer, 2);
            assert_same_print(print_frame(renderer, 1), alone);
            close_scene(renderer);
        }
    }
}

static void extreme_values_give_finite_light(void **state) {
    (void)state;
    static const tsr_edit EDITS[] = {{"depth_of_field.aperture", "1e30"},
                                     {"depth_of_field.focus_distance", "1e-30"},
                                     {"depth_of_field.focus_distance", "1e30"},
                                     {"output.exposure", "1e30"},
                                     {"output.exposure", "0"},
                                     {"materials.lamp.emissive", "[1e30, 1e30, 1e30]"},
                                     {"animation.turntable.degrees", "5000"},
                                     {"cameras.main.fov", "0.0001"},
                                     {"cameras.main.type", "orthographic"},
                                     {"overlays[0].size", "4"},
                                     {"overlays[0].size", "0"},
                                     {"animation.fps", "1e-20"}};
    const char *members = text("{%s}", busy_scene("'width': 30, 'height': 20", true));
    for (size_t i = 0; i < TSR_COUNT_OF(EDITS); i++) {
        tsr_scene *scene =
            edited_scene(members, (tsr_edit[]){{EDITS[i].path, EDITS[i].value, "the test"}, {0}});
        frame prints[2];
        for (int best = 0; best < 2; best++) {
            tsr_error err;
            tsr_renderer *renderer = tsr_renderer_create(
                scene, &(tsr_render_options){1, best ? tsr_render_defaults().isa : TSR_ISA_GENERIC}, &err);
            prints[best] = print_frame(renderer, 1);
            tsr_renderer_free(renderer);
        }
        assert_true(isfinite(total_light(prints[0], 0)));
        assert_same_print(prints[0], prints[1]);
        tsr_scene_free(scene);
    }
}

static void every_file_is_among_the_sources(void **state) {
    (void)state;
    tsr_scene *scene = good_scene(text("{%s}", busy_scene(OUTPUTS[0], true)));
    assert_int_equal(scene->files.count, 2);
    assert_contains(scene->files.items[0], "look.cube");
    assert_contains(scene->files.items[1], "logo.png");
    tsr_scene_free(scene);
}

static void a_scene_without_effects_has_no_whole_frame_buffers(void **state) {
    (void)state;
    tsr_renderer *renderer =
        open_scene("'output': {'width': 8, 'height': 8}, 'bloom': false, 'overlays': []", NULL);
    tsr_image image = {0};
    tsr_error err;
    assert_true(tsr_render_frame(renderer, 0, &image, &err));
    assert_null(renderer->darkroom);
    tsr_image_free(&image);
    close_scene(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_instruction_sets_and_earlier_frames_change_nothing),
        cmocka_unit_test(extreme_values_give_finite_light),
        cmocka_unit_test(every_file_is_among_the_sources),
        cmocka_unit_test(a_scene_without_effects_has_no_whole_frame_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
