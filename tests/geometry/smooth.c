#include "support/support.h"

#include "base/maths.h"
#include "geometry/normals.h"
#include "geometry/tangents.h"

#include <string.h>

static tsr_arena arena;
static tsr_error err;

static int free_arena(void **state) {
    (void)state;
    tsr_arena_free(&arena);
    return 0;
}

static tsr_geometry make_geometry(uint32_t vertex_count, const float *positions, uint32_t triangle_count,
                                  const uint32_t *indices) {
    tsr_geometry geometry = {.vertex_count = vertex_count,
                             .primitive_count = triangle_count,
                             .positions = tsr_arena_alloc(&arena, vertex_count, 3 * sizeof(float)),
                             .indices = tsr_arena_alloc(&arena, triangle_count, 3 * sizeof(uint32_t))};
    if (positions) memcpy(geometry.positions, positions, 3 * sizeof(float) * vertex_count);
    if (indices) memcpy(geometry.indices, indices, 3 * sizeof(uint32_t) * triangle_count);
    return geometry;
}

static tsr_vec3 at_corner(const tsr_geometry *geometry, const float *values, size_t width, size_t corner) {
    assert_in_range(geometry->indices[corner], 0, geometry->vertex_count - 1);
    return tsr_v3_from_floats(values + width * geometry->indices[corner]);
}

static void assert_direction(tsr_vec3 actual, tsr_vec3 expected) {
    assert_near(tsr_v3_length(tsr_v3_sub(actual, tsr_v3_unit(expected))), 0, 1e-4);
}

static void assert_normal(const tsr_geometry *geometry, size_t corner, tsr_vec3 expected) {
    assert_direction(at_corner(geometry, geometry->normals, 3, corner), expected);
}

static void assert_tangent(const tsr_geometry *geometry, size_t corner, tsr_vec3 expected, float sign) {
    assert_direction(at_corner(geometry, geometry->tangents, 4, corner), expected);
    assert_near(geometry->tangents[4 * geometry->indices[corner] + 3], sign, 0);
}

static const float CUBE[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                             -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
static const uint32_t CUBE_INDICES[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

static void a_cube_stays_sharp_and_its_copies_keep_their_attributes(void **state) {
    (void)state;
    tsr_geometry cube = make_geometry(8, CUBE, 12, CUBE_INDICES);
    float uvs[16];
    for (int i = 0; i < 16; i++)
        uvs[i] = (float)i;
    cube.uvs[1] = uvs;
    assert_true(tsr_geometry_add_normals(&cube, 40, 1, &arena, &err));
    assert_int_equal(cube.vertex_count, 24);
    for (size_t corner = 0; corner < 36; corner++) {
        tsr_vec3 outward = {0};
        outward.at[corner / 12] = corner / 6 % 2 ? 1 : -1;
        assert_normal(&cube, corner, outward);
        const size_t vertex = cube.indices[corner], source = CUBE_INDICES[corner];
        assert_memory_equal(cube.positions + 3 * vertex, CUBE + 3 * source, 3 * sizeof(float));
        assert_memory_equal(cube.uvs[1] + 2 * vertex, uvs + 2 * source, 2 * sizeof(float));
    }
}

/* Faces reach a corner with one triangle or two, so only weighting by angle gives the diagonal. */
static void a_smooth_cube_has_diagonal_normals(void **state) {
    (void)state;
    tsr_geometry cube = make_geometry(8, CUBE, 12, CUBE_INDICES);
    assert_true(tsr_geometry_add_normals(&cube, 90, 1, &arena, &err));
    assert_int_equal(cube.vertex_count, 8);
    for (size_t corner = 0; corner < 36; corner++)
        assert_normal(&cube, corner, at_corner(&cube, cube.positions, 3, corner));
}

/* Two loose triangles that fold by 45 degrees along the Y axis, and one with no area. */
static void the_crease_decides_across_copies_of_a_position(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, 0, 1, 0, -1, 0, 0, -0.0f, 0, 0, 1, 0, -1, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 0, 3, 1};
    tsr_geometry sharp = make_geometry(6, positions, 3, indices),
                 smooth = make_geometry(6, positions, 3, indices);
    assert_true(tsr_geometry_add_normals(&sharp, 44, 1, &arena, &err));
    assert_int_equal(sharp.vertex_count, 6);
    assert_normal(&sharp, 0, tsr_v3(0, 0, 1));
    assert_normal(&sharp, 3, tsr_v3(1, 0, 1));
    assert_true(tsr_geometry_add_normals(&smooth, 46, 1, &arena, &err));
    assert_normal(&smooth, 0, tsr_v3(tsr_sin_degrees(22.5), 0, tsr_cos_degrees(22.5)));
    assert_normal(&smooth, 3, tsr_v3(tsr_sin_degrees(22.5), 0, tsr_cos_degrees(22.5)));
    assert_normal(&smooth, 2, tsr_v3(0, 0, 1));
}

/* Work that grew with the square of the valence would not finish. */
static void a_cone_of_a_million_triangles_splits_only_at_its_rim(void **state) {
    (void)state;
    const uint32_t sides = 500000, apex = sides, base = sides + 1;
    tsr_geometry cone = make_geometry(sides + 2, NULL, 2 * sides, NULL);
    cone.positions[3 * (size_t)apex + 2] = 1;
    for (size_t i = 0; i < sides; i++) {
        cone.positions[3 * i] = (float)tsr_cos_degrees(360.0 * (double)i / sides);
        cone.positions[3 * i + 1] = (float)tsr_sin_degrees(360.0 * (double)i / sides);
        const uint32_t here = (uint32_t)i, next = (here + 1) % sides;
        memcpy(cone.indices + 6 * i, (uint32_t[]){apex, here, next, base, next, here}, 6 * sizeof(uint32_t));
    }
    assert_true(tsr_geometry_add_normals(&cone, 40, 2, &arena, &err));
    assert_int_equal(cone.vertex_count, 2 * sides + 2);
    assert_normal(&cone, 0, tsr_v3(0, 0, 1));
    assert_normal(&cone, 1, tsr_v3(1, 0, 1));
    assert_normal(&cone, 5, tsr_v3(0, 0, -1));
}

static tsr_geometry make_rough_ground(uint32_t side) {
    tsr_geometry ground = make_geometry(side * side, NULL, 2 * (side - 1) * (side - 1), NULL);
    uint64_t seed = 1;
    uint32_t *out = ground.indices;
    for (uint32_t y = 0, v = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++, v++) {
            const float position[] = {(float)x, (float)y, (float)random_between(&seed, 0, 1)};
            memcpy(ground.positions + 3 * (size_t)v, position, sizeof position);
            const uint32_t cell[] = {v, v + 1, v + side, v + 1, v + side + 1, v + side};
            if (x + 1 < side && y + 1 < side) out = mempcpy(out, cell, sizeof cell);
        }
    }
    return ground;
}

static void threads_change_nothing(void **state) {
    (void)state;
    tsr_geometry one = make_rough_ground(200), seven = make_rough_ground(200);
    assert_true(tsr_geometry_add_normals(&one, 40, 1, &arena, &err));
    assert_true(tsr_geometry_add_normals(&seven, 40, 7, &arena, &err));
    assert_true(one.vertex_count > 200 * 200);
    assert_int_equal(one.vertex_count, seven.vertex_count);
    assert_memory_equal(one.normals, seven.normals, 3 * sizeof(float) * one.vertex_count);
    assert_memory_equal(one.indices, seven.indices, 3 * sizeof(uint32_t) * one.primitive_count);
}

/* Two triangles that face +Z, left and right of an edge along Y. */
static tsr_geometry make_kite(float *uvs) {
    static float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    tsr_geometry kite =
        make_geometry(4, (float[]){0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0}, 2, (uint32_t[]){0, 1, 2, 0, 3, 1});
    kite.normals = normals;
    kite.uvs[0] = uvs;
    return kite;
}

static void an_upright_image_has_its_bitangent_up(void **state) {
    (void)state;
    tsr_geometry kite = make_kite((float[]){0, 1, 0, 0, -1, 1, 1, 1});
    assert_true(tsr_geometry_add_tangents(&kite, 0, &arena, &err));
    assert_int_equal(kite.vertex_count, 4);
    for (size_t corner = 0; corner < 6; corner++)
        assert_tangent(&kite, corner, tsr_v3(1, 0, 0), 1);
}

static void tangents_split_where_the_image_is_mirrored(void **state) {
    (void)state;
    tsr_geometry kite = make_kite((float[]){0, 1, 0, 0, 1, 1, 1, 1});
    assert_true(tsr_geometry_add_tangents(&kite, 0, &arena, &err));
    assert_int_equal(kite.vertex_count, 6);
    for (size_t corner = 0; corner < 3; corner++) {
        assert_tangent(&kite, corner, tsr_v3(-1, 0, 0), -1);
        assert_tangent(&kite, corner + 3, tsr_v3(1, 0, 0), 1);
    }
}

static void tangents_are_averaged_whatever_the_uv_scale(void **state) {
    (void)state;
    tsr_geometry kite = make_kite((float[]){0, 1, 0, 0, -1, 1, 5, 2}); /* +u is (1, 1, 0) / 5 on the right */
    assert_true(tsr_geometry_add_tangents(&kite, 0, &arena, &err));
    assert_tangent(&kite, 0, tsr_v3(tsr_cos_degrees(22.5), tsr_sin_degrees(22.5), 0), 1);
}

static void collapsed_uvs_still_give_a_tangent(void **state) {
    (void)state;
    tsr_geometry kite = make_kite((float[8]){0});
    assert_true(tsr_geometry_add_tangents(&kite, 0, &arena, &err));
    assert_tangent(&kite, 0, tsr_v3(1, 0, 0), 1);
}

static void without_normals_each_plane_has_its_own_tangent(void **state) {
    (void)state;
    tsr_geometry kite = make_kite((float[]){0, 1, 0, 0, -1, 1, 1, 1});
    kite.normals = NULL;
    kite.positions[11] = -1;
    assert_true(tsr_geometry_add_tangents(&kite, 0, &arena, &err));
    assert_tangent(&kite, 0, tsr_v3(1, 0, 0), 1);
    assert_tangent(&kite, 3, tsr_v3(1, 0, -1), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_stays_sharp_and_its_copies_keep_their_attributes),
        cmocka_unit_test(a_smooth_cube_has_diagonal_normals),
        cmocka_unit_test(the_crease_decides_across_copies_of_a_position),
        cmocka_unit_test(a_cone_of_a_million_triangles_splits_only_at_its_rim),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(an_upright_image_has_its_bitangent_up),
        cmocka_unit_test(tangents_split_where_the_image_is_mirrored),
        cmocka_unit_test(tangents_are_averaged_whatever_the_uv_scale),
        cmocka_unit_test(collapsed_uvs_still_give_a_tangent),
        cmocka_unit_test(without_normals_each_plane_has_its_own_tangent),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
