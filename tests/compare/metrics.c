/* The expected values come from reference_values.py, which asks other implementations: scikit-image
 * 0.19.3 for PSNR and SSIM, and NVIDIA's own Python code for FLIP. */
#include "base/maths.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <tessera/diff.h>

enum { WIDTH = 203, HEIGHT = 150 };

typedef enum change { UNCHANGED, BRIGHTER, NOISY, MOVED, INVERTED, LESS_BLUE, ONE_PIXEL } change;

static const struct {
    change change;
    double psnr, ssim, flip;
} PATTERNS[] = {
    {BRIGHTER, 48.9349564, 0.999777307, 0.02524526}, {NOISY, 33.3492535, 0.926755995, 0.06659783},
    {MOVED, 10.2403520, 0.547218796, 0.2413197},     {INVERTED, 2.6241185, -0.514463925, 0.7764997},
    {LESS_BLUE, 14.9668508, 0.889074131, 0.615499},  {ONE_PIXEL, 44.8358730, 0.999878076, 0.0003743701},
};

static const struct {
    const char *a, *b;
    size_t differing;
    double ssim, flip;
} REAL_PAIRS[] = {
    {"diff/1a.png", "diff/1b.png", 12933, 0.998800515, 0.009093359},
    {"diff/2a.png", "diff/2b.png", 31695, 0.792825423, 0.1745488},
    {"diff/4a.png", "diff/4b.png", 69117, 0.881339677, 0.150554},
    {"diff/5a.png", "diff/5b.png", 256, 0.992884040, 0.01361978},
    {"diff/8a.png", "diff/5b.png", 32896, 0.463038440, 0.4982555},
};

static int pattern(int x, int y, int c) {
    if (y < 50) return (x * (c + 1) + y * (3 - c)) % 256;
    if (y < 100) return (x / 9 + y / 7 + c) % 2 * 255;
    return (x * x * 7 + y * y * 13 + x * y * 3 + c * 101) % 256;
}

static int changed(change kind, int x, int y, int c) {
    const int base = pattern(x, y, c);
    switch (kind) {
    case BRIGHTER: return base + 1;
    case NOISY: return base + (x * 31 + y * y * 17 + c * 5) % 21 - 10;
    case MOVED: return pattern(x + 1, y, c);
    case INVERTED: return 255 - base;
    case LESS_BLUE: return c == 2 ? base / 2 : base;
    case ONE_PIXEL: return x == 127 && y == 64 ? 255 - base : base;
    default: return base;
    }
}

static tsr_compare_options with_metrics(void) {
    tsr_compare_options options = tsr_compare_defaults();
    options.wants_ssim = options.wants_flip = true;
    return options;
}

static tsr_comparison compare(change kind, tsr_compare_options options) {
    static uint8_t pixels[2][HEIGHT][WIDTH][4];
    memset(pixels, 255, sizeof pixels);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < 3; c++) {
                const int value = changed(kind, x, y, c);
                pixels[0][y][x][c] = (uint8_t)TSR_CLAMP(value, 0, 255);
                pixels[1][y][x][c] = (uint8_t)pattern(x, y, c);
            }
    tsr_comparison result;
    tsr_error err;
    assert_true(tsr_compare(&(tsr_image){WIDTH, HEIGHT, (uint8_t *)pixels[0]},
                            &(tsr_image){WIDTH, HEIGHT, (uint8_t *)pixels[1]}, &options, &result, NULL,
                            &err));
    return result;
}

static void assert_metrics(tsr_comparison result, double ssim, double flip) {
    assert_near(result.ssim, ssim, 1e-5);
    assert_near(result.flip_mean, flip, 1e-3 * flip);
}

static void patterns_have_the_reference_values(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof PATTERNS / sizeof *PATTERNS; i++) {
        const tsr_comparison result = compare(PATTERNS[i].change, with_metrics());
        assert_near(result.psnr, PATTERNS[i].psnr, 1e-6);
        assert_metrics(result, PATTERNS[i].ssim, PATTERNS[i].flip);
    }
    assert_metrics(compare(UNCHANGED, with_metrics()), 1, 0);
}

static void real_pairs_have_the_reference_values(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof REAL_PAIRS / sizeof *REAL_PAIRS; i++) {
        const char *const paths[2] = {corpus_path(REAL_PAIRS[i].a), corpus_path(REAL_PAIRS[i].b)};
        const tsr_compare_options options = with_metrics();
        tsr_comparison result;
        tsr_error err;
        assert_true(tsr_diff_files(paths, NULL, &options, &result, &err));
        assert_int_equal(result.differing_pixels, REAL_PAIRS[i].differing);
        assert_metrics(result, REAL_PAIRS[i].ssim, REAL_PAIRS[i].flip);
    }
}

static void values_do_not_depend_on_the_machine(void **state) {
    (void)state;
    tsr_compare_options options = with_metrics();
    options.work = (tsr_render_options){1, TSR_ISA_GENERIC};
    const tsr_comparison first = compare(NOISY, options);
    for (tsr_isa isa = 0; isa < TSR_ISA_COUNT; isa++) {
        if (!tsr_isa_available(isa)) continue;
        options.work = (tsr_render_options){3, isa};
        const tsr_comparison other = compare(NOISY, options);
        assert_int_equal(other.differing_pixels, first.differing_pixels);
        assert_true(other.psnr == first.psnr && other.ssim == first.ssim &&
                    other.flip_mean == first.flip_mean);
    }
}

static void ignored_pixels_reach_no_metric(void **state) {
    (void)state;
    tsr_compare_options options = with_metrics();
    options.tolerance.ignored = &(tsr_region){127, 64, 1, 1};
    options.tolerance.ignored_count = 1;
    assert_metrics(compare(ONE_PIXEL, options), 1, 0);

    /* The rest of the picture is unchanged, so the same error is spread over fewer pixels. */
    options.tolerance.ignored = &(tsr_region){0, 100, WIDTH, 50};
    assert_near(compare(ONE_PIXEL, options).flip_mean, 1.5 * compare(ONE_PIXEL, with_metrics()).flip_mean,
                1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_have_the_reference_values),
        cmocka_unit_test(real_pairs_have_the_reference_values),
        cmocka_unit_test(values_do_not_depend_on_the_machine),
        cmocka_unit_test(ignored_pixels_reach_no_metric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
