#include "base/maths.h"
#include "base/linear.h"
#include "support/support.h"

static void functions_agree_with_libm(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        const double x = random_between(&seed, -720, 720), y = random_between(&seed, -50, 50);
        assert_near(tsr_sin_degrees(x), sin(x * TSR_PI / 180), 1e-14);
        assert_near(tsr_cos_degrees(x), cos(x * TSR_PI / 180), 1e-14);
        assert_near(tsr_atan2_degrees(y, x), atan2(y, x) * 180 / TSR_PI, 1e-12);
        assert_near(tsr_exp2(y) / exp2(y), 1, 1e-14);
        assert_near(tsr_log2(exp2(y)), y, 1e-13);
    }
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    for (int quarter = -8; quarter <= 8; quarter++) {
        assert_near(tsr_sin_degrees(90 * quarter), round(sin(quarter * TSR_PI / 2)), 0);
        assert_near(tsr_cos_degrees(90 * quarter), round(cos(quarter * TSR_PI / 2)), 0);
    }
}

static void angles_turn_about_z_then_x_then_y(void **state) {
    (void)state;
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(90, 90, 90));
    /* +X goes to +Y, then +Z, then +X; +Y goes to -X, stays, and goes to +Z. */
    assert_near(tsr_affine_direction(&turn, tsr_v3(1, 0, 0)).x, 1, 0);
    assert_near(tsr_affine_direction(&turn, tsr_v3(0, 1, 0)).z, 1, 0);
    const tsr_affine same = tsr_affine_from_quat((tsr_quat){3, 0, 0, 3});
    for (int i = 0; i < 12; i++)
        assert_near(same.m[i / 4][i % 4], turn.m[i / 4][i % 4], 1e-15);
}

static void normals_stay_square_to_a_mirrored_surface(void **state) {
    (void)state;
    const tsr_affine map = {{{-2, 1, 0, 5}, {0, 3, 0, 6}, {0, 1, 0.5, 7}}};
    const tsr_affine for_normals = tsr_affine_for_normals(&map);
    const tsr_vec3 normal = tsr_affine_direction(&for_normals, tsr_v3(1, 1, 0));
    assert_near(tsr_v3_dot(normal, tsr_affine_direction(&map, tsr_v3(1, -1, 4))), 0, 1e-15);
    assert_true(tsr_v3_dot(normal, tsr_affine_direction(&map, tsr_v3(1, 1, 0))) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_agree_with_libm),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(angles_turn_about_z_then_x_then_y),
        cmocka_unit_test(normals_stay_square_to_a_mirrored_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
