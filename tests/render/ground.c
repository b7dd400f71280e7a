/* The unseen floor that keeps shadows. Most tests put a ball of radius 1 on it, over the origin. */
#include "support/frames.h"
#include "support/skies.h"

#define BALL "'meshes': {" SHAPES "}, 'nodes': [{'mesh': 'ball', 'scale': 2, 'translation': [0, 1, 0]}]"
#define SKY "'sky': {'type': 'ambient', 'intensity': 0.5}"

enum { MIDDLE = 16 };

static frame look_at(tsr_vec3 point, double eye_height, const char *output, const char *more) {
    return render("'output': {'width': 33, 'height': 33, %s}, 'ground': {'opacity': 1}, " BALL ", %s, %s",
                  output, camera_at((eye){tsr_v3(point.x, eye_height, 9), point, 5}), more);
}

static double alpha_at(double x, double z, const char *lighting) {
    const frame picture = look_at(tsr_v3(x, 0, z), 1, "'background': 'transparent'", lighting);
    assert_color(AT(picture, hdr, MIDDLE, MIDDLE), tsr_v3(0, 0, 0), 0);
    return AT(picture, hdr, MIDDLE, MIDDLE)[3];
}

static double sky_hidden_at(double distance) {
    return pow(1 + distance * distance, -1.5);
}

static void alpha_is_the_share_of_the_sky_that_is_hidden(void **state) {
    (void)state;
    for (int halves = 1; halves <= 4; halves++)
        assert_near(alpha_at(0, halves / 2.0, "'lights': {" SKY "}"), sky_hidden_at(halves / 2.0), 0.04);
    assert_near(alpha_at(0, 4.5, "'lights': {" SKY "}"), 0, 0);
}

static void each_light_counts_by_what_it_gives_the_floor(void **state) {
    (void)state;
    const char *lights = "'lights': {" SKY ", 'sun': {'direction': [1, -1, 0], 'shadow': true}}";
    const double sun = sqrt(0.5), lost_sky = 0.5 * sky_hidden_at(1.5);
    assert_near(alpha_at(1.5, 0, lights), (sun + lost_sky) / (sun + 0.5), 0.02);
    assert_near(alpha_at(-1.5, 0, lights), lost_sky / (sun + 0.5), 0.02);
}

static void a_light_without_shadows_still_leaves_contact(void **state) {
    (void)state;
    assert_near(alpha_at(0, 1, "'lights': {'sun': {}}"), sky_hidden_at(1), 0.04);
}

static tsr_vec3 sun_toward_minus_x(tsr_vec3 direction) {
    const double light = direction.y - direction.x > 0.995 * sqrt(2) ? 1000 : 0.01;
    return tsr_v3(light, light, light);
}

static void an_environments_sun_casts_a_shadow(void **state) {
    (void)state;
    write_sky("sun.hdr", 128, sun_toward_minus_x);
    assert_true(alpha_at(1.2, 0, "'environment': 'sun.hdr'") > 0.85);
    assert_true(alpha_at(-1.2, 0, "'environment': 'sun.hdr'") < 0.05);
    assert_true(alpha_at(-1.2, 0, "'environment': {'file': 'sun.hdr', 'rotation': 180}") > 0.85);
}

static void it_darkens_an_opaque_background_and_a_visible_environment(void **state) {
    (void)state;
    const tsr_vec3 point = tsr_v3(0, 0, 1);
    const double left = 1 - alpha_at(0, 1, "'lights': {" SKY "}");
    const frame white = look_at(point, 1, "'supersample': 1", "'lights': {" SKY "}");
    assert_near(AT(white, pixels, MIDDLE, MIDDLE)[1], code_from_linear(left), 1);
    const char *studio = "'lights': {}, 'environment': {'visible': true}";
    const frame shaded = look_at(point, 1, "'msaa': 4", studio),
                bare = render("'output': {'width': 33, 'height': 33}, " BALL ", %s, %s",
                              camera_at((eye){tsr_v3(0, 1, 9), point, 5}), studio);
    assert_near(AT(shaded, hdr, MIDDLE, MIDDLE)[1] / AT(bare, hdr, MIDDLE, MIDDLE)[1], left, 1e-4);
}

static void it_is_unseen_from_below_and_is_no_surface(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        const frame picture =
            look_at(tsr_v3(1.5, 0, 0), side, "'background': 'transparent'", "'lights': {" SKY "}");
        assert_int_equal(AT(picture, hdr, MIDDLE, MIDDLE)[3] > 0, side > 0);
        assert_int_equal(AT(picture, nodes, MIDDLE, MIDDLE), TSR_NONE);
    }
}

static void it_lies_at_the_lowest_vertex_of_all_frames(void **state) {
    (void)state;
    tsr_scene *scene = good_scene(
        "{'ground': true, 'animation': {'frames': 5}, 'meshes': {" SHAPES
        "}, 'nodes': [{'mesh': 'ball', 'rotation': [45, 0, 0],"
        "'keyframes': [{'frame': 0, 'translation': [0, 2, 0]}, {'frame': 2, 'translation': [0, -3, 0]},"
        "{'frame': 4, 'translation': [0, 1, 0]}]}]}");
    assert_near(scene->ground.box.min.y, -3.5, 0.005);
    tsr_scene_free(scene);
}

static void an_automatic_frame_never_cuts_the_shadow(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        const frame picture =
            render("'output': {'width': 96, 'height': 96, 'background': 'transparent'}, 'ground': true,"
                   "'view': {'type': '%s'}, " BALL,
                   orthographic ? "orthographic" : "perspective");
        int shaded = 0;
        FOR_EACH_PIXEL (x, y, picture) {
            if (x % 95 == 0 || y % 95 == 0) assert_int_equal(AT(picture, pixels, x, y)[3], 0);
            shaded += AT(picture, nodes, x, y) == TSR_NONE && AT(picture, pixels, x, y)[3] > 64;
        }
        assert_true(shaded > 300);
    }
}

static void a_large_picture_has_the_shade_of_a_small_one(void **state) {
    (void)state;
    frame pictures[2];
    for (int large = 0; large < 2; large++)
        pictures[large] =
            render("'output': {'width': 250, 'height': 250, 'supersample': %d, 'background': 'transparent'},"
                   "'ground': true, 'lights': {" SKY "}, " BALL,
                   large ? 4 : 1);
    int compared = 0;
    for (size_t i = 0; i < pictures[0].pixel_count; i++) {
        if (pictures[0].pixels[i][0] || pictures[1].pixels[i][0]) continue;
        assert_near(pictures[1].pixels[i][3], pictures[0].pixels[i][3], 3);
        compared += pictures[0].pixels[i][3] > 32;
    }
    assert_true(compared > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_is_the_share_of_the_sky_that_is_hidden),
        cmocka_unit_test(each_light_counts_by_what_it_gives_the_floor),
        cmocka_unit_test(a_light_without_shadows_still_leaves_contact),
        cmocka_unit_test(an_environments_sun_casts_a_shadow),
        cmocka_unit_test(it_darkens_an_opaque_background_and_a_visible_environment),
        cmocka_unit_test(it_is_unseen_from_below_and_is_no_surface),
        cmocka_unit_test(it_lies_at_the_lowest_vertex_of_all_frames),
        cmocka_unit_test(an_automatic_frame_never_cuts_the_shadow),
        cmocka_unit_test(a_large_picture_has_the_shade_of_a_small_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
