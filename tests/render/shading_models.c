/* Flat, Gouraud, Blinn-Phong, toon and matcap shading, and light maps, against their formulas. */
#include "support/frames.h"

#include <string.h>

static const eye FROM = {{{1, 2, 2}}, {{0, 0, 0}}, 50};

static tsr_vec3 grey(double x) {
    return tsr_v3(x, x, x);
}

/* A card of 64 x 64 pixels whose normals lean left at its left edge and right at its right. */
static frame bent_card(const char *material, const char *light) {
    return render("%s, 'lights': {'it': {%s}}, 'materials': {'it': {%s}}, 'nodes': [%s],"
                  "'meshes': {'card': {'positions': [[0, 0, 0], [0, -1, 0], [1, 0, 0], [1, -1, 0]],"
                  "  'topology': 'strip', 'normals': [[-3, 0, 4], [-3, 0, 4], [3, 0, 4], [3, 0, 4]]}}",
                  pixel_view(64, 64, "'msaa': 4"), light, material,
                  "{'mesh': 'card', 'material': 'it', 'scale': 64}");
}

static tsr_vec3 bent_normal(int x) {
    return tsr_v3_unit(tsr_v3(3 * ((x + 0.5) / 32 - 1), 0, 4));
}

static void each_way_of_shading_uses_its_own_normals(void **state) {
    (void)state;
    const char *light = "'direction': [-5, 0, -12]";
    const tsr_vec3 L = tsr_v3(5 / 13.0, 0, 12 / 13.0);
    const frame flat = bent_card("'type': 'phong', 'shading': 'flat'", light),
                gouraud = bent_card("'type': 'phong', 'shading': 'gouraud'", light),
                pixel = bent_card("'type': 'phong', 'shading': 'pixel'", light);
    FOR_EACH_PIXEL (x, y, flat) {
        assert_color(AT(flat, hdr, x, y), grey(L.z), 1e-4);
        assert_color(AT(gouraud, hdr, x, y), grey((33 + 30 * (x + 0.5) / 64) / 65), 0.008);
        assert_color(AT(pixel, hdr, x, y), grey(tsr_v3_dot(bent_normal(x), L)), 1e-4);
    }
}

static void gouraud_shading_sees_only_what_reaches_a_vertex(void **state) {
    (void)state;
    const char *shiny = "'type': 'phong', 'color': [0, 0, 0], 'specular': [1, 1, 1], 'shininess': 20";
    assert_true(AT(bent_card(shiny, "'direction': [0, 0, -1]"), hdr, 32, 9)[0] > 0.95);
    const frame dull = bent_card(text("%s, 'shading': 'gouraud'", shiny), "'direction': [0, 0, -1]");
    assert_color(AT(dull, hdr, 32, 9), grey(0), 1e-4);

    /* This reaches the top left corner alone, with N.L = 0.8 and a fade of 15/16. */
    const frame corner = bent_card("'type': 'phong', 'shading': 'gouraud'",
                                   "'type': 'point', 'position': [0, 0, 1], 'range': 2");
    assert_color(AT(corner, hdr, 20, 20), grey(0.75 * (1 - 41 / 64.0)), 1e-3);
}

static void blinn_highlights_follow_the_half_vector(void **state) {
    (void)state;
    const tsr_vec3 L = {{-0.48, 0.6, -0.64}};
    const frame picture =
        render("'output': {'width': 200, 'height': 130}, %s, 'meshes': {" SHAPES "},"
               "'lights': {'sun': {'direction': [0.48, -0.6, 0.64]}}, 'materials': {'it': {'type': 'phong',"
               "  'highlight': 'blinn', 'color': [0, 0, 0], 'specular': [1, 1, 1], 'shininess': 150}},"
               "'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 99}]",
               camera_at(FROM));
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 H = tsr_v3_unit(tsr_v3_sub(L, tsr_v3_unit(ray_through(FROM, picture, x, y))));
        assert_color(AT(picture, hdr, x, y), grey(pow(H.y, 150)), 1e-3);
    }
}

static void toon_light_comes_in_bands_with_smooth_edges(void **state) {
    (void)state;
    const char *light = "'direction': [-4, 0, -3]";
    const tsr_vec3 L = tsr_v3(0.8, 0, 0.6);
    const frame hard = bent_card("'type': 'toon', 'bands': 4, 'band_softness': 0", light),
                soft = bent_card("'type': 'toon', 'bands': 4, 'band_softness': 1", light);
    int on_edges = 0;
    for (int x = 0; x < 64; x++) {
        const double NoL = tsr_v3_dot(bent_normal(x), L);
        assert_color(AT(soft, hdr, x, 7), grey(NoL), 1e-4);
        if (fabs(AT(hard, hdr, x, 7)[0] - round(3 * NoL) / 3) < 1e-5) continue;
        assert_true(fabs(3 * NoL - floor(3 * NoL) - 0.5) < 0.04);
        on_edges++;
    }
    assert_in_range(on_edges, 2, 6);
}

static void a_toon_highlight_ends_at_half_strength(void **state) {
    (void)state;
    const frame picture =
        bent_card("'type': 'toon', 'color': [0, 0, 0], 'specular': [1, 1, 1], 'shininess': 6",
                  "'direction': [0, 0, -1]");
    for (int x = 0; x < 64; x++) {
        const double phong = pow(2 * pow(bent_normal(x).z, 2) - 1, 6);
        if (fabs(phong - 0.5) > 0.06) assert_color(AT(picture, hdr, x, 7), grey(phong > 0.5), 1e-5);
    }
}

static void a_matcap_shows_its_picture_on_a_ball(void **state) {
    (void)state;
    uint8_t texels[16][16][4];
    for (int i = 0; i < 256; i++)
        memcpy(texels[i / 16][i % 16], (uint8_t[]){i % 16 < 8 ? 0 : 255, i / 16 < 8 ? 0 : 255, 255, 255}, 4);
    write_texture("ball.png", 16, 16, texels);
    const frame picture =
        render("%s, 'meshes': {" SHAPES "}, 'lights': {'sun': {'intensity': 9}},"
               "'materials': {'it': {'type': 'matcap', 'matcap': 'ball.png', 'color': [1, 1, 0.5]}},"
               "'nodes': [{'mesh': 'ball', 'material': 'it', 'scale': 60, 'translation': [32, -32, 0],"
               "           'rotation': [50, 70, 10]}]",
               pixel_view(64, 64, "'msaa': 1"));
    for (int right = 0; right < 2; right++)
        for (int low = 0; low < 2; low++)
            assert_color(AT(picture, hdr, 20 + 24 * right, 20 + 24 * low), tsr_v3(right, low, 0.5), 1e-3);
}

static frame baked_card(const char *type, const char *uvs) {
    write_texture("light.png", 2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
    return render("%s, 'lights': {'sky': {'type': 'ambient', 'intensity': 0.25}}, 'nodes': [%s],"
                  "'materials': {'it': {'type': '%s', 'color': [0.5, 0.5, 0.5], 'uv_scale': 7,"
                  "                     'light_map': 'light.png', 'light_map_intensity': 3}},"
                  "'meshes': {'card': {'positions': [[0, 0, 0], [0, -1, 0], [1, 0, 0], [1, -1, 0]],"
                  "  'topology': 'strip', 'uvs': [[0, 0], [0, 1], [1, 0], [1, 1]] %s}}",
                  pixel_view(64, 64, "'msaa': 4"), card("it", 0, 0, 64, 64, 0), type, uvs);
}

static void a_light_map_adds_light_by_the_second_coordinates(void **state) {
    (void)state;
    const char *turned = ", 'second_uvs': [[0, 0], [1, 0], [0, 1], [1, 1]]";
    const frame lit = baked_card("pbr", turned), unlit = baked_card("unlit", turned),
                first = baked_card("phong", "");
    assert_color(AT(lit, hdr, 63, 0), tsr_v3(1.625, 0.125, 0.125), 1e-3);
    assert_color(AT(lit, hdr, 0, 63), tsr_v3(0.125, 1.625, 0.125), 1e-3);
    assert_color(AT(unlit, hdr, 63, 0), tsr_v3(1.5, 0, 0), 1e-3);
    assert_color(AT(unlit, hdr, 0, 63), tsr_v3(0, 1.5, 0), 1e-3);
    assert_color(AT(first, hdr, 63, 0), tsr_v3(0.125, 1.625, 0.125), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_shading_uses_its_own_normals),
        cmocka_unit_test(gouraud_shading_sees_only_what_reaches_a_vertex),
        cmocka_unit_test(blinn_highlights_follow_the_half_vector),
        cmocka_unit_test(toon_light_comes_in_bands_with_smooth_edges),
        cmocka_unit_test(a_toon_highlight_ends_at_half_strength),
        cmocka_unit_test(a_matcap_shows_its_picture_on_a_ball),
        cmocka_unit_test(a_light_map_adds_light_by_the_second_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
