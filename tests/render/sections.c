/* Section planes and their caps. */
#include "base/maths.h"
#include "geometry/fill.h"
#include "support/frames.h"

#define CUT_AT_ZERO "'sections': {'a': {'position': [0, 0, 0]}}"

/* The twelve triangles of a cube around (x, -y, 0). A negative side turns it inside out. */
static const char *cube(double x, double y, double side, int first_triangle) {
    static const char CORNERS[] = "046062137175015054267273023031457476";
    const char *positions = "";
    for (const char *c = CORNERS + 3 * first_triangle; *c; c++)
        positions =
            append(positions, vector(tsr_v3(x + side * ((*c & 1) - 0.5), side * ((*c >> 1 & 1) - 0.5) - y,
                                            side * ((*c >> 2 & 1) - 0.5))));
    return positions;
}

/* Looks straight at the caps on z = 0, which are 100 away. */
static frame cut_open(const char *positions, const char *nodes, const char *sections) {
    return render("%s, 'meshes': {" SHAPES ", 'm': {'positions': [%s]}}, 'nodes': [%s], %s",
                  pixel_view(100, 100, "'msaa': 1"), positions, nodes, sections);
}

static bool is_cap(frame picture, int x, int y) {
    return fabsf(AT(picture, distances, x, y) - 100) < 1e-3f;
}

static bool is_within(int x, int y, double middle_x, double middle_y, double side) {
    return fmax(fabs(x + 0.5 - middle_x), fabs(y + 0.5 - middle_y)) < side / 2;
}

static void a_cap_covers_hollow_nested_and_overlapping_shells(void **state) {
    (void)state;
    const frame picture = cut_open(text("%s, %s, %s, %s, %s", cube(40, 40, 60, 0), cube(35, 35, -30, 0),
                                        cube(35, 35, 10, 0), cube(70, 70, 30, 0), cube(60, 20, 8, 0)),
                                   "{'mesh': 'm'}", CUT_AT_ZERO);
    FOR_EACH_PIXEL (x, y, picture)
        assert_int_equal(is_cap(picture, x, y),
                         (is_within(x, y, 40, 40, 60) && !is_within(x, y, 35, 35, 30)) ||
                             is_within(x, y, 35, 35, 10) || is_within(x, y, 70, 70, 30));
    assert_near(AT(picture, distances, 22, 22), 115, 1e-3);
}

static void the_smaller_of_two_solids_shows_in_any_order(void **state) {
    (void)state;
    const char *ball = "{'mesh': 'ball', 'translation': [60, -50, 0], 'scale': 30}";
    for (int ball_node = 0; ball_node < 2; ball_node++) {
        const frame picture =
            cut_open(cube(40, 50, 60, 0), text(ball_node ? "{'mesh': 'm'}, %s" : "%s, {'mesh': 'm'}", ball),
                     CUT_AT_ZERO);
        FOR_EACH_PIXEL (x, y, picture) {
            const double radius = hypot(x - 59.5, y - 49.5);
            if (fabs(radius - 15) < 0.1 || (radius > 15 && !is_within(x, y, 40, 50, 60))) continue;
            assert_true(is_cap(picture, x, y));
            assert_int_equal(AT(picture, nodes, x, y) == ball_node, radius < 15);
        }
    }
}

static void an_open_mesh_stays_open_unless_its_gap_is_small(void **state) {
    (void)state;
    assert_near(AT(cut_open(cube(50, 50, 60, 2), "{'mesh': 'm'}", CUT_AT_ZERO), distances, 50, 50), 130,
                1e-3);
    /* The cut passes through the tip of the missing triangle. */
    const frame nicked = cut_open(cube(50, 50, 60, 1), "{'mesh': 'm'}", "'sections': {'a': {'offset': -27}}");
    assert_near(AT(nicked, distances, 50, 50), 127, 1e-3);
}

static void an_uncapped_solid_shows_its_inside_even_if_one_sided(void **state) {
    (void)state;
    const frame picture =
        cut_open(cube(50, 50, 60, 0), "{'mesh': 'm', 'material': 'one'}",
                 "'materials': {'one': {'double_sided': false}}, 'sections': {'a': {'cap': false}}");
    assert_near(AT(picture, distances, 50, 50), 130, 1e-3);
}

static void a_corner_takes_only_what_is_beyond_all_its_planes(void **state) {
    (void)state;
    const frame picture =
        cut_open(cube(50, 50, 60, 0), "{'mesh': 'm'}",
                 "'sections': {'a': {'corner': true}, 'b': {'corner': true, 'normal': [1, 0, 0]},"
                 "'c': {'normal': [0, 2, 0], 'offset': 10}, 'd': {'normal': [0, -1, 0], 'enabled': false}}");
    FOR_EACH_PIXEL (x, y, picture) {
        const float distance = AT(picture, distances, x, y);
        if (is_within(x, y, 50, 50, 60) && y >= 40)
            assert_near(distance, x < 50 ? 70 : 100, 1e-3);
        else
            assert_true(isinf(distance));
    }
}

static const char *lit_box(const char *node, const char *more) {
    return text(
        "'output': {'width': 96, 'height': 72, 'ambient_occlusion': false}, 'cameras': {'main': {'position': [1, 3, 4]}},"
        "'lights': {'sun': {'direction': [0.8, -1, -0.4], 'shadow': {'size': 1024}}}, 'meshes': {" SHAPES "},"
        "'materials': {'red': {'color': '#c04030', 'double_sided': false}}, %s"
        "'nodes': [{'mesh': 'plane', 'scale': 6, 'translation': [0, -0.5, 0], 'cut': false},"
        "{'mesh': 'box', 'scale': 0.4, 'translation': [-0.8, 0.5, 0.6], 'cut': false},"
        "{'name': 'box', 'mesh': 'box', 'material': 'red', %s}]",
        more, node);
}

static void a_cut_box_is_lit_and_casts_shadows_as_a_shorter_box(void **state) {
    (void)state;
    const frame whole = render("%s", lit_box("'scale': [1, 1, 3]", "")),
                shorter = render("%s", lit_box("'scale': [1, 1, 1.5], 'translation': [0, 0, -0.75]", "")),
                cut = render("%s", lit_box("'scale': [1, 1, 3]", "'sections': {'a': {'node': 'box'}},"));
    int changed = 0, wrong = 0;
    FOR_EACH_PIXEL (x, y, cut) {
        changed += abs(AT(whole, pixels, x, y)[0] - AT(shorter, pixels, x, y)[0]) > 8;
        wrong += abs(AT(cut, pixels, x, y)[0] - AT(shorter, pixels, x, y)[0]) > 8;
    }
    assert_true(changed > 500);
    assert_in_range(wrong, 0, 4);
}

static void a_moving_plane_gives_each_frame_as_it_is_alone(void **state) {
    (void)state;
    const char *scene =
        lit_box("'scale': [1, 1, 3], 'outline': true",
                "'sections': {'a': {'keyframes': [{'frame': 0, 'offset': 2}, {'frame': 4, 'offset': -2}]}},");
    tsr_renderer *renderer = open_scene(scene, NULL);
    for (int number = 0; number <= 4; number++) {
        const frame still = render("%s", lit_box("'scale': [1, 1, 3], 'outline': true",
                                                 text("'sections': {'a': {'offset': %d}},", 2 - number)));
        assert_int_equal(code_difference(render_frame(renderer, number), still), 0);
    }
    close_scene(renderer);
}

static void a_cap_has_the_chosen_material_or_the_mean_of_the_parts_own(void **state) {
    (void)state;
    write_texture("two.png", 2, 1, (uint8_t[]){255, 0, 255, 255, 0, 255, 255, 255});
    const char
        *materials =
            "'materials': {'two': {'type': 'unlit', 'texture': 'two.png'}, 'stripes': {'type': 'unlit',"
            "'texture': {'file': 'two.png', 'filter': 'nearest'}, 'uv_scale': 0.05}}",
        *node = "{'mesh': 'm', 'material': 'two'}";
    const frame own = cut_open(cube(50, 50, 60, 0), node, text("%s, " CUT_AT_ZERO, materials));
    assert_color(AT(own, hdr, 50, 50), tsr_v3(0.5, 0.5, 1), 0.003);
    const frame chosen = cut_open(cube(50, 50, 60, 0), node,
                                  text("%s, 'sections': {'a': {'material': 'stripes'}}", materials));
    for (int x = 20; x < 80; x++)
        assert_int_equal(AT(chosen, pixels, x, 50)[0], x / 10 % 2 ? 255 : 0);
}

static int winding_at(const tsr_segments *loops, double x, double y) {
    int winding = 0;
    for (size_t i = 0; i < loops->count; i++) {
        const float *a = loops->items[i].ends[0], *b = loops->items[i].ends[1];
        if ((a[1] < y) != (b[1] < y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]))
            winding += a[1] < y ? 1 : -1;
    }
    return winding;
}

static int count_covers(const tsr_filling *filling, double x, double y) {
    int covers = 0;
    for (const float *t = filling->items; t < filling->items + filling->count; t += 9) {
        bool is_inside = true;
        for (size_t i = 0; i < 3; i++) {
            const float *a = t + 3 * i, *b = t + 3 * ((i + 1) % 3);
            is_inside &= (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]);
        }
        covers += is_inside;
    }
    return covers;
}

/* On so coarse a grid, edges often coincide, touch and cross in threes. */
static void tangled_loops_are_covered_once_where_they_wind(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 60; round++) {
        tsr_segment segments[24] = {0};
        const tsr_segments loops = {segments, TSR_COUNT_OF(segments)};
        for (size_t i = 0; i < 2 * loops.count; i++) {
            seed = seed * 1664525 + 1013904223;
            segments[i / 2].ends[0][i % 2] = segments[(i / 2 + 1) % loops.count].ends[1][i % 2] =
                (float)((seed >> 16) % (round % 2 ? 8 : 8000)) / (round % 2 ? 1.0f : 1000.0f);
        }
        tsr_filling filling = {0};
        tsr_error err;
        assert_true(tsr_fill_loops(&loops, &(tsr_sliced_part){0, 1}, 1, &filling, &err));
        for (int i = 1; i < 300; i++) {
            const double x = fmod(i * TSR_PI, 8), y = fmod(i * sqrt(7), 8);
            assert_int_equal(count_covers(&filling, x, y), winding_at(&loops, x, y) != 0);
        }
        tsr_free(filling.items);
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    tsr_error err;
    assert_null(try_scene("{'sections': {'a': {'normal': [0, 0, 0]}}}", NULL, &err));
    assert_contains(err.message, "sections.a.normal: expected a direction");
    assert_null(try_scene(
        "{'sections': {'a': {}, 'b': {}, 'c': {}, 'd': {}, 'e': {}, 'f': {}, 'g': {}, 'h': {}, 'i': {}}}",
        NULL, &err));
    assert_contains(err.message, "more than 8 sections");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cap_covers_hollow_nested_and_overlapping_shells),
        cmocka_unit_test(the_smaller_of_two_solids_shows_in_any_order),
        cmocka_unit_test(an_open_mesh_stays_open_unless_its_gap_is_small),
        cmocka_unit_test(an_uncapped_solid_shows_its_inside_even_if_one_sided),
        cmocka_unit_test(a_corner_takes_only_what_is_beyond_all_its_planes),
        cmocka_unit_test(a_cut_box_is_lit_and_casts_shadows_as_a_shorter_box),
        cmocka_unit_test(a_moving_plane_gives_each_frame_as_it_is_alone),
        cmocka_unit_test(a_cap_has_the_chosen_material_or_the_mean_of_the_parts_own),
        cmocka_unit_test(tangled_loops_are_covered_once_where_they_wind),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
