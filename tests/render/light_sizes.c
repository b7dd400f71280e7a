/* Lights with a size and lights with several maps, against closed forms and sums over the light. */
#include "base/maths.h"
#include "support/frames.h"

#define FLOOR "{'mesh': 'plane', 'material': 'm', 'scale': 400}"
#define MATTE "'type': 'phong'"

static const char *scene(eye from, const char *lights, const char *material, const char *nodes) {
    return text(
        "'output': {'width': 81, 'height': 61, 'msaa': 1}, %s, 'lights': {%s}, 'materials': {'m': {%s}},"
        "'meshes': {" SHAPES "}, 'nodes': [%s]",
        camera_at(from), lights, material, nodes);
}

/* The red light casts shadows, and its green twin does not. */
static const char *twins(const char *light, const char *shadow) {
    return text("'red': {%s, 'color': [1, 0, 0], 'shadow': %s}, 'green': {%s, 'color': [0, 1, 0]}", light,
                shadow, light);
}

static double shadow_term(frame picture, int x, int y) {
    return AT(picture, hdr, x, y)[0] / AT(picture, hdr, x, y)[1];
}

/* The share of a disc of radius 1 that lies before a straight edge at x. */
static double disc_share(double x) {
    x = TSR_CLAMP(x, -1, 1);
    return 0.5 + (x * sqrt(1 - x * x) + asin(x)) / TSR_PI;
}

static void a_penumbra_has_the_calculated_profile_at_any_scale(void **state) {
    (void)state;
    static const double SCALES[] = {1, 1e-5, 1e5};
    for (int i = 0; i < 18; i++) {
        const double s = SCALES[i / 6], height = 1 + 0.23 * i, turn = 10.0 * i;
        /* A roof's edge runs over the origin, and the light is straight above it. */
        const char *light = i % 3
                                ? text("'type': '%s', 'position': [0, %g, 0], 'radius': %g, 'intensity': %g",
                                       i % 3 == 1 ? "spot" : "point", 8 * s, 0.3 * s, s * s)
                                : "'angular_size': 6";
        const double radius = s * height * (i % 3 ? 0.3 / (8 - height) : tan(3 * TSR_PI / 180));
        const double texel = s * (i % 3 == 2 ? 0.023 : 0.01); /* an edge may be off by half of one */
        const eye from = {{{0, 3 * radius, 1e-3 * radius}}, {{0, 0, 0}}, 50};
        const char *nodes = text("{'scale': %g, 'rotation': [0, %g, 0], 'children': [" FLOOR
                                 ", {'mesh': 'plane', 'translation': [-2, %g, 0], 'scale': 4}]}",
                                 s, turn, height);
        const frame picture = render("%s", scene(from, twins(light, "{'size': 1024}"), MATTE, nodes));
        FOR_EACH_PIXEL (x, y, picture) {
            const tsr_vec3 p = ground_point(from, picture, x, y);
            const double out = (p.x * tsr_cos_degrees(turn) - p.z * tsr_sin_degrees(turn)) / radius;
            const double expected = disc_share(out),
                         tolerance = fabs(out) > 1.7 ? 2e-3 : 0.06 + 0.4 * texel / radius;
            if (!(fabs(shadow_term(picture, x, y) - expected) <= tolerance))
                fail_msg("case %d: %g of the light at %g radii, not %g", i, shadow_term(picture, x, y), out,
                         expected);
        }
    }
}

static void a_tube_blurs_only_along_its_length(void **state) {
    (void)state;
    /* A roof's edge runs over the origin, a quarter of the way up, so a penumbra is a third of the tube. The
     * tube lies across it, along it, or askew. */
    const eye from = {{{0, 1.5, 1e-3}}, {{0, 0, 0}}, 50};
    for (int turn = 0; turn <= 90; turn += 30) {
        const double cosine = tsr_cos_degrees(turn), sine = tsr_sin_degrees(turn), width = cosine;
        const char *light = text(
            "'type': 'rectangle', 'position': [0, 8, 0], 'size': [3, 0.05], 'up': [%g, 0, %g]", sine, cosine);
        const frame picture =
            render("%s", scene(from, twins(light, "true"), MATTE,
                               FLOOR ", {'mesh': 'plane', 'translation': [-3, 2, 0], 'scale': 6}"));
        FOR_EACH_PIXEL (x, y, picture) {
            const double out = ground_point(from, picture, x, y).x;
            if (turn < 90)
                assert_near(shadow_term(picture, x, y), TSR_CLAMP(0.5 + out / width, 0, 1), 0.06);
            else if (fabs(out) > 0.09)
                assert_near(shadow_term(picture, x, y), out > 0, 0.02);
        }
    }
}

static void no_light_leaks_under_a_wall_that_a_wide_light_grazes(void **state) {
    (void)state;
    /* All of each light is on the wall's other side. */
    static const char *const LIGHTS[] = {"'type': 'point', 'position': [0.8, 1.2, 0], 'radius': 0.6",
                                         "'type': 'rectangle', 'position': [0.6, 2, 0], 'size': 1",
                                         "'direction': [-0.3, -1, 0], 'angular_size': 22"};
    const eye from = {{{-0.4, 1, 1e-3}}, {{-0.4, 0, 0}}, 29};
    for (size_t i = 0; i < TSR_COUNT_OF(LIGHTS); i++) {
        const frame picture =
            render("%s", scene(from, twins(LIGHTS[i], "{'size': 1024}"), MATTE,
                               FLOOR ", {'mesh': 'box', 'translation': [0, 10, 0], 'scale': [0.1, 20, 8]}"));
        FOR_EACH_PIXEL (x, y, picture)
            assert_near(shadow_term(picture, x, y), 0, 0.01);
    }
}

static void a_lit_slope_has_no_acne_under_a_wide_light(void **state) {
    (void)state;
    const eye from = {{{0, 3, 3}}, {{0, 0, 0}}, 40};
    for (int i = 0; i < 8; i++) {
        const char *light = text(
            "'type': '%s', 'position': [%d, 2, 0], 'direction': [%d, -2, 0], 'radius': 0.5, 'angular_size': 20",
            i % 2 ? "point" : "directional", i, -i);
        const frame picture = render(
            "%s",
            scene(
                from, twins(light, "{'size': 256}"), MATTE,
                "{'mesh': 'plane', 'material': 'm', 'scale': 12}, {'mesh': 'plane', 'scale': 20, 'translation': [0, -1, 0]}"));
        FOR_EACH_PIXEL (x, y, picture)
            assert_near(shadow_term(picture, x, y), 1, 1e-3);
    }
}

static void a_point_light_has_no_seams(void **state) {
    (void)state;
    /* The floor in view lies in five of the maps. A wide roof hides all of it, and a narrow one a square. */
    const eye from = {{{0, 0.9, 1e-3}}, {{0, 0, 0}}, 150};
    for (int i = 0; i < 4; i++) {
        const double side = i / 2 ? 40 : 2.4;
        const char *light = text("'type': 'point', 'position': [0, 2, 0], 'radius': %g", 0.1 * (i % 2));
        const frame picture = render(
            "%s", scene(from, twins(light, "{'size': 512}"), MATTE,
                        text(FLOOR ", {'mesh': 'plane', 'translation': [0, 1, 0], 'scale': %g}", side)));
        FOR_EACH_PIXEL (x, y, picture) {
            const tsr_vec3 p = ground_point(from, picture, x, y);
            const double out = fmax(fabs(p.x), fabs(p.z)) - side;
            if (fabs(out) > 0.3) assert_near(shadow_term(picture, x, y), out > 0, 1e-4);
        }
    }
}

#define FAR_BOXES                                                                                            \
    "{'mesh': 'box', 'translation': [90, 0.5, 90]}, {'mesh': 'box', 'translation': [-90, 0.5, -90]}"

static int count_maps(eye from, const char *shadow) {
    tsr_renderer *renderer =
        open_scene(scene(from, text("'sun': {'shadow': %s}", shadow), MATTE, FLOOR ", " FAR_BOXES), NULL);
    begin_frame(renderer, 0);
    const int count = renderer->shadows.maps[0].count;
    close_scene(renderer);
    return count;
}

static void cascades_are_chosen_only_inside_a_large_scene(void **state) {
    (void)state;
    const eye inside = {{{0, 2, 5}}, {{0, 0, 0}}, 40}, outside = {{{0, 200, 300}}, {{0, 0, 0}}, 40};
    assert_int_equal(count_maps(inside, "true"), 4);
    assert_int_equal(count_maps(outside, "true"), 1);
    assert_int_equal(count_maps(inside, "{'size': 64}"), 1);
    assert_int_equal(count_maps(outside, "{'size': 64, 'cascades': 3}"), 3);
}

static void cascades_do_not_swim_as_the_camera_moves(void **state) {
    (void)state;
    /* The camera moves by whole pixels, which are no whole texels, so the picture should only shift. */
    tsr_renderer *renderer = open_scene(
        text(
            "'output': {'width': 60, 'height': 60, 'msaa': 1}, 'lights': {%s}, 'materials': {'m': {" MATTE
            "}}, 'meshes': {" SHAPES "},"
            "'cameras': {'main': {'type': 'orthographic', 'height': 3, 'node': 'rig', 'position': [0, 1, 0], 'up': [0, 0, -1]}},"
            "'nodes': [" FLOOR ", " FAR_BOXES ", {'mesh': 'ball', 'translation': [1, 3, 0]},"
            "  {'name': 'rig', 'keyframes': [{'frame': 0, 'translation': [0, 0, 0]}, {'frame': 4, 'translation': [0.6, 0, 0]}]}],"
            "'animation': {'frames': 5}",
            twins("'direction': [-0.3, -1, 0.1]", "{'size': 128, 'cascades': 4}")),
        NULL);
    const frame first = render_frame(renderer, 0);
    assert_true(shadow_term(first, 32, 36) == 0);
    for (int number = 1; number < 5; number++) {
        const frame picture = render_frame(renderer, number);
        for (int y = 22; y < 50; y++)
            for (int x = 18; x < 44; x++)
                assert_near(shadow_term(picture, x - 3 * number, y), shadow_term(first, x, y), 0.01);
    }
    close_scene(renderer);
}

static void a_long_shadow_is_whole_across_cascades(void **state) {
    (void)state;
    const eye from = {{{0, 2, 0}}, {{0, 0, -6}}, 50};
    const frame picture =
        render("%s", scene(from, twins("'direction': [0, -1, 0]", "{'size': 512, 'cascades': 4}"), MATTE,
                           FLOOR ", {'mesh': 'plane', 'translation': [-50, 5, 0], 'scale': [100, 1, 300]}"));
    FOR_EACH_PIXEL (x, y, picture)
        if (AT(picture, nodes, x, y) == 0 && AT(picture, distances, x, y) < 100 && abs(x - 40) > 3)
            assert_near(shadow_term(picture, x, y), x > 40, 1e-5);
}

enum { STEPS = 60 };

static void area_lights_give_the_irradiance_of_their_shapes(void **state) {
    (void)state;
    /* Both are cut by the floor's horizon. The rectangle is 2 wide and 3 high, and faces +X. */
    const eye from = {{{2.5, 4, 1e-3}}, {{2.5, 0, 0}}, 35};
    const frame picture = render(
        "%s",
        scene(
            from,
            "'a': {'type': 'rectangle', 'position': [0, 0.5, 0], 'direction': [1, 0, 0], 'size': [2, 3], 'color': [1, 0, 0]},"
            "'b': {'type': 'point', 'position': [-0.5, 0, 0], 'radius': 1, 'color': [0, 1, 0]},"
            "'c': {'type': 'point', 'position': [2, 2, 0], 'radius': 1, 'color': [0, 0, 1]}",
            MATTE, FLOOR));
    for (int x = 0; x < picture.width; x += 4) {
        const tsr_vec3 p = ground_point(from, picture, x, 20);
        double rectangle = 0;
        for (int row = 0; row < STEPS; row++) {
            for (int column = 0; column < STEPS; column++) {
                const tsr_vec3 to =
                    tsr_v3(p.x, 2 * (row + 0.5) / STEPS, 2 * (column + 0.5) / STEPS - 1 - p.z);
                rectangle += to.x * to.y / pow(tsr_v3_length(to), 4) * (4.0 / 6) / (STEPS * STEPS);
            }
        }
        const double sine = 1 / hypot(p.x + 0.5, p.z),
                     half_sphere = (asin(sine) - sine * sqrt(1 - sine * sine)) / TSR_PI;
        assert_near(AT(picture, hdr, x, 20)[0] / rectangle, 1, 2e-3);
        assert_near(AT(picture, hdr, x, 20)[1] / half_sphere, 1, 2e-3);
        assert_near(AT(picture, hdr, x, 20)[2] * pow(tsr_v3_length(tsr_v3_sub(p, tsr_v3(2, 2, 0))), 3), 2,
                    2e-3);
    }
}

static void a_mirror_shows_the_shape_and_radiance_of_a_light(void **state) {
    (void)state;
    static const char *const MIRRORS[] = {"'metallic': 1, 'roughness': 0.05",
                                          "'metallic': 1, 'roughness': 0.05, 'ior': 1.6"};
    const eye from = {{{0, 2, 1e-3}}, {{0, 0, 0}}, 60};
    for (int i = 0; i < 4; i++) {
        const char *light =
            i % 2 ? "'type': 'point', 'radius': 1" : "'type': 'rectangle', 'size': [3, 1], 'up': [0, 0, 1]";
        const frame picture =
            render("%s", scene(from, text("'a': {%s, 'position': [0, 2, 0]}", light), MIRRORS[i / 2], FLOOR));
        const double radiance = i % 2 ? 1 : TSR_PI / 3;
        FOR_EACH_PIXEL (x, y, picture) {
            const tsr_vec3 p = tsr_v3_scale(ground_point(from, picture, x, y), 2);
            const double out = i % 2 ? tsr_v3_length(p) - 1.033 : fmax(fabs(p.x) - 1.5, fabs(p.z) - 0.5);
            if (fabs(out) > 0.15) assert_near(AT(picture, hdr, x, y)[0], out < 0 ? radiance : 0, 0.05);
        }
    }
}

static void a_small_light_shines_as_a_point(void **state) {
    (void)state;
    static const char *const MATERIALS[] = {
        "'roughness': 0.4, 'color': [0.6, 0.6, 0.6]", "'metallic': 1, 'roughness': 0.7",
        "'metallic': 1, 'roughness': 0.3",
        "'color': [0.6, 0.6, 0.6], 'clearcoat': 1, 'clearcoat_roughness': 0.4",
        "'type': 'phong', 'color': [0.5, 0.5, 0.5], 'specular': [0.5, 0.5, 0.5]"};
    const eye from = {{{0, 1, 2}}, {{0, 0, 0}}, 40};
    for (size_t i = 0; i < TSR_COUNT_OF(MATERIALS); i++) {
        const frame small = render(
            "%s",
            scene(
                from,
                "'a': {'type': 'point', 'position': [0, 2, -2], 'color': [1, 0, 0]}, 'b': {'type': 'point', 'position': [0, 2, -2], 'radius': 0.005, 'color': [0, 1, 0]},"
                "'c': {'type': 'rectangle', 'position': [0, 2, -2], 'size': 0.01, 'color': [0, 0, 1]}",
                MATERIALS[i], FLOOR));
        FOR_EACH_PIXEL (x, y, small) {
            const float *color = AT(small, hdr, x, y);
            const double cosine =
                2 / tsr_v3_length(tsr_v3_sub(ground_point(from, small, x, y), tsr_v3(0, 2, -2)));
            assert_near(color[1] / color[0], 1, 0.03);
            assert_near(color[2] / color[0], cosine, 0.03);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_penumbra_has_the_calculated_profile_at_any_scale),
        cmocka_unit_test(a_tube_blurs_only_along_its_length),
        cmocka_unit_test(no_light_leaks_under_a_wall_that_a_wide_light_grazes),
        cmocka_unit_test(a_lit_slope_has_no_acne_under_a_wide_light),
        cmocka_unit_test(a_point_light_has_no_seams),
        cmocka_unit_test(cascades_are_chosen_only_inside_a_large_scene),
        cmocka_unit_test(cascades_do_not_swim_as_the_camera_moves),
        cmocka_unit_test(a_long_shadow_is_whole_across_cascades),
        cmocka_unit_test(area_lights_give_the_irradiance_of_their_shapes),
        cmocka_unit_test(a_mirror_shows_the_shape_and_radiance_of_a_light),
        cmocka_unit_test(a_small_light_shines_as_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
