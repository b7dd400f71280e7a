#include "geometry/point_normals.h"

#include "geometry/clusters.h"
#include "geometry/topology.h"
#include "support/support.h"

enum { COUNT = 20000 };

/* The greatest angle between a fitted normal and the line of the expected one, as its sine. */
static double worst_error(tsr_vec3 (*place)(int), tsr_vec3 (*expected)(tsr_vec3)) {
    tsr_arena arena = {0};
    tsr_error err;
    tsr_geometry cloud = {.vertex_count = COUNT,
                          .positions = tsr_arena_alloc(&arena, COUNT, sizeof(float[3]))};
    for (int i = 0; i < 3 * COUNT; i++)
        cloud.positions[i] = (float)place(i / 3).at[i % 3];
    assert_true(tsr_geometry_set_primitives(&cloud, TSR_POINT_LIST, NULL, COUNT, &arena, &err));
    cloud.clusters = tsr_clusters_build(&cloud);
    assert_true(tsr_geometry_add_point_normals(&cloud, &arena, &err));
    double worst = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const tsr_vec3 normal = tsr_v3_from_floats(cloud.normals + 3 * i);
        assert_near(tsr_v3_length(normal), 1, 1e-6);
        const tsr_vec3 truth = tsr_v3_unit(expected(tsr_v3_from_floats(cloud.positions + 3 * i)));
        worst = fmax(tsr_v3_length(tsr_v3_cross(normal, truth)), worst);
    }
    tsr_clusters_free(cloud.clusters);
    tsr_arena_free(&arena);
    return worst;
}

static tsr_vec3 on_tiny_sphere(int i) {
    const double y = 1 - (2 * i + 1.0) / COUNT, radius = sqrt(1 - y * y), turn = i * 2.399963229728653;
    return tsr_v3_scale(tsr_v3(radius * cos(turn), y, radius * sin(turn)), 1e-6);
}

static tsr_vec3 outward(tsr_vec3 position) {
    return position;
}

/* Only true neighbours are all on one sheet. */
static tsr_vec3 on_two_close_sheets(int i) {
    const int x = i % 100, y = i / 100 % 100, sheet = i / 10000;
    return tsr_v3(x, y, 0.25 * x + 4 * sheet);
}

static tsr_vec3 across_sheets(tsr_vec3 position) {
    (void)position;
    return tsr_v3(-0.25, 0, 1);
}

static tsr_vec3 all_in_one_place(int i) {
    (void)i;
    return tsr_v3(0, 5, 0);
}

static void normals_are_those_of_the_sampled_surface(void **state) {
    (void)state;
    assert_near(worst_error(on_tiny_sphere, outward), 0, 0.02);
    assert_near(worst_error(on_two_close_sheets, across_sheets), 0, 1e-6);
}

static void points_with_no_plane_face_up(void **state) {
    (void)state;
    assert_near(worst_error(all_in_one_place, outward), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normals_are_those_of_the_sampled_surface),
        cmocka_unit_test(points_with_no_plane_face_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
