/* The options that smooth what MSAA does not: slanted textures, masks and highlights. */
#include "support/frames.h"

/* Stripes one texel and one pixel wide, with eight texels to a pixel along them. */
static frame render_stripes(int probes) {
    uint32_t texels[16][16];
    for (int i = 0; i < 256; i++)
        texels[i / 16][i % 16] = i % 2 ? 0xffffffff : 0xff000000;
    write_texture("stripes.png", 16, 16, texels);
    return render(
        "%s, 'meshes': {" SHAPES
        "}, 'nodes': [%s], 'materials': {'it': {'type': 'unlit', 'texture': 'stripes.png', 'uv_scale': [1, 8]}}",
        pixel_view(16, 16, text("'anisotropic_filtering': %d", probes)), card("it", 0, 0, 16, 16, 0));
}

static void anisotropic_filtering_keeps_detail_across_the_slant(void **state) {
    (void)state;
    const frame blurred = render_stripes(1), sharp = render_stripes(8);
    FOR_EACH_PIXEL (x, y, sharp) {
        assert_near(AT(blurred, hdr, x, y)[0], 0.5, 2e-3);
        assert_near(AT(sharp, hdr, x, y)[0], x % 2, 2e-3);
    }
}

static void anisotropic_filtering_averages_along_the_slant(void **state) {
    (void)state;
    uint32_t texels[8][8] = {{0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff}};
    write_texture("dash.png", 8, 8, texels);
    const frame picture = render(
        "%s, 'meshes': {" SHAPES
        "}, 'nodes': [%s], 'materials': {'it': {'type': 'unlit', 'texture': 'dash.png', 'uv_scale': [1, 8]}}",
        pixel_view(8, 8, "'anisotropic_filtering': 16"), card("it", 0, 0, 8, 8, 0));
    FOR_EACH_PIXEL (x, y, picture)
        assert_near(AT(picture, hdr, x, y)[0], x < 4 ? 0.125 : 0, 2e-3);
}

static double masked_length(const char *option, double left, int *partial) {
    uint32_t texels[8] = {0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
                          0x00ffffff, 0x00ffffff, 0x00ffffff, 0x00ffffff};
    write_texture("leaf.png", 8, 1, texels);
    const frame picture = render(
        "%s, 'meshes': {" SHAPES
        "}, 'nodes': [%s], 'materials': {'it': {'type': 'unlit', 'alpha_mode': 'mask', 'texture': 'leaf.png'}}",
        pixel_view(16, 1, text("'msaa': 8, 'alpha_to_coverage': %s", option)),
        card("it", left, -20, 40, 40, 0));
    double length = 0;
    for (int x = 0; x < 16; x++) {
        length += AT(picture, hdr, x, 0)[3];
        *partial += AT(picture, hdr, x, 0)[3] > 0 && AT(picture, hdr, x, 0)[3] < 1;
    }
    return length;
}

static void alpha_to_coverage_puts_a_masks_edge_between_pixels(void **state) {
    (void)state;
    for (int eighths = 1; eighths < 8; eighths += 2) {
        int partial = 0;
        assert_near(masked_length("false", -12 + eighths / 8.0, &partial), eighths < 4 ? 8 : 9, 0);
        assert_int_equal(partial, 0);
        assert_near(masked_length("true", -12 + eighths / 8.0, &partial), 8 + eighths / 8.0, 1e-6);
        assert_int_equal(partial, 1);
    }
}

/* The ratio of the most to the least light that a small polished ball shows as it moves across a pixel. */
static double sparkle(const char *option) {
    double least = INFINITY, most = 0;
    for (int step = 0; step < 4; step++) {
        const frame picture = render(
            "%s, 'meshes': {" SHAPES
            "}, 'lights': {'sun': {'direction': [0, 0, -1]}}, 'materials': {'it': {'metallic': 1, 'roughness': 0.1}},"
            "'nodes': [{'mesh': 'ball', 'material': 'it', 'scale': 12, 'translation': [%g, %g, 0]}]",
            pixel_view(16, 16, text("'specular_antialiasing': %s", option)), 8 + step / 6.0, -8 - step / 6.0);
        double total = 0;
        FOR_EACH_PIXEL (x, y, picture)
            total += AT(picture, hdr, x, y)[0];
        least = fmin(least, total);
        most = fmax(most, total);
    }
    return most / least;
}

static void specular_antialiasing_steadies_a_small_highlight(void **state) {
    (void)state;
    assert_true(sparkle("false") > 50);
    assert_true(sparkle("true") < 1.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anisotropic_filtering_keeps_detail_across_the_slant),
        cmocka_unit_test(anisotropic_filtering_averages_along_the_slant),
        cmocka_unit_test(alpha_to_coverage_puts_a_masks_edge_between_pixels),
        cmocka_unit_test(specular_antialiasing_steadies_a_small_highlight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
