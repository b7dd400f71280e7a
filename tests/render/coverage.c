/* Which samples a triangle covers, and which triangle a sample keeps. */
#include "support/frames.h"

/* A sample that "veil" covers once has alpha 0.5; twice, 0.75. */
#define MATERIALS                                                                                            \
    "'materials': {'solid': {'type': 'unlit'}, 'veil': {'type': 'unlit', 'opacity': 0.5},"                   \
    "              'front': {'type': 'unlit', 'double_sided': false}}"

/* A square in XY around the origin, with each vertex moved by a random multiple of `grain`. */
static const char *jittered_mesh(uint64_t *seed, int cells, double cell_size, double grain) {
    const char *positions = "", *indices = "";
    for (int row = 0; row <= cells; row++) {
        const char *row_positions = "", *row_indices = "";
        for (int column = 0; column <= cells; column++) {
            tsr_vec3 point = tsr_v3((column - cells / 2.0) * cell_size, (row - cells / 2.0) * cell_size, 0);
            for (int axis = 0; axis < 2; axis++)
                point.at[axis] += grain * round(random_between(seed, -0.2, 0.2) * cell_size / grain);
            if (2 * row == cells && 2 * column == cells) point = tsr_v3(0, 0, 0);
            row_positions = append(row_positions, vector(point));
            if (row == cells || column == cells) continue;
            const int a = row * (cells + 1) + column, b = a + 1, c = a + cells + 1, d = c + 1;
            const bool rises = random_between(seed, 0, 1) < 0.5;
            row_indices =
                append(row_indices, text("%d, %d, %d, %d, %d, %d", a, b, rises ? d : c, d, c, rises ? a : b));
        }
        positions = append(positions, row_positions);
        if (row < cells) indices = append(indices, row_indices);
    }
    return text("'meshes': {'net': {'positions': [%s], 'indices': [%s]}}", positions, indices);
}

static void assert_rows_have_alpha(frame picture, int first_row, int end_row, double alpha) {
    FOR_EACH_PIXEL (x, y, picture)
        if (y >= first_row && y < end_row && AT(picture, hdr, x, y)[3] != alpha)
            fail_msg("pixel (%d, %d) has alpha %g, not %g", x, y, AT(picture, hdr, x, y)[3], alpha);
}

static void assert_covers_once(const char *view, const char *mesh, const char *place) {
    static const char *const NAMES[] = {"veil", "solid", "front"};
    for (int i = 0; i < 3; i++) {
        const frame picture = render("%s, %s, 'nodes': [{'mesh': 'net', 'material': '%s', %s}]," MATERIALS,
                                     view, mesh, NAMES[i], place);
        assert_rows_have_alpha(picture, 0, picture.height, i == 0 ? 0.5 : 1);
    }
}

static void a_jittered_mesh_covers_each_sample_once(void **state) {
    (void)state;
    /* Coarse grains put edges and vertices exactly on samples. The last cells reach far past the guard band.
     */
    static const struct {
        int side, cells;
        double cell_size, grain;
    } NETS[] = {{12, 32, 0.5, 0x1p-4}, {67, 20, 4, 0.5}, {67, 12, 7.3, 1e-3},
                {131, 4, 45, 0x1p-4},  {67, 2, 3e4, 1},  {67, 4, 1e7, 1}};
    uint64_t seed = 1;
    for (int samples = 1; samples <= 16; samples *= 2) {
        for (size_t i = 0; i < TSR_COUNT_OF(NETS); i++) {
            const int side = NETS[i].side;
            assert_covers_once(pixel_view(side, side, text("'msaa': %d", samples)),
                               jittered_mesh(&seed, NETS[i].cells, NETS[i].cell_size, NETS[i].grain),
                               text("'translation': [%g, %g, 0]", side / 2.0, -side / 2.0));
        }
    }
}

static void a_fan_of_slivers_covers_each_sample_once(void **state) {
    (void)state;
    enum { SLIVERS = 700 };
    const char *positions = "[0, 0, 0]";
    for (int i = 0; i <= SLIVERS; i++) {
        const double angle = 2 * M_PI * (i % SLIVERS) / SLIVERS;
        positions = append(positions, vector(tsr_v3(200 * cos(angle), 200 * sin(angle), 0)));
    }
    for (int samples = 1; samples <= 16; samples *= 4)
        assert_covers_once(pixel_view(150, 141, text("'msaa': %d", samples)),
                           text("'meshes': {'net': {'positions': [%s], 'topology': 'fan'}}", positions),
                           "'translation': [40.3, -30.5, 0]");
}

static void a_mesh_that_passes_behind_the_eye_covers_each_sample_once(void **state) {
    (void)state;
    const eye from = {tsr_v3(0.3, 1, 1.2), tsr_v3(0, 0, 0), 50};
    uint64_t seed = 2;
    for (int samples = 1; samples <= 16; samples *= 2) {
        const char *view =
            text("'output': {'width': 75, 'height': 50, 'msaa': %d}, %s", samples, camera_at(from));
        for (int cell_size = 2; cell_size <= 2000; cell_size *= 10)
            assert_covers_once(view, jittered_mesh(&seed, 8, cell_size, 1e-3), "'rotation': [-90, 0, 0]");
    }
}

/* Seen level from a height of 1 with a fov of 90, ground at distance d is on row 32 + 32 / d. */
static void the_near_and_far_planes_cut_a_mesh_cleanly(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int samples = 1; samples <= 16; samples *= 2) {
        const frame picture =
            render("'output': {'width': 70, 'height': 64, 'msaa': %d}, %s," MATERIALS ","
                   "'cameras': {'main': {'position': [0, 1, 0], 'target': [0, 1, -1], 'fov': 90,"
                   "                     'near': 1.6, 'far': 8}},"
                   "'nodes': [{'mesh': 'net', 'material': 'veil', 'rotation': [-90, 0, 0]}]",
                   samples, jittered_mesh(&seed, 20, 1.3, 1e-3));
        /* One of 16 samples lies on the top edge of its pixel, and so on the far plane itself. */
        assert_rows_have_alpha(picture, 0, 36, 0);
        assert_rows_have_alpha(picture, samples == 16 ? 37 : 36, 52, 0.5);
        assert_rows_have_alpha(picture, 52, 64, 0);
    }
}

static void top_and_left_edges_own_their_samples(void **state) {
    (void)state;
    /* The same rectangle, with its edges through pixel centres, in both windings. */
    const char *cards[] = {card("solid", 1.5, 2.5, 4, 3, 0), card("solid", 5.5, 2.5, -4, 3, 0),
                           card("veil", 1.5, 5.5, 4, -3, 0)};
    for (size_t i = 0; i < TSR_COUNT_OF(cards); i++) {
        const frame picture = render("%s, 'nodes': [%s], 'meshes': {" SHAPES "}," MATERIALS,
                                     pixel_view(8, 8, "'msaa': 1"), cards[i]);
        FOR_EACH_PIXEL (x, y, picture)
            assert_int_equal(AT(picture, hdr, x, y)[3] > 0, x >= 1 && x < 5 && y >= 2 && y < 5);
    }
    const frame diamond =
        render("%s, 'nodes': [{'mesh': 'diamond'}], 'meshes': {'diamond': {'topology': 'fan',"
               "'positions': [[4.5, -1.5, 0], [1.5, -4.5, 0], [4.5, -7.5, 0], [7.5, -4.5, 0]]}}",
               pixel_view(9, 9, "'msaa': 1"));
    FOR_EACH_PIXEL (x, y, diamond) {
        const int half_width = 3 - abs(y - 4);
        assert_int_equal(AT(diamond, nodes, x, y) == 0, x >= 4 - half_width && x < 4 + half_width);
    }
}

/* Pixel (x, y) has a speck on the position (x / 16, y / 16) within it. */
static void samples_lie_at_vulkans_standard_positions(void **state) {
    (void)state;
    static const double POSITIONS[5][32] = {{0.5, 0.5},
                                            {0.75, 0.75, 0.25, 0.25},
                                            {0.375, 0.125, 0.875, 0.375, 0.125, 0.625, 0.625, 0.875},
                                            {0.5625, 0.3125, 0.4375, 0.6875, 0.8125, 0.5625, 0.3125, 0.1875,
                                             0.1875, 0.8125, 0.0625, 0.4375, 0.6875, 0.9375, 0.9375, 0.0625},
                                            {0.5625, 0.5625, 0.4375, 0.3125, 0.3125, 0.625,  0.75,   0.4375,
                                             0.1875, 0.375,  0.625,  0.8125, 0.8125, 0.6875, 0.6875, 0.1875,
                                             0.375,  0.875,  0.5,    0.0625, 0.25,   0.125,  0.125,  0.75,
                                             0,      0.5,    0.9375, 0.25,   0.875,  0.9375, 0.0625, 0}};
    const char *specks = "";
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            specks = append(specks, card("solid", x + x / 16.0 - 0.01, y + y / 16.0 - 0.01, 0.02, 0.02, 0));
    for (int pattern = 0; pattern < 5; pattern++) {
        const int samples = 1 << pattern;
        const frame picture = render("%s, 'nodes': [%s], 'meshes': {" SHAPES "}," MATERIALS,
                                     pixel_view(16, 16, text("'msaa': %d", samples)), specks);
        FOR_EACH_PIXEL (x, y, picture) {
            double covered = 0;
            for (int s = 0; s < samples; s++)
                covered += POSITIONS[pattern][2 * s] * 16 == x && POSITIONS[pattern][2 * s + 1] * 16 == y;
            assert_near(AT(picture, hdr, x, y)[3], covered / samples, 0);
        }
    }
}

static void back_faces_are_culled_only_when_asked(void **state) {
    (void)state;
    /* A half turn shows the back; a mirror alone does not. */
    const frame picture =
        render("%s, 'meshes': {" SHAPES "}," MATERIALS ", 'nodes': [{'mesh': 'card', 'material': 'front'},"
               "{'mesh': 'card', 'material': 'front', 'translation': [2, 0, 0], 'rotation': [0, 180, 0]},"
               "{'mesh': 'card', 'material': 'solid', 'translation': [3, 0, 0], 'rotation': [0, 180, 0]},"
               "{'mesh': 'card', 'material': 'front', 'translation': [4, 0, 0], 'scale': [-1, 1, 1]},"
               "{'mesh': 'card', 'material': 'front', 'translation': [4, 0, 0], 'scale': [1, 1, -1]}]",
               pixel_view(5, 1, "'msaa': 4"));
    assert_memory_equal(picture.nodes, ((int[]){0, TSR_NONE, 2, 3, TSR_NONE}), 5 * sizeof(int));
}

static void equal_depth_goes_to_the_earlier_node(void **state) {
    (void)state;
    for (int samples = 1; samples <= 16; samples *= 2) {
        /* Each card is wider than those before it, on the left, so only that strip is its own. */
        const char *cards = "";
        for (int i = 0; i < 20; i++)
            cards = append(cards, card("solid", 76 - 4 * i, 0, 4 + 4 * i, 24, 3));
        const frame picture = render("%s, 'nodes': [%s], 'meshes': {" SHAPES "}," MATERIALS,
                                     pixel_view(80, 24, text("'msaa': %d", samples)), cards);
        FOR_EACH_PIXEL (x, y, picture)
            assert_int_equal(AT(picture, nodes, x, y), 19 - x / 4);
    }
}

static void equal_depth_goes_to_the_earlier_triangle(void **state) {
    (void)state;
    /* Enough for several clusters. Only the first is red. */
    const char *positions = "", *colors = "";
    for (int i = 0; i < 200; i++) {
        positions = append(positions, text("[%d, 9, 0], [-9, -99, 0], [99, 9, 0]", -9 - i * 37 % 200));
        colors = append(colors, i ? "[0, 1, 0], [0, 1, 0], [0, 1, 0]" : "[1, 0, 0], [1, 0, 0], [1, 0, 0]");
    }
    const frame picture = render("%s, 'meshes': {'pile': {'positions': [%s], 'colors': [%s]}}," MATERIALS
                                 ", 'nodes': [{'mesh': 'pile', 'material': 'solid'}]",
                                 pixel_view(20, 20, "'msaa': 4"), positions, colors);
    FOR_EACH_PIXEL (x, y, picture)
        assert_pixel(AT(picture, pixels, x, y), 255, 0, 0, 255);
}

static void close_surfaces_keep_their_order_far_away(void **state) {
    (void)state;
    const frame picture =
        render("'output': {'width': 40, 'height': 30}, 'meshes': {" SHAPES "}," MATERIALS
               ", 'cameras': {'main': {'position': [300, 0, 1000], 'near': 0.001}}, 'nodes': [%s, %s]",
               card("solid", -2000, -2000, 4000, 4000, 0), card("solid", -2000, -2000, 4000, 4000, 0.05));
    FOR_EACH_PIXEL (x, y, picture)
        assert_int_equal(AT(picture, nodes, x, y), 1);
}

/* Enough of them for threads to share, and enough frames for their tree to be refitted and reshaped. */
static void nodes_that_scatter_are_found_in_every_frame(void **state) {
    (void)state;
    enum { ROWS = 600, FRAMES = 40, WIDTH = 2 * FRAMES };
    const char *nodes = "";
    for (int y = 0; y < ROWS; y++)
        nodes = append(nodes, text("{'mesh': 'card', 'keyframes': [{'frame': 0, 'translation': [%d, %d, 0]},"
                                   " {'frame': %d, 'translation': [%d, %d, 0]}]}",
                                   FRAMES, -y, FRAMES, y % 3 * FRAMES, -y));
    tsr_renderer *renderer = open_scene(
        text("%s, 'meshes': {" SHAPES "}, 'nodes': [%s]", pixel_view(WIDTH, ROWS, "'msaa': 1"), nodes), NULL);
    for (int number = 0; number < FRAMES; number++) {
        const frame picture = render_frame(renderer, number);
        FOR_EACH_PIXEL (x, y, picture)
            assert_int_equal(AT(picture, nodes, x, y), x == FRAMES + (y % 3 - 1) * number ? y : TSR_NONE);
    }
    close_scene(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jittered_mesh_covers_each_sample_once),
        cmocka_unit_test(a_fan_of_slivers_covers_each_sample_once),
        cmocka_unit_test(a_mesh_that_passes_behind_the_eye_covers_each_sample_once),
        cmocka_unit_test(the_near_and_far_planes_cut_a_mesh_cleanly),
        cmocka_unit_test(top_and_left_edges_own_their_samples),
        cmocka_unit_test(samples_lie_at_vulkans_standard_positions),
        cmocka_unit_test(back_faces_are_culled_only_when_asked),
        cmocka_unit_test(equal_depth_goes_to_the_earlier_node),
        cmocka_unit_test(equal_depth_goes_to_the_earlier_triangle),
        cmocka_unit_test(close_surfaces_keep_their_order_far_away),
        cmocka_unit_test(nodes_that_scatter_are_found_in_every_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
