#include "effects/prints.h"

#include <unistd.h>

static const char *const FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

static frame overlaid(int number, const char *background, const char *overlay) {
    return print_scene(number,
                       "'output': {'width': 200, 'height': 100, 'background': '%s'},"
                       "'animation': {'frames': 50, 'fps': 8}, 'overlays': [{%s}]",
                       background, overlay);
}

static frame written(int number, const char *words) {
    return overlaid(number, "#000000", text("'text': '%s', 'size': 0.15", words));
}

static tsr_rect inked_part(frame picture) {
    int left = picture.width, top = picture.height, right = 0, bottom = 0;
    FOR_EACH_PIXEL (x, y, picture) {
        if (!AT(picture, pixels, x, y)[0]) continue;
        left = (int)fmin(left, x), top = (int)fmin(top, y), right = (int)fmax(right, x + 1), bottom = y + 1;
    }
    return (tsr_rect){left, top, right - left, bottom - top};
}

#define assert_rect(actual, ...)                                                                             \
    assert_memory_equal(((tsr_rect[]){actual}), (&(tsr_rect){__VA_ARGS__}), sizeof(tsr_rect))

static void an_image_keeps_its_pixels_and_blends_in_linear_light(void **state) {
    (void)state;
    write_texture("three.png", 3, 1, (uint8_t[]){200, 100, 7, 255, 255, 0, 0, 128, 9, 9, 9, 0});
    const char *overlay = "'image': 'three.png', 'position': [0.5, 0.25]";
    const frame blue = overlaid(0, "#0000ff", overlay), clear = overlaid(0, "transparent", overlay);
    assert_pixel(AT(blue, pixels, 100, 25), 200, 100, 7, 255);
    assert_pixel(AT(blue, pixels, 101, 25), 188, 0, 187, 255);
    assert_pixel(AT(blue, pixels, 102, 25), 0, 0, 255, 255);
    assert_color(AT(blue, hdr, 101, 25), tsr_v3(128.0 / 255, 0, 127.0 / 255), 1e-6);
    assert_pixel(AT(clear, pixels, 101, 25), 255, 0, 0, 128);
    assert_pixel(AT(clear, pixels, 102, 25), 0, 0, 0, 0);
}

static void anchors_sizes_and_keyframes_place_it(void **state) {
    (void)state;
    write_texture("wide.png", 2, 1, (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 255});
#define WIDE "'image': 'wide.png', 'size': 0.2,"
    assert_rect(inked_part(overlaid(0, "#000000", WIDE "'anchor': 'center'")), 80, 40, 40, 20);
    assert_rect(inked_part(overlaid(0, "#000000", WIDE "'anchor': 'bottom_right', 'position': [1, 1]")), 160,
                80, 40, 20);
    assert_rect(inked_part(overlaid(0, "#000000", WIDE "'anchor': 'top', 'position': [0, -0.1]")), 0, 0, 20,
                10);
    assert_rect(
        inked_part(overlaid(
            2, "#000000",
            WIDE "'keyframes': [{'frame': 0, 'position': [0, 0]}, {'frame': 8, 'position': [1, 1]}]")),
        50, 25, 40, 20);
    assert_near(total_light(overlaid(0, "#000000", WIDE "'position': [2, 0]"), 0), 0, 0);
    assert_near(total_light(overlaid(0, "#000000", WIDE "'opacity': 0.25"), 0), 200, 1e-3);
}

static void placeholders_are_written_out(void **state) {
    (void)state;
    assert_int_equal(code_difference(written(42, "{name} {frame} {time}"), written(0, "s 0042 5.25")), 0);
    assert_int_equal(code_difference(written(0, "{{ }}a\\r\\nb"), written(0, "{ }a\\nb")), 0);
    assert_true(total_light(written(0, "{{time}}"), 0) > total_light(written(0, "time"), 0));
    assert_contains(refusal("'overlays': [{'text': '{fram}'}]"),
                    "expected {name}, {frame} or {time}, not {fram}");
}

static void every_printable_character_has_a_glyph_of_its_own(void **state) {
    (void)state;
    frame glyphs['~' + 1];
    for (int c = ' '; c <= '~'; c++) {
        glyphs[c] = print_scene(
            0, "'output': {'width': 24, 'height': 24}, 'overlays': [{'text': '\\u%04x', 'size': 0.7}]", c);
        for (int other = ' '; other < c; other++)
            assert_true(code_difference(glyphs[c], glyphs[other]) > 100);
    }
}

/* A bar of 8 twentieths of an em, with round ends. */
static void a_stroke_has_its_area_at_any_size(void **state) {
    (void)state;
    for (int em = 20; em <= 160; em *= 2) {
        const double width = 0.085 * em, area = 2 * (0.4 * em * width + M_PI * width * width / 4);
        assert_near(
            total_light(
                overlaid(0, "#000000", text("'text': '=', 'anchor': 'center', 'size': %g", em / 100.0)), 0) /
                area,
            1, 0.03);
    }
}

static void text_stands_out_from_its_background(void **state) {
    (void)state;
    assert_true(total_light(overlaid(0, "#ffffff", "'text': 'I', 'size': 0.5"), 0) < 200 * 100 - 100);
    const frame boxed =
        overlaid(0, "#000000", "'text': 'I', 'size': 0.4, 'position': [0, 0], 'background': '#ffffff'");
    assert_rect(inked_part(boxed), 0, 0, 48, 58);
    assert_pixel(AT(boxed, pixels, 23, 30), 0, 0, 0, 255);
}

/* DejaVu Sans has 2048 units to the em. Its "I" is a rectangle of 202 by 1493. */
static void a_truetype_glyph_covers_its_outline(void **state) {
    (void)state;
    if (access(FONT, R_OK)) skip();
    const char *style = text("'font': '%s', 'size': 0.6", FONT);
    const double area = 202 * 1493 * pow(60.0 / 2048, 2);
    assert_near(total_light(overlaid(0, "#000000", text("%s, 'text': 'I'", style)), 0), area, 0.01);
    assert_near(total_light(overlaid(0, "#000000", text("%s, 'text': '\\u0399'", style)), 0), area, 0.01);
    assert_near(
        total_light(
            overlaid(0, "#000000", text("%s, 'text': 'I', 'anchor': 'top', 'position': [0, 0]", style)), 0),
        area / 2, 10);
    assert_contains(refusal(text("'overlays': [{%s, 'text': 'a\\u4e2d'}]", style)),
                    text("(U+4E2D): %s has no glyph", FONT));
}

static void mistakes_are_named(void **state) {
    (void)state;
    scratch_text("words.ttf", "These are only words.");
    static const char *const CASES[][2] = {
        {"'text': 'caf\xc3\xa9'",
         "overlays[0].text: cannot draw \"\xc3\xa9\" (U+00E9): the built-in font has only"},
        {"'text': 'a', 'font': 'words.ttf'", "words.ttf: not a TrueType or OpenType font"},
        {"'text': 'a', 'font': 'gone.ttf'", "overlays[0].font"},
        {"'image': 'words.ttf'", "overlays[0].image"},
        {"'text': 'a', 'image': 'b.png'", "not both"},
        {"", "expected \"text\" or \"image\""}};
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_contains(refusal(text("'overlays': [{%s}]", CASES[i][0])), CASES[i][1]);
    assert_contains(refusal(text("'overlays': [{'text': '%4097s'}]", "")), "limit of 4096");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_keeps_its_pixels_and_blends_in_linear_light),
        cmocka_unit_test(anchors_sizes_and_keyframes_place_it),
        cmocka_unit_test(placeholders_are_written_out),
        cmocka_unit_test(every_printable_character_has_a_glyph_of_its_own),
        cmocka_unit_test(a_stroke_has_its_area_at_any_size),
        cmocka_unit_test(text_stands_out_from_its_background),
        cmocka_unit_test(a_truetype_glyph_covers_its_outline),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
