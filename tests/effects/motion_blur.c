#include "effects/prints.h"
#include "support/rigs.h"

/* A square of 8 pixels whose middle is at (48, 48) at frame 1. */
static const char *mover(const char *material, double across, double down) {
    return text(
        "{'mesh': 'card', 'material': '%s', 'scale': 8, 'keyframes': [{'frame': 0, 'translation': %s}, {'frame': 2, 'translation': %s}]}",
        material, vector(tsr_v3(44 - across, down - 44, 0)), vector(tsr_v3(44 + across, -44 - down, 0)));
}

static frame exposed(int number, double shutter, const char *output, const char *nodes) {
    return print_scene(number, "%s, " PROPS ", 'nodes': [%s], 'motion_blur': {'shutter': %g}",
                       pixel_view(96, 96, output), nodes, shutter);
}

/* The share of a streak's time in which the square covers a pixel so far from its middle. */
static double cover(double offset, double length) {
    return fmax(fmin(offset + length / 2, 4) - fmax(offset - length / 2, -4), 0) / length;
}

static void a_streak_is_the_mean_over_the_shutter(void **state) {
    (void)state;
    static const double SHUTTERS[] = {30, 180, 360};
    for (size_t i = 0; i < TSR_COUNT_OF(SHUTTERS); i++) {
        const double length = 60 * SHUTTERS[i] / 360;
        const frame level = exposed(1, SHUTTERS[i], "'msaa': 4", mover("white", 60, 0)),
                    upright = exposed(1, SHUTTERS[i], "'supersample': 2, 'background': 'transparent'",
                                      mover("white", 0, -60));
        FOR_EACH_PIXEL (x, y, level) {
            const double expected = y >= 44 && y < 52 ? cover(x + 0.5 - 48, length) : 0;
            assert_near(AT(level, hdr, x, y)[0], expected, 1e-3);
            assert_near(AT(upright, pixels, y, x)[3], 255 * expected, 0.6);
        }
    }
}

static void a_slanted_streak_keeps_its_light_and_has_no_copies(void **state) {
    (void)state;
    const frame picture = exposed(1, 360, "'msaa': 4", mover("lamp", 70, 35));
    assert_near(total_light(picture, 0), 640, 1);
    for (int x = 24; x < 72; x++)
        assert_near(AT(picture, hdr, x, 24 + x / 2)[0], 10 * 8.0 / 70, 0.01);
}

static void the_first_and_last_frames_move_too(void **state) {
    (void)state;
    assert_near(AT(exposed(0, 360, "'msaa': 4", mover("white", 20, 0)), hdr, 28, 48)[0], 0.4, 1e-3);
    assert_near(AT(exposed(2, 360, "'msaa': 4", mover("white", 20, 0)), hdr, 68, 48)[0], 0.4, 1e-3);
}

static void a_streak_passes_between_still_things(void **state) {
    (void)state;
    const frame picture = exposed(1, 360, "'msaa': 4",
                                  text("%s, %s, %s", mover("white", 40, 0), card("red", 60, 0, 4, 96, 5),
                                       card("green", 0, 0, 96, 96, -5)));
    FOR_EACH_PIXEL (x, y, picture) {
        if (x >= 60 && x < 64)
            assert_pixel(AT(picture, pixels, x, y), 255, 0, 0, 255);
        else if (y < 44 || y >= 52)
            assert_pixel(AT(picture, pixels, x, y), 0, 255, 0, 255);
        else
            assert_color(AT(picture, hdr, x, y), tsr_v3(cover(x - 47.5, 40), 1, cover(x - 47.5, 40)), 0.025);
    }
}

static const char *flight(const char *keyframes, const char *node) {
    return text(
        "'output': {'width': 96, 'height': 96}, " PROPS ", 'animation': {'frames': 3},"
        "'cameras': {'main': {'position': [0, 0, 48], 'rotation': [0, 0, 0], 'fov': 90, 'keyframes': [%s]}},"
        "'nodes': [{%s 'children': [%s]}]",
        keyframes, node, card("white", -4, -4, 8, 8, 0));
}

#define PAN "{'frame': 0, 'position': [-30, 0, 48]}, {'frame': 2, 'position': [30, 0, 48]}"

static void a_moving_camera_blurs_what_it_does_not_follow(void **state) {
    (void)state;
    const frame passed = print_scene(1, "%s, 'motion_blur': true", flight(PAN, ""));
    for (int x = 0; x < 96; x++)
        assert_near(AT(passed, hdr, x, 48)[0], cover(x - 47.5, 15), 1e-3);
    const char *followed = flight(
        PAN,
        "'keyframes': [{'frame': 0, 'translation': [-30, 0, 0]}, {'frame': 2, 'translation': [30, 0, 0]}],");
    assert_int_equal(
        code_difference(print_scene(1, "%s, 'motion_blur': true", followed), print_scene(1, "%s", followed)),
        0);
}

static void a_still_scene_and_a_cut_stay_sharp(void **state) {
    (void)state;
    const char *cut = flight(
        "{'frame': 0, 'position': [-30, 0, 48], 'interpolation': 'step'}, {'frame': 1, 'position': [3.3, 0, 48]}",
        "");
    for (int number = 0; number < 3; number++)
        assert_int_equal(code_difference(print_scene(number, "%s, 'motion_blur': {'shutter': 360}", cut),
                                         print_scene(number, "%s", cut)),
                         0);
}

/* Only a joint moves, and carries the whole square 20 pixels a frame. */
static void a_skin_is_blurred_as_it_bends(void **state) {
    (void)state;
    ACCESSOR_OF(3, 44, -44, 0, 44, -52, 0, 52, -44, 0, 52, -52, 0);
    ACCESSOR_OF(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ACCESSOR_OF(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    const int times = ACCESSOR_OF(1, 0, 1), places = ACCESSOR_OF(3, 0, 0, 0, 600, 0, 0);
    write_gltf(
        "skin.gltf",
        text(
            "'meshes': [{'primitives': [{'mode': 5, 'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}}]}],"
            "'nodes': [{'mesh': 0, 'skin': 0}, {'children': [2]}, {}], 'skins': [{'joints': [1, 2]}], 'animations': [%s]",
            clip_of("slide", 2, "translation", "LINEAR", times, places)));
    const frame picture = print_scene(
        0,
        "%s, 'meshes': {'skin': {'file': 'skin.gltf'}}, 'materials': {'white': {'type': 'unlit'}},"
        "'nodes': [{'mesh': 'skin', 'material': 'white'}], 'animation': {'clip': 0}, 'motion_blur': true",
        pixel_view(96, 96, "'msaa': 4"));
    for (int x = 0; x < 96; x++)
        assert_near(AT(picture, hdr, x, 48)[0], cover(x - 47.5, 10), 1e-3);
}

static void lines_billboards_and_particles_are_blurred_too(void **state) {
    (void)state;
    static const char *const NODES[] = {
        "'billboard': {'material': 'white', 'size': 8}, 'keyframes': [{'frame': 0, 'translation': [48, -48, 0]}, {'frame': 1, 'translation': [68, -48, 0]}]",
        "'translation': [48, -48, 0], 'particles': {'rate': 0, 'burst': 1, 'size': 8, 'velocity': [600, 0, 0], 'spread': 0,"
        "'material': 'white', 'speed_variation': 0, 'size_variation': 0}"};
    for (size_t i = 0; i < TSR_COUNT_OF(NODES); i++) {
        const frame picture = exposed(0, 360, "'msaa': 4", text("{%s}", NODES[i]));
        const frame sharp = exposed(0, 0, "'msaa': 4", text("{%s}", NODES[i]));
        double light = 0;
        for (int x = 0; x < 96; x++)
            light += AT(sharp, hdr, x, 48)[0];
        assert_true(light > 2);
        for (int x = 42; x < 54; x++)
            assert_near(AT(picture, hdr, x, 48)[0], light / 20, 1e-3);
    }
    const frame outlined =
        exposed(1, 360, "'msaa': 4",
                text("{'outline': {'color': [1, 0, 0]}, 'children': [%s]}", mover("green", 40, 0)));
    assert_true(AT(outlined, hdr, 60, 48)[0] > 0.02);
    assert_near(AT(outlined, hdr, 44, 48)[0], AT(outlined, hdr, 60, 48)[0], 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_billboards_and_particles_are_blurred_too),
        cmocka_unit_test(a_streak_is_the_mean_over_the_shutter),
        cmocka_unit_test(a_slanted_streak_keeps_its_light_and_has_no_copies),
        cmocka_unit_test(the_first_and_last_frames_move_too),
        cmocka_unit_test(a_streak_passes_between_still_things),
        cmocka_unit_test(a_moving_camera_blurs_what_it_does_not_follow),
        cmocka_unit_test(a_still_scene_and_a_cut_stay_sharp),
        cmocka_unit_test(a_skin_is_blurred_as_it_bends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
