#include "meshes.h"

#include "base/maths.h"

#define CUBE_POINTS "[-1,-1,-1], [1,-1,-1], [-1,1,-1], [1,1,-1], [-1,-1,1], [1,-1,1], [-1,1,1], [1,1,1]"
#define CUBE                                                                                                 \
    "'positions': [" CUBE_POINTS                                                                             \
    "], 'faces': [[0,2,3,1], [4,5,7,6], [0,1,5,4], [2,6,7,3], [0,4,6,2], [1,3,7,5]]"

/* The values of Catmull and Clark's rules for a cube with this half side. */
static void assert_cube_at_level_one(soup mesh, double half) {
    assert_int_equal(mesh.triangle_count, 48);
    assert_int_equal(open_edges(mesh), 0);
    assert_true(has_vertex(mesh, half * 5 / 9, -half * 5 / 9, half * 5 / 9));
    assert_true(has_vertex(mesh, half * 0.75, 0, -half * 0.75));
    assert_true(has_vertex(mesh, 0, half, 0));
    FOR_EACH_CORNER (c, mesh) {
        const tsr_vec3 outward = tsr_v3_unit(c->position);
        assert_vector(c->normal, outward.x, outward.y, outward.z);
    }
}

static void a_cube_follows_the_rules_in_every_form(void **state) {
    (void)state;
    assert_cube_at_level_one(soup_of(CUBE ", 'subdivision': 1"), 1);
    assert_cube_at_level_one(soup_of("'shape': 'box', 'subdivision': 1"), 0.5);
    scratch_text("cube.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    scratch_text(
        "cube.obj",
        "mtllib cube.mtl\nv -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
        "vt 0 0\nvt 1 1\nusemtl red\nf 1/1 3/2 4/1 2/2\nusemtl blue\nf 5 6 8 7\nf 1 2 6 5\n"
        "g other\nf 3 7 8 4\nusemtl red\nf 1 5 7 3\nf 2 4 8 6\n");
    assert_cube_at_level_one(soup_of("'file': 'cube.obj', 'subdivision': 1"), 1);
    const soup deep = soup_of(CUBE ", 'subdivision': 5");
    assert_int_equal(deep.triangle_count, 12 << 10);
    assert_int_equal(open_edges(deep), 0);
    /* The limit of a corner is at (n * n * v + 4 * edges + faces) / (n * (n + 5)): half way. */
    double farthest = 0;
    FOR_EACH_CORNER (c, deep)
        farthest = TSR_MAX(c->position.x + c->position.y + c->position.z, farthest);
    assert_near(farthest, 1.5, 1e-3);
}

/* A concave hexagon makes six quads around the mean of its corners. */
static void real_polygons_are_seen(void **state) {
    (void)state;
    scratch_text("l.obj", "v 2 0 0\nv 2 1 0\nv 1.3 1.3 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\n");
    scratch_text(
        "l.ply",
        "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        "2 0 0\n2 1 0\n1.3 1.3 0\n1 2 0\n0 2 0\n0 0 0\n6 0 1 2 3 4 5\n");
    static const char *const FORMS[] = {
        "'file': 'l.obj'", "'file': 'l.ply'",
        "'positions': [[2,0,0], [2,1,0], [1.3,1.3,0], [1,2,0], [0,2,0], [0,0,0]], 'faces': [[0,1,2,3,4,5]]"};
    for (size_t i = 0; i < TSR_COUNT_OF(FORMS); i++) {
        const soup plain = soup_of(FORMS[i]);
        assert_int_equal(plain.triangle_count, 4);
        FOR_EACH_CORNER (c, plain)
            assert_vector(c->normal, 0, 0, 1);
        const soup mesh = soup_of(text("%s, 'subdivision': 1", FORMS[i]));
        assert_int_equal(mesh.triangle_count, 12);
        assert_int_equal(open_edges(mesh), 12);
        assert_true(has_vertex(mesh, 1.05, 1.05, 0));
    }
    assert_int_equal(
        soup_of(
            "'positions': [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], 'indices': [0,1,2, 0,2,3], 'subdivision': 1")
            .triangle_count,
        12);
}

#define SHEET                                                                                                \
    "'positions': [[0,0,0], [1,-1,0], [4,0,0], [0,2,0], [1,2,0], [4,2,0]], 'faces': [[0,1,4,3], [1,2,5,4]]"

static void a_border_is_a_b_spline_whose_corners_stay(void **state) {
    (void)state;
    const soup mesh = soup_of(SHEET ", 'subdivision': 1");
    assert_true(has_vertex(mesh, 0, 0, 0) && has_vertex(mesh, 4, 2, 0));
    assert_true(has_vertex(mesh, (0 + 6 + 4) / 8.0, -0.75, 0));
    assert_true(has_vertex(mesh, 2.5, -0.5, 0));
}

static void uvs_follow_the_surface_and_seams_hold(void **state) {
    (void)state;
    const soup sheet =
        soup_of(SHEET ", 'uvs': [[0,0], [1,-1], [4,0], [0,2], [1,2], [4,2]], 'subdivision': 3");
    FOR_EACH_CORNER (c, sheet)
        assert_vector(c->position, c->u, c->v, 0);
    /* Each face of the box has the whole image, so every triangle keeps an equal share of it. */
    const soup box = soup_of("'shape': 'box', 'subdivision': 3");
    assert_int_equal(open_edges(box), 0);
    for (const mesh_corner *c = box.corners; c < box.corners + 3 * box.triangle_count; c += 3)
        assert_near((c[2].u - c[0].u) * (c[1].v - c[0].v) - (c[1].u - c[0].u) * (c[2].v - c[0].v), 1.0 / 64,
                    1e-7);
}

static void stated_creases_stay_sharp_and_closed(void **state) {
    (void)state;
    assert_near(volume_of(soup_of(CUBE ", 'subdivision': 3, 'crease': 80")), 8, 1e-6);
    const soup can = soup_of("'shape': 'cylinder', 'segments': 8, 'subdivision': 3, 'crease': 60");
    assert_int_equal(open_edges(can), 0);
    FOR_EACH_CORNER (c, can)
        assert_true(fabs(c->normal.y) < 1e-6 || (fabs(c->normal.y) == 1 && c->position.y == c->normal.y / 2));
}

static void shapes_stay_closed(void **state) {
    (void)state;
    static const char *const SHAPE_NAMES[] = {"sphere", "torus", "cone", "cylinder"};
    for (size_t i = 0; i < TSR_COUNT_OF(SHAPE_NAMES); i++)
        assert_int_equal(
            open_edges(soup_of(text("'shape': '%s', 'segments': 9, 'subdivision': 2", SHAPE_NAMES[i]))), 0);
}

static void solids_that_touch_stay_apart_and_faults_leave_no_gap(void **state) {
    (void)state;
    const double one = volume_of(soup_of(CUBE ", 'subdivision': 2"));
    const soup two = soup_of(
        "'subdivision': 2, 'positions': [" CUBE_POINTS
        ", [-1,-1,1], [1,-1,1], [-1,1,1], [1,1,1], [-1,-1,3], [1,-1,3], [-1,1,3], [1,1,3]],"
        "'faces': [[0,2,3,1], [4,5,7,6], [0,1,5,4], [2,6,7,3], [0,4,6,2], [1,3,7,5], [0,0,1], [2,2,2,2],"
        "[8,10,11,9], [12,13,15,14], [8,9,13,12], [10,14,15,11], [8,12,14,10], [9,11,15,13]]");
    assert_near(volume_of(two), 2 * one, 1e-5);
    const soup finned =
        soup_of("'subdivision': 2, 'positions': [" CUBE_POINTS ", [0,5,5]],"
                "'faces': [[0,2,3,1], [4,5,7,6], [0,1,5,4], [2,6,7,3], [0,4,6,2], [1,3,7,5], [6,7,8]]");
    assert_int_equal(open_edges(finned), 2 * 4);
}

static void a_rigged_mesh_still_bends(void **state) {
    (void)state;
    write_ribbon("ribbon.gltf", 20);
    const tsr_box rest = box_of(soup_of("'file': 'ribbon.gltf'")),
                  coarse = box_of(soup_of_node("'file': 'ribbon.gltf'", "'clip': 'all', 'time': 0.1")),
                  fine = box_of(
                      soup_of_node("'file': 'ribbon.gltf', 'subdivision': 2", "'clip': 'all', 'time': 0.1"));
    assert_true(coarse.max.z > rest.max.z + 0.3);
    assert_near(tsr_v3_length(tsr_v3_sub(fine.max, coarse.max)), 0, 0.02);
    assert_near(tsr_v3_length(tsr_v3_sub(fine.min, coarse.min)), 0, 0.02);
}

static void another_mesh_of_the_same_file_is_left_alone(void **state) {
    (void)state;
    write_triangle_model();
    tsr_scene *scene = good_scene(
        "{'meshes': {'a': {'file': 'triangle.ply'}, 'b': {'file': 'triangle.ply', 'subdivision': 1},"
        "'c': {'file': 'triangle.ply'}}, 'nodes': [{'mesh': 'a'}, {'mesh': 'b'}, {'mesh': 'c'}]}");
    for (int i = 0; i < 3; i++)
        assert_int_equal(scene->graph.nodes.items[2 * i + 1].mesh->parts[0].geometry->primitive_count,
                         i == 1 ? 6 : 1);
    tsr_scene_free(scene);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused(CUBE ", 'subdivision': 12",
                   "subdivision: level 12 would make 201326592 triangles, but the limit is 67108864");
    assert_refused("'positions': [" CUBE_POINTS "], 'faces': [[0, 1]]",
                   "faces[0]: expected a list of 3 indices or more");
    assert_refused("'positions': [" CUBE_POINTS "], 'faces': [[0, 1, 8]]",
                   "faces[0][2]: expected a whole number from 0 to 7");
    assert_refused("'positions': [" CUBE_POINTS "], 'topology': 'points', 'subdivision': 1",
                   "no triangles or polygons");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_follows_the_rules_in_every_form),
        cmocka_unit_test(real_polygons_are_seen),
        cmocka_unit_test(a_border_is_a_b_spline_whose_corners_stay),
        cmocka_unit_test(uvs_follow_the_surface_and_seams_hold),
        cmocka_unit_test(stated_creases_stay_sharp_and_closed),
        cmocka_unit_test(shapes_stay_closed),
        cmocka_unit_test(solids_that_touch_stay_apart_and_faults_leave_no_gap),
        cmocka_unit_test(a_rigged_mesh_still_bends),
        cmocka_unit_test(another_mesh_of_the_same_file_is_left_alone),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
