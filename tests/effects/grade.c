#include "effects/prints.h"

static frame graded(const char *color, const char *grade) {
    return print_scene(0, "'output': {'width': 41, 'height': 21, 'background': %s}, 'grade': {%s}", color,
                       grade);
}

static frame through_lut(const char *color, const char *cube) {
    scratch_text("look.cube", cube);
    return graded(color, "'lut': 'look.cube'");
}

#define SWAP_ROWS "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n"

static void each_step_follows_its_formula(void **state) {
    (void)state;
    const double grey = 0.2126 * 0.5 + 0.7152 * 0.25;
    assert_color(graded("[0.5, 0.25, 0]", "'saturation': 0").hdr[0], tsr_v3(grey, grey, grey), 1e-6);
    assert_color(graded("[0.36, 0.18, 0]", "'contrast': 2").hdr[0], tsr_v3(0.72, 0.18, 0), 1e-3);
    const frame mixed = graded("[0.5, 0.25, 0.125]", "'matrix': [0, 1, 0, 1, 0, 2, 0, 0, -1]");
    assert_color(mixed.hdr[0], tsr_v3(0.25, 0.75, 0), 1e-6);
    assert_near(mixed.pixels[0][1], code_from_linear(0.75), 0.52);
}

static void a_vignette_darkens_the_corners_alike(void **state) {
    (void)state;
    const frame picture = graded("'#ffffff'", "'vignette': 0.6");
    assert_near(AT(picture, hdr, 20, 10)[0], 1, 0);
    assert_near(AT(picture, hdr, 0, 0)[0], 0.4, 0.02);
    assert_near(AT(picture, hdr, 0, 0)[0], AT(picture, hdr, 40, 20)[0], 0);
}

static void keyframes_reach_the_grade(void **state) {
    (void)state;
    const frame picture =
        print_scene(2, "'output': {'width': 4, 'height': 4, 'background': [1, 0, 0]}, 'grade': {'keyframes':"
                       "[{'frame': 0, 'saturation': 1}, {'frame': 4, 'saturation': 0}]}");
    assert_near(picture.hdr[0][1], 0.2126 / 2, 1e-6);
}

static void a_cube_is_read_with_red_changing_fastest(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {
        "LUT_3D_SIZE 2\n" SWAP_ROWS,
        "\xef\xbb\xbf# Saved\r\nTITLE \"No. #2\"\r\n\r\nlut_3d_size\t2 # small\r\nDOMAIN_MIN 0 0 0\r\nDOMAIN_MAX 1.0 1.0 1e0\r\n" SWAP_ROWS
        "\n"};
    for (size_t i = 0; i < TSR_COUNT_OF(SPELLINGS); i++)
        assert_pixel(through_lut("'#c86414'", SPELLINGS[i]).pixels[0], 0x14, 0x64, 0xc8, 255);
    assert_pixel(graded("'#c86414'", "'lut': 'look.cube', 'lut_strength': 0.5").pixels[0], 110, 100, 110,
                 255);
    assert_pixel(graded("'transparent'", "'lut': 'look.cube', 'contrast': 0").pixels[0], 0, 0, 0, 0);
}

static void domains_and_curves_are_followed(void **state) {
    (void)state;
    assert_pixel(through_lut("'#c86414'", "LUT_3D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 3 0.5\n" SWAP_ROWS)
                     .pixels[0],
                 40, 89, 100, 255);
    assert_pixel(through_lut("'#ff3300'", "LUT_1D_SIZE 3\n0 0 1\n0.5 1 0.5\n0.2 0 0\n").pixels[0], 51, 102,
                 255, 255);
    assert_pixel(through_lut("'#c86414'",
                             "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n"
                             "0 0 0\n2 2 2\n" SWAP_ROWS)
                     .pixels[0],
                 10, 50, 100, 255);
    assert_pixel(
        through_lut("'#c86414'", "LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" SWAP_ROWS)
            .pixels[0],
        0x14, 0x64, 0xc8, 255);
}

static void a_bad_table_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "bad.cube: expected LUT_3D_SIZE or LUT_1D_SIZE"},
        {"0 0 0\n", "bad.cube:1: expected LUT_3D_SIZE"},
        {"LUT_3D_SIZE 256\n0 0 0\n", "has 1 rows, but its size needs 16777216"},
        {"LUT_3D_SIZE 257\n", "bad.cube:1: expected a whole size from 2 to 256"},
        {"LUT_3D_SIZE 2\n" SWAP_ROWS "1 1 1\n", "bad.cube:10: the table has more than the 8 rows"},
        {"LUT_1D_SIZE 2\n0 0\n", "bad.cube:2: expected 3 numbers, not 2"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "bad.cube:3"},
        {"LUT_1D_SIZE 2\n0,5 0 0\n", "0,5"},
        {"LUT_2D_SIZE 2\n", "not \"LUT_2D_SIZE\""},
        {"LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" SWAP_ROWS, "minimum to be below its maximum"}};
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        scratch_text("bad.cube", CASES[i][0]);
        assert_contains(refusal("'grade': {'lut': 'bad.cube'}"), CASES[i][1]);
    }
    assert_contains(refusal("'grade': {'lut': 'gone.cube'}"), "grade.lut");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_follows_its_formula),
        cmocka_unit_test(a_vignette_darkens_the_corners_alike),
        cmocka_unit_test(keyframes_reach_the_grade),
        cmocka_unit_test(a_cube_is_read_with_red_changing_fastest),
        cmocka_unit_test(domains_and_curves_are_followed),
        cmocka_unit_test(a_bad_table_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
