/* Skies, and fog. */
#include "support/frames.h"
#include "support/skies.h"

#define SMALL "'output': {'width': 33, 'height': 33}"
#define GRADIENT "'zenith': [0, 0, 1], 'horizon': [1, 0.5, 0], 'nadir': [0, 1, 0]"
#define GREEN_FOG "'color': [0, 1, 0]"
/* A red floor, far wider than any fog is deep. */
#define FLOOR                                                                                                \
    "'meshes': {" SHAPES "}, 'materials': {'red': {'type': 'unlit', 'color': [1, 0, 0]}},"                   \
    "'nodes': [{'mesh': 'plane', 'material': 'red', 'scale': 4000}]"

enum { MIDDLE = 16 };

static frame look_along(tsr_vec3 direction, const char *sky) {
    return render(SMALL ", %s, 'sky': %s", camera_at((eye){tsr_v3(0, 0, 0), direction, 40}), sky);
}

static void a_gradient_follows_the_angle_from_the_horizon(void **state) {
    (void)state;
    const eye from = {tsr_v3(5, 5, 5), tsr_v3(5, 5, 0), 120};
    const frame picture =
        render(SMALL ", %s, 'sky': {" GRADIENT ", 'sharpness': 2, 'intensity': 3}", camera_at(from));
    FOR_EACH_PIXEL (x, y, picture) {
        const double rise = tsr_v3_unit(ray_through(from, picture, x, y)).y, low = pow(1 - fabs(rise), 2);
        const tsr_vec3 expected = tsr_v3(low, 0.5 * low + (rise < 0) * (1 - low), (rise > 0) * (1 - low));
        assert_color(AT(picture, hdr, x, y), tsr_v3_scale(expected, 3), 2e-3);
    }
}

static tsr_vec3 direction_as_color(tsr_vec3 direction) {
    return tsr_v3_scale(tsr_v3_add(direction, tsr_v3(1, 1, 1)), 0.5);
}

static void paint(uint8_t pixel[4], tsr_vec3 direction) {
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)(code_from_linear(direction_as_color(tsr_v3_unit(direction)).at[c]) + 0.5);
    pixel[3] = 255;
}

static void assert_shows_directions(const char *sky) {
    for (int corner = 0; corner < 8; corner++) {
        const eye from = {tsr_v3(0, 0, 0), tsr_box_corner(&(tsr_box){{{-1, -1, -1}}, {{1, 1, 1}}}, corner),
                          70};
        const frame picture = render(SMALL ", %s, 'sky': %s", camera_at(from), sky);
        FOR_EACH_PIXEL (x, y, picture)
            assert_color(AT(picture, hdr, x, y),
                         direction_as_color(tsr_v3_unit(ray_through(from, picture, x, y))), 0.025);
    }
}

static void a_panorama_may_have_any_format(void **state) {
    (void)state;
    write_sky("directions.hdr", 64, direction_as_color);
    assert_shows_directions("'directions.hdr'");
    static uint8_t pixels[32][64][4];
    for (int i = 0; i < 32 * 64; i++) {
        const int row = i / 64;
        const double down = M_PI * (row + 0.5) / 32, around = 2 * M_PI * (i % 64 + 0.5) / 64 - M_PI;
        paint(pixels[row][i % 64], tsr_v3(sin(down) * cos(around), cos(down), sin(down) * sin(around)));
    }
    write_texture("directions.png", 64, 32, pixels);
    assert_shows_directions("'directions.png'");
    const frame turned = look_along(tsr_v3(0, 0, -1), "{'file': 'directions.png', 'rotation': 90}");
    assert_color(AT(turned, hdr, MIDDLE, MIDDLE), direction_as_color(tsr_v3(1, 0, 0)), 0.02);
}

static void cube_faces_are_seen_upright_from_inside(void **state) {
    (void)state;
    enum { SIDE = 24 };
    static const struct {
        tsr_vec3 forward, up;
        int column, row;
    } FACES[] = {{{{1, 0, 0}}, {{0, 1, 0}}, 2, 1},  {{{-1, 0, 0}}, {{0, 1, 0}}, 0, 1},
                 {{{0, 1, 0}}, {{0, 0, 1}}, 1, 0},  {{{0, -1, 0}}, {{0, 0, -1}}, 1, 2},
                 {{{0, 0, -1}}, {{0, 1, 0}}, 1, 1}, {{{0, 0, 1}}, {{0, 1, 0}}, 3, 1}};
    static uint8_t face[SIDE][SIDE][4], cross[3 * SIDE][4 * SIDE][4], tall[4 * SIDE][3 * SIDE][4];
    for (int i = 0; i < 6; i++) {
        const tsr_vec3 right = tsr_v3_cross(FACES[i].forward, FACES[i].up);
        for (int texel = 0; texel < SIDE * SIDE; texel++) {
            const int x = texel % SIDE, y = texel / SIDE, column = FACES[i].column * SIDE + x,
                      row = FACES[i].row * SIDE + y;
            paint(face[y][x], tsr_v3_add(FACES[i].forward,
                                         tsr_v3_add(tsr_v3_scale(right, (2 * x + 1.0) / SIDE - 1),
                                                    tsr_v3_scale(FACES[i].up, 1 - (2 * y + 1.0) / SIDE))));
            memcpy(cross[row][column], face[y][x], 4);
            memcpy(i == 5 ? tall[4 * SIDE - 1 - y][2 * SIDE - 1 - x] : tall[row][column], face[y][x], 4);
        }
        write_texture(text("%d.png", i), SIDE, SIDE, face);
    }
    write_texture("cross.png", 4 * SIDE, 3 * SIDE, cross);
    write_texture("tall.png", 3 * SIDE, 4 * SIDE, tall);
    const char *faces = "{'faces': ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']}";
    assert_shows_directions(faces);
    for (int up = -1; up <= 1; up += 2) {
        const tsr_vec3 corner = tsr_v3(up, up, 1);
        const frame expected = look_along(corner, faces);
        assert_int_equal(
            code_difference(look_along(corner, "{'file': 'cross.png', 'projection': 'cube'}"), expected), 0);
        assert_true(
            code_difference(look_along(corner, "{'file': 'tall.png', 'projection': 'cube'}"), expected) <= 1);
    }
    assert_scene_refused("'sky': {'faces': ['0.png']}", "expected six images");
    assert_scene_refused("'sky': {'faces': ['0.png', 'cross.png', '2.png', '3.png', '4.png', '5.png']}",
                         "expected a square");
    assert_scene_refused("'sky': {'file': '0.png', 'projection': 'cube'}",
                         "24 x 24; expected square faces in a grid");
}

static void a_flat_image_fills_the_picture(void **state) {
    (void)state;
    static uint8_t pixels[33][41][4];
    for (size_t i = 0; i < sizeof pixels; i++)
        ((uint8_t *)pixels)[i] = i % 4 == 3 ? 255 : (uint8_t)(i * 37);
    write_texture("photo.png", 41, 33, pixels);
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        const frame picture =
            render(SMALL ", 'sky': 'photo.png', 'cameras': {'main': {'type': '%s', 'position': [1, 2, 3]}}",
                   orthographic ? "orthographic" : "perspective");
        FOR_EACH_PIXEL (x, y, picture)
            assert_memory_equal(AT(picture, pixels, x, y), pixels[y][x + 4], 4);
    }
    assert_scene_refused("'sky': {'file': 'photo.png', 'illuminates': true}",
                         "a flat image cannot light the scene");
}

static void a_large_image_is_filtered(void **state) {
    (void)state;
    static uint8_t checks[256][256][4];
    for (int i = 0; i < 256 * 256; i++)
        memset(checks[i / 256][i % 256], (i / 256 + i) % 2 * 255, 4);
    write_texture("checks.png", 256, 256, checks);
    const frame picture = look_along(tsr_v3(0, 0, -1), "'checks.png'");
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), tsr_v3(0.5, 0.5, 0.5), 0.01);
}

static void a_sky_can_light_the_scene_and_leave_the_background_clear(void **state) {
    (void)state;
    const frame picture =
        render("'output': {'width': 33, 'height': 33, 'background': 'transparent'}, 'meshes': {" SHAPES "},"
               "'sky': {'zenith': [0.2, 0.4, 0.6], 'horizon': [0.2, 0.4, 0.6], 'illuminates': true},"
               "'materials': {'white': {'type': 'phong'}}, 'nodes': [{'mesh': 'ball', 'material': 'white'}]");
    assert_color(AT(picture, hdr, MIDDLE, MIDDLE), tsr_v3(0.2, 0.4, 0.6), 1e-3);
    assert_pixel(AT(picture, pixels, 0, 0), 0, 0, 0, 0);
}

static const eye OVER_FLOOR = {{{0, 3, 0}}, {{0, 0, -6}}, 40};

/* The share of a floor point's light that is left. */
static void assert_fog(const char *fog, double (*left)(double distance)) {
    const frame picture =
        render(SMALL ", %s, " FLOOR ", 'fog': {" GREEN_FOG ", %s}", camera_at(OVER_FLOOR), fog);
    FOR_EACH_PIXEL (x, y, picture) {
        const double share =
            left(tsr_v3_length(tsr_v3_sub(ground_point(OVER_FLOOR, picture, x, y), OVER_FLOOR.position)));
        assert_color(AT(picture, hdr, x, y), tsr_v3(share, 1 - share, 0), 1e-3);
    }
}

static double left_by_even_fog(double distance) {
    return exp(-0.1 * fmax(distance - 5, 0));
}

static double left_by_linear_fog(double distance) {
    return fmin(fmax((20 - distance) / 15, 0), 1);
}

static double left_by_height_fog(double distance) {
    enum { STEPS = 2000 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += 0.2 * exp((0.5 - 3 * (i + 0.5) / STEPS) / 0.8) * distance / STEPS;
    return exp(-sum - 0.01 * distance);
}

static void fog_follows_its_formulas(void **state) {
    (void)state;
    assert_fog("'density': 0.1, 'start': 5", left_by_even_fog);
    assert_fog("'start': 5, 'end': 20", left_by_linear_fog);
    assert_fog("'density': 0.2, 'height': 0.5, 'falloff': 0.8, 'even_density': 0.01", left_by_height_fog);
    assert_scene_refused("'fog': {'start': 5, 'end': 5}", "expected more than \"start\"");
}

static frame cards_in_fog(const char *front) {
    return render("%s, 'fog': {" GREEN_FOG ", 'density': 0.01}, 'meshes': {" SHAPES
                  "}, 'nodes': [%s, %s], 'lights': {},"
                  "'materials': {'back': {'type': 'unlit', 'color': [1, 0, 0]}, 'front': {%s}}",
                  pixel_view(8, 8, "'msaa': 4"), card("back", 0, 0, 8, 8, 0), card("front", 0, 0, 8, 8, 60),
                  front);
}

static void each_layer_has_the_fog_of_its_own_distance(void **state) {
    (void)state;
    const double near = exp(-0.4), far = exp(-1);
    assert_color(AT(cards_in_fog("'type': 'unlit', 'color': [0, 0, 1], 'opacity': 0.25"), hdr, 4, 4),
                 tsr_v3(0.75 * far, 0.75 * (1 - far) + 0.25 * (1 - near), 0.25 * near), 1e-3);
    assert_color(AT(cards_in_fog("'transmission': 1, 'roughness': 0, 'ior': 1"), hdr, 4, 4),
                 tsr_v3(far, 1 - far, 0), 5e-3);
}

static void far_ground_meets_the_sky_or_the_background(void **state) {
    (void)state;
    const char *const backs[] = {
        SMALL ", 'sky': {" GRADIENT "}", SMALL ", 'sky': 'directions.hdr'",
        SMALL ", 'environment': {'file': 'directions.hdr', 'visible': true}",
        "'output': {'width': 33, 'height': 33, 'background': '#506070', 'tonemap': 'aces', 'exposure': 2}"};
    write_sky("directions.hdr", 64, direction_as_color);
    for (size_t i = 0; i < 2 * TSR_COUNT_OF(backs); i++) {
        const frame picture =
            render("%s, %s, " FLOOR ", 'fog': {'density': 0.1%s}", backs[i / 2],
                   camera_at((eye){tsr_v3(0, 2, 0), tsr_v3(0, 2, -1), 1}), i % 2 ? ", 'falloff': 5" : "");
        assert_int_equal(AT(picture, nodes, MIDDLE, MIDDLE - 4), TSR_NONE);
        assert_int_equal(AT(picture, nodes, MIDDLE, MIDDLE + 4), 0);
        for (int c = 0; c < 3; c++)
            assert_near(AT(picture, pixels, MIDDLE, MIDDLE - 4)[c],
                        AT(picture, pixels, MIDDLE, MIDDLE + 4)[c], 1);
    }
}

static void keyframes_reach_both(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        text(
            SMALL
            ", %s, 'sky': {'zenith': [1, 1, 1], 'horizon': [1, 1, 1], 'keyframes': [{'frame': 0, 'intensity': 0}, {'frame': 4, 'intensity': 1}]},"
            "'fog': {'keyframes': [{'frame': 0, 'color': [0, 0, 0]}, {'frame': 4, 'color': [0, 2, 0]}], 'horizon': 0}",
            camera_at((eye){tsr_v3(0, 0, 0), tsr_v3(0, 0, -1), 40})),
        NULL);
    const frame picture = render_frame(renderer, 1);
    assert_color(AT(picture, hdr, 0, 0), tsr_v3(0.25, 0.25, 0.25), 1e-3);
    assert_color(AT(picture, hdr, 0, 32), tsr_v3(0, 0.5, 0), 1e-3);
    close_scene(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gradient_follows_the_angle_from_the_horizon),
        cmocka_unit_test(a_panorama_may_have_any_format),
        cmocka_unit_test(cube_faces_are_seen_upright_from_inside),
        cmocka_unit_test(a_flat_image_fills_the_picture),
        cmocka_unit_test(a_large_image_is_filtered),
        cmocka_unit_test(a_sky_can_light_the_scene_and_leave_the_background_clear),
        cmocka_unit_test(fog_follows_its_formulas),
        cmocka_unit_test(each_layer_has_the_fog_of_its_own_distance),
        cmocka_unit_test(far_ground_meets_the_sky_or_the_background),
        cmocka_unit_test(keyframes_reach_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
