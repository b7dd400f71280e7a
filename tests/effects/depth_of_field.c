/* In a pixel view, with an aperture of 200, a card at z spreads over a radius of |z| pixels. */
#include "effects/prints.h"

static frame through_lens(int side, const char *output, const char *nodes) {
    return print_scene(0, "%s, " PROPS ", 'nodes': [%s], 'depth_of_field': {'aperture': 200}",
                       pixel_view(side, side, output), nodes);
}

/* A disc's mean squared radius is half the square of its own. */
static double radius_of_spot(frame picture) {
    double moment = 0;
    FOR_EACH_PIXEL (x, y, picture)
        moment += AT(picture, hdr, x, y)[0] *
                  (pow(x + 0.5 - picture.width / 2.0, 2) + pow(y + 0.5 - picture.height / 2.0, 2));
    return sqrt(2 * moment / total_light(picture, 0));
}

static void a_point_becomes_an_even_disc_of_the_same_light(void **state) {
    (void)state;
    static const double RADII[] = {3, -3.9, 7, -15, 19, 30, -50};
    for (size_t i = 0; i < TSR_COUNT_OF(RADII); i++) {
        const double radius = fabs(RADII[i]);
        const frame picture = through_lens(128, "'msaa': 1", card("lamp", 63, 63, 2, 2, RADII[i]));
        assert_near(total_light(picture, 0), 40, 2);
        assert_near(radius_of_spot(picture), radius, 0.3 + 0.04 * radius);
        FOR_EACH_PIXEL (x, y, picture) {
            const double out = hypot(x - 63.5, y - 63.5),
                         share = AT(picture, hdr, x, y)[0] * M_PI * radius * radius / 40;
            if (out < 0.6 * radius - 1) assert_near(share, 1, 0.2);
            if (out > 1.4 * radius + 2) assert_near(share, 0, 0.01);
        }
    }
}

/* At a right angle, the plane in focus has 50 / 4 pixels to the unit. */
static void a_perspective_lens_is_a_thin_lens_focused_on_the_target(void **state) {
    (void)state;
    const char *scene =
        "'output': {'width': 100, 'height': 100}, 'cameras': {'main': {'position': [0, 0, 4], 'fov': 90}}," PROPS
        ", 'nodes': [{'mesh': 'box', 'material': 'lamp', 'translation': [0, 0, -12], 'scale': [0.64, 0.64, 0.01]}]";
    assert_near(radius_of_spot(print_scene(0, "%s, 'depth_of_field': {'aperture': 3}", scene)),
                1.5 * 12 / 16 * 50 / 4, 0.4);
    assert_near(
        radius_of_spot(print_scene(0, "%s, 'depth_of_field': {'aperture': 9, 'focus_distance': 8}", scene)),
        4.5 * 8 / 16 * 50 / 8, 0.4);
}

static void what_is_in_focus_stays_as_it_was(void **state) {
    (void)state;
    static const char *const OUTPUTS[] = {"'msaa': 4, 'background': '#405060'",
                                          "'msaa': 1, 'background': 'transparent'",
                                          "'supersample': 3, 'tonemap': 'aces', 'background': 'transparent'"};
    const char *nodes =
        "{'mesh': 'card', 'material': 'lamp', 'translation': [9, -25, 0], 'rotation': [0, 0, 25], 'scale': 30}";
    for (size_t i = 0; i < TSR_COUNT_OF(OUTPUTS); i++)
        assert_int_equal(code_difference(through_lens(70, OUTPUTS[i], nodes),
                                         print_scene(0, "%s, " PROPS ", 'nodes': [%s]",
                                                     pixel_view(70, 70, OUTPUTS[i]), nodes)),
                         0);
}

static void a_sharp_subject_and_its_background_do_not_mix(void **state) {
    (void)state;
    const frame picture = through_lens(
        64, "'msaa': 4", append(card("red", 20, 20, 24, 24, 0), card("green", 0, 0, 64, 64, -12)));
    FOR_EACH_PIXEL (x, y, picture) {
        const bool is_red = x >= 20 && x < 44 && y >= 20 && y < 44;
        assert_pixel(AT(picture, pixels, x, y), is_red ? 255 : 0, is_red ? 0 : 255, 0, 255);
    }
}

static void a_foreground_spreads_both_ways_over_a_sharp_background(void **state) {
    (void)state;
    const frame picture =
        through_lens(64, "'msaa': 4", append(card("red", 0, 0, 32, 64, 14), card("green", 0, 0, 64, 64, 0)));
    for (int x = 0; x < 64; x++) {
        const double t = fmax(-1, fmin((x + 0.5 - 32) / 14, 1)),
                     covered = (acos(t) - t * sqrt(1 - t * t)) / M_PI;
        assert_color(AT(picture, hdr, x, 32), tsr_v3(covered, 1 - covered, 0), 0.025);
    }
}

/* The left half of column 32 is a sharp red card, and the rest sees the blurred edge of a white one. */
static void an_outline_shows_the_blurred_background(void **state) {
    (void)state;
    const frame picture = through_lens(
        64, "'msaa': 4", append(card("red", 0, 0, 32.5, 64, 0), card("white", 36, 0, 28, 64, -14)));
    assert_true(AT(picture, hdr, 33, 32)[1] > 0.3);
    assert_near(AT(picture, hdr, 32, 32)[1], AT(picture, hdr, 33, 32)[1] / 2, 0.01);
}

static void a_slope_through_every_layer_has_no_seams(void **state) {
    (void)state;
    const frame picture = through_lens(
        100, "'background': 'transparent'",
        "{'mesh': 'card', 'material': 'green', 'translation': [0, 0, -110], 'rotation': [-63.4, 0, 0], 'scale': [100, 230, 1]}");
    FOR_EACH_PIXEL (x, y, picture)
        assert_pixel(AT(picture, pixels, x, y), 0, 255, 0, 255);
}

static void a_far_lamp_keeps_its_light_on_any_background(void **state) {
    (void)state;
    const char *lamp = card("lamp", 30, 30, 4, 4, -10);
    const double light = 160 / (M_PI * 100);
    const frame clear = through_lens(64, "'background': 'transparent'", lamp),
                mapped = through_lens(64, "'tonemap': 'neutral'", lamp);
    assert_near(linear_from_code(AT(clear, pixels, 32, 32)[0]) * AT(clear, pixels, 32, 32)[3] / 255, light,
                0.04);
    assert_near(linear_from_code(AT(mapped, pixels, 32, 32)[0]), light - 0.04, 0.04);
}

static void a_blended_surface_counts_only_where_it_shows(void **state) {
    (void)state;
    const char *scene = text(
        "%s, 'meshes': {" SHAPES "}, 'depth_of_field': {'aperture': 200}, 'nodes': [%s, %s],"
        "'materials': {'white': {'type': 'unlit'}, 'pane': {'type': 'unlit', 'color': [1, 0, 0], 'opacity':",
        pixel_view(64, 64, "'msaa': 4"), card("white", 0, 0, 32, 64, -10), card("pane", 16, 16, 32, 32, 0));
    assert_near(AT(print_scene(0, "%s 0.001}}", scene), hdr, 32, 32)[1], 0.47, 0.03);
    assert_color(AT(print_scene(0, "%s 0.9}}", scene), hdr, 47, 32), tsr_v3(0.9, 0, 0), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_becomes_an_even_disc_of_the_same_light),
        cmocka_unit_test(a_perspective_lens_is_a_thin_lens_focused_on_the_target),
        cmocka_unit_test(what_is_in_focus_stays_as_it_was),
        cmocka_unit_test(a_sharp_subject_and_its_background_do_not_mix),
        cmocka_unit_test(a_foreground_spreads_both_ways_over_a_sharp_background),
        cmocka_unit_test(an_outline_shows_the_blurred_background),
        cmocka_unit_test(a_slope_through_every_layer_has_no_seams),
        cmocka_unit_test(a_far_lamp_keeps_its_light_on_any_background),
        cmocka_unit_test(a_blended_surface_counts_only_where_it_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
