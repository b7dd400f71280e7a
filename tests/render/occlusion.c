/* Ambient occlusion. A white matte surface under an ambient light of 1 shows the share of the sky that it
 * sees. */
#include "support/frames.h"

#include "base/maths.h"

#define WHITE_IN_AMBIENT_OF(side)                                                                            \
    "'output': {'width': " side ", 'height': " side ", 'msaa': 1, 'ambient_occlusion': true},"               \
    "'meshes': {" SHAPES "}, 'lights': {'sky': {'type': 'ambient'}}, 'materials': {"                         \
    "'white': {'type': 'phong', 'double_sided': false}, 'inside': {'type': 'phong', 'double_sided': true},"  \
    "'blended': {'type': 'phong', 'alpha_mode': 'blend'}}"
#define WHITE_IN_AMBIENT WHITE_IN_AMBIENT_OF("129")
#define WHITE(mesh) "'mesh': '" mesh "', 'material': 'white'"
#define FLOOR "{" WHITE("plane") ", 'scale': 400}"
#define BALL "{" WHITE("ball") ", 'scale': 2, 'translation': [0, 1, 0]}"
/* Both face +Z from the origin. */
#define THIN_WALL "{" WHITE("plane") ", 'rotation': [90, 0, 0], 'scale': [8, 1, 4], 'translation': [0, 2, 0]}"
#define THICK_WALL "{" WHITE("box") ", 'scale': [8, 4, 1], 'translation': [0, 2, -0.5]}"
#define ROOM "{'mesh': 'box', 'material': 'inside', 'scale': 10, 'translation': [0, 5, 5]}"
#define BALL_BEFORE_A_WALL                                                                                   \
    THIN_WALL ", " FLOOR ", {" WHITE("ball") ", 'scale': 2, 'translation': [1.5, 1, 1.5]}"

/* A large picture has fewer samples than pixels. */
enum { SMALL = 129, MIDDLE = SMALL / 2, LARGE = 701 };

static const char *scene_of(int side, eye from, const char *nodes) {
    return text(WHITE_IN_AMBIENT_OF("%d") ", %s, 'nodes': [%s]", side, side, camera_at(from), nodes);
}

static frame look(int side, eye from, const char *nodes) {
    return render("%s", scene_of(side, from, nodes));
}

static double seen_at(tsr_vec3 point, tsr_vec3 from, const char *nodes) {
    const frame picture = look(SMALL, (eye){from, point, 20}, nodes);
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

/* Every pixel counts, so there is no bright or dark line. Only a level floor has a picture of its own, and a
 * room has the coarsest maps. */
static void the_foot_of_a_wall_sees_half(void **state) {
    (void)state;
    const char *const scenes[] = {FLOOR ", " THIN_WALL, FLOOR ", " THICK_WALL, ROOM,
                                  "{'rotation': [0, 0, 30], 'children': [" FLOOR ", " THIN_WALL "]}",
                                  "{'rotation': [0, 0, 30], 'children': [" FLOOR ", " THICK_WALL "]}"};
    for (size_t i = 0; i < TSR_COUNT_OF(scenes); i++) {
        const eye from = {tsr_v3(0, 6, 6), tsr_v3(0, 0, 0), 5};
        const frame picture = look(SMALL, from, scenes[i]);
        for (int y = MIDDLE + 1; ground_point(from, picture, MIDDLE, y).z < 0.05; y++)
            assert_near(AT(picture, hdr, MIDDLE, y)[0], 0.5, strcmp(scenes[i], ROOM) ? 0.04 : 0.06);
    }
}

/* A step of one direction would be about 0.02. */
static void a_plain_wall_has_no_steps(void **state) {
    (void)state;
    const char *const scenes[] = {BALL_BEFORE_A_WALL, ROOM};
    for (int i = 0; i < 4; i++) {
        const int side = i < 2 ? SMALL : LARGE, apart = side / SMALL;
        const frame picture = look(side, (eye){tsr_v3(-2, 2, 9), tsr_v3(-1.2, 1.7, 0), 20}, scenes[i % 2]);
        double least = 1, most = 0, roughest = 0;
        for (int y = apart; y < side - apart; y++) {
            for (int x = apart; x < side - apart; x++) {
                const double own = AT(picture, hdr, x, y)[0],
                             across = AT(picture, hdr, x - apart, y)[0] + AT(picture, hdr, x + apart, y)[0] -
                                      2 * own,
                             down = AT(picture, hdr, x, y - apart)[0] + AT(picture, hdr, x, y + apart)[0] -
                                    2 * own;
                roughest = fmax(roughest, fmax(fabs(across), fabs(down)));
                least = fmin(least, own);
                most = fmax(most, own);
            }
        }
        assert_true(most - least > 0.15);
        assert_near(roughest, 0, side == SMALL ? 0.003 : 0.001);
    }
}

/* The ball's outline passes close to the point from some of these places, where a blur would leave a halo. */
static void a_point_has_the_same_shade_from_any_side(void **state) {
    (void)state;
    const tsr_vec3 point = tsr_v3(0.3, 1, 0);
    const double head_on = seen_at(point, tsr_v3(0, 1, 9), BALL_BEFORE_A_WALL);
    const tsr_vec3 places[] = {{{1.1, 1, 9}}, {{-9, 1, 3}}, {{9, 1, 1}}, {{0, 9, 2}}, {{0, 2, 30}}};
    assert_true(head_on < 0.45);
    for (size_t i = 0; i < TSR_COUNT_OF(places); i++)
        assert_near(seen_at(point, places[i], BALL_BEFORE_A_WALL), head_on, 0.004);
}

static void a_blended_surface_is_dimmed_too(void **state) {
    (void)state;
    assert_near(seen_at(tsr_v3(0, 1, 0), tsr_v3(0, 2, 9),
                        FLOOR
                        ", {'mesh': 'card', 'material': 'blended', 'scale': 2, 'translation': [-1, 2, 0]}"),
                0.5, 0.02);
}

static void a_large_picture_is_the_same_on_any_threads_and_instruction_set(void **state) {
    (void)state;
    const char *scene = scene_of(LARGE, (eye){tsr_v3(5, 4, 14), tsr_v3(0, 1, 0), 50}, BALL_BEFORE_A_WALL);
    const frame usual = render("%s", scene);
    for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++) {
        if (!tsr_isa_available(isa)) continue;
        tsr_renderer *renderer = open_scene(scene, &(tsr_render_options){.threads = 3, .isa = isa});
        assert_memory_equal(render_frame(renderer, 0).hdr, usual.hdr, usual.point_count * sizeof *usual.hdr);
        close_scene(renderer);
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

static void the_middle_of_a_closed_room_is_not_dimmed(void **state) {
    (void)state;
    assert_near(seen_at(tsr_v3(0, 0, 5), tsr_v3(0, 5, 6), ROOM), 1, 0.002);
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
            assert_near(AT(later, hdr, MIDDLE, MIDDLE)[0], AT(first, hdr, MIDDLE, MIDDLE)[0], 0.003);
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
        cmocka_unit_test(a_plain_wall_has_no_steps),
        cmocka_unit_test(a_point_has_the_same_shade_from_any_side),
        cmocka_unit_test(a_blended_surface_is_dimmed_too),
        cmocka_unit_test(a_large_picture_is_the_same_on_any_threads_and_instruction_set),
        cmocka_unit_test(a_ball_hides_what_the_formula_says_at_any_scale),
        cmocka_unit_test(there_is_no_halo_around_a_silhouette),
        cmocka_unit_test(the_middle_of_a_closed_room_is_not_dimmed),
        cmocka_unit_test(nothing_crawls_in_a_turntable),
        cmocka_unit_test(a_turning_subject_is_the_same_whichever_frame_comes_first),
        cmocka_unit_test(direct_light_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
