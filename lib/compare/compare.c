#include "base/cores.h"
#include "base/maths.h"
#include "compare/metrics.h"
#include "compare/pixel_map.h"

#include <math.h>
#include <string.h>

tsr_compare_options tsr_compare_defaults(void) {
    return (tsr_compare_options){.tolerance = tsr_tolerance_defaults(), .work = tsr_render_defaults()};
}

static const tsr_compare_kernels *kernels_for(tsr_isa isa) {
    static const tsr_compare_kernels *const BUILDS[TSR_ISA_COUNT] = {
#ifdef __x86_64__
        [TSR_ISA_AVX2] = &tsr_compare_kernels_avx2,
        [TSR_ISA_AVX512] = &tsr_compare_kernels_avx512,
#elif defined(__aarch64__)
        [TSR_ISA_NEON] = &tsr_compare_kernels_neon,
#endif
    };
    return BUILDS[isa] && tsr_isa_available(isa) ? BUILDS[isa] : &tsr_compare_kernels_generic;
}

static size_t area_of(const tsr_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static bool is_opaque(const tsr_pair *pair, int side) {
    /* The alpha bits in eight bytes of pixels. */
    const uint64_t alphas = pair->deep[side] ? 0xffff000000000000 : 0xff000000ff000000;
    const size_t size = area_of(pair->images[side]) * tsr_pair_pixel_size(pair);
    const uint8_t *bytes = tsr_pair_row(pair, side, 0);
    for (size_t i = 0; i + sizeof alphas <= size; i += sizeof alphas) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        if (~word & alphas) return false;
    }
    return bytes[size - 1] == 0xff;
}

static double psnr_of(const tsr_tally *tally, const tsr_comparison *result, int channels) {
    const double peak = (1 << result->bits) - 1, samples = (double)result->compared_pixels * channels;
    return 10 * tsr_log2(peak * peak * samples / (double)tally->squared_error) / tsr_log2(10);
}

static bool too_many_differ(const tsr_tolerance *t, const tsr_comparison *result) {
    const double differing = (double)result->differing_pixels;
    if (t->max_pixels >= 0 && differing > t->max_pixels) return true;
    /* Dividing last gives the very number that a user would write for an exact share. */
    if (t->max_percent >= 0 && differing > 0)
        return differing * 100 / (double)result->compared_pixels > t->max_percent;
    const bool metrics_decide =
        t->max_difference < 0 && (t->min_psnr >= 0 || t->min_ssim >= 0 || t->max_flip >= 0);
    return differing > 0 && t->max_pixels < 0 && !metrics_decide;
}

static unsigned failures_of(const tsr_tolerance *t, const tsr_comparison *result) {
    return (too_many_differ(t, result) ? TSR_FAILS_PIXELS : 0) |
           (t->min_psnr >= 0 && result->psnr < t->min_psnr ? TSR_FAILS_PSNR : 0) |
           (t->min_ssim >= 0 && result->ssim < t->min_ssim ? TSR_FAILS_SSIM : 0) |
           (t->max_flip >= 0 && result->flip_mean > t->max_flip ? TSR_FAILS_FLIP : 0);
}

static void count_pixels(const tsr_pair *pair, const tsr_tally *tally, tsr_comparison *result) {
    const size_t shared = (size_t)TSR_MIN(result->width, result->expected_width) *
                          (size_t)TSR_MIN(result->height, result->expected_height);
    const size_t unshared = area_of(pair->images[0]) + area_of(pair->images[1]) - 2 * shared;
    result->compared_pixels = shared + unshared - tally->ignored;
    result->differing_pixels = tally->differing + unshared;
    result->tolerated_pixels = tally->tolerated;
    result->antialiased_pixels = tally->antialiased;
    result->ignored_pixels = tally->ignored;
    result->max_difference = tally->largest;
}

/* Translucent pictures are seen over black and over white, so that no change of alpha can hide, and
 * the worse view counts. Each metric starts at its best value if it is wanted, and else at NaN. */
static bool measure_metrics(const tsr_pair *pair, const tsr_pixel_map *map, tsr_render_options work,
                            bool opaque, tsr_comparison *result, tsr_error *err) {
    const tsr_compare_kernels *kernels = kernels_for(work.isa);
    for (int background = 0; background <= !opaque; background++) {
        const tsr_metric_source source = {pair, map, (float)background};
        double error;
        if (!isnan(result->ssim)) {
            if (!tsr_mean_error(kernels, kernels->ssim, &source, work.threads, &error, err)) return false;
            result->ssim = TSR_MIN(result->ssim, 1 - error);
        }
        if (!isnan(result->flip_mean)) {
            if (!tsr_mean_error(kernels, kernels->flip, &source, work.threads, &error, err)) return false;
            result->flip_mean = TSR_MAX(result->flip_mean, error);
        }
    }
    return true;
}

static bool measure(const tsr_pair *pair, const tsr_compare_options *options, tsr_comparison *result,
                    tsr_pixel_map *map, tsr_error *err) {
    tsr_tally tally;
    if (!tsr_map_pixels(pair, options, kernels_for(options->work.isa), map, &tally, err)) return false;
    count_pixels(pair, &tally, result);
    if (!tsr_pair_sizes_match(pair)) {
        result->psnr = result->ssim = result->flip_mean = NAN;
        result->failures = TSR_FAILS_SIZE;
        return true;
    }
    if (!tally.squared_error) return true;
    const bool opaque = is_opaque(pair, 0) && is_opaque(pair, 1);
    result->psnr = psnr_of(&tally, result, opaque ? 3 : 4);
    if (!measure_metrics(pair, map, options->work, opaque, result, err)) return false;
    result->failures = failures_of(&options->tolerance, result);
    return true;
}

tsr_comparison tsr_unchanged(int width, int height, bool is_deep, const tsr_compare_options *options) {
    return (tsr_comparison){
        .width = width,
        .height = height,
        .expected_width = width,
        .expected_height = height,
        .bits = is_deep ? 16 : 8,
        .compared_pixels = (size_t)width * (size_t)height,
        .psnr = INFINITY,
        .ssim = options->wants_ssim || options->tolerance.min_ssim >= 0 ? 1 : NAN,
        .flip_mean = options->wants_flip || options->tolerance.max_flip >= 0 ? 0 : NAN,
    };
}

bool tsr_is_worse(const tsr_comparison *a, const tsr_comparison *b) {
    if (!a->failures != !b->failures) return a->failures;
    return a->differing_pixels != b->differing_pixels ? a->differing_pixels > b->differing_pixels
                                                      : a->max_difference > b->max_difference;
}

static bool are_same_bytes(const tsr_pair *pair) {
    const uint8_t *a = tsr_pair_row(pair, 0, 0), *b = tsr_pair_row(pair, 1, 0);
    return tsr_pair_sizes_match(pair) &&
           (a == b || memcmp(a, b, area_of(pair->images[0]) * tsr_pair_pixel_size(pair)) == 0);
}

bool tsr_compare_pair(const tsr_pair *pair, const tsr_compare_options *options, tsr_comparison *result,
                      tsr_pixel_map *map, tsr_error *err) {
    *result = tsr_unchanged(pair->images[0]->width, pair->images[0]->height, pair->deep[0], options);
    result->expected_width = pair->images[1]->width;
    result->expected_height = pair->images[1]->height;
    if (!map && !tsr_ignores_areas(&options->tolerance) && are_same_bytes(pair)) return true;
    tsr_pixel_map own = {0};
    const bool ok = measure(pair, options, result, map ? map : &own, err);
    tsr_pixel_map_free(&own);
    return ok;
}

bool tsr_compare(const tsr_image *image, const tsr_image *expected, const tsr_compare_options *options,
                 tsr_comparison *result, tsr_pixel_map *map, tsr_error *err) {
    if (!tsr_check_threads(options->work.threads, err)) return false;
    return tsr_compare_pair(&(tsr_pair){{image, expected}}, options, result, map, err);
}
