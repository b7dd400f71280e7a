#include "meshes.h"

/* x and z are even, so the patch is the graph of a polynomial: y = 9 u (1 - u) v (1 - v). */
#define HILL                                                                                                 \
    "[0,0,0], [1,0,0], [2,0,0], [3,0,0], [0,0,1], [1,1,1], [2,1,1], [3,0,1],"                                \
    "[0,0,2], [1,1,2], [2,1,2], [3,0,2], [0,0,3], [1,0,3], [2,0,3], [3,0,3]"

static void a_bezier_patch_is_its_polynomial(void **state) {
    (void)state;
    static const char *const FORMS[] = {
        "'bezier': [[" HILL "]]",
        "'positions': [" HILL "], 'bezier': [[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]]",
        "'positions': [" HILL "], 'bezier': [[[0,1,2,3], [4,5,6,7], [8,9,10,11], [12,13,14,15]]]",
        "'positions': [" HILL "], 'nurbs': [{'points': [[0,1,2,3], [4,5,6,7], [8,9,10,11], [12,13,14,15]]}]"};
    for (size_t i = 0; i < TSR_COUNT_OF(FORMS); i++) {
        const soup mesh = soup_of(text("%s, 'segments': 7", FORMS[i]));
        assert_int_equal(mesh.triangle_count, 2 * 7 * 7);
        FOR_EACH_CORNER (c, mesh) {
            const double u = c->u, v = c->v;
            const tsr_vec3 normal =
                tsr_v3_unit(tsr_v3(-3 * (1 - 2 * u) * v * (1 - v), 1, -3 * u * (1 - u) * (1 - 2 * v)));
            assert_vector(c->position, 3 * u, 9 * u * (1 - u) * v * (1 - v), 3 * v);
            assert_vector(c->normal, normal.x, normal.y, normal.z);
        }
    }
}

/* A part of the unit sphere, from one pole to the other, of quarter circles. */
static const char *gore(int first_quarter, int quarters, const char *knots) {
    static const int SQUARE[8][2] = {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};
    const char *points = "", *weights = "";
    for (int row = 0; row < 5; row++) {
        const char *row_points = "", *row_weights = "";
        for (int i = 2 * first_quarter; i <= 2 * (first_quarter + quarters); i++) {
            const int radius = SQUARE[row][0];
            row_points =
                append(row_points,
                       vector(tsr_v3(radius * SQUARE[i % 8][0], SQUARE[row][1], radius * SQUARE[i % 8][1])));
            row_weights = append(row_weights, text("%.17g", pow(0.5, (row % 2 + i % 2) / 2.0)));
        }
        points = append(points, text("[%s]", row_points));
        weights = append(weights, text("[%s]", row_weights));
    }
    return text("{'points': [%s], 'weights': [%s], 'knots_u': [%s], 'knots_v': [0,0,0,1,1,3,3,3]}", points,
                weights, knots);
}

static void rational_surfaces_make_a_closed_sphere_with_true_normals_at_its_poles(void **state) {
    (void)state;
    const char *const forms[] = {
        gore(0, 4, "0,0,0,1,1,2,2,3,3,4,4,4"),
        append(gore(0, 1, "5,5,5,6,6,6"), gore(1, 3, "0,0,0,0.1,0.1,0.7,0.7,1,1,1"))};
    for (size_t i = 0; i < TSR_COUNT_OF(forms); i++) {
        const soup mesh = soup_of(text("'nurbs': [%s], 'segments': 13", forms[i]));
        assert_int_equal(open_edges(mesh), 0);
        assert_true(has_vertex(mesh, 0, 1, 0));
        assert_near(volume_of(mesh), 4 * M_PI / 3, 0.03);
        FOR_EACH_CORNER (c, mesh) {
            assert_near(tsr_v3_length(c->position), 1, 1e-6);
            assert_vector(c->normal, c->position.x, c->position.y, c->position.z);
        }
    }
}

/* Two sides of a pillow. The second has a knot put into its first edge's curve, and runs the other way. */
static void edges_meet_although_their_knots_differ(void **state) {
    (void)state;
    const soup mesh = soup_of(
        "'segments': 5, 'nurbs': ["
        "{'points': [[[0,0,0], [2,0,-2], [4,0,0]], [[0,0,1], [2,3,1], [4,0,1]], [[0,0,2], [2,0,2], [4,0,2]]]},"
        "{'points': [[[4,0,0], [3.5,0,-0.5], [1.5,0,-1.5], [0,0,0]], [[4,0,1], [3,-2,1], [1,-2,1], [0,0,1]],"
        "            [[4,0,2], [3,0,2], [0.4,0,2], [0,0,2]]], 'knots_u': [0,0,0,0.25,1,1,1]}]");
    assert_true(mesh.triangle_count > 3 * 2 * 5 * 5);
    assert_int_equal(open_edges(mesh), 0);
    assert_true(volume_of(mesh) > 0);
}

/* B-splines of any degree reproduce a straight line from points at the means of their knots. */
static void any_degree_and_unclamped_knots_work(void **state) {
    (void)state;
    enum { DEGREE = 7, COUNT = 11 };
    const char *knots = "", *rows[2] = {"", ""};
    for (int i = 0; i <= COUNT + DEGREE; i++)
        knots = append(knots, text("%d", i * i));
    for (int i = 0; i < 2 * COUNT; i++) {
        double mean = 0;
        for (int k = i / 2 + 1; k <= i / 2 + DEGREE; k++)
            mean += (double)k * k / DEGREE;
        rows[i % 2] = append(rows[i % 2], text("[%.17g, 0, %d]", mean / 100, i % 2));
    }
    const soup mesh =
        soup_of(text("'nurbs': [{'points': [[%s], [%s]], 'knots_u': [%s]}]", rows[0], rows[1], knots));
    FOR_EACH_CORNER (c, mesh)
        assert_vector(c->position, (49 + (121 - 49) * c->u) / 100, 0, c->v);
}

#define SQUARE_NET "'nurbs': [{'points': [[[0,0,0], [1,0,0]], [[0,0,1], [1,0,1]]]"

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused("'bezier': [[[0, 0, 0]]]",
                   "bezier[0]: expected a list of 16 points, or 4 rows of 4, not a list of 1");
    assert_refused("'positions': [" HILL "], 'bezier': [[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]]",
                   "bezier[0][15]: expected a whole number from 0 to below 16, not 16");
    assert_refused("'bezier': []", "expected 1 item or more");
    assert_refused("'nurbs': [{'points': []}]", "expected 2 rows or more");
    assert_refused(SQUARE_NET ", 'degree': 2}]",
                   "degree: expected a whole number up to 1 for 2 points, not 2");
    assert_refused(SQUARE_NET ", 'degree': 1, 'knots_u': [0, 1]}]",
                   "expected 4 knots for 2 points of degree 1, not 2");
    assert_refused(SQUARE_NET ", 'knots_v': [0, 2, 1, 3]}]", "knots_v[2]: expected at least the 2 before it");
    assert_refused(SQUARE_NET ", 'knots_v': [0, 1, 1, 3]}]", "both are 1");
    assert_refused(SQUARE_NET ", 'weights': [[1, 1], [0, 1]]}]", "weights[1][0]: expected a number");
    assert_refused(SQUARE_NET ", 'weights': [[1, 1], [1]]}]", "weights[1]: expected a list of 2");
    assert_refused("'shape': 'box', 'segments': 8", "segments: applies only to");
    assert_refused("'shape': 'sphere', 'segments': 2", "expected a whole number from 3 to 1024");
    const char *many = "";
    for (int i = 0; i < 33; i++)
        many = append(many, "[" HILL "]");
    assert_refused(text("'bezier': [%s], 'segments': 1024", many), "would make 69206016 triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bezier_patch_is_its_polynomial),
        cmocka_unit_test(rational_surfaces_make_a_closed_sphere_with_true_normals_at_its_poles),
        cmocka_unit_test(edges_meet_although_their_knots_differ),
        cmocka_unit_test(any_degree_and_unclamped_knots_work),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
