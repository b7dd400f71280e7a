/* From samples to 8-bit pixels. */
#include "support/frames.h"

#define MATERIALS                                                                                            \
    "'meshes': {" SHAPES "}, 'materials': {'white': {'type': 'unlit'},"                                      \
    "  'blaze': {'type': 'unlit', 'color': [9, 9, 9]}, 'orange': {'type': 'unlit', 'color': '#ff8020'},"     \
    "  'tint': {'type': 'unlit', 'color': '#ff8020', 'opacity': 0.4}}"

static void assert_grey(const uint8_t pixel[4], double linear) {
    const uint8_t code = (uint8_t)lround(code_from_linear(linear));
    assert_pixel(pixel, code, code, code, 255);
}

static void a_quarter_covered_pixel_is_a_quarter_as_bright(void **state) {
    (void)state;
    for (int samples = 4; samples <= 16; samples *= 2) {
        /* Samples are clamped before they are averaged, so "blaze" counts as white. */
        const frame picture =
            render("%s, 'nodes': [%s, %s]," MATERIALS, pixel_view(3, 2, text("'msaa': %d", samples)),
                   card("white", 0, 0, 1.25, 1, 0), card("blaze", 0, 1, 1.25, 1, 0));
        for (int y = 0; y < 2; y++) {
            assert_grey(AT(picture, pixels, 0, y), 1);
            assert_pixel(AT(picture, pixels, 1, y), 137, 137, 137, 255);
            assert_grey(AT(picture, pixels, 2, y), 0);
        }
    }
}

static void supersampling_averages_in_linear_light(void **state) {
    (void)state;
    for (int factor = 2; factor <= 4; factor++) {
        /* Several tiles wide, with each pixel showing a different share of white. */
        const char *cards = "";
        for (int x = 0; x < 50; x++)
            cards =
                append(cards, card("blaze", x, 0, (double)(x % factor + 1) / factor, 23 + 1.0 / factor, 0));
        for (int samples = 1; samples <= 4; samples *= 4) {
            const char *output = text("'msaa': %d, 'supersample': %d", samples, factor);
            const frame picture = render("%s, 'nodes': [%s]," MATERIALS, pixel_view(50, 25, output), cards);
            FOR_EACH_PIXEL (x, y, picture)
                assert_grey(AT(picture, pixels, x, y), (x % factor + 1.0) / factor *
                                                           (y < 23    ? 1
                                                            : y == 23 ? 1.0 / factor
                                                                      : 0));
        }
    }
}

static void every_background_code_comes_out_exactly(void **state) {
    (void)state;
    for (int code = 0; code < 256; code++) {
        const int green = 255 - code, blue = code * 7 % 256;
        const char *output = text("'background': '#%02x%02x%02x', 'exposure': 3, 'supersample': %d", code,
                                  green, blue, 1 + code % 4);
        assert_pixel(render("%s", pixel_view(1, 1, output)).pixels[0], code, green, blue, 255);
    }
}

static void every_texture_code_comes_out_exactly(void **state) {
    (void)state;
    static const char *const FILTERS[] = {"nearest", "bilinear", "trilinear"};
    uint8_t texels[256][4];
    for (int code = 0; code < 256; code++)
        memcpy(texels[code], (uint8_t[]){code, 255 - code, code * 7 % 256, 255}, 4);
    write_texture("codes.png", 16, 16, texels);
    for (size_t i = 0; i < TSR_COUNT_OF(FILTERS); i++) {
        const frame picture =
            render("%s, 'nodes': [%s], 'meshes': {" SHAPES "},"
                   "'materials': {'it': {'type': 'unlit', 'texture': {'file': 'codes.png', 'filter': '%s'}}}",
                   pixel_view(16, 16, "'msaa': 4"), card("it", 0, 0, 16, 16, 0), FILTERS[i]);
        assert_memory_equal(picture.pixels, texels, sizeof texels);
    }
}

static void light_is_rounded_to_the_nearest_code(void **state) {
    (void)state;
    const frame picture =
        render("%s, 'materials': {'it': {'type': 'unlit'}}, 'nodes': [{'mesh': 'ramp', 'material': 'it'}],"
               "'meshes': {'ramp': {'positions': [[0, 1, 0], [0, -2, 0], [4001, 1, 0], [4001, -2, 0]],"
               "  'topology': 'strip', 'colors': [[0, 0, 0], [0, 0, 0], [1, 0.1, 0.01], [1, 0.1, 0.01]]}}",
               pixel_view(4001, 1, "'msaa': 1"));
    for (int x = 0; x < picture.width; x++)
        for (int c = 0; c < 3; c++)
            assert_near(picture.pixels[x][c], code_from_linear(picture.hdr[x][c]), 0.55);
}

static void exposure_scales_the_light_but_not_the_background(void **state) {
    (void)state;
    const frame picture = render("%s, 'nodes': [%s, %s]," MATERIALS,
                                 pixel_view(3, 1, "'exposure': 0.0625, 'background': [0.75, 0.75, 0.75]"),
                                 card("blaze", 0, 0, 1, 1, 0), card("white", 1, 0, 0.5, 1, 0));
    assert_grey(picture.pixels[0], 9 * 0.0625);
    assert_grey(picture.pixels[1], (0.0625 + 0.75) / 2);
    assert_grey(picture.pixels[2], 0.75);
}

static void a_transparent_background_leaves_no_fringe(void **state) {
    (void)state;
    static const char *const SETTINGS[] = {"'msaa': 16", "'msaa': 1, 'supersample': 3", "'supersample': 2"};
    for (size_t i = 0; i < TSR_COUNT_OF(SETTINGS); i++) {
        const frame picture =
            render("'output': {'width': 48, 'height': 32, 'background': 'transparent', %s}," MATERIALS ","
                   "'nodes': [{'mesh': 'ball', 'material': 'orange'},"
                   "          {'mesh': 'box', 'material': 'tint', 'translation': [0.8, 0, 0]}]",
                   SETTINGS[i]);
        bool seen[256] = {0};
        int alphas = 0;
        FOR_EACH_PIXEL (x, y, picture) {
            const uint8_t *pixel = AT(picture, pixels, x, y), alpha = pixel[3];
            assert_pixel(pixel, alpha ? 0xff : 0, alpha ? 0x80 : 0, alpha ? 0x20 : 0, alpha);
            alphas += !seen[alpha];
            seen[alpha] = true;
        }
        assert_true(seen[0] && seen[255] && alphas > 10);
    }
}

static void alpha_is_the_share_covered(void **state) {
    (void)state;
    const frame picture =
        render("%s, 'nodes': [%s, %s]," MATERIALS, pixel_view(2, 1, "'background': 'transparent'"),
               card("blaze", 0, 0, 0.25, 1, 0), card("tint", 1, 0, 0.5, 1, 0));
    assert_pixel(picture.pixels[0], 255, 255, 255, 64);
    assert_pixel(picture.pixels[1], 0xff, 0x80, 0x20, 51);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_covered_pixel_is_a_quarter_as_bright),
        cmocka_unit_test(supersampling_averages_in_linear_light),
        cmocka_unit_test(every_background_code_comes_out_exactly),
        cmocka_unit_test(every_texture_code_comes_out_exactly),
        cmocka_unit_test(light_is_rounded_to_the_nearest_code),
        cmocka_unit_test(exposure_scales_the_light_but_not_the_background),
        cmocka_unit_test(a_transparent_background_leaves_no_fringe),
        cmocka_unit_test(alpha_is_the_share_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
