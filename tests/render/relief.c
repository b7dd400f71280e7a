/* Bump and parallax mapping, against the surfaces that their height maps describe. */
#include "support/frames.h"

#include <string.h>

enum { SIDE = 64 };

static void write_grey(const char *name, int (*code)(int x, int y)) {
    uint8_t texels[SIDE][SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        memset(texels[i / SIDE][i % SIDE], code(i % SIDE, i / SIDE), 3);
        texels[i / SIDE][i % SIDE][3] = 255;
    }
    write_texture(name, SIDE, SIDE, texels);
}

static int ramp(int x, int y) {
    return 3 * x + y;
}

static void slopes_tilt_the_normal(void **state) {
    (void)state;
    write_grey("ramp.png", ramp);
    for (int sign = -1; sign <= 1; sign += 2) {
        const frame picture = render(
            "%s, 'meshes': {" SHAPES
            "}, 'nodes': [%s], 'lights': {'x': {'direction': [-3, 0, -4], 'color': [1, 0, 0]},"
            "  'y': {'direction': [0, -3, -4], 'color': [0, 1, 0]}},"
            "'materials': {'it': {'type': 'phong', 'height_texture': 'ramp.png', 'height_scale': 0.5, 'uv_scale': %d}}",
            pixel_view(SIDE, SIDE, "'msaa': 1"), card("it", 0, 0, SIDE, SIDE, 0), sign);
        const double per_code = sign * 0.5 * SIDE / 255;
        const tsr_vec3 N = tsr_v3_unit(tsr_v3(-3 * per_code, per_code, 1));
        assert_color(AT(picture, hdr, 30, 20), tsr_v3(0.6 * N.x + 0.8 * N.z, 0.6 * N.y + 0.8 * N.z, 0), 1e-3);
    }
}

static int speckles(int x, int y) {
    return (x / 4 * 37 + y / 4 * 91) % 256;
}

static int sunken(int x, int y) {
    (void)x, (void)y;
    return 51;
}

static int wall(int x, int y) {
    (void)y;
    return x >= 28 && x < 36 ? 255 : 0;
}

/* A floor 8 units wide, in even light. */
static frame floor_from(eye from, double level, const char *material) {
    return render("'output': {'width': 96, 'height': 64}, %s, 'meshes': {" SHAPES "},"
                  "'lights': {'sky': {'type': 'ambient'}}, 'materials': {'it': {%s}},"
                  "'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 8, 'translation': [0, %g, 0]}]",
                  camera_at(from), material, level);
}

static void an_even_depth_looks_like_a_lower_floor(void **state) {
    (void)state;
    write_grey("speckles.png", speckles);
    write_grey("sunken.png", sunken);
    const eye from = {{{1, 2, 1.5}}, {{0, 0, 0}}, 30};
    const char *plain = "'texture': 'speckles.png', 'uv_scale': [2, -2]",
               *deep = text("%s, 'height_texture': 'sunken.png', 'height_scale': 0.1", plain);
    const frame lower = floor_from(from, -0.8 * 0.1 * 4, plain);
    assert_in_range(code_difference(floor_from(from, 0, text("%s, 'parallax': true", deep)), lower), 0, 1);
    assert_true(code_difference(floor_from(from, 0, deep), lower) > 100);
}

/* The wall is white, 1 thick and 0.8 high, on a black floor. Its top is at y = 0. */
static void a_wall_hides_the_floor_behind_it(void **state) {
    (void)state;
    write_grey("wall.png", wall);
    const eye from = {{{3, 3, 0}}, {{0, 0, 0}}, 40};
    const frame picture = floor_from(
        from, 0,
        "'texture': 'wall.png', 'height_texture': 'wall.png', 'height_scale': 0.1, 'parallax': true");
    int on_top = 0, on_side = 0;
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 ray = ray_through(from, picture, x, y);
        const double entry = ground_point(from, picture, x, y).x, landing = entry - 0.8 * ray.x / ray.y;
        const float seen = AT(picture, hdr, x, y)[0];
        if (fabs(entry) < 0.3) {
            assert_true(seen > 0.95);
            on_top++;
        } else if (entry > 0.6 && landing < 0.3) {
            assert_true(seen > 0.01);
            on_side++;
        } else if (landing > 0.7 || entry < -0.7) {
            assert_true(seen < 0.01);
        }
    }
    assert_true(on_top > 300 && on_side > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slopes_tilt_the_normal),
        cmocka_unit_test(an_even_depth_looks_like_a_lower_floor),
        cmocka_unit_test(a_wall_hides_the_floor_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
