/* Planar reflections. */
#include "base/limit.h"
#include "base/maths.h"
#include "support/frames.h"

#define SMALL "'width': 48, 'height': 40"
#define PERFECT "'type': 'unlit', 'color': [0, 0, 0], 'mirror': 1"
#define MESHES "'meshes': {" SHAPES "}"

static const eye ABOVE = {{{1, 4, 5}}, {{0, 0, 0}}, 40};

/* Things over the plane y = 0, in light that a mirror at that height does not block. */
static frame look_at_things(const char *camera, const char *more_nodes) {
    return render(
        "'output': {" SMALL "}, %s, " MESHES ", 'sky': {},"
        "'lights': {'sun': {'direction': [0.3, 1, -0.4], 'shadow': {'size': 1024}}, 'sky': {'type': 'ambient', 'intensity': 0.1},"
        "           'bulb': {'type': 'point', 'position': [1, 0.2, 1], 'intensity': 0.5}},"
        "'materials': {'glass': {" PERFECT "}, 'paint': {'color': '#c08040'}, 'veil': {'opacity': 0.5}},"
        "'nodes': [{'mesh': 'ball', 'material': 'paint', 'translation': [0, 0.7, 2], 'scale': 0.6},"
        "          {'mesh': 'box', 'material': 'paint', 'translation': [0, 2, 1.5], 'scale': [1.5, 0.4, 1.5]},"
        "          {'mesh': 'ball', 'material': 'veil', 'translation': [1, 0.6, 2]} %s]",
        camera, more_nodes);
}

static const char *camera_at_height(int y, const char *lens) {
    return text("'cameras': {'main': {'position': [0.5, %d, -3], 'target': [0, 0, 1], %s}}", y, lens);
}

static void a_mirror_shows_what_a_camera_behind_it_would_see(void **state) {
    (void)state;
    static const char *const LENSES[] = {"'fov': 50", "'type': 'orthographic', 'height': 5"};
    for (size_t i = 0; i < TSR_COUNT_OF(LENSES); i++) {
        const frame seen =
            look_at_things(camera_at_height(4, LENSES[i]),
                           ", {'mesh': 'plane', 'material': 'glass', 'scale': 100, 'cast_shadow': false},"
                           "  {'mesh': 'box', 'translation': [0, -1, 0], 'cast_shadow': false}");
        const frame behind = look_at_things(camera_at_height(-4, LENSES[i]), "");
        int compared = 0, things = 0, edges = 0;
        FOR_EACH_PIXEL (x, y, seen) {
            if (AT(seen, nodes, x, y) != 3) continue;
            int worst = 0;
            for (int c = 0; c < 3; c++)
                worst = TSR_MAX(abs(AT(seen, pixels, x, y)[c] - AT(behind, pixels, x, 39 - y)[c]), worst);
            compared++;
            things += AT(behind, nodes, x, 39 - y) != TSR_NONE && worst <= 1;
            /* The pattern of samples is not the same upside down. */
            edges += worst > 1;
        }
        assert_true(things > 80 && edges < compared / 12);
    }
}

static frame look_at_floor(const char *output, const char *material, const char *more) {
    return render("'output': {" SMALL ", %s}, %s, " MESHES ", 'materials': {'floor': {'type': 'unlit', %s}},"
                  "'nodes': [{'mesh': 'plane', 'material': 'floor', 'scale': 100}] %s",
                  output, camera_at(ABOVE), material, more);
}

static void strength_tint_and_fresnel_share_the_light(void **state) {
    (void)state;
    const char *white = "'background': '#ffffff'";
    const frame
        even = look_at_floor(
            white, "'color': [1, 0, 0], 'mirror': 0.25, 'mirror_color': [0, 1, 0.5], 'mirror_fresnel': false",
            ""),
        polished = look_at_floor(white, "'color': [0, 0, 0], 'mirror': 0.05", "");
    FOR_EACH_PIXEL (x, y, even) {
        assert_color(AT(even, hdr, x, y), tsr_v3(0.75, 0.25, 0.125), 1e-5);
        const double share = 0.05 + 0.95 * pow(1 + tsr_v3_unit(ray_through(ABOVE, even, x, y)).y, 5);
        assert_color(AT(polished, hdr, x, y), tsr_v3(share, share, share), 1e-4);
    }
}

static void a_reflected_transparent_background_goes_into_alpha(void **state) {
    (void)state;
    const char *clear = "'background': 'transparent'",
               *half = "'color': [0.2, 0, 0], 'mirror': 0.5, 'mirror_fresnel': false";
    const float *bare = AT(look_at_floor(clear, half, ""), hdr, 9, 9);
    assert_color(bare, tsr_v3(0.1, 0, 0), 1e-5);
    assert_near(bare[3], 0.5, 1e-5);
    const float *under_sky =
        AT(look_at_floor(clear, half, ", 'sky': {'zenith': [0, 1, 0], 'horizon': [0, 1, 0]}"), hdr, 9, 9);
    assert_color(under_sky, tsr_v3(0.1, 0.5, 0), 1e-5);
    assert_near(under_sky[3], 1, 0);
}

/* Under a red ceiling at y = 6, a ray falls 4 and rises 6. */
static void fog_lies_along_the_whole_folded_path(void **state) {
    (void)state;
    const double layers = (1 - exp(-4 / 2.0)) + (1 - exp(-6 / 2.0));
    for (int falls = 0; falls < 2; falls++) {
        const frame picture =
            render("'output': {" SMALL "}, %s, " MESHES ", 'fog': {'color': [0, 1, 0], 'density': 0.05 %s},"
                   "'materials': {'floor': {" PERFECT "}, 'red': {'type': 'unlit', 'color': [1, 0, 0]}},"
                   "'nodes': [{'mesh': 'plane', 'material': 'floor', 'scale': 200},"
                   "          {'mesh': 'plane', 'material': 'red', 'scale': 200, 'translation': [0, 6, 0]}]",
                   camera_at(ABOVE), falls ? ", 'falloff': 2" : "");
        FOR_EACH_PIXEL (x, y, picture) {
            const double left =
                exp(0.05 * (falls ? 2 * layers : 10) / tsr_v3_unit(ray_through(ABOVE, picture, x, y)).y);
            assert_color(AT(picture, hdr, x, y), tsr_v3(left, 1 - left, 0), 1e-3);
        }
    }
}

static void a_periscope_has_two_bounces(void **state) {
    (void)state;
    const frame picture = render(
        "'output': {" SMALL "}, %s, " MESHES ","
        "'materials': {'glass': {" PERFECT
        ", 'mirror_color': [0.5, 1, 1]}, 'lamp': {'type': 'unlit', 'color': [1, 1, 0]}},"
        "'nodes': [{'mesh': 'plane', 'material': 'glass', 'rotation': [45, 0, 0]},"
        "          {'mesh': 'plane', 'material': 'glass', 'rotation': [45, 0, 0], 'translation': [0, 3, 0]},"
        "          {'mesh': 'ball', 'material': 'lamp', 'translation': [0, 3, -2]}]",
        camera_at((eye){tsr_v3(0, 0, 4), tsr_v3(0, 0, 0), 30}));
    assert_color(AT(picture, hdr, 24, 20), tsr_v3(0.25, 1, 0), 1e-5);
}

static void only_the_covered_part_is_drawn(void **state) {
    (void)state;
    tsr_renderer *renderer =
        open_scene(text("%s, " MESHES ", 'materials': {'glass': {" PERFECT "}}, 'nodes': [%s, %s]",
                        pixel_view(400, 300, "'msaa': 4"), card("glass", 100, 50, 20, 10, 0),
                        card("glass", 130, 50, 20, 30, 0)),
                   NULL);
    const tsr_rect drawn = begin_frame(renderer, 0).lights->world.planes_in_view->rect;
    assert_in_range(drawn.width, 50, 56);
    assert_in_range(drawn.height, 30, 36);
    close_scene(renderer);
}

static const char *with_mirrors(const char *nodes) {
    return text(MESHES ", 'materials': {'glass': {" PERFECT "}}, 'nodes': [%s]", nodes);
}

static void meshes_must_be_flat_and_planes_few(void **state) {
    (void)state;
    assert_scene_refused(with_mirrors("{'mesh': 'ball', 'material': 'glass'}"),
                         "material \"glass\" is a mirror, but mesh \"ball\" is not flat");
    const char *side_by_side = "", *stacked = "";
    for (int i = 0; i <= TSR_MAX_MIRROR_PLANES; i++) {
        side_by_side = append(side_by_side, card("glass", i, 0, 1, 1, 0));
        stacked = append(stacked, card("glass", 0, 0, 1, 1, i));
    }
    tsr_scene_free(good_scene(text("{%s}", with_mirrors(side_by_side))));
    assert_scene_refused(with_mirrors(stacked), "too many planes; the limit is 16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirror_shows_what_a_camera_behind_it_would_see),
        cmocka_unit_test(strength_tint_and_fresnel_share_the_light),
        cmocka_unit_test(a_reflected_transparent_background_goes_into_alpha),
        cmocka_unit_test(fog_lies_along_the_whole_folded_path),
        cmocka_unit_test(a_periscope_has_two_bounces),
        cmocka_unit_test(only_the_covered_part_is_drawn),
        cmocka_unit_test(meshes_must_be_flat_and_planes_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
