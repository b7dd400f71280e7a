/* Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to Structural
 * Similarity", 2004, with its 11 x 11 Gaussian window, averaged over red, green and blue.
 *
 * With s = a + b and d = a - b, each of its two factors has the form 1 - 2 D / (S + D + 2 C), where
 * S and D are the squared means, or the variances, of s and d. That takes four filters instead of
 * five, and keeps its precision when the pictures are nearly the same. */
#include "compare/planes.h"

enum { RADIUS = 5 };
enum { MEAN, MEAN_SQUARE = 2 }; /* planes, for s and then for d */

static const float C1 = 0.01f * 0.01f, C2 = 0.03f * 0.03f;

static void make_filters(tsr_filter filters[TSR_METRIC_FILTERS]) {
    filters[0] = tsr_gaussian(1.5, RADIUS, NULL);
}

static void to_sum_and_difference(float *a, float *b) {
    for (int i = 0; i < TSR_SOURCE_AREA; i += LANES) {
        const vf first = vf_load(a + i), second = vf_load(b + i);
        store_floats(a + i, first + second);
        store_floats(b + i, first - second);
    }
}

static void find_moments(tsr_metric_tile *tile, float *plane, const tsr_filter *window, int which) {
    tsr_filter_plane(tile, plane, window, window, tile->planes[MEAN + which]);
    for (int i = 0; i < TSR_SOURCE_AREA; i += LANES)
        store_floats(plane + i, vf_load(plane + i) * vf_load(plane + i));
    tsr_filter_plane(tile, plane, window, window, tile->planes[MEAN_SQUARE + which]);
}

/* One less a factor. */
TSR_INLINE vf loss(const vf moments[2], float constant) {
    return 2 * moments[1] / (moments[0] + moments[1] + 2 * constant);
}

static void add_channel_errors(tsr_metric_tile *tile) {
    for (int i = 0; i < TSR_METRIC_AREA; i += LANES) {
        vf squared_means[2], variances[2];
        TSR_UNROLL
        for (int which = 0; which < 2; which++) {
            const vf mean = vf_load(tile->planes[MEAN + which] + i);
            squared_means[which] = mean * mean;
            variances[which] = vf_at_least(vf_load(tile->planes[MEAN_SQUARE + which] + i) - mean * mean, 0);
        }
        const vf luminance = loss(squared_means, C1), structure = loss(variances, C2);
        const vf error = luminance + structure - luminance * structure;
        store_floats(tile->errors + i, vf_load(tile->errors + i) + error * (1.0f / 3));
    }
}

/* The error is 1 - SSIM. */
static void find_errors(tsr_metric_tile *tile, const tsr_filter *window) {
    memset(tile->errors, 0, sizeof tile->errors);
    for (int c = 0; c < 3; c++) {
        to_sum_and_difference(tile->colors[0][c], tile->colors[1][c]);
        for (int which = 0; which < 2; which++)
            find_moments(tile, tile->colors[which][c], window, which);
        add_channel_errors(tile);
    }
}

const tsr_metric TSR_KERNEL(tsr_ssim) = {RADIUS, make_filters, find_errors};
