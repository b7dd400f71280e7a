/* Ambient occlusion. A white matte surface under an ambient light of 1 shows the share of the sky that it
 * sees. */
#include "support/frames.h"

#include "base/maths.h"

#define WHITE_IN_AMBIENT                                                                                     \
    "'output': {'width': 129, 'height': 129, 'msaa': 1, 'ambient_occlusion': true}, 'meshes': {" SHAPES "}," \
    "'lights': {'sky': {'type': 'ambient'}}, 'materials': {'white': {'type': 'phong', 'double_sided': false}}"
#define WHITE(mesh) "'mesh': '" mesh "', 'material': 'white'"
#define FLOOR "{" WHITE("plane") ", 'scale': 400}"
#define BALL "{" WHITE("ball") ", 'scale': 2, 'translation': [0, 1, 0]}"

enum { MIDDLE = 64 };

static double seen_at(tsr_vec3 point, tsr_vec3 from, const char *nodes) {
    const frame picture =
        render(WHITE_IN_AMBIENT ", %s, 'nodes': [%s]", camera_at((eye){from, point, 20}), nodes);
    return AT(picture, hdr, MIDDLE, MIDDLE)[0];
}

static void an_open_plane_is_not_dimmed_at_any_slope(void **state) {
    (void)state;
    for (int slope = 0; slope < 70; slope += 23) {
        const frame picture =
            render(WHITE_IN_AMBIENT ", 'nodes': [{'rotation': [%d, 17, 0], 'children': [{" WHITE(
                       "plane") "},"
                                "{" WHITE("plane") ", 'translation': [1, 0, 0]}]}]",
                   slope);
        assert_int_not_equal(AT(picture, nodes, MIDDLE, MIDDLE), TSR_NONE);
        FOR_EACH_PIXEL (x, y, picture)
            assert_near(AT(picture, hdr, x, y)[0], AT(picture, nodes, x, y) != TSR_NONE, 0);
    }
}

/* Tilted, the floor is read from the maps; level, from a picture of its own, which has coarser texels. */
static void the_foot_of_a_wall_sees_half(void **state) {
    (void)state;
    for (int tilt = 0; tilt <= 30; tilt += 30) {
        const char *nodes = text(
            "{'rotation': [0, 0, %d], 'children': [" FLOOR
            ", {" WHITE("plane") ","
                                 "'rotation': [90, 0, 0], 'scale': [8, 1, 4], 'translation': [0, 2, 0]}]}",
            tilt);
        assert_near(seen_at(tsr_v3(0, 0, tilt ? 0.1 : 0.25), tsr_v3(0, 9, 9), nodes), 0.5, 0.05);
    }
}

/* A ball of radius r hides r^2 / d^2 times the cosine of the sky, here 1 / d^3. */
static void a_ball_hides_what_the_formula_says_at_any_scale(void **state) {
    (void)state;
    for (int power = -6; power <= 6; power += 6) {
        const double scale = pow(10, power);
        for (int halves = 1; halves <= 4; halves++) {
            const double z = halves / 2.0;
            assert_near(seen_at(tsr_v3(0, 0, z * scale), tsr_v3(0, scale, 9 * scale),
                                text("{'scale': %g, 'children': [" FLOOR ", " BALL "]}", scale)),
                        1 - pow(1 + z * z, -1.5), 0.04);
        }
    }
}

static void there_is_no_halo_around_a_silhouette(void **state) {
    (void)state;
    const frame picture =
        render(WHITE_IN_AMBIENT ", %s, 'nodes': [" FLOOR ", {" WHITE("ball") ", 'translation': [0, 0.5, 0]}]",
               camera_at((eye){tsr_v3(0, 0.8, 5), tsr_v3(0, 0.8, 0), 20}));
    int beside = 0;
    for (int y = MIDDLE; y < MIDDLE + 6; y++) {
        for (int x = 1; x < picture.width; x++) {
            if (AT(picture, nodes, x, y) != 0) continue;
            beside += AT(picture, nodes, x - 1, y) == 1;
            assert_near(AT(picture, hdr, x, y)[0], 1, 0);
        }
    }
    assert_true(beside > 0);
}

static void a_closed_room_is_dim_only_near_its_walls(void **state) {
    (void)state;
    const char *room = "{'mesh': 'box', 'scale': 10, 'material': 'white'}";
    const tsr_edit inside_out[] = {{"materials.white.double_sided", "true"}, {0}};
    const double expected[] = {1, 0.55}, places[] = {0, 4.85};
    for (int i = 0; i < 2; i++) {
        tsr_error err;
        const char *camera = camera_at((eye){tsr_v3(0, 0, 1), tsr_v3(places[i], -5, 0), 20});
        tsr_renderer *renderer = tsr_renderer_create(
            edited_scene(text("{" WHITE_IN_AMBIENT ", %s, 'nodes': [%s]}", camera, room), inside_out),
            &(tsr_render_options){.threads = 1}, &err);
        const frame picture = render_frame(renderer, 0);
        assert_near(AT(picture, hdr, MIDDLE, MIDDLE)[0], expected[i], i ? 0.1 : 0.002);
        close_scene(renderer);
    }
}

/* The point on the turntable's axis stays in the middle of the picture. */
static void nothing_crawls_in_a_turntable(void **state) {
    (void)state;
    const char *const turntables[] = {"", "'node': 'all'"};
    for (size_t i = 0; i < TSR_COUNT_OF(turntables); i++) {
        tsr_renderer *renderer = open_scene(
            text(WHITE_IN_AMBIENT
                 ", %s, 'animation': {'frames': 7, 'turntable': {%s}}, 'nodes': [{'name': 'all',"
                 "'children': [{" WHITE("plane") ", 'scale': 4, 'rotation': [5, 0, 0]},"
                                                 "{" WHITE("box") ", 'translation': [0.7, 0.4, 0]}]}]",
                 camera_at((eye){tsr_v3(0, 9, 1), tsr_v3(0, 0, 0), 20}), turntables[i]),
            NULL);
        const frame first = render_frame(renderer, 0);
        assert_true(AT(first, hdr, MIDDLE, MIDDLE)[0] < 0.8);
        for (int number = 1; number < 7; number++) {
            const frame later = render_frame(renderer, number);
            assert_near(AT(later, hdr, MIDDLE, MIDDLE)[0], AT(first, hdr, MIDDLE, MIDDLE)[0], 1e-4);
        }
        close_scene(renderer);
    }
}

static void a_turning_subject_is_the_same_whichever_frame_comes_first(void **state) {
    (void)state;
    frame last[2];
    for (int first = 0; first < 2; first++) {
        tsr_renderer *renderer = open_scene(
            WHITE_IN_AMBIENT ", 'animation': {'frames': 7, 'turntable': {'node': 'all'}},"
                             "'nodes': [{'name': 'all', 'children': [{" WHITE("box") "}, " BALL "]}]",
            NULL);
        render_frame(renderer, 3 * first);
        last[first] = render_frame(renderer, 5);
        close_scene(renderer);
    }
    assert_memory_equal(last[0].hdr, last[1].hdr, last[0].point_count * sizeof *last[0].hdr);
}

static void direct_light_is_left_alone(void **state) {
    (void)state;
    frame pictures[2];
    for (int on = 0; on < 2; on++)
        pictures[on] =
            render("'output': {'width': 64, 'height': 64, 'ambient_occlusion': %s}, 'meshes': {" SHAPES "},"
                   "'lights': {'sun': {}, 'sky': {'type': 'ambient', 'intensity': 0}},"
                   "'nodes': [{'mesh': 'plane', 'scale': 2}, {'mesh': 'box'}]",
                   on ? "true" : "false");
    assert_int_equal(code_difference(pictures[0], pictures[1]), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_plane_is_not_dimmed_at_any_slope),
        cmocka_unit_test(the_foot_of_a_wall_sees_half),
        cmocka_unit_test(a_ball_hides_what_the_formula_says_at_any_scale),
        cmocka_unit_test(there_is_no_halo_around_a_silhouette),
        cmocka_unit_test(a_closed_room_is_dim_only_near_its_walls),
        cmocka_unit_test(nothing_crawls_in_a_turntable),
        cmocka_unit_test(a_turning_subject_is_the_same_whichever_frame_comes_first),
        cmocka_unit_test(direct_light_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
