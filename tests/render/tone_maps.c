/* The tone maps, against values that follow from their published definitions. */
#include "support/frames.h"

static frame render_light(const char *output, tsr_vec3 light, double width) {
    return render("%s, 'meshes': {" SHAPES
                  "}, 'materials': {'it': {'type': 'unlit', 'color': %s}}, 'nodes': [%s]",
                  pixel_view(1, 1, output), vector(light), card("it", -1, -1, 1 + width, 3, 0));
}

static void assert_maps(const char *name, tsr_vec3 light, tsr_vec3 expected) {
    const frame picture =
        render_light(text("'tonemap': '%s', 'exposure': 2", name), tsr_v3_scale(light, 0.5), 2);
    for (int c = 0; c < 3; c++)
        assert_near(picture.pixels[0][c], code_from_linear(expected.at[c]), 0.56);
}

static tsr_vec3 grey(double x) {
    return tsr_v3(x, x, x);
}

/* Its promise: from 0.08 to 0.8, a colour only loses the 0.04 that Fresnel reflection added. */
static void neutral_follows_its_specification(void **state) {
    (void)state;
    assert_maps("neutral", tsr_v3(0.8, 0.5, 0.08), tsr_v3(0.76, 0.46, 0.04));
    assert_maps("neutral", grey(0.04), grey(0.01));
    assert_maps("neutral", grey(1), grey(0.869091));
    assert_maps("neutral", tsr_v3(4, 1, 0), tsr_v3(0.983448, 0.475638, 0.306367));
    assert_maps("neutral", grey(1e20), grey(1));
}

static void aces_follows_hills_fit(void **state) {
    (void)state;
    assert_maps("aces", grey(0), grey(0));
    assert_maps("aces", grey(0.18), grey(0.105591));
    assert_maps("aces", grey(1), grey(0.619115));
    assert_maps("aces", tsr_v3(1, 0, 0), tsr_v3(0.688028, 0, 0.002639));
    assert_maps("aces", grey(1e20), grey(1));
}

static void a_bright_edge_stays_smooth_and_the_background_exact(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *output = text("'tonemap': '%s', 'background': '#336699'", i ? "aces" : "neutral");
        assert_pixel(render_light(output, grey(1e6), -0.5).pixels[0], 0x33, 0x66, 0x99, 255);
        assert_near(render_light(output, grey(1e6), 0.25).pixels[0][0],
                    code_from_linear(0.25 + 0.75 * linear_from_code(0x33)), 0.56);
    }
}

static void alpha_does_not_change_a_mapped_colour(void **state) {
    (void)state;
    const frame picture = render(
        "%s, 'meshes': {" SHAPES "}, 'materials': {'it': {'type': 'unlit', 'opacity': 0.2}}, 'nodes': [%s]",
        pixel_view(1, 1, "'tonemap': 'aces', 'background': 'transparent'"), card("it", -1, -1, 3, 3, 0));
    assert_pixel(picture.pixels[0], 206, 206, 206, 51);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neutral_follows_its_specification),
        cmocka_unit_test(aces_follows_hills_fit),
        cmocka_unit_test(a_bright_edge_stays_smooth_and_the_background_exact),
        cmocka_unit_test(alpha_does_not_change_a_mapped_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
