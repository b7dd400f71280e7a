#include "geometry/bvh.h"
#include "support/support.h"

enum { SIDE = 64, CELL = 4, COUNT = SIDE * SIDE * SIDE };

static int cell_of(const float *center) {
    int cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell = cell * SIDE + (int)center[axis] / CELL;
    return cell;
}

static void a_large_shuffled_lattice_falls_into_cubes_on_any_threads(void **state) {
    (void)state;
    static float centers[COUNT][3];
    for (uint32_t i = 0; i < COUNT; i++)
        for (uint32_t axis = 0, place = i * 40503; axis < 3; axis++, place /= SIDE)
            centers[i][axis] = (float)(place % SIDE);
    for (int threads = 1; threads <= 3; threads += 2) {
        tsr_bvh bvh = {0};
#pragma omp parallel num_threads(threads)
#pragma omp single
        tsr_bvh_build(&bvh, (const float(*)[3])centers, COUNT, CELL * CELL * CELL);
        assert_non_null(bvh.items);
        assert_int_equal(tsr_bvh_leaf_count(&bvh), COUNT / (CELL * CELL * CELL));
        bool seen[COUNT] = {0};
        for (size_t leaf = 0; leaf < tsr_bvh_leaf_count(&bvh); leaf++) {
            const uint32_t *starts = bvh.leaf_starts.items + leaf;
            for (uint32_t i = starts[0]; i < starts[1]; i++) {
                assert_false(seen[bvh.items[i]]);
                seen[bvh.items[i]] = true;
                assert_int_equal(cell_of(centers[bvh.items[i]]), cell_of(centers[bvh.items[starts[0]]]));
            }
        }
        tsr_bvh_free(&bvh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_shuffled_lattice_falls_into_cubes_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
