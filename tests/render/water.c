/* Water and scrolling textures; and that they, mirrors, skies and fog give the same bits everywhere. */
#include "support/frames.h"

#define MESHES "'meshes': {" SHAPES "}"
#define SURFACE "{'mesh': 'plane', 'material': 'water', 'scale': 1000}"
#define WHITE "'white': {'type': 'unlit'}"

static const eye ABOVE = {{{0, 4, 4}}, {{0, 0, 0}}, 40};

static const char *pond(eye from, const char *water, const char *nodes, const char *more) {
    return text("'output': {'width': 64, 'height': 48}, %s, " MESHES
                ", 'lights': {'sky': {'type': 'ambient'}}, %s"
                "'materials': {'water': {'water': true, %s}, " WHITE
                ", 'red': {'type': 'unlit', 'color': [1, 0, 0]}},"
                "'nodes': [" SURFACE "%s]",
                camera_at(from), more, water, nodes);
}

static void still_water_mixes_bed_body_and_sky(void **state) {
    (void)state;
    for (int depth = 1; depth <= 3; depth++) {
        const frame picture = render(
            "%s",
            pond(ABOVE,
                 "'wave_slope': 0, 'color': [0, 0, 0.5], 'water_clarity': 2, 'water_tint': [0.5, 1, 0]",
                 text(", {'mesh': 'plane', 'material': 'white', 'scale': 1000, 'translation': [0, %d, 0]}",
                      -depth),
                 "'sky': {'zenith': [3, 0, 0], 'horizon': [3, 0, 0]},"));
        const double left = pow(0.5, depth / 2.0);
        FOR_EACH_PIXEL (x, y, picture) {
            const double share = 0.02 + 0.98 * pow(1 + tsr_v3_unit(ray_through(ABOVE, picture, x, y)).y, 5);
            const tsr_vec3 inside = tsr_v3_scale(tsr_v3(left * left, left, 0.5 * (1 - left)), 1 - share);
            assert_color(AT(picture, hdr, x, y), tsr_v3_add(inside, tsr_v3(3 * share, 0, 0)), 1e-3);
        }
    }
}

static void the_shoreline_has_no_edge(void **state) {
    (void)state;
    const frame picture = render(
        "%s", pond(ABOVE, "'wave_slope': 0.2, 'water_shore': 0.2, 'water_clarity': 3",
                   ", {'mesh': 'plane', 'material': 'white', 'scale': 30, 'rotation': [0, 20, 4]}", ""));
    assert_int_equal(AT(picture, nodes, 0, 24), 0);
    assert_int_equal(AT(picture, nodes, 63, 24), 1);
    for (int y = 12; y < 48; y++)
        for (int x = 1; x < 64; x++)
            assert_near(AT(picture, hdr, x, y)[1], AT(picture, hdr, x - 1, y)[1], 0.025);
}

/* Red has no green, and the rest is grey. Only the reflection, of about 2%, may tell that the red is there.
 */
static void what_floats_above_does_not_smear(void **state) {
    (void)state;
    const eye from = {tsr_v3(0, 4, 0.1), tsr_v3(0, 0, 0), 40};
    const char *water = "'wave_slope': 0.3, 'color': [1, 1, 1], 'water_tint': [1, 1, 1], 'water_shore': 0",
               *bed = ", {'mesh': 'plane', 'material': 'white', 'scale': 30, 'translation': [0, -2, 0]}";
    const frame picture =
        render("%s", pond(from, water,
                          text("%s, {'mesh': 'ball', 'material': 'red', 'translation': [-0.5, 1, 0]},"
                               "{'mesh': 'plane', 'material': 'red', 'translation': [1, 0.01, 0]}",
                               bed),
                          ""));
    int checked = 0;
    for (int y = 1; y < 47; y++) {
        for (int x = 1; x < 63; x++) {
            if (AT(picture, nodes, x, y) != 0) continue;
            assert_near(AT(picture, hdr, x, y)[0], AT(picture, hdr, x, y)[1], 0.04);
            checked++;
        }
    }
    assert_in_range(checked, 1500, 2500);
}

static frame frame_of(const char *scene, int number, const tsr_render_options *options) {
    tsr_renderer *renderer = open_scene(scene, options);
    const frame picture = render_frame(renderer, number);
    close_scene(renderer);
    return picture;
}

static void waves_bend_the_bed_and_loop(void **state) {
    (void)state;
    const char *scene = pond(ABOVE, "'wave_slope': 0.3, 'wave_loop': 2, 'water_clarity': 9",
                             ", {'mesh': 'box', 'material': 'white', 'translation': [0, -2, -2]}",
                             "'animation': {'frames': 21, 'fps': 10},");
    assert_true(code_difference(frame_of(scene, 0, NULL), frame_of(scene, 7, NULL)) > 100);
    assert_true(code_difference(frame_of(scene, 0, NULL), frame_of(scene, 20, NULL)) <= 1);
}

static frame toward_the_sun(double height, int number) {
    return frame_of(
        text(
            "'output': {'width': 64, 'height': 48}, %s, " MESHES ", 'sky': {}, 'animation': {'frames': 9},"
            "'lights': {'sun': {'direction': [0, -1, 2], 'intensity': 0.1}}, 'materials': {'water': {'water': true}},"
            "'nodes': [{'mesh': 'plane', 'material': 'water', 'scale': 10000}]",
            camera_at((eye){tsr_v3(0, height, 2 * height), tsr_v3(0, 0, 0), 30})),
        number, NULL);
}

static void the_sun_glints_nearby_and_is_a_steady_band_far_off(void **state) {
    (void)state;
    assert_true(code_difference(toward_the_sun(1, 0), toward_the_sun(1, 8)) > 60);
    const frame far = toward_the_sun(100, 0);
    assert_int_equal(code_difference(far, toward_the_sun(100, 8)), 0);
    assert_true(AT(far, hdr, 32, 24)[0] > 3 * AT(far, hdr, 0, 24)[0]);
}

static void a_reflection_at_half_the_resolution_stays_in_place(void **state) {
    (void)state;
    double middles[2][2] = {0};
    for (int rippled = 0; rippled < 2; rippled++) {
        const frame picture = render(
            "'output': {'width': 161, 'height': 121}, %s, " MESHES ", 'lights': {},"
            "'materials': {'water': {'water': true, 'wave_slope': %g, 'wave_length': 1e-6}, " WHITE "},"
            "'nodes': [" SURFACE ", {'mesh': 'ball', 'material': 'white', 'translation': [1, 11, -10]}]",
            camera_at((eye){tsr_v3(0, 40, 40), tsr_v3(0, 0, 0.5), 5}), rippled * 0.1);
        double sum = 0;
        FOR_EACH_PIXEL (x, y, picture) {
            sum += AT(picture, hdr, x, y)[0];
            middles[rippled][0] += x * (double)AT(picture, hdr, x, y)[0];
            middles[rippled][1] += y * (double)AT(picture, hdr, x, y)[0];
        }
        assert_true(sum > 1);
        for (int axis = 0; axis < 2; axis++)
            middles[rippled][axis] /= sum;
    }
    assert_near(middles[1][0], middles[0][0], 0.1);
    assert_near(middles[1][1], middles[0][1], 0.1);
}

static void textures_scroll(void **state) {
    (void)state;
    static const uint8_t TEXELS[4][4] = {{10, 0, 0, 255}, {20, 0, 0, 255}, {30, 0, 0, 255}, {40, 0, 0, 255}};
    write_texture("steps.png", 4, 1, TEXELS);
    const char *scene = text(
        "%s, " MESHES ", 'nodes': [%s], 'animation': {'frames': 1000000, 'fps': 2},"
        "'materials': {'belt': {'type': 'unlit', 'texture': 'steps.png', 'uv_offset': [0.5, 0], 'uv_scroll': [0.5, 0]}}",
        pixel_view(4, 1, "'msaa': 1"), card("belt", 0, 0, 4, 1, 0));
    static const int FRAMES[] = {0, 1, 999999};
    for (size_t i = 0; i < TSR_COUNT_OF(FRAMES); i++) {
        const frame picture = frame_of(scene, FRAMES[i], NULL);
        for (int x = 0; x < 4; x++)
            assert_memory_equal(picture.pixels[x], TEXELS[(x + 2 + FRAMES[i]) % 4], 4);
    }
}

static const char *whole_world(const char *output, const char *camera) {
    return text(
        "'output': {'width': 90, 'height': 70, %s}, 'cameras': {'main': {'position': [1, 2, 5], %s}}, " MESHES
        ","
        "'fog': {'density': 0.05, 'falloff': 2}, 'animation': {'frames': 9, 'turntable': {'degrees': 50}},"
        "'lights': {'sun': {'direction': [0.2, -1, 1], 'shadow': {'size': 128}}, 'sky': {'type': 'ambient', 'intensity': 0.2}},"
        "'materials': {'water': {'water': true}, 'glass': {'transmission': 1, 'roughness': 0.1}, 'veil': {'opacity': 0.5},"
        "              'wall': {'type': 'phong', 'mirror': 0.3, 'mirror_color': '#ffc080'}},"
        "'nodes': [" SURFACE ", {'mesh': 'ball', 'scale': [9, 2, 9], 'translation': [-2, -0.9, 0]},"
        "  {'mesh': 'plane', 'material': 'wall', 'rotation': [80, 20, 0], 'scale': 3, 'translation': [0, 1, -2]},"
        "  {'mesh': 'ball', 'material': 'glass', 'translation': [1, 0.2, 1]}, {'mesh': 'box', 'material': 'veil'},"
        "  {'mesh': 'box', 'translation': [2, 0.8, -0.5]}], %s",
        output, camera, strstr(output, "transparent") ? "'ground': true" : "'sky': {}");
}

static void every_machine_and_shard_gets_the_same_bits(void **state) {
    (void)state;
    const char *const scenes[] = {
        whole_world("'msaa': 4", "'fov': 60"),
        whole_world("'msaa': 2, 'supersample': 2, 'background': 'transparent'", "'type': 'orthographic'")};
    for (size_t i = 0; i < TSR_COUNT_OF(scenes); i++) {
        const frame alone = frame_of(scenes[i], 8, &(tsr_render_options){1, TSR_ISA_GENERIC});
        for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++) {
            if (!tsr_isa_available(isa)) continue;
            tsr_renderer *renderer = open_scene(scenes[i], &(tsr_render_options){3, isa});
            assert_true(code_difference(render_frame(renderer, 2), alone) > 0);
            const frame later = render_frame(renderer, 8);
            assert_int_equal(memcmp(later.hdr, alone.hdr, alone.point_count * sizeof *alone.hdr), 0);
            assert_int_equal(code_difference(later, alone), 0);
            close_scene(renderer);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_water_mixes_bed_body_and_sky),
        cmocka_unit_test(the_shoreline_has_no_edge),
        cmocka_unit_test(what_floats_above_does_not_smear),
        cmocka_unit_test(waves_bend_the_bed_and_loop),
        cmocka_unit_test(the_sun_glints_nearby_and_is_a_steady_band_far_off),
        cmocka_unit_test(a_reflection_at_half_the_resolution_stays_in_place),
        cmocka_unit_test(textures_scroll),
        cmocka_unit_test(every_machine_and_shard_gets_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
