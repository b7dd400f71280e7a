/* Lines and points. */
#include "base/maths.h"
#include "support/frames.h"

/* White and unlit, in a view where the point (x, -y, 0) is at pixel position (x, y). */
static frame draw(const char *output, double width, const char *topology, const char *mesh) {
    return render("%s, 'materials': {'pen': {'line_width': %g, 'point_size': %g}},"
                  "'meshes': {'m': {'topology': '%s', %s}}, 'nodes': [{'mesh': 'm', 'material': 'pen'}]",
                  pixel_view(150, 140, output), width, width, topology, mesh);
}

static double covered_area(frame picture) {
    double area = 0;
    for (size_t i = 0; i < picture.point_count; i++)
        area += picture.hdr[i][3];
    return area * (double)picture.pixel_count / (double)picture.point_count;
}

static double overlap(int pixel, double low, double high) {
    return fmax(fmin(pixel + 1, high) - fmax(pixel, low), 0);
}

static void a_line_is_a_rectangle_that_reaches_half_its_width_past_its_ends(void **state) {
    (void)state;
    /* Its edges lie in other tiles than its middle. */
    static const double WIDTHS[] = {0.5, 1.5, 4, 11};
    for (size_t i = 0; i < TSR_COUNT_OF(WIDTHS); i++) {
        const double half = WIDTHS[i] / 2;
        const frame picture =
            draw("'msaa': 4", WIDTHS[i], "lines", "'positions': [[10, -63, 0], [127, -63, 0]]");
        FOR_EACH_PIXEL (x, y, picture) {
            const double along = overlap(x, 10 - half, 127 + half), across = overlap(y, 63 - half, 63 + half);
            assert_near(AT(picture, hdr, x, y)[3], along * across,
                        along < 1 && along * across > 0 ? 0.25 : 0);
        }
    }
}

static void a_line_is_as_wide_at_any_angle_and_any_supersampling(void **state) {
    (void)state;
    for (int degrees = 0; degrees < 360; degrees += 23) {
        const double c = cos(degrees * TSR_PI / 180), s = sin(degrees * TSR_PI / 180);
        const frame picture = draw(text("'msaa': 16, 'supersample': %d", 1 + degrees % 3), 2.5, "lines",
                                   text("'positions': [[%g, %g, 0], [%g, %g, 9]]", 70 - 60 * c, -70 + 60 * s,
                                        70 + 60 * c, -70 - 60 * s));
        assert_near(covered_area(picture), 2.5 * 122.5, 2);
    }
}

static void strips_and_loops_join_their_positions_with_closed_corners(void **state) {
    (void)state;
    const char *square = "'positions': [[20, -20, 0], [120, -20, 0], [120, -120, 0], [20, -120, 0]]";
    assert_near(covered_area(draw("'msaa': 1", 4, "lines", square)), 2 * 4 * 104, 0);
    assert_near(covered_area(draw("'msaa': 2", 4, "line_strip", square)), 104 * 104 - 100 * 96, 0);
    assert_near(covered_area(draw("'msaa': 8", 4, "line_loop", square)), 104 * 104 - 96 * 96, 0);
}

static void a_point_is_a_square_even_across_tiles_and_the_pictures_edge(void **state) {
    (void)state;
    const frame picture = draw("'msaa': 4", 10, "points", "'positions': [[62, -66, 0], [-3, -20, 0]]");
    FOR_EACH_PIXEL (x, y, picture)
        assert_near(AT(picture, hdr, x, y)[3],
                    overlap(x, 57, 67) * overlap(y, 61, 71) + overlap(x, -8, 2) * overlap(y, 15, 25), 0);
}

static void many_points_each_keep_their_place_and_colour(void **state) {
    (void)state;
    const char *positions = "", *colors = "";
    for (int i = 0; i < 400; i++) {
        positions = append(positions, text("[%d, %d, %d]", 2 + i % 20 * 7, -2 - i / 20 * 7, i % 3));
        colors = append(colors, text("[%g, 0, 1]", i / 400.0));
    }
    const frame picture =
        draw("'msaa': 4", 4, "points", text("'positions': [%s], 'colors': [%s]", positions, colors));
    assert_near(covered_area(picture), 400 * 16, 0);
    for (int i = 0; i < 400; i++)
        assert_color(AT(picture, hdr, i % 20 * 7, i / 20 * 7 + 3), tsr_v3(i / 400.0, 0, 1), 1e-5);
}

static void colours_run_along_a_line_and_not_across_it(void **state) {
    (void)state;
    const frame picture =
        draw("'msaa': 4", 8, "lines",
             "'positions': [[20, -30, 0], [120, -30, -40]], 'colors': [[1, 0, 0], [0, 0, 1]]");
    for (int y = 26; y < 34; y++)
        for (int x = 20; x < 120; x++)
            assert_color(AT(picture, hdr, x, y), tsr_v3((119.5 - x) / 100, 0, (x - 19.5) / 100), 1e-4);
}

static void a_line_through_the_near_plane_keeps_its_width_and_perspective(void **state) {
    (void)state;
    const eye from = {tsr_v3(0, 1, 0), tsr_v3(0, 1, -1), 90};
    const frame picture = render(
        "'output': {'width': 64, 'height': 128}, 'cameras': {'main': {'position': [0, 1, 0],"
        "  'target': [0, 1, -1], 'fov': 90}}, 'materials': {'pen': {'line_width': 4}},"
        "'meshes': {'m': {'topology': 'lines', 'positions': [[0, 0, 8], [0, 0, -8], [1, 1, 1], [-1, 1, 2]],"
        "  'colors': [[0, 0, 0], [1, 1, 1], [1, 0, 0], [1, 0, 0]]}}, 'nodes': [{'mesh': 'm', 'material': 'pen'}]");
    FOR_EACH_PIXEL (x, y, picture) {
        const bool is_on_line = x >= 30 && x < 34 && y >= 70;
        assert_near(AT(picture, hdr, x, y)[3], is_on_line, 0);
        if (is_on_line && y >= 72)
            assert_near(AT(picture, hdr, x, y)[1], (8 - ground_point(from, picture, x, y).z) / 16, 1e-4);
    }
}

static void a_surface_hides_the_part_of_a_line_behind_it(void **state) {
    (void)state;
    const frame picture = render("%s, 'materials': {'pen': {'line_width': 2}}, 'meshes': {" SHAPES ","
                                 "  'm': {'topology': 'lines', 'positions': [[0, -8, 64], [64, -8, -64]]}},"
                                 "'nodes': [%s, {'mesh': 'm', 'material': 'pen'}]",
                                 pixel_view(64, 16, "'msaa': 4"), card("pen", 0, 0, 64, 16, 0));
    for (int x = 0; x < 64; x++)
        if (x < 32 || x > 35) assert_int_equal(AT(picture, nodes, x, 8), x < 32);
}

static void strokes_that_lie_in_a_surface_show_whole(void **state) {
    (void)state;
    static const int ELEVATIONS[] = {90, 50, 25, 20};
    for (int i = 0; i < 16; i++) {
        const int degrees = ELEVATIONS[i / 4];
        const double elevation = degrees * TSR_PI / 180;
        const char *scene = text(
            "'output': {'width': 96, 'height': 96}, 'cameras': {'main': {'type': '%s', 'position': [0, %g, %g]}},"
            "'materials': {'pen': {'line_width': 3, 'point_size': 5}, 'black': {'type': 'unlit', 'color': [0, 0, 0]}},"
            "'meshes': {" SHAPES
            ", 'm': {'topology': '%s', 'positions': [[-1, 0, -1], [1, 0, -1], [0.3, 0, 1]]}},"
            "'nodes': [{'mesh': 'm', 'material': 'pen'}",
            i % 2 ? "orthographic" : "perspective", 6 * sin(elevation), 6 * cos(elevation),
            i / 2 % 2 ? "points" : "line_loop");
        const frame alone = render("%s]", scene);
        assert_true(covered_area(alone) > 70);
        assert_int_equal(
            code_difference(alone, render("%s, {'mesh': 'plane', 'material': 'black', 'scale': 9}]", scene)),
            0);
    }
}

static void strokes_are_lit_only_with_normals_and_blend_once(void **state) {
    (void)state;
    const frame picture = render(
        "%s, 'lights': {'sun': {'direction': [0, 0, -1]}},"
        "'materials': {'matte': {'type': 'phong', 'point_size': 4}, 'glass': {'opacity': 0.5, 'line_width': 6}},"
        "'meshes': {'bare': {'topology': 'points', 'positions': [[2, -2, 0]]},"
        "  'lit': {'topology': 'points', 'positions': [[6, -2, 0], [10, -2, 0]], 'normals': [[0, 4, 3], [0, 4, -3]]},"
        "  'line': {'topology': 'lines', 'positions': [[0, -9, 0], [16, -9, 0]]}},"
        "'nodes': [{'mesh': 'bare', 'material': 'matte'}, {'mesh': 'lit', 'material': 'matte'},"
        "  {'mesh': 'line', 'material': 'glass'}]",
        pixel_view(16, 16, "'msaa': 4"));
    assert_color(AT(picture, hdr, 1, 1), tsr_v3(1, 1, 1), 1e-6);
    assert_color(AT(picture, hdr, 5, 1), tsr_v3(0.6, 0.6, 0.6), 1e-5);
    assert_color(AT(picture, hdr, 9, 1), tsr_v3(0.6, 0.6, 0.6), 1e-5);
    for (int i = 6 * 16; i < 12 * 16; i++)
        assert_color(picture.hdr[i], tsr_v3(0.5, 0.5, 0.5), 1e-6);
}

static void a_large_bare_cloud_is_lit_as_the_surface_that_it_samples(void **state) {
    (void)state;
    const char *positions = "";
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            positions = append(positions, text("[%d, %d, %g]", x, -y, 0.75 * x));
    const frame picture =
        render("%s, 'lights': {'sun': {'direction': [0, 0, -1]}}, 'materials': {'matte': {'type': 'phong'}},"
               "'meshes': {'m': {'topology': 'points', 'positions': [%s]}},"
               "'nodes': [{'mesh': 'm', 'material': 'matte'}]",
               pixel_view(32, 32, "'msaa': 4"), positions);
    for (int y = 0; y < 31; y++)
        for (int x = 0; x < 31; x++)
            assert_color(AT(picture, hdr, x, y), tsr_v3(0.8, 0.8, 0.8), 1e-5);
}

/* The algorithm as it is taught, with an error term. */
static void plot_bresenham(const int from[2], const int to[2], bool lit[140][150]) {
    const int major = abs(to[1] - from[1]) > abs(to[0] - from[0]), minor = 1 - major;
    const int *first = from[major] <= to[major] ? from : to, *last = first == from ? to : from;
    const int steps = last[major] - first[major], rise = abs(last[minor] - first[minor]);
    int at[2] = {first[0], first[1]};
    for (int error = 2 * rise - steps; at[major] <= last[major]; at[major]++, error += 2 * rise) {
        if (at[0] >= 0 && at[0] < 150 && at[1] >= 0 && at[1] < 140) lit[at[1]][at[0]] = true;
        if (error <= 0) continue;
        at[minor] += last[minor] > first[minor] ? 1 : -1;
        error -= 2 * steps;
    }
}

static void bresenham_lines_light_exactly_his_pixels_at_any_sampling(void **state) {
    (void)state;
    static bool lit[140][150];
    const char *positions = "";
    for (int i = 0; i < 120; i++) {
        const int reach = i % 8 ? 9 : 400;
        const int from[2] = {i * 37 % 170 - 10, i * 53 % 160 - 10},
                  to[2] = {from[0] + i * 71 % (2 * reach) - reach,
                           from[1] + i * 29 % (2 * reach + 1) - reach};
        plot_bresenham(from, to, lit);
        positions = append(positions, text("[%g, %g, 0], [%g, %g, 5]", from[0] + 0.05 + i % 10 * 0.1,
                                           -from[1] - 0.95, to[0] + 0.5, -to[1] - 0.05));
    }
    for (int i = 0; i < 5; i++) {
        const frame picture = render(
            "%s, 'materials': {'pen': {'line_style': 'bresenham', 'line_width': 9}},"
            "'meshes': {'m': {'topology': 'lines', 'positions': [%s]}}, 'nodes': [{'mesh': 'm', 'material': 'pen'}]",
            pixel_view(150, 140, text("'msaa': %d, 'supersample': %d", 1 << i, 1 + i % 4)), positions);
        FOR_EACH_PIXEL (x, y, picture)
            assert_int_equal(AT(picture, pixels, x, y)[1], lit[y][x] ? 255 : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bresenham_lines_light_exactly_his_pixels_at_any_sampling),
        cmocka_unit_test(a_line_is_a_rectangle_that_reaches_half_its_width_past_its_ends),
        cmocka_unit_test(a_line_is_as_wide_at_any_angle_and_any_supersampling),
        cmocka_unit_test(strips_and_loops_join_their_positions_with_closed_corners),
        cmocka_unit_test(a_point_is_a_square_even_across_tiles_and_the_pictures_edge),
        cmocka_unit_test(many_points_each_keep_their_place_and_colour),
        cmocka_unit_test(colours_run_along_a_line_and_not_across_it),
        cmocka_unit_test(a_line_through_the_near_plane_keeps_its_width_and_perspective),
        cmocka_unit_test(a_surface_hides_the_part_of_a_line_behind_it),
        cmocka_unit_test(strokes_that_lie_in_a_surface_show_whole),
        cmocka_unit_test(strokes_are_lit_only_with_normals_and_blend_once),
        cmocka_unit_test(a_large_bare_cloud_is_lit_as_the_surface_that_it_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
