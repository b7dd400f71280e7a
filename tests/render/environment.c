/* Light from an environment, and the environment as a background. */
#include "base/maths.h"
#include "support/frames.h"
#include "support/skies.h"

static const eye FROM = {{{0, 0, 4}}, {{0, 0, 0}}, 16};

static frame render_ball(const char *environment, const char *material) {
    return render(
        "'output': {'width': 33, 'height': 33, 'msaa': 1}, %s, 'environment': %s, 'meshes': {" SHAPES "},"
        "'materials': {'it': {%s}}, 'nodes': [{'mesh': 'ball', 'material': 'it'}]",
        camera_at(FROM), environment, material);
}

/* The middle of a face that looks along `normal`, seen from `position`. */
static const float *face_seen_from(tsr_vec3 position, tsr_vec3 normal, const char *environment,
                                   const char *material) {
    const frame picture = render(
        "'output': {'width': 1, 'height': 1, 'msaa': 1}, %s, 'environment': %s, 'materials': {'it': {%s}},"
        "'meshes': {'box': {'shape': 'box'}}, 'nodes': [{'mesh': 'box', 'material': 'it', 'translation': %s}]",
        camera_at((eye){position, tsr_v3(0, 0, 0), 1}), environment, material,
        vector(tsr_v3_scale(normal, -0.5)));
    return picture.hdr[0];
}

static tsr_vec3 white(tsr_vec3 direction) {
    (void)direction;
    return tsr_v3(1, 1, 1);
}

static tsr_vec3 compass(tsr_vec3 direction) {
    return tsr_v3_add(tsr_v3(1, 1, 1), tsr_v3_scale(direction, 0.5));
}

static const char *const FINISHES[] = {
    "'ior': 1.5",
    "'ior': 2.4",
    "'specular_strength': 0.3",
    "'specular_color': [9, 9, 9]",
    "'clearcoat': 1, 'clearcoat_roughness': 0.3",
    "'sheen': [1, 1, 1], 'sheen_roughness': 0.4",
    "'anisotropy': 0.8",
    "'transmission': 1, 'thickness': 1",
    "'clearcoat': 0.5, 'sheen': [0.5, 0.5, 0.5], 'transmission': 0.5, 'anisotropy': 0.5",
};

static void a_white_material_vanishes_in_a_white_furnace(void **state) {
    (void)state;
    write_sky("white.hdr", 8, white);
    const char *nodes = "", *materials = "";
    int count = 0;
    for (size_t finish = 0; finish < TSR_COUNT_OF(FINISHES); finish++) {
        for (int i = 0; i < 12; i++, count++) {
            materials = append(materials, text("'%d': {'metallic': %g, 'roughness': %g, %s}", count,
                                               i % 3 / 2.0, floor(i / 3.0) / 3, FINISHES[finish]));
            nodes = append(nodes,
                           text("{'mesh': 'ball', 'material': '%d', 'scale': 15, 'translation': [%d, %d, 0]}",
                                count, 8 + 16 * i, -8 - 16 * (int)finish));
        }
    }
    const frame picture =
        render("%s, 'environment': {'file': 'white.hdr', 'visible': true}, 'meshes': {" SHAPES
               "}, 'materials': {%s}, 'nodes': [%s]",
               pixel_view(192, 16 * TSR_COUNT_OF(FINISHES), "'msaa': 4"), materials, nodes);
    assert_int_equal(AT(picture, nodes, 191 - 8, picture.height - 8), count - 1);
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), tsr_v3(1, 1, 1), 2e-3);
}

static void no_material_gains_energy(void **state) {
    (void)state;
    write_sky("white.hdr", 8, white);
    static const char *const MATERIALS[] = {
        "'color': [1, 0.5, 0], 'metallic': 1, 'roughness': 1",
        "'iridescence': 1",
        "'iridescence': 1, 'iridescence_ior': 2, 'metallic': 1",
        "'specular_color': [20, 1, 0], 'sheen': [0, 1, 0], 'roughness': 0.8",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(MATERIALS); i++) {
        const frame picture = render_ball("'white.hdr'", MATERIALS[i]);
        assert_true(AT(picture, hdr, 16, 16)[0] > 0.5);
        FOR_EACH_PIXEL (x, y, picture)
            for (int c = 0; c < 3; c++)
                assert_true(AT(picture, hdr, x, y)[c] < 1.002);
    }
}

static void the_background_and_a_mirror_show_each_direction(void **state) {
    (void)state;
    write_sky("compass.hdr", 128, compass);
    const eye from = {tsr_v3(1, -2, 3), tsr_v3(0, 0, 0), 150};
    const frame sky =
        render("'output': {'width': 40, 'height': 30, 'background': 'transparent'}, %s,"
               "'environment': {'file': 'compass.hdr', 'visible': true, 'intensity': 2, 'rotation': 90}",
               camera_at(from));
    FOR_EACH_PIXEL (x, y, sky) {
        /* A quarter turn takes the picture's +X to -Z. */
        const tsr_vec3 ray = tsr_v3_unit(ray_through(from, sky, x, y));
        assert_color(AT(sky, hdr, x, y), tsr_v3_scale(compass(tsr_v3(-ray.z, ray.y, ray.x)), 2), 0.012);
        assert_int_equal(AT(sky, pixels, x, y)[3], 255);
    }
    assert_color(
        face_seen_from(tsr_v3(3, 4, 0), tsr_v3(0, 1, 0), "'compass.hdr'", "'metallic': 1, 'roughness': 0"),
        compass(tsr_v3(-0.6, 0.8, 0)), 0.012);
}

/* Against a cosine, the mean of a direction is two thirds of the normal. */
static void a_matte_face_shows_the_irradiance(void **state) {
    (void)state;
    write_sky("compass.hdr", 128, compass);
    for (int face = 0; face < 6; face++) {
        tsr_vec3 normal = tsr_v3(0, 0, 0);
        normal.at[face / 2] = face % 2 ? 1 : -1;
        assert_color(face_seen_from(tsr_v3_scale(normal, 3), normal, "'compass.hdr'",
                                    "'type': 'phong', 'color': [0.5, 0.5, 0.5]"),
                     tsr_v3_scale(compass(tsr_v3_scale(normal, 2.0 / 3)), 0.5), 0.006);
    }
}

enum { SUN_SKY = 1024 };

/* The four texels around +Z. */
static tsr_vec3 sun(tsr_vec3 direction) {
    return direction.z > cos(2 * TSR_PI / SUN_SKY) ? tsr_v3(32768, 32768, 32768) : tsr_v3(0, 0, 0);
}

static void a_small_sun_lights_and_blurs_as_its_lobes_say(void **state) {
    (void)state;
    write_sky("sun.hdr", SUN_SKY, sun);
    const double irradiance = 32768 * 4 * pow(2 * TSR_PI / SUN_SKY, 2), alpha = 0.25;
    const eye from = {tsr_v3(0, 0, -1), tsr_v3(0, 0, 0), 120};
    const frame matte = render(
        "'output': {'width': 41, 'height': 41}, %s, 'environment': {'file': 'sun.hdr', 'visible': true, 'blur': 1}",
        camera_at(from));
    const frame glossy = render(
        "'output': {'width': 41, 'height': 41}, %s, 'environment': {'file': 'sun.hdr', 'visible': true, 'blur': 0.5}",
        camera_at(from));
    double lobe_total = 0;
    for (int i = 0; i < 10000; i++) {
        const double cosine = (i + 0.5) / 10000;
        lobe_total += 2 * TSR_PI / 10000 * cosine / pow((1 + cosine) / 2 * (alpha * alpha - 1) + 1, 2);
    }
    FOR_EACH_PIXEL (x, y, matte) {
        const double cosine = tsr_v3_unit(ray_through(from, matte, x, y)).z;
        const double lobe = cosine / pow((1 + cosine) / 2 * (alpha * alpha - 1) + 1, 2) / lobe_total;
        assert_near(AT(matte, hdr, x, y)[0] / (irradiance * cosine / TSR_PI), 1, 0.02);
        assert_near(AT(glossy, hdr, x, y)[0] / (irradiance * lobe), 1, 0.06);
    }
}

static void the_studio_is_the_default_and_follows_the_camera(void **state) {
    (void)state;
    const char *ball =
        "'output': {'width': 33, 'height': 33}, 'meshes': {'ball': {'shape': 'sphere', 'segments': 256}}, 'materials': {'it': {'metallic': 1, 'roughness': 0.4}},"
        "'nodes': [{'mesh': 'ball', 'material': 'it'}]";
    const frame front = render("%s, %s", ball, camera_at(FROM)),
                side = render("%s, %s", ball, camera_at((eye){tsr_v3(-4, 0, 0), FROM.target, FROM.fov}));
    assert_true(code_difference(front, side) <= 1);
    FOR_EACH_PIXEL (x, y, front)
        assert_true(AT(front, nodes, x, y) == TSR_NONE ||
                    AT(front, hdr, x, y)[0] > 0.05 * AT(front, hdr, x, y)[3]);
    assert_int_equal(code_difference(front, render("%s, %s, 'environment': {}", ball, camera_at(FROM))), 0);
    assert_pixel(AT(render("%s, %s, 'lights': {}", ball, camera_at(FROM)), pixels, 16, 16), 0, 0, 0, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_material_vanishes_in_a_white_furnace),
        cmocka_unit_test(no_material_gains_energy),
        cmocka_unit_test(the_background_and_a_mirror_show_each_direction),
        cmocka_unit_test(a_matte_face_shows_the_irradiance),
        cmocka_unit_test(a_small_sun_lights_and_blurs_as_its_lobes_say),
        cmocka_unit_test(the_studio_is_the_default_and_follows_the_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
