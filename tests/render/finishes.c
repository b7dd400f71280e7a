/* glTF's material extensions, against their specifications' formulas in doubles. */
#include "base/limit.h"
#include "base/maths.h"
#include "support/frames.h"

static const eye FROM = {{{1, 2, 2}}, {{0, 0, 0}}, 50};
static const tsr_vec3 TO_LIGHT = {{-0.48, 0.6, -0.64}};

/* Cosines at a point of the floor, whose u runs along +X. */
typedef struct angles {
    tsr_vec3 L, V, H;
    double VoH;
} angles;

static double distribution(tsr_vec3 H, double along_x, double along_z) {
    return 1 /
           (TSR_PI * along_x * along_z * pow(pow(H.x / along_x, 2) + pow(H.z / along_z, 2) + H.y * H.y, 2));
}

static double masking(tsr_vec3 v, double along_x, double along_z) {
    return 1 / (v.y + tsr_v3_length(tsr_v3(v.x * along_x, v.y, v.z * along_z)));
}

static double lobe(const angles *a, double along_x, double along_z) {
    return distribution(a->H, along_x, along_z) * masking(a->L, along_x, along_z) *
           masking(a->V, along_x, along_z);
}

static double schlick(double f0, double f90, double cosine) {
    return f0 + (f90 - f0) * pow(1 - cosine, 5);
}

/* With a grey of 0.5 and a roughness of 0.5. */
static double dielectric(const angles *a, double f0, double f90) {
    const double fresnel = schlick(f0, f90, a->VoH);
    return (1 - fresnel) * 0.5 / TSR_PI + fresnel * lobe(a, 0.25, 0.25);
}

static void assert_brdf(const char *material, double (*brdf)(const angles *), double tolerance) {
    const frame picture = render(
        "'output': {'width': 24, 'height': 16}, %s, 'meshes': {" SHAPES
        "}, 'lights': {'sun': {'direction': %s}},"
        "'materials': {'it': {'color': [0.5, 0.5, 0.5], %s}}, 'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 99}]",
        camera_at(FROM), vector(tsr_v3_scale(TO_LIGHT, -1)), material);
    FOR_EACH_PIXEL (x, y, picture) {
        angles a = {TO_LIGHT, tsr_v3_unit(tsr_v3_scale(ray_through(FROM, picture, x, y), -1))};
        a.H = tsr_v3_unit(tsr_v3_add(a.L, a.V));
        a.VoH = tsr_v3_dot(a.V, a.H);
        const double expected = TSR_PI * brdf(&a) * a.L.y;
        assert_color(AT(picture, hdr, x, y), tsr_v3(expected, expected, expected), tolerance);
    }
}

static double diamond(const angles *a) {
    return dielectric(a, pow(1.4 / 3.4, 2), 1);
}

static double dulled(const angles *a) {
    return dielectric(a, 0.04 * 3 * 0.4, 0.4);
}

static void ior_and_specular_set_the_fresnel_term(void **state) {
    (void)state;
    assert_brdf("'ior': 2.4", diamond, 1e-3);
    assert_brdf("'specular_strength': 0.4, 'specular_color': [3, 3, 3]", dulled, 1e-3);
    write_texture("faint.png", 1, 1, (uint8_t[]){0, 0, 0, 102});
    assert_brdf("'specular_strength_texture': 'faint.png', 'specular_color': [3, 3, 3]", dulled, 1e-3);
}

static double varnished(const angles *a) {
    const double share = 0.8 * schlick(0.04, 1, a->V.y);
    return (1 - share) * dielectric(a, 0.04, 1) + share * lobe(a, 0.16, 0.16);
}

static void clearcoat_lies_over_the_base(void **state) {
    (void)state;
    assert_brdf("'clearcoat': 0.8, 'clearcoat_roughness': 0.4", varnished, 1e-3);
    write_texture("coat.png", 1, 1, (uint8_t[]){204, 102, 0, 255});
    assert_brdf("'clearcoat_texture': 'coat.png', 'clearcoat_roughness_texture': 'coat.png'", varnished,
                1e-3);
}

static double brushed_along_x(const angles *a) {
    return schlick(0.5, 1, a->VoH) * lobe(a, 0.25 + 0.75 * 0.36, 0.25);
}

static double brushed_along_z(const angles *a) {
    return schlick(0.5, 1, a->VoH) * lobe(a, 0.25, 0.25 + 0.75 * 0.36);
}

static void anisotropy_stretches_along_its_direction(void **state) {
    (void)state;
    assert_brdf("'metallic': 1, 'anisotropy': 0.6", brushed_along_x, 1e-3);
    assert_brdf("'metallic': 1, 'anisotropy': 0.6, 'anisotropy_angle': 90", brushed_along_z, 1e-3);
    write_texture("grain.png", 1, 1, (uint8_t[]){128, 255, 153, 255});
    assert_brdf("'metallic': 1, 'anisotropy_texture': 'grain.png'", brushed_along_z, 0.01);
}

static double velvet(const angles *a) {
    const double per_alpha = 1 / 0.64,
                 fibres = (2 + per_alpha) * pow(1 - a->H.y * a->H.y, per_alpha / 2) / (2 * TSR_PI);
    return 0.7 * fibres / (4 * (a->L.y + a->V.y - a->L.y * a->V.y));
}

static void sheen_has_the_lobe_of_fibres(void **state) {
    (void)state;
    const frame picture = render(
        "'output': {'width': 24, 'height': 16}, %s, 'meshes': {" SHAPES
        "}, 'lights': {'sun': {'direction': [-0.6, -0.28, -0.75]}},"
        "'materials': {'it': {'color': [0, 0, 0], 'specular_strength': 0, 'sheen': [0.7, 0, 0], 'sheen_roughness': 0.8}},"
        "'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 99}]",
        camera_at(FROM));
    FOR_EACH_PIXEL (x, y, picture) {
        angles a = {tsr_v3_unit(tsr_v3(0.6, 0.28, 0.75)),
                    tsr_v3_unit(tsr_v3_scale(ray_through(FROM, picture, x, y), -1))};
        a.H = tsr_v3_unit(tsr_v3_add(a.L, a.V));
        assert_color(AT(picture, hdr, x, y), tsr_v3(TSR_PI * velvet(&a) * a.L.y, 0, 0), 2e-4);
    }
}

static const float *film_head_on(double thickness) {
    return render(
               "%s, 'meshes': {" SHAPES "}, 'nodes': [%s], 'lights': {'sun': {'direction': [0, 0, -1]}},"
               "'materials': {'it': {'color': [0, 0, 0], 'roughness': 1, 'iridescence': 1, 'iridescence_ior': 1.225, 'iridescence_thickness': %g}}",
               pixel_view(1, 1, "'msaa': 1"), card("it", -1, -1, 3, 3, 0), thickness)
        .hdr[0];
}

/* A film whose index is the root of the base's is a lens coating: at a quarter of a wave it cancels the
 * reflection of that colour, and at half a wave it is as if absent. */
static void a_quarter_wave_film_cancels_green(void **state) {
    (void)state;
    const double quarter = 545 / 1.225 / 4, bare = 0.04 / 4;
    assert_near(film_head_on(0)[1], bare, 1e-5);
    assert_near(film_head_on(quarter)[1], 0, 0.03 * bare);
    assert_near(film_head_on(2 * quarter)[1], bare, 0.05 * bare);
    assert_true(film_head_on(quarter)[2] > 0.08 * bare);
}

/* Glass before a wall that is white to the right of x = 32. */
static frame render_pane(const char *output, const char *glass, const char *placement) {
    return render(
        "%s, 'meshes': {" SHAPES
        "}, 'lights': {}, 'materials': {'wall': {'type': 'unlit'}, 'glass': {'transmission': 1, 'specular_strength': 0, %s}},"
        "'nodes': [%s, {'mesh': 'plane', 'material': 'glass', 'translation': [32, -32, 0], 'scale': 100, %s}]",
        pixel_view(64, 64, output), glass, card("wall", 32, 0, 32, 64, -90), placement);
}

static void glass_bends_light_by_snells_law(void **state) {
    (void)state;
    const frame picture =
        render_pane("'msaa': 1", "'roughness': 0, 'thickness': 0.3, 'ior': 1.5", "'rotation': [90, 40, 0]");
    /* The face leans to +X, so the ray is bent toward -X, and finds the wall only from farther right. */
    const double angle = 40 * TSR_PI / 180, shift = 30 * sin(angle - asin(sin(angle) / 1.5));
    double dark = 0;
    for (int x = 0; x < 64; x++)
        dark += 1 - AT(picture, hdr, x, 32)[0];
    assert_near(dark, 32 + shift, 0.02);
}

static void glass_tints_by_its_colour_and_by_beers_law(void **state) {
    (void)state;
    const char *glass =
        "'roughness': 0, 'color': [1, 1, 0.5], 'thickness': 0.06, 'attenuation_color': [1, 0.5, 1], 'attenuation_distance': 2";
    const frame picture = render_pane("'background': [0.2, 0.2, 0.2]", glass, "'rotation': [90, 0, 0]");
    assert_color(AT(picture, hdr, 50, 32), tsr_v3(1, 0.125, 0.5), 1e-3);
    assert_color(AT(picture, hdr, 10, 32), tsr_v3(0.2, 0.025, 0.1), 1e-3);
}

static void glass_lets_a_transparent_background_through(void **state) {
    (void)state;
    const frame picture =
        render_pane("'background': 'transparent'", "'roughness': 0, 'color': [0.75, 0.75, 0.75]",
                    "'rotation': [90, 0, 0]");
    assert_pixel(AT(picture, pixels, 10, 32), 0, 0, 0, 64);
    assert_pixel(AT(picture, pixels, 50, 32), 225, 225, 225, 255);
}

/* Panes that each start 40 pixels further right, in the order of the scene or against it. */
static frame render_panes(const char *output, int count, int step) {
    const char *nodes = "";
    for (int i = 0; i < count; i++)
        nodes = append(nodes, card("glass", 40 * i + 0.5, 0, 300, 8, step * i));
    return render(
        "%s, 'meshes': {" SHAPES "}, 'lights': {}, 'nodes': [%s],"
        "'materials': {'glass': {'transmission': 1, 'specular_strength': 0, 'roughness': 0, 'color': [0.5, 0.8, 0.9]}}",
        pixel_view(200, 8, output), nodes);
}

static void glass_shows_the_glass_behind_it(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const frame picture =
            render_panes(text("'background': [1, 1, 1], 'msaa': %d", i / 2 ? 8 : 1), 5, i % 2 ? 5 : -5);
        for (int panes = 1; panes <= 5; panes++) {
            const int shown = TSR_MIN(panes, TSR_MAX_GLASS_LAYERS);
            assert_color(AT(picture, hdr, 40 * panes - 20, 4),
                         tsr_v3(pow(0.5, shown), pow(0.8, shown), pow(0.9, shown)), 2e-3);
        }
    }
    /* Over white, the tint is the same. */
    const frame clear = render_panes("'background': 'transparent'", 2, 5);
    const float *color = AT(clear, hdr, 60, 4);
    assert_true(color[3] < 0.9);
    assert_near(color[1] + 1 - color[3], 0.8 * 0.8, 2e-3);
}

static void a_hole_in_masked_glass_is_no_layer(void **state) {
    (void)state;
    write_texture("half.png", 2, 1, (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0});
    const char *glass = "'transmission': 1, 'specular_strength': 0, 'roughness': 0, 'color': [0.5, 0.5, 0.5]";
    for (int z = -5; z <= 5; z += 10) {
        const frame picture =
            render("%s, 'meshes': {" SHAPES "}, 'lights': {}, 'nodes': [%s, %s],"
                   "'materials': {'whole': {%s}, 'cut': {%s, 'texture': 'half.png', 'alpha_mode': 'mask'}}",
                   pixel_view(16, 4, "'background': [1, 1, 1]"), card("whole", 0, 0, 16, 4, 0),
                   card("cut", 0, 0, 16, 4, z), glass, glass);
        assert_near(AT(picture, hdr, 4, 2)[0], 0.25, 2e-3);
        assert_near(AT(picture, hdr, 12, 2)[0], 0.5, 2e-3);
    }
}

static void a_hollow_box_has_two_walls_and_a_solid_one_tints_once(void **state) {
    (void)state;
    static const char *const KINDS[] = {"'thickness': 0", "'thickness': 1", "'double_sided': false"};
    for (int i = 0; i < 3; i++) {
        const frame picture = render(
            "%s, 'meshes': {" SHAPES "}, 'lights': {},"
            "'materials': {'glass': {'transmission': 1, 'specular_strength': 0, 'roughness': 0, 'color': [0.5, 0.5, 0.5], %s}},"
            "'nodes': [{'mesh': 'box', 'material': 'glass', 'translation': [8, -8, 0], 'scale': 10}]",
            pixel_view(16, 16, "'background': [1, 1, 1]"), KINDS[i]);
        assert_near(AT(picture, hdr, 8, 8)[0], i ? 0.5 : 0.25, 2e-3);
    }
}

static void rougher_glass_blurs_more_and_loses_no_light(void **state) {
    (void)state;
    double before = 0;
    for (int tenths = 5; tenths <= 9; tenths += 2) {
        const frame picture =
            render_pane("'msaa': 1", text("'roughness': 0.%d", tenths), "'rotation': [90, 0, 0]");
        double spilt = 0, total = 0;
        for (int x = 0; x < 64; x++) {
            spilt += x < 32 ? AT(picture, hdr, x, 32)[0] : 0;
            total += AT(picture, hdr, x, 32)[0];
        }
        assert_near(total, 32, 0.05);
        assert_true(spilt > 1.5 * before + 0.1);
        before = spilt;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ior_and_specular_set_the_fresnel_term),
        cmocka_unit_test(clearcoat_lies_over_the_base),
        cmocka_unit_test(anisotropy_stretches_along_its_direction),
        cmocka_unit_test(sheen_has_the_lobe_of_fibres),
        cmocka_unit_test(a_quarter_wave_film_cancels_green),
        cmocka_unit_test(glass_bends_light_by_snells_law),
        cmocka_unit_test(glass_tints_by_its_colour_and_by_beers_law),
        cmocka_unit_test(glass_lets_a_transparent_background_through),
        cmocka_unit_test(glass_shows_the_glass_behind_it),
        cmocka_unit_test(a_hole_in_masked_glass_is_no_layer),
        cmocka_unit_test(a_hollow_box_has_two_walls_and_a_solid_one_tints_once),
        cmocka_unit_test(rougher_glass_blurs_more_and_loses_no_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
