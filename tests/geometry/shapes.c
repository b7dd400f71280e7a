#include "geometry/shapes.h"
#include "base/maths.h"
#include "geometry/topology.h"
#include "geometry/weld.h"
#include "support/support.h"

static tsr_arena arena;

static tsr_geometry build(tsr_shape_type type, int segments) {
    const tsr_shape shape = {type, .radius = 2, .height = 3, .tube_radius = 0.5, .segments = segments};
    tsr_geometry geometry;
    tsr_error err;
    assert_true(tsr_shape_build(&shape, &arena, &geometry, &err));
    return geometry;
}

static tsr_vec3 at_corner(const tsr_geometry *geometry, const float *values, size_t corner) {
    return tsr_v3_from_floats(values + 3 * (size_t)geometry->indices[corner]);
}

static double volume_of(const tsr_geometry *g) {
    double volume = 0;
    for (size_t i = 0; i < 3 * (size_t)g->primitive_count; i += 3) {
        const tsr_vec3 base =
            tsr_v3_cross(at_corner(g, g->positions, i + 1), at_corner(g, g->positions, i + 2));
        volume += tsr_v3_dot(at_corner(g, g->positions, i), base) / 6;
    }
    return volume;
}

static void shapes_have_their_volumes(void **state) {
    (void)state;
    const double volumes[] = {
        [TSR_SHAPE_BOX] = 1,
        [TSR_SHAPE_SPHERE] = TSR_PI * 32 / 3,
        [TSR_SHAPE_CYLINDER] = TSR_PI * 12,
        [TSR_SHAPE_CONE] = TSR_PI * 4,
        [TSR_SHAPE_TORUS] = TSR_PI * TSR_PI,
    };
    for (tsr_shape_type type = 0; type < TSR_COUNT_OF(volumes); type++) {
        const tsr_geometry geometry = build(type, 256);
        assert_near(volume_of(&geometry), volumes[type], 1e-3 * volumes[type]);
    }
}

static int count_edges(const tsr_geometry *g, const uint32_t *site, uint32_t from, uint32_t to) {
    int count = 0;
    for (size_t i = 0; i < 3 * (size_t)g->primitive_count; i++)
        count += site[g->indices[i]] == from && site[g->indices[i - i % 3 + (i + 1) % 3]] == to;
    return count;
}

static void each_edge_has_one_twin(void **state) {
    (void)state;
    for (tsr_shape_type type = TSR_SHAPE_BOX; type <= TSR_SHAPE_TORUS; type++) {
        for (int segments = 3; segments <= 14 && type != TSR_SHAPE_PLANE; segments++) {
            const tsr_geometry g = build(type, segments);
            uint32_t *site = tsr_weld(&(tsr_weld_key){{{g.positions, 3}}}, g.vertex_count, 1);
            for (size_t i = 0; i < 3 * (size_t)g.primitive_count; i++) {
                const uint32_t from = site[g.indices[i]], to = site[g.indices[i - i % 3 + (i + 1) % 3]];
                assert_int_not_equal(from, to);
                assert_int_equal(count_edges(&g, site, to, from), 1);
            }
            tsr_free(site);
        }
    }
}

static void check_triangle(const tsr_geometry *g, size_t first) {
    const tsr_vec3 a = at_corner(g, g->positions, first);
    const tsr_vec3 facing = tsr_v3_unit(tsr_v3_cross(tsr_v3_sub(at_corner(g, g->positions, first + 1), a),
                                                     tsr_v3_sub(at_corner(g, g->positions, first + 2), a)));
    const float *uv[3];
    for (size_t i = 0; i < 3; i++) {
        const tsr_vec3 normal = at_corner(g, g->normals, first + i);
        assert_near(tsr_v3_length(normal), 1, 1e-6);
        assert_true(tsr_v3_dot(normal, facing) > 0.98);
        uv[i] = g->uvs[0] + 2 * (size_t)g->indices[first + i];
        assert_near(uv[i][0], 0.5, 0.5);
        assert_near(uv[i][1], 0.5, 0.5);
    }
    /* v runs downward, so an image that is not mirrored has its triangles clockwise. */
    assert_true((uv[1][0] - uv[0][0]) * (uv[2][1] - uv[0][1]) <
                (uv[2][0] - uv[0][0]) * (uv[1][1] - uv[0][1]));
}

static void normals_face_outward_and_images_are_not_mirrored(void **state) {
    (void)state;
    for (tsr_shape_type type = TSR_SHAPE_BOX; type <= TSR_SHAPE_TORUS; type++) {
        const tsr_geometry geometry = build(type, 64);
        for (size_t i = 0; i < geometry.primitive_count; i++)
            check_triangle(&geometry, 3 * i);
    }
}

static void the_plane_has_u_along_x_and_v_along_z(void **state) {
    (void)state;
    const tsr_geometry plane = build(TSR_SHAPE_PLANE, 3);
    assert_int_equal(plane.primitive_count, 2);
    for (size_t i = 0; i < plane.vertex_count; i++) {
        assert_near(plane.uvs[0][2 * i], plane.positions[3 * i] + 0.5, 0);
        assert_near(plane.uvs[0][2 * i + 1], plane.positions[3 * i + 2] + 0.5, 0);
        assert_near(plane.normals[3 * i + 1], 1, 0);
    }
}

static void strips_and_fans_keep_their_winding(void **state) {
    (void)state;
    tsr_geometry geometry;
    tsr_error err;
    assert_true(tsr_geometry_set_primitives(&geometry, TSR_TRIANGLE_STRIP, NULL, 5, &arena, &err));
    assert_int_equal(geometry.primitive_count, 3);
    assert_memory_equal(geometry.indices, ((uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4}), sizeof(uint32_t[9]));
    assert_true(
        tsr_geometry_set_primitives(&geometry, TSR_TRIANGLE_FAN, (uint32_t[]){9, 5, 6, 7}, 4, &arena, &err));
    assert_int_equal(geometry.primitive_count, 2);
    assert_memory_equal(geometry.indices, ((uint32_t[]){5, 6, 9, 6, 7, 9}), sizeof(uint32_t[6]));
    assert_true(tsr_geometry_set_primitives(&geometry, TSR_TRIANGLE_STRIP, NULL, 1, &arena, &err));
    assert_int_equal(geometry.primitive_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_their_volumes),
        cmocka_unit_test(each_edge_has_one_twin),
        cmocka_unit_test(normals_face_outward_and_images_are_not_mirrored),
        cmocka_unit_test(the_plane_has_u_along_x_and_v_along_z),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tsr_arena_free(&arena);
    return failures;
}
