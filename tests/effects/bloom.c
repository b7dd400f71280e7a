#include "effects/prints.h"

static frame lamp_in(int side, const char *output, const char *bloom) {
    return print_scene(0, "%s, " PROPS ", 'nodes': [%s], 'bloom': %s", pixel_view(side, side, output),
                       card("lamp", side * 15.0 / 32, side * 15.0 / 32, side / 16.0, side / 16.0, 0), bloom);
}

static void the_glow_is_a_share_of_the_light_above_the_threshold(void **state) {
    (void)state;
    const frame picture = lamp_in(128, "'exposure': 0.5", "{'threshold': 2, 'intensity': 0.25}");
    assert_near(total_light(picture, 0), 64 * (5 + 0.25 * (5 - 2)), 0.05);
}

static void dimmer_light_is_left_alone(void **state) {
    (void)state;
    const char *output = "'background': '#ffffff', 'tonemap': 'aces', 'exposure': 0.07";
    assert_int_equal(code_difference(lamp_in(75, output, "true"), lamp_in(75, output, "false")), 0);
}

static void the_glow_is_round_and_falls_steadily(void **state) {
    (void)state;
    const frame picture = lamp_in(256, "'msaa': 1", "{'radius': 0.3}");
    for (int x = 137; x < 200; x++)
        assert_true(AT(picture, hdr, x + 1, 128)[0] < AT(picture, hdr, x, 128)[0]);
    assert_near(AT(picture, hdr, 128 + 35, 128)[0] / AT(picture, hdr, 128 + 21, 128 + 28)[0], 1, 0.1);
}

static void the_glow_does_not_depend_on_the_size(void **state) {
    (void)state;
    const frame small = lamp_in(192, "'msaa': 1", "{'radius': 0.4}"),
                large = lamp_in(576, "'msaa': 1", "{'radius': 0.4}");
    for (int x = 110; x < 150; x += 5)
        assert_near(AT(small, hdr, x, 96)[0] / AT(large, hdr, 3 * x + 1, 3 * 96 + 1)[0], 1, 0.2);
}

/* The middle column is half covered. */
static void a_bright_edge_stays_smooth(void **state) {
    (void)state;
    const frame picture =
        print_scene(0, "%s, " PROPS ", 'nodes': [%s], 'bloom': {'intensity': 0.05, 'radius': 1}",
                    pixel_view(41, 40, "'msaa': 4"), card("lamp", 0, 0, 20.5, 40, 0));
    const double outside = linear_from_code(AT(picture, pixels, 21, 20)[0]);
    assert_true(outside > 0.1);
    assert_near(linear_from_code(AT(picture, pixels, 20, 20)[0]), (1 + outside) / 2, 0.02);
}

static void a_transparent_picture_over_black_is_the_black_one(void **state) {
    (void)state;
    const frame clear = lamp_in(64, "'background': 'transparent'", "true"),
                black = lamp_in(64, "'msaa': 4", "true");
    assert_in_range(AT(clear, pixels, 35, 32)[3], 10, 200);
    assert_pixel(AT(clear, pixels, 0, 0), 0, 0, 0, 0);
    FOR_EACH_PIXEL (x, y, clear)
        assert_near(linear_from_code(AT(clear, pixels, x, y)[1]) * AT(clear, pixels, x, y)[3] / 255,
                    linear_from_code(AT(black, pixels, x, y)[1]), 0.007);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_glow_is_a_share_of_the_light_above_the_threshold),
        cmocka_unit_test(dimmer_light_is_left_alone),
        cmocka_unit_test(the_glow_is_round_and_falls_steadily),
        cmocka_unit_test(the_glow_does_not_depend_on_the_size),
        cmocka_unit_test(a_bright_edge_stays_smooth),
        cmocka_unit_test(a_transparent_picture_over_black_is_the_black_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
