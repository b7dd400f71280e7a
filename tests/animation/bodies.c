/* Skins and morph targets. */
#include "poses.h"

#define SHOWN(keys) "'meshes': {'m': {'file': 'm.gltf'}}, 'nodes': [{'mesh': 'm'" keys "}]"

static tsr_vec3 vertex_of(const tsr_draw *draw, size_t vertex) {
    return tsr_affine_point(&draw->to_world, tsr_v3_from_floats(draw->geometry->positions + 3 * vertex));
}

static tsr_vec3 normal_of(const tsr_draw *draw, size_t vertex) {
    const tsr_affine map = tsr_affine_for_normals(&draw->to_world);
    return tsr_v3_unit(tsr_affine_direction(&map, tsr_v3_from_floats(draw->geometry->normals + 3 * vertex)));
}

/* Vertex 0 follows joint 0, vertex 1 joint 1, and vertex 2 both, through a second set of weights that add
 * up to 4. A morph target moves vertex 1 by 1 along X. */
static void write_triangle(const char *nodes, const char *skin, const char *more) {
    ACCESSOR_OF(3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ACCESSOR_OF(3, 0, 0, 1, 0, 1, 1, 0, 0, 1);
    ACCESSOR_OF(4, 0, 77, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    ACCESSOR_OF(4, 1, 0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0);
    ACCESSOR_OF(4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    ACCESSOR_OF(3, 0, 0, 0, 1, 0, 0, 0, 0, 0);
    ACCESSOR_OF(16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0,
                0, 1);
    write_gltf(
        "m.gltf",
        text(
            "'meshes': [{'weights': [0.5], 'primitives': [{'targets': [{'POSITION': 5, 'NORMAL': 5}],"
            "  'attributes': {'POSITION': 0, 'NORMAL': 1, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'JOINTS_1': 4, 'WEIGHTS_1': 4}}]}],"
            "'nodes': [%s], 'skins': [{%s}]%s",
            nodes, skin, more));
}

static void a_nodes_weights_replace_its_meshs(void **state) {
    (void)state;
    write_triangle(
        "{'mesh': 0}, {'mesh': 0, 'weights': [2], 'translation': [0, 0, 3]}, {'mesh': 0, 'weights': [0]}", "",
        "");
    open_posed(SHOWN(""));
    const tsr_draw *draws = pose_at(0)->draws.items;
    assert_vector(vertex_of(&draws[0], 1), 1.5, 0, 0);
    assert_vector(normal_of(&draws[0], 1), 1.0 / 3, 2.0 / 3, 2.0 / 3);
    assert_vector(vertex_of(&draws[1], 1), 3, 0, 3);
    assert_vector(vertex_of(&draws[2], 1), 1, 0, 0);
    assert_vector(pose.box.max, 3, 1, 3);
}

static void joints_move_morphed_vertices_and_the_skinned_node_does_not(void **state) {
    (void)state;
    write_triangle(
        "{'mesh': 0, 'skin': 0, 'weights': [1], 'translation': [50, 0, 0]},"
        "{'translation': [0, 0, 1], 'children': [2]}, {'translation': [0, 8, 0], 'scale': [3, 2, 1]}",
        "'joints': [1, 2], 'inverseBindMatrices': 6", "");
    open_posed(SHOWN(", 'translation': [1e9, 0, 0]"));
    const tsr_draw *draw = pose_at(0)->draws.items;
    assert_vector(vertex_of(draw, 0), 1e9, 0, 1);
    assert_vector(vertex_of(draw, 1), 1e9 + 3, 8, 1);
    assert_vector(vertex_of(draw, 2), 1e9 - 0.75, 0.75 * 1 + 0.25 * 10, 1);
    /* (1, 1, 1), divided by the scale. */
    assert_vector(normal_of(draw, 1), 2.0 / 7, 3.0 / 7, 6.0 / 7);
}

static void a_mirrored_skeleton_flips_the_winding(void **state) {
    (void)state;
    write_triangle("{'mesh': 0, 'skin': 0}, {'scale': [-1, 1, 1], 'children': [2]}, {}", "'joints': [1, 2]",
                   "");
    open_posed(SHOWN(""));
    const tsr_draw *draw = pose_at(0)->draws.items;
    assert_vector(vertex_of(draw, 1), -1.5, 0, 0);
    assert_vector(normal_of(draw, 0), 0, 0, 1);
    assert_true(tsr_affine_determinant(&draw->to_world) < 0);
}

static void joints_outside_the_scene_bend_nothing(void **state) {
    (void)state;
    write_triangle("{'mesh': 0, 'skin': 0, 'translation': [0, 5, 0]}, {}, {'scale': [9, 9, 9]}",
                   "'joints': [1, 2], 'inverseBindMatrices': 6", ", 'scenes': [{'nodes': [0]}]");
    open_posed(SHOWN(""));
    assert_vector(vertex_of(pose_at(0)->draws.items, 1), 1.5, 5, 0);
}

static void faults_are_located(void **state) {
    (void)state;
    static const char *const FAULTS[][3] = {
        {"{'mesh': 0, 'skin': 0}", "'joints': [0]",
         "nodes[0].skin: the mesh uses joint 1, but skins[0] has only 1"},
        {"{'mesh': 0, 'skin': 0}", "'joints': [0, 3]", "skins[0].joints[1]: there is no nodes[3]"},
        {"{'mesh': 0, 'skin': 0}", "'joints': [0, 0, 0], 'inverseBindMatrices': 6",
         "expected an accessor of 3 elements of type MAT4"},
        {"{'mesh': 0, 'weights': ['a']}", "", "nodes[0].weights[0]: expected a number"},
        {"{'mesh': 0, 'weights': [3e38]}", "", "is placed more than 1e+18 units from the origin"},
        {"{'mesh': 0, 'skin': 0}, {'scale': [3e38, 3e38, 3e38], 'children': [2]}, {'scale': [3e38, 1, 0]}",
         "'joints': [0, 2]", "is placed more than 1e+18 units from the origin"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(FAULTS); i++) {
        write_triangle(FAULTS[i][0], FAULTS[i][1], "");
        assert_mistake(SHOWN(""), FAULTS[i][2]);
    }
}

static void vertices_that_are_split_for_tangents_keep_their_offsets(void **state) {
    (void)state;
    write_texture("flat.png", 1, 1, (uint8_t[]){128, 128, 255, 255});
    ACCESSOR_OF(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ACCESSOR_OF(3, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3);
    /* The second triangle is mirrored in the image. */
    ACCESSOR_OF(2, 0, 0, 1, 0, 0, 1, 0, 0);
    write_gltf("m.gltf",
               "'meshes': [{'weights': [1], 'primitives': [{'mode': 5, 'targets': [{'POSITION': 1}],"
               "  'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}}]}], 'nodes': [{'mesh': 0}]");
    open_posed(SHOWN(", 'material': 'n'") ", 'materials': {'n': {'normal_texture': 'flat.png'}}");
    const tsr_draw *draw = pose_at(0)->draws.items;
    assert_int_equal(draw->geometry->vertex_count, 6);
    for (size_t i = 0; i < 6; i++)
        assert_near(vertex_of(draw, i).z, vertex_of(draw, i).x + 2 * vertex_of(draw, i).y, 0);
}

static const char *on_a_floor(const char *mesh, const char *node_keys) {
    return text(
        "'output': {'width': 96, 'height': 80}, 'cameras': {'c': {'position': [4, 3, 3], 'target': [0, 0.5, 0.5]}},"
        "'lights': {'sun': {'direction': [0.2, -1, 0.1], 'shadow': {'size': 256}}}, 'materials': {'m': {}},"
        "'meshes': {'floor': {'shape': 'plane'}, 'm': {%s}},"
        "'nodes': [{'mesh': 'floor', 'scale': 6}, {'mesh': 'm', 'material': 'm'%s}]",
        mesh, node_keys);
}

/* The ribbon at rest is flat and edge-on to the light, so stale boxes would lose it or its shadow. */
static void a_bent_mesh_looks_like_one_that_was_made_so(void **state) {
    (void)state;
    enum { ROWS = 200 };
    write_ribbon("m.gltf", ROWS);
    tsr_renderer *renderer = open_scene(on_a_floor("'file': 'm.gltf'", ", 'clip': 'all'"), NULL);
    const frame rest = render_frame(renderer, 0), bent = render_frame(renderer, 2);
    const tsr_draw *draw = &renderer->pose.draws.items[1];
    const double angle = 2 * asin(0.6) * 2 / 3;
    assert_vector(vertex_of(draw, 2 * ROWS + 1), 0.5, 2 * cos(angle), 2 * sin(angle));
    const char *positions = "", *normals = "", *indices = "";
    for (size_t i = 0; i < draw->geometry->vertex_count; i++) {
        positions = append(positions, vector(vertex_of(draw, i)));
        normals = append(normals, vector(normal_of(draw, i)));
    }
    for (size_t i = 0; i < 3 * (size_t)draw->geometry->primitive_count; i++)
        indices = append(indices, text("%u", draw->geometry->indices[i]));
    const frame baked = render("%s", on_a_floor(text("'positions': [%s], 'normals': [%s], 'indices': [%s]",
                                                     positions, normals, indices),
                                                ""));
    assert_true(code_difference(bent, baked) <= 1);
    assert_true(code_difference(bent, rest) > 100);
    close_scene(renderer);
}

static void too_many_uses_of_a_bent_mesh_are_refused(void **state) {
    (void)state;
    write_ribbon("m.gltf", 40000);
    const char *nodes = "";
    for (int i = 0; i < 900; i++)
        nodes = append(nodes, "{'mesh': 'm'}");
    assert_mistake(text("'meshes': {'m': {'file': 'm.gltf'}}, 'nodes': [%s]", nodes),
                   "more than 134217728 vertices");
}

static void a_held_pose_is_bent_once(void **state) {
    (void)state;
    write_ribbon("m.gltf", 4);
    open_posed(SHOWN(", 'time': 0.05") ", 'animation': {'frames': 9, 'turntable': {}}");
    assert_int_equal(pose_at(0)->revision, 1);
    assert_int_equal(pose_at(5)->revision, 1);
}

/* Large enough for every loop to be shared among the threads. */
static void threads_and_earlier_frames_change_no_bit(void **state) {
    (void)state;
    write_ribbon("m.gltf", 400);
    const char *crowd = "", *dust = "";
    for (int i = 0; i < 24; i++) {
        crowd = append(
            crowd, text("{'mesh': 'm', 'clip': 'all', 'start': %g, 'translation': [%d, 0, 0], 'keyframes':"
                        " [{'frame': 0, 'visible': false}, {'frame': %d, 'visible': true}]}",
                        i * 0.01, i, i % 4));
        dust = append(dust, text("{'mesh': 'box', 'translation': [0, %d, 0]}", i));
    }
    for (int i = 0; i < 24; i++)
        crowd = append(crowd, text("{'children': [%s], 'keyframes': [{'frame': 0, 'rotation': [0, 0, 0]},"
                                   "{'frame': 5, 'rotation': [%d, 9, 0]}]}",
                                   dust, i));
    const char *members = text(
        "'output': {'width': 64, 'height': 48}, 'lights': {'sun': {'direction': [1, -1, -1], 'shadow': {'size': 64}}},"
        "'meshes': {'m': {'file': 'm.gltf'}, 'box': {'shape': 'box'}}, 'nodes': [%s]",
        crowd);
    tsr_renderer *alone = open_scene(members, &(tsr_render_options){1, TSR_ISA_GENERIC});
    tsr_renderer *shared = open_scene(members, &(tsr_render_options){5, tsr_render_defaults().isa});
    const frame expected = render_frame(alone, 2);
    static const int EARLIER[] = {5, 0, 1, 3};
    for (size_t i = 0; i < TSR_COUNT_OF(EARLIER); i++) {
        assert_true(code_difference(render_frame(shared, EARLIER[i]), expected) > 0);
        assert_memory_equal(render_frame(shared, 2).hdr, expected.hdr,
                            expected.point_count * sizeof *expected.hdr);
        assert_memory_equal(&shared->pose.box, &alone->pose.box, sizeof(tsr_box));
    }
    close_scene(alone);
    close_scene(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nodes_weights_replace_its_meshs),
        cmocka_unit_test(joints_move_morphed_vertices_and_the_skinned_node_does_not),
        cmocka_unit_test(a_mirrored_skeleton_flips_the_winding),
        cmocka_unit_test(joints_outside_the_scene_bend_nothing),
        cmocka_unit_test(faults_are_located),
        cmocka_unit_test(vertices_that_are_split_for_tangents_keep_their_offsets),
        cmocka_unit_test(a_bent_mesh_looks_like_one_that_was_made_so),
        cmocka_unit_test(too_many_uses_of_a_bent_mesh_are_refused),
        cmocka_unit_test(a_held_pose_is_bent_once),
        cmocka_unit_test(threads_and_earlier_frames_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, close_posed);
}
