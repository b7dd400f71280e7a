/* Light that bleeds through a slab and around a ball. */
#include "support/frames.h"

/* The middle of a slab 4 units thick, or of another shape, seen along -Z. */
static const float *middle_of(const char *shape, const char *material, const char *light) {
    const frame picture = render(
        "%s, 'meshes': {" SHAPES "}, 'lights': {'it': {%s}},"
        "'materials': {'it': {'type': 'phong', 'subsurface': 0.8, 'subsurface_color': [1, 0.5, 0], %s}},"
        "'nodes': [{'mesh': '%s', 'material': 'it', 'translation': [16.5, -16.5, 0], 'scale': [4, 4, 4]}]",
        pixel_view(32, 32, "'msaa': 1"), light, material, shape);
    return AT(picture, hdr, 16, 16);
}

static tsr_vec3 through(double radii) {
    return tsr_v3(0.8 * exp(-radii), 0.4 * exp(-2 * radii), 0);
}

static void the_shadow_map_gives_the_thickness(void **state) {
    (void)state;
    static const char *const LIGHTS[] = {
        "'direction': [0, 0, 1], 'shadow': {'size': 512}",
        "'direction': [0, 0, 1], 'shadow': {'size': 512, 'cascades': 2}",
        "'type': 'spot', 'position': [16.5, -16.5, -8], 'direction': [0, 0, 1], 'intensity': 100, 'shadow': {'size': 512}",
        "'type': 'point', 'position': [16.5, -16.5, -8], 'intensity': 100, 'shadow': {'size': 1024}",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(LIGHTS); i++) {
        assert_color(middle_of("box", "'subsurface_radius': 1", LIGHTS[i]), through(1), 0.004);
        assert_color(middle_of("ball", "'subsurface_radius': 2", LIGHTS[i]), through(0.5), 0.004);
    }
}

static void without_a_shadow_the_material_gives_it(void **state) {
    (void)state;
    const char *behind = "'direction': [0, 0, 1]";
    write_texture("thin.png", 1, 1, (uint8_t[]){0, 51, 0, 255});
    assert_color(middle_of("box", "'subsurface_radius': 1", behind), tsr_v3(0, 0, 0), 0);
    assert_color(middle_of("box", "'subsurface_radius': 1, 'thickness': 0.5", behind), through(0.5), 1e-3);
    assert_color(middle_of("box", "'thickness_texture': 'thin.png'", behind), through(2 / sqrt(3)), 1e-3);
}

static void light_bleeds_past_the_terminator_and_leaves_the_front_alone(void **state) {
    (void)state;
    const char *any = "'subsurface_radius': 1";
    assert_color(middle_of("box", any, "'direction': [0, 0, -1]"), tsr_v3(1, 1, 1), 1e-5);
    assert_color(middle_of("box", any, "'direction': [1, 0, 0]"), tsr_v3(0.2, 0.1, 0), 1e-5);
    assert_color(middle_of("box", any, "'direction': [0.8, 0, 0.6]"), tsr_v3(0.0125, 0, 0), 1e-5);
    assert_true(middle_of("ball", any, "'direction': [1, 0, 0.1], 'shadow': {'size': 512}")[0] > 0.1);
}

static void a_wall_keeps_the_light_out(void **state) {
    (void)state;
    const frame picture = render(
        "%s, 'meshes': {" SHAPES "}, 'lights': {'it': {'direction': [1, 0, 0.5], 'shadow': {'size': 512}}},"
        "'materials': {'it': {'type': 'phong', 'subsurface': 1}},"
        "'nodes': [{'mesh': 'ball', 'material': 'it', 'translation': [16, -16, 0], 'scale': 12},"
        "          {'mesh': 'box', 'translation': [-24, -16, -20], 'scale': 30}]",
        pixel_view(32, 32, "'msaa': 1"));
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), tsr_v3(0, 0, 0), 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shadow_map_gives_the_thickness),
        cmocka_unit_test(without_a_shadow_the_material_gives_it),
        cmocka_unit_test(light_bleeds_past_the_terminator_and_leaves_the_front_alone),
        cmocka_unit_test(a_wall_keeps_the_light_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
