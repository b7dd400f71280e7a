#include "base/memory.h"
#include "support/shell.h"

#include <stdio.h>

/* A cube with a plate on each face: red, green and blue toward +X, +Y and +Z, and their opposites. */
static int enter_folder_with_die(void **state) {
    enter_new_folder(state);
    run(0,
        "plate() { echo \"{\\\"mesh\\\": \\\"box\\\", \\\"material\\\": \\\"$1\\\", \\\"translation\\\": [$2],"
        "  \\\"scale\\\": 0.9},\"; };"
        "paint() { echo \"\\\"$1\\\": {\\\"type\\\": \\\"unlit\\\", \\\"color\\\": \\\"#$1\\\"},\"; };"
        "{ echo '{\"output\": {\"width\": 64, \"height\": 64}, \"meshes\": {\"box\": {\"shape\": \"box\"}},"
        "  \"cameras\": {\"a\": {\"position\": [0, 0, 9]}, \"b\": {\"position\": [-9, 0, 0]}}, \"materials\": {';"
        "  for c in ff0000 00ff00 0000ff 00ffff ff00ff ffff00; do paint $c; done; echo '\"core\": {}}, \"nodes\": [';"
        "  plate ff0000 0.1,0,0; plate 00ff00 0,0.1,0; plate 0000ff 0,0,0.1;"
        "  plate 00ffff -0.1,0,0; plate ff00ff 0,-0.1,0; plate ffff00 0,0,-0.1; echo '{}]}'; } > die.json");
    return 0;
}

static const tsr_image *shoot(const char *arguments) {
    char command[512];
    snprintf(command, sizeof command, "tessera render -o shot.png %s", arguments);
    run(0, command);
    return read_picture("shot.png");
}

static uint32_t middle_of(const char *arguments) {
    return pixel_at(shoot(arguments), 32, 32) >> 8;
}

static void each_side_shows_its_face(void **state) {
    (void)state;
    assert_int_equal(middle_of("die.json --view front"), 0x0000ff);
    assert_int_equal(middle_of("die.json --view back"), 0xffff00);
    assert_int_equal(middle_of("die.json --view right"), 0xff0000);
    assert_int_equal(middle_of("die.json --view left"), 0x00ffff);
    assert_int_equal(middle_of("die.json --view top"), 0x00ff00);
    assert_int_equal(middle_of("die.json --view bottom"), 0xff00ff);
    assert_int_equal(middle_of("die.json --azimuth -80 --elevation 5"), 0x00ffff);
    assert_int_equal(middle_of("die.json --elevation -80 --view back"), 0xff00ff);
}

static void from_above_the_azimuth_is_at_the_bottom(void **state) {
    (void)state;
    assert_int_equal(pixel_at(shoot("die.json --view top --orthographic --margin 0"), 32, 62) >> 8, 0x0000ff);
    assert_int_equal(
        pixel_at(shoot("die.json --view top --azimuth 90 --orthographic --margin 0"), 32, 62) >> 8, 0xff0000);
}

static void iso_looks_along_the_diagonal_without_perspective(void **state) {
    (void)state;
    run(0,
        "box() { tessera render still.json --size 64x64 --set 'meshes={\"m\": {\"shape\": \"box\"}}'"
        "  --set 'nodes=[{\"mesh\": \"m\", \"material\": \"red\"}]' \"$@\"; };"
        "box --view iso --margin 0 -o iso.png;"
        "box --set 'cameras.main={\"type\": \"orthographic\", \"position\": [2, 2, 2], \"height\": 1.632993162}'"
        "  -o placed.png; cmp iso.png placed.png");
}

static void the_margin_is_a_fraction_of_the_picture(void **state) {
    (void)state;
    const tsr_image *picture = shoot("die.json --view front --orthographic --margin 0.25");
    for (int x = 0; x < 64; x++)
        assert_int_equal(pixel_at(picture, x, 32) >> 8 != 0, x >= 16 && x < 48);
}

static void the_command_line_outranks_the_file(void **state) {
    (void)state;
    run(0, "sed '1s/{/{\"view\": {\"side\": \"top\"},/' die.json > viewed.json;"
           "sed '1s/{/{\"camera\": \"b\",/' die.json > named.json");
    assert_int_equal(middle_of("viewed.json"), 0x00ff00);
    assert_int_equal(middle_of("viewed.json --camera b"), 0x00ffff);
    assert_int_equal(middle_of("named.json --view right"), 0xff0000);
    assert_contains(run(2, "tessera render viewed.json --camera b --azimuth 90").err,
                    "--camera b: camera: expected \"camera\" or \"view\", not both");
    assert_contains(run(2, "tessera render die.json --view fornt").err, "did you mean \"front\"?");
    assert_contains(run(2, "tessera render die.json --margin 5").err, "--margin 5: view.margin: expected");
}

static void the_up_axis_becomes_y(void **state) {
    (void)state;
    run(0,
        "printf '%s\\n' ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} 'element face 1'"
        "  'property list uchar int vertex_indices' end_header '0 0 0' '1 2 3' '1 2 0' '3 0 1 2' > part.ply");
    const char *const cases[][2] = {{"y", "[0, 0, 0] to [1, 2, 3]"},  {"-y", "[0, -2, -3] to [1, 0, 0]"},
                                    {"z", "[0, 0, -2] to [1, 3, 0]"}, {"-z", "[0, -3, 0] to [1, 0, 2]"},
                                    {"x", "[-2, 0, 0] to [0, 1, 3]"}, {"-x", "[0, -1, 0] to [2, 0, 3]"}};
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        char command[64];
        snprintf(command, sizeof command, "tessera info part.ply --up-axis %s", cases[i][0]);
        assert_contains(run(0, command).out, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_side_shows_its_face, enter_folder_with_die),
        cmocka_unit_test_setup(from_above_the_azimuth_is_at_the_bottom, enter_folder_with_die),
        shell_test(iso_looks_along_the_diagonal_without_perspective),
        cmocka_unit_test_setup(the_margin_is_a_fraction_of_the_picture, enter_folder_with_die),
        cmocka_unit_test_setup(the_command_line_outranks_the_file, enter_folder_with_die),
        shell_test(the_up_axis_becomes_y),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
