/* Where cookies and decals put their images. */
#include "support/frames.h"

#include <string.h>

static const tsr_vec3 RED = {{1, 0, 0}}, GREEN = {{0, 1, 0}}, BLUE = {{0, 0, 1}}, WHITE = {{1, 1, 1}};

/* Red and green above, blue and white below. */
#define QUARTERS "{'file': 'quarters.png', 'filter': 'nearest'}"

static int write_images(void **state) {
    (void)state;
    write_texture("quarters.png", 2, 2,
                  (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255});
    write_texture("red.png", 1, 1, (uint8_t[]){255, 0, 0, 255});
    write_texture("green.png", 1, 1, (uint8_t[]){0, 255, 0, 255});
    write_texture("half.png", 2, 1, (uint8_t[]){0, 0, 255, 255, 255, 255, 0, 0});
    uint8_t checks[16][16][4];
    for (int i = 0; i < 256; i++) {
        memset(checks[i / 16][i % 16], (i / 16 + i) % 2 * 255, 3);
        checks[i / 16][i % 16][3] = 255;
    }
    write_texture("checks.png", 16, 16, checks);
    return 0;
}

/* A white wall of 128 x 128 pixels, in two halves. */
static const char *wall_with(const char *members) {
    return text(
        "%s, 'meshes': {" SHAPES "}, 'materials': {'it': {'type': 'phong'}}, %s,"
        "'nodes': [{'name': 'left', 'children': [%s]}, %s, {'name': 'peg', 'translation': [64, -64, 0]}]",
        pixel_view(128, 128, "'msaa': 4"), members, card("it", 0, 0, 64, 128, 0),
        card("it", 64, 0, 64, 128, 0));
}

static frame frame_of(const char *members, int number) {
    tsr_renderer *renderer = open_scene(wall_with(members), NULL);
    const frame picture = render_frame(renderer, number);
    close_scene(renderer);
    return picture;
}

static tsr_vec3 quarter_at(double u, double v) {
    const bool is_left = u - floor(u) < 0.5;
    return v - floor(v) < 0.5 ? (is_left ? RED : GREEN) : is_left ? BLUE : WHITE;
}

static void a_directional_cookie_tiles_and_scrolls(void **state) {
    (void)state;
    const frame picture =
        frame_of("'animation': {'frames': 9, 'fps': 4}, 'lights': {'it': {'direction': [0, 0, -1],"
                 "'cookie': " QUARTERS ", 'cookie_scale': [32, 16], 'cookie_offset': [0.25, 0],"
                 "'cookie_scroll': [0.0625, 0.125]}}",
                 8);
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), quarter_at((x + 0.5 - 12) / 32 + 0.5, (y + 0.5 - 4) / 16 + 0.5),
                     1e-3);
}

static void a_cookie_multiplies_a_spot_or_point_light(void **state) {
    (void)state;
    for (int is_spot = 0; is_spot < 2; is_spot++) {
        const char *light =
            text("'lights': {'it': {'type': '%s', 'position': [64, -64, 64], 'intensity': 4000,"
                 "'direction': [0, 0, -1], 'outer_angle': 45",
                 is_spot ? "spot" : "point");
        const frame plain = frame_of(text("%s}}", light), 0),
                    picture =
                        frame_of(text("%s, 'cookie': " QUARTERS ", 'cookie_scale': [0.125, 1]}}", light), 0);
        FOR_EACH_PIXEL (x, y, picture) {
            const double across = is_spot ? (x - 63.5) / 128 : atan2(x - 63.5, 64) / (8 * atan(1));
            assert_color(
                AT(picture, hdr, x, y),
                tsr_v3_scale(quarter_at(8 * across + 0.5, y < 64 ? 0.25 : 0.75), AT(plain, hdr, x, y)[0]),
                1e-3);
        }
    }
}

static void a_fine_cookie_is_grey(void **state) {
    (void)state;
    const frame picture = frame_of(
        "'lights': {'it': {'direction': [0, 0, -1], 'cookie': 'checks.png', 'cookie_scale': 7.3}}", 0);
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), tsr_v3(0.5, 0.5, 0.5), 0.01);
}

static void a_sequence_of_cookies_loops(void **state) {
    (void)state;
    const char *members = "'animation': {'frames': 9}, 'lights': {'it': {'direction': [0, 0, -1],"
                          "'cookie_sequence': ['red.png', 'green.png'], 'cookie_fps': 10}}";
    for (int number = 0; number < 9; number++)
        assert_color(AT(frame_of(members, number), hdr, 9, 9), number / 3 % 2 ? GREEN : RED, 1e-3);
}

/* In light of 0.5. */
static frame with_decals(const char *decals) {
    return frame_of(
        text("'lights': {'it': {'direction': [0, 0, -1], 'intensity': 0.5}}, 'decals': [%s]", decals), 0);
}

#define assert_lit(picture, x, y, color) assert_color(AT(picture, hdr, x, y), tsr_v3_scale(color, 0.5), 2e-3)
#define ON_WALL "'node': 'peg', 'rotation': [90, 0, 0], 'scale': [80, 2, 40]"

static void a_decal_fills_its_box_and_is_lit(void **state) {
    (void)state;
    const frame picture = with_decals("{'texture': " QUARTERS ", " ON_WALL "}");
    FOR_EACH_PIXEL (x, y, picture) {
        const double outside = fmax(fabs(x - 63.5) - 40, fabs(y - 63.5) - 20);
        if (outside > 0) assert_lit(picture, x, y, WHITE);
        if (outside < -1) assert_lit(picture, x, y, quarter_at((x + 0.5) / 128, (y + 0.5) / 128));
    }
    assert_lit(picture, 24, 50, tsr_v3(1, 0.5, 0.5));
    assert_lit(with_decals("{'texture': 'red.png', 'translation': [0, 0, 1.1], " ON_WALL "}"), 60, 60, WHITE);
}

static void later_decals_lie_on_top_with_no_fringe(void **state) {
    (void)state;
    const frame picture = with_decals("{'texture': 'red.png', " ON_WALL
                                      "}, {'texture': 'half.png', 'opacity': 0.5, " ON_WALL "}");
    for (int x = 26; x < 102; x++) {
        const double alpha = 0.5 * fmin(fmax((84 - (x + 0.5)) / 40, 0), 1);
        assert_lit(picture, x, 60, tsr_v3(1 - alpha, 0, alpha));
    }
}

static frame with_tilted(int degrees, const char *keys) {
    return with_decals(text("{'texture': 'red.png', 'node': 'peg', 'scale': 40, 'rotation': [%d, 0, 0], %s}",
                            degrees, keys));
}

static void a_decal_fades_by_angle_and_keeps_to_its_receivers(void **state) {
    (void)state;
    assert_lit(with_tilted(30, "'fade_angles': [0, 90]"), 60, 60, tsr_v3(1, 0.5, 0.5));
    assert_lit(with_tilted(-90, "'opacity': 1"), 60, 60, WHITE);
    assert_lit(with_tilted(-90, "'fade_angles': 180"), 60, 60, RED);
    const frame picture = with_tilted(90, "'receivers': ['left']");
    assert_lit(picture, 63, 60, RED);
    assert_lit(picture, 64, 60, WHITE);
}

static void a_decal_around_the_eye_reaches_an_unlit_floor(void **state) {
    (void)state;
    const eye from = {{{0, 1, 2}}, {{0, 0, 0}}, 40};
    const frame picture = render(
        "'output': {'width': 200, 'height': 100}, %s, 'meshes': {" SHAPES "},"
        "'materials': {'it': {'type': 'unlit'}}, 'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 99}],"
        "'decals': [{'texture': 'red.png', 'scale': [1, 9, 50]}]",
        camera_at(from));
    FOR_EACH_PIXEL (x, y, picture) {
        const double aside = fabs(ground_point(from, picture, x, y).x);
        if (y > 20 && fabs(aside - 0.47) > 0.04)
            assert_color(AT(picture, hdr, x, y), aside < 0.5 ? RED : WHITE, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_directional_cookie_tiles_and_scrolls),
        cmocka_unit_test(a_cookie_multiplies_a_spot_or_point_light),
        cmocka_unit_test(a_fine_cookie_is_grey),
        cmocka_unit_test(a_sequence_of_cookies_loops),
        cmocka_unit_test(a_decal_fills_its_box_and_is_lit),
        cmocka_unit_test(later_decals_lie_on_top_with_no_fringe),
        cmocka_unit_test(a_decal_fades_by_angle_and_keeps_to_its_receivers),
        cmocka_unit_test(a_decal_around_the_eye_reaches_an_unlit_floor),
    };
    return cmocka_run_group_tests(tests, write_images, NULL);
}
