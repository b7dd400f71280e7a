#include "compare/exact.h"
#include "support/support.h"

static void pixels_are_counted_once_with_the_largest_channel(void **state) {
    (void)state;
    uint8_t a[] = {10, 10, 10, 255, 1, 2, 3, 255, 50, 50, 50, 9};
    uint8_t b[] = {11, 17, 8, 255, 1, 2, 3, 255, 50, 50, 50, 8};
    const tsr_difference difference = tsr_compare_exact(&(tsr_image){3, 1, a}, &(tsr_image){3, 1, b});
    assert_int_equal(difference.differing_pixels, 2);
    assert_int_equal(difference.max_difference, 7);
}

static void colour_under_alpha_zero_does_not_count(void **state) {
    (void)state;
    uint8_t a[] = {255, 0, 0, 0}, b[] = {0, 0, 255, 0};
    assert_int_equal(tsr_compare_exact(&(tsr_image){1, 1, a}, &(tsr_image){1, 1, b}).differing_pixels, 0);
}

static void same_bytes_in_another_shape_differ(void **state) {
    (void)state;
    uint8_t pixels[8] = {0};
    const tsr_difference difference =
        tsr_compare_exact(&(tsr_image){2, 1, pixels}, &(tsr_image){1, 2, pixels});
    assert_int_equal(difference.differing_pixels, 2);
    assert_int_equal(difference.expected_height, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_counted_once_with_the_largest_channel),
        cmocka_unit_test(colour_under_alpha_zero_does_not_count),
        cmocka_unit_test(same_bytes_in_another_shape_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
