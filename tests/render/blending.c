/* Blended and masked surfaces. */
#include "support/frames.h"

#define PANES                                                                                                \
    "'meshes': {" SHAPES "}, 'materials': {'red': {'type': 'unlit', 'color': [1, 0, 0], 'opacity': 0.5},"    \
    "  'green': {'type': 'unlit', 'color': [0, 1, 0], 'opacity': 0.25},"                                     \
    "  'blue': {'type': 'unlit', 'color': [0, 0, 1], 'opacity': 0.75}, 'white': {'type': 'unlit'},"          \
    "  'mist': {'type': 'unlit', 'opacity': 0.02}}"

static void layers_blend_by_depth_in_any_order(void **state) {
    (void)state;
    /* Red, then green, then a white wall that hides blue. */
    const char *cards[] = {card("red", 0, 0, 20, 20, 3), card("green", 0, 0, 20, 20, 2),
                           card("white", 0, 0, 20, 20, 1), card("blue", 0, 0, 20, 20, 0)};
    for (int order = 0; order < 24; order++) {
        const char *rest[4], *nodes = "";
        memcpy(rest, cards, sizeof cards);
        for (int left = 4, digits = order; left > 0; digits /= left--) {
            nodes = append(nodes, rest[digits % left]);
            rest[digits % left] = rest[left - 1];
        }
        const frame picture =
            render("%s, 'nodes': [%s]," PANES, pixel_view(20, 20, text("'msaa': %d", 1 << order % 5)), nodes);
        FOR_EACH_PIXEL (x, y, picture)
            assert_color(AT(picture, hdr, x, y), tsr_v3(0.5 + 0.375, 0.125 + 0.375, 0.375), 1e-6);
    }
}

static void crossing_panes_are_ordered_sample_by_sample(void **state) {
    (void)state;
    /* Blue is in front where x < 10.25. */
    const char *red = card("red", 0, 0, 20, 8, 0);
    const char *blue = "{'mesh': 'card', 'material': 'blue',"
                       " 'matrix': [20, 0, -20, 0, 0, 8, 0, 0, 0, 0, 1, 0, 0, 0, 10.25, 1]}";
    for (int order = 0; order < 2; order++) {
        const frame picture = render("%s, 'nodes': [%s, %s]," PANES, pixel_view(20, 8, "'msaa': 4"),
                                     order ? red : blue, order ? blue : red);
        FOR_EACH_PIXEL (x, y, picture) {
            const double blue_first = x < 10 ? 1 : x == 10 ? 0.25 : 0;
            assert_color(AT(picture, hdr, x, y),
                         tsr_v3(0.5 - 0.375 * blue_first, 0, 0.375 + 0.375 * blue_first), 1e-6);
        }
    }
}

static void panes_that_share_a_pixel_but_no_sample_do_not_mix(void **state) {
    (void)state;
    const frame picture = render("%s, 'nodes': [%s, %s, %s]," PANES, pixel_view(1, 1, "'msaa': 4"),
                                 card("red", 0, 0, 0.5, 1, 2), card("blue", 0.5, 0, 0.5, 1, 1),
                                 card("white", 0.75, 0, 0.25, 1, 0));
    assert_color(picture.hdr[0], tsr_v3(0.25 + 0.0625, 0.0625, 0.375 + 0.0625), 1e-6);
    assert_near(picture.hdr[0][3], (0.5 + 0.5 + 0.75 + 1) / 4, 1e-6);
}

static void no_layer_is_dropped_from_a_deep_stack(void **state) {
    (void)state;
    const char *nodes = "";
    for (int i = 0; i < 90; i++)
        nodes = append(nodes, card("mist", 0, 0, i + 1, 4, i * 37 % 90));
    const frame picture = render("%s, 'nodes': [%s]," PANES, pixel_view(90, 4, "'msaa': 2"), nodes);
    FOR_EACH_PIXEL (x, y, picture)
        assert_near(AT(picture, hdr, x, y)[3], 1 - pow(0.98, 90 - x), 1e-5);
}

static void a_deep_shuffled_stack_blends_by_depth_then_by_scene_order(void **state) {
    (void)state;
    enum { PANE_COUNT = 75, DEPTHS = 25 };
    const char *const colors[] = {"red", "green", "blue"};
    const char *nodes = "", *materials = "";
    for (int c = 0; c < 3; c++)
        materials =
            append(materials, text("'%s': {'type': 'unlit', 'color': [%d, %d, %d], 'opacity': 0.03125}",
                                   colors[c], c == 0, c == 1, c == 2));
    /* Each slants up to the same near edge, so their boxes give no hint of their order. */
    for (int i = 0; i < PANE_COUNT; i++) {
        const int depth = i * 7 % DEPTHS;
        nodes = append(nodes, text("{'mesh': 'card', 'material': '%s', 'matrix': [%d, 0, 0, 0, 0, 64, %d, 0,"
                                   " 0, 0, 1, 0, 0, 0, %d, 1]}",
                                   colors[i % 3], 16 >> depth % 3, depth, -depth));
    }
    for (int samples = 1; samples <= 16; samples *= 4) {
        const frame picture = render("%s, 'nodes': [%s], 'meshes': {" SHAPES "}, 'materials': {%s}",
                                     pixel_view(16, 4, text("'msaa': %d", samples)), nodes, materials);
        FOR_EACH_PIXEL (x, y, picture) {
            tsr_vec3 expected = tsr_v3(0, 0, 0);
            for (int depth = DEPTHS - 1; depth >= 0; depth--) {
                for (int i = PANE_COUNT - 1; i >= 0; i--) {
                    if (i * 7 % DEPTHS != depth || x >= 16 >> depth % 3) continue;
                    expected = tsr_v3_scale(expected, 1 - 0.03125);
                    expected.at[i % 3] += 0.03125;
                }
            }
            assert_color(AT(picture, hdr, x, y), expected, 1e-5);
        }
    }
}

static void a_pane_blends_with_the_background_in_linear_light(void **state) {
    (void)state;
    const frame picture = render("%s, 'nodes': [%s]," PANES, pixel_view(1, 1, "'background': '#00ff00'"),
                                 card("red", 0, 0, 1, 1, 0));
    assert_pixel(picture.pixels[0], 188, 188, 0, 255);
}

static void alpha_counts_as_the_material_says(void **state) {
    (void)state;
    static const uint8_t TEXELS[4][4] = {
        {255, 0, 0, 0}, {255, 0, 0, 102}, {255, 0, 0, 153}, {255, 0, 0, 255}};
    static const struct {
        const char *keys;
        double alphas[4];
    } CASES[] = {
        {"'alpha_mode': 'opaque', 'opacity': 0.5", {1, 1, 1, 1}},
        {"'alpha_mode': 'mask'", {0, 0, 1, 1}},
        {"'alpha_mode': 'mask', 'alpha_cutoff': 0", {1, 1, 1, 1}},
        {"'alpha_mode': 'mask', 'alpha_cutoff': 0.39", {0, 1, 1, 1}},
        {"'alpha_mode': 'mask', 'alpha_cutoff': 1", {0, 0, 0, 1}},
        {"'alpha_mode': 'mask', 'opacity': 0.7", {0, 0, 0, 1}},
        {"'alpha_mode': 'blend'", {0, 0.4, 0.6, 1}},
        {"'opacity': 0.5", {0, 0.2, 0.3, 0.5}},
    };
    write_texture("alpha.png", 4, 1, TEXELS);
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        const frame picture =
            render("%s, 'nodes': [%s, %s], 'meshes': {" SHAPES
                   "}, 'materials': {'wall': {'type': 'unlit', 'color': [0, 1, 0]},"
                   "  'it': {'type': 'unlit', 'texture': {'file': 'alpha.png', 'filter': 'nearest'}, %s}}",
                   pixel_view(72, 20, "'msaa': 4"), card("it", 0, 0, 72, 20, 1),
                   card("wall", 0, 0, 72, 20, 0), CASES[i].keys);
        FOR_EACH_PIXEL (x, y, picture) {
            const double alpha = CASES[i].alphas[x / 18];
            assert_color(AT(picture, hdr, x, y), tsr_v3(alpha, 1 - alpha, 0), 1e-4);
        }
    }
}

static frame add_light_over(const char *output, const char *behind) {
    return render("%s, 'meshes': {" SHAPES "}, 'materials': {'black': {'type': 'unlit', 'color': [0, 0, 0]},"
                  "'glow': {'type': 'unlit', 'color': [0.4, 0.2, 0], 'opacity': 0.5, 'alpha_mode': 'add'}},"
                  "'nodes': [%s%s, %s]",
                  pixel_view(8, 8, output), behind, card("glow", 0, 0, 8, 8, 1), card("glow", 0, 0, 8, 8, 2));
}

static void added_light_hides_nothing_and_brings_its_own_alpha(void **state) {
    (void)state;
    const uint8_t *on_grey = add_light_over("'background': [0.1, 0.1, 0.1]", "").pixels[9];
    for (int c = 0; c < 3; c++)
        assert_near(on_grey[c], code_from_linear(0.5 - 0.2 * c), 0.51);
    const uint8_t *clear = add_light_over("'background': 'transparent'", "").pixels[9];
    assert_pixel(clear, 255, 188, 0, 102);
    const char *output = "'background': [0, 0, 0], 'tonemap': 'aces'";
    const frame on_card = add_light_over(output, text("%s,", card("black", 0, 0, 8, 8, 0)));
    assert_true(on_card.pixels[9][0] > 100);
    assert_int_equal(code_difference(add_light_over(output, ""), on_card), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(added_light_hides_nothing_and_brings_its_own_alpha),
        cmocka_unit_test(layers_blend_by_depth_in_any_order),
        cmocka_unit_test(crossing_panes_are_ordered_sample_by_sample),
        cmocka_unit_test(panes_that_share_a_pixel_but_no_sample_do_not_mix),
        cmocka_unit_test(no_layer_is_dropped_from_a_deep_stack),
        cmocka_unit_test(a_deep_shuffled_stack_blends_by_depth_then_by_scene_order),
        cmocka_unit_test(a_pane_blends_with_the_background_in_linear_light),
        cmocka_unit_test(alpha_counts_as_the_material_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
