#include "meshes.h"

static void all_sixteen_bits_count(void **state) {
    (void)state;
    static const uint16_t VALUES[] = {0, 1, 2, 30000, 30001, 65535};
    write_heights("deep.png", 3, 2, VALUES);
    const soup mesh = soup_of("'terrain': {'file': 'deep.png', 'size': [4, 6], 'height': 65535}");
    assert_int_equal(mesh.triangle_count, 4);
    for (int i = 0; i < 6; i++)
        assert_true(has_vertex(mesh, 2 * (i % 3) - 2, VALUES[i], i < 3 ? -3 : 3));
    FOR_EACH_CORNER (c, mesh)
        assert_vector(c->position, 4 * c->u - 2, c->position.y, 6 * c->v - 3);
}

static void a_ramp_has_one_normal_at_any_resolution(void **state) {
    (void)state;
    uint8_t pixels[3][6][4] = {0};
    for (int i = 0; i < 18; i++)
        pixels[i / 6][i % 6][0] = (uint8_t)(51 * (i % 6)), pixels[i / 6][i % 6][3] = 255;
    write_texture("ramp.png", 6, 3, pixels);
    const tsr_box usual = box_of(soup_of("'terrain': 'ramp.png'"));
    assert_vector(usual.min, -0.5, 0, -0.2);
    assert_vector(usual.max, 0.5, 0.15, 0.2);
    const soup mesh = soup_of("'terrain': {'file': 'ramp.png', 'height': 0.75, 'segments': 10}");
    assert_int_equal(mesh.triangle_count, 2 * 10 * 4);
    assert_int_equal(open_edges(mesh), 2 * (10 + 4));
    assert_near(volume_of(mesh), 0.4 * 0.375 / 3, 1e-6);
    FOR_EACH_CORNER (c, mesh)
        assert_vector(c->normal, -0.6, 0.8, 0);
}

static void layers_blend_by_their_weights_and_tile_alone(void **state) {
    (void)state;
    static const uint8_t WEIGHTS[6][4] = {{0},           {255},          {51, 102},
                                          {0, 255, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}};
    static const uint8_t STRIPES[2][4] = {{255, 255, 255, 255}, {0, 0, 0, 255}};
    write_texture("weights.png", 6, 1, WEIGHTS);
    write_texture("stripes.png", 2, 1, STRIPES);
    const frame picture = render(
        "%s, 'meshes': {" SHAPES "}, 'nodes': [%s], 'materials': {'m': {'type': 'unlit',"
        "'color': [0.5, 0.5, 0.5], 'uv_scale': 7, 'layer_weights': {'file': 'weights.png', 'filter': 'nearest'},"
        "'layers': [{'color': [1, 0, 0]}, {'color': [0, 1, 0]}, {'color': [0, 0, 1]},"
        "           {'texture': {'file': 'stripes.png', 'filter': 'nearest'}, 'uv_scale': 12}]}}",
        pixel_view(24, 4, "'msaa': 1"), card("m", 0, 0, 24, 4, 0));
    assert_color(AT(picture, hdr, 1, 1), tsr_v3(0.5, 0.5, 0.5), 1e-3);
    assert_color(AT(picture, hdr, 5, 1), tsr_v3(1, 0, 0), 1e-3);
    assert_color(AT(picture, hdr, 9, 1), tsr_v3(0.4, 0.6, 0.2), 1e-3);
    assert_color(AT(picture, hdr, 13, 1), tsr_v3(0, 0.5, 0.5), 1e-3);
    for (int x = 16; x < 24; x++)
        assert_color(AT(picture, hdr, x, 1), tsr_v3(!(x % 2), !(x % 2), !(x % 2)), 1e-3);
}

static void the_weight_map_does_not_wrap_around(void **state) {
    (void)state;
    write_texture("halves.png", 2, 1, (uint8_t[2][4]){{255, 255, 255, 255}, {0, 0, 0, 255}});
    const frame picture =
        render("%s, 'meshes': {" SHAPES "}, 'nodes': [%s], 'materials': {'m': {'type': 'unlit',"
               "'layer_weights': 'halves.png', 'layers': [{'color': [1, 0, 0]}]}}",
               pixel_view(16, 2, "'msaa': 1"), card("m", 0, 0, 16, 2, 0));
    assert_pixel(AT(picture, pixels, 0, 0), 255, 0, 0, 255);
    assert_pixel(AT(picture, pixels, 15, 0), 255, 255, 255, 255);
}

static void the_height_map_is_among_the_files_of_the_scene(void **state) {
    (void)state;
    write_heights("dot.png", 1, 1, (uint16_t[]){9});
    tsr_scene *scene = good_scene("{'meshes': {'m': {'terrain': 'dot.png'}}}");
    assert_int_equal(scene->files.count, 1);
    assert_contains(scene->files.items[0], "dot.png");
    tsr_scene_free(scene);
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_heights("dot.png", 1, 1, (uint16_t[]){9});
    scratch_text("notes.png", "no picture");
    assert_refused("'terrain': {'file': 'dot.png', 'segments': 6000}",
                   "6000 segments would make 72000000 triangles");
    assert_refused("'terrain': 'notes.png'", "notes.png: not a PNG");
    assert_refused("'terrain': 'absent.png'", "absent.png");
    assert_refused("'terrain': {'height': 2}", "terrain: expected \"file\" in it");
    tsr_error err;
    assert_null(try_scene(
        "{'materials': {'m': {'layer_weights': 'dot.png', 'layers': [{}, {}, {}, {}, {}]}}}", NULL, &err));
    assert_contains(err.message, "layers: expected from 1 to 4 layers, not 5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_sixteen_bits_count),
        cmocka_unit_test(a_ramp_has_one_normal_at_any_resolution),
        cmocka_unit_test(layers_blend_by_their_weights_and_tile_alone),
        cmocka_unit_test(the_weight_map_does_not_wrap_around),
        cmocka_unit_test(the_height_map_is_among_the_files_of_the_scene),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
