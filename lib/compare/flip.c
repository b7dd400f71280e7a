/* LDR-FLIP: Andersson, Nilsson, Akenine-Moller, Oskarsson, Astrom and Fairchild, "FLIP: A Difference
 * Evaluator for Alternating Images", 2020.
 *
 * The opponent planes here are Y, X - Y and Y - Z. The paper's YyCxCz only scales and shifts them,
 * which its filters pass through and its next step undoes. */
#include "base/lane_maths.h"
#include "base/maths.h"
#include "compare/planes.h"

#include <math.h>

/* A screen 0.7 m and 3840 pixels wide, seen from 0.7 m. The radii are three deviations at this. */
#define PIXELS_PER_DEGREE (3840 * TSR_PI / 180)
enum { COLOR_RADIUS = 10, FEATURE_RADIUS = 9 };

enum { ACHROMATIC, RED_GREEN, BLUE_YELLOW_WIDE, BLUE_YELLOW_NARROW, SMOOTH, EDGE, POINT }; /* filters */
enum { LIGHTNESS, HUNT_A, HUNT_B, EDGES, POINTS, PLANES_PER_SIDE };                        /* planes */

/* Linear sRGB to XYZ as a fraction of the D65 white, and back. */
static const float TO_XYZ[3][3] = {{0.433895389f, 0.376242373f, 0.189862239f},
                                   {0.212636822f, 0.715182982f, 0.0721801965f},
                                   {0.0177524232f, 0.109465629f, 0.872781948f}};
static const float TO_RGB[3][3] = {{3.08034199f, -1.53739897f, -0.542943019f},
                                   {-0.921178396f, 1.87592998f, 0.0452484125f},
                                   {0.0528812929f, -0.204011206f, 1.15112991f}};

/* One term, a sqrt(pi / b) exp(-pi^2 x^2 / b) with x in degrees, of a contrast sensitivity function.
 * *mass is its sum over the whole square. */
static tsr_filter sensitivity(double a, double b, double *mass) {
    double sum;
    const tsr_filter filter = tsr_gaussian(PIXELS_PER_DEGREE * sqrt(b / 2) / TSR_PI, COLOR_RADIUS, &sum);
    *mass = a * sqrt(TSR_PI / b) * sum * sum;
    return filter;
}

/* The filter runs along both axes, so each gets the root of the share. */
static void give_share(tsr_filter *filter, double share) {
    for (int x = 0; x <= filter->radius; x++)
        filter->weights[x] *= (float)sqrt(share);
}

/* Makes the positive weights sum to 1, and the negative ones to -1. */
static void balance(tsr_filter *filter) {
    float sums[2] = {0};
    for (int x = 0; x <= filter->radius; x++)
        sums[filter->weights[x] < 0] += fabsf(filter->weights[x]) * (x && !filter->is_odd ? 2.0f : 1.0f);
    for (int x = 0; x <= filter->radius; x++)
        filter->weights[x] /= sums[filter->weights[x] < 0];
}

static void make_filters(tsr_filter filters[TSR_METRIC_FILTERS]) {
    double alone, wide, narrow;
    filters[ACHROMATIC] = sensitivity(1, 0.0047, &alone);
    filters[RED_GREEN] = sensitivity(1, 0.0053, &alone);
    filters[BLUE_YELLOW_WIDE] = sensitivity(34.1, 0.04, &wide);
    filters[BLUE_YELLOW_NARROW] = sensitivity(13.5, 0.025, &narrow);
    give_share(&filters[BLUE_YELLOW_WIDE], wide / (wide + narrow));
    give_share(&filters[BLUE_YELLOW_NARROW], narrow / (wide + narrow));

    /* Edges and points are a Gaussian's first and second derivatives, 0.082 degrees from peak to trough. */
    const double deviation = 0.082 / 2 * PIXELS_PER_DEGREE;
    filters[SMOOTH] = filters[EDGE] = filters[POINT] = tsr_gaussian(deviation, FEATURE_RADIUS, NULL);
    filters[EDGE].is_odd = true;
    for (int x = 0; x <= FEATURE_RADIUS; x++) {
        filters[EDGE].weights[x] *= (float)x;
        filters[POINT].weights[x] *= (float)(x * x / (deviation * deviation) - 1);
    }
    balance(&filters[EDGE]);
    balance(&filters[POINT]);
}

/* For x from 0 up and an exponent from 0 to 1; good to about 1e-4 of the result. */
TSR_INLINE vf power(vf x, vf exponent) {
    return vf_where(x > 0, vf_exp2(vf_log2(vf_at_least(x, 1e-30f)) * exponent));
}

/* Colours are subtracted from one another, so their roots get a step of Newton's method. */
TSR_INLINE vf cube_root(vf x) {
    const vf guess = vf_exp2(vf_log2(x) * (1.0f / 3));
    return (guess + guess + x / (guess * guess)) * (1.0f / 3);
}

TSR_INLINE vf srgb_to_linear(vf encoded) {
    const vf base = (encoded + 0.055f) * (1 / 1.055f), square = base * base;
    const vf guess = vf_exp2(vf_log2(base) * 0.4f), guess_squared = guess * guess;
    const vf fifth_root = 0.8f * guess + 0.2f * square / (guess_squared * guess_squared);
    return vf_select(encoded > 0.04045f, square * fifth_root, encoded * (1 / 12.92f));
}

TSR_INLINE vf3 transform(const float matrix[3][3], vf3 v) {
    return (vf3){vf3_dot(vf3_splat(matrix[0]), v), vf3_dot(vf3_splat(matrix[1]), v),
                 vf3_dot(vf3_splat(matrix[2]), v)};
}

TSR_INLINE vf lab_curve(vf t) {
    const float knee = 6.0f / 29, cube = knee * knee * knee;
    return vf_select(t > cube, cube_root(vf_at_least(t, cube)), t * (1 / (3 * knee * knee)) + 4.0f / 29);
}

/* L*a*b*, with a* and b* scaled by L* / 100 for the Hunt effect. */
TSR_INLINE vf3 hunt_lab(vf3 rgb) {
    const vf3 xyz = transform(TO_XYZ, rgb);
    const vf x = lab_curve(xyz.x), y = lab_curve(xyz.y), z = lab_curve(xyz.z), lightness = 116 * y - 16;
    return (vf3){lightness, 5 * lightness * (x - y), 2 * lightness * (y - z)};
}

/* The HyAB distance that a change in colour spans, to the power q_c. */
TSR_INLINE vf color_length(vf3 d) {
    return power(vf_abs(d.x) + vf_sqrt(d.y * d.y + d.z * d.z), vf_splat(0.7f));
}

static void to_opponents(float colors[3][TSR_SOURCE_AREA]) {
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < TSR_SOURCE_AREA; i += LANES)
            store_floats(colors[c] + i, srgb_to_linear(vf_load(colors[c] + i)));
    for (int i = 0; i < TSR_SOURCE_AREA; i += LANES) {
        const vf3 xyz =
            transform(TO_XYZ, (vf3){vf_load(colors[0] + i), vf_load(colors[1] + i), vf_load(colors[2] + i)});
        store_floats(colors[0] + i, xyz.y);
        store_floats(colors[1] + i, xyz.x - xyz.y);
        store_floats(colors[2] + i, xyz.y - xyz.z);
    }
}

/* This and the next use `errors` as a spare plane. */
static void find_colors(tsr_metric_tile *tile, int side, const tsr_filter *filters,
                        float (*planes)[TSR_METRIC_AREA]) {
    for (int f = ACHROMATIC; f <= BLUE_YELLOW_WIDE; f++)
        tsr_filter_plane(tile, tile->colors[side][f], &filters[f], &filters[f], planes[f]);
    const tsr_filter *narrow = &filters[BLUE_YELLOW_NARROW];
    tsr_filter_plane(tile, tile->colors[side][2], narrow, narrow, tile->errors);
    for (int i = 0; i < TSR_METRIC_AREA; i += LANES) {
        const vf y = vf_load(planes[0] + i), blue_yellow = vf_load(planes[2] + i) + vf_load(tile->errors + i);
        const vf3 rgb = transform(TO_RGB, (vf3){y + vf_load(planes[1] + i), y, y - blue_yellow});
        const vf3 lab = hunt_lab((vf3){vf_clamp(rgb.x, 0, 1), vf_clamp(rgb.y, 0, 1), vf_clamp(rgb.z, 0, 1)});
        store_floats(planes[LIGHTNESS] + i, lab.x);
        store_floats(planes[HUNT_A] + i, lab.y);
        store_floats(planes[HUNT_B] + i, lab.z);
    }
}

static void find_feature(tsr_metric_tile *tile, int side, const tsr_filter *filters, int kind,
                         float *strengths) {
    tsr_filter_plane(tile, tile->colors[side][0], &filters[kind], &filters[SMOOTH], strengths);
    tsr_filter_plane(tile, tile->colors[side][0], &filters[SMOOTH], &filters[kind], tile->errors);
    for (int i = 0; i < TSR_METRIC_AREA; i += LANES) {
        const vf x = vf_load(strengths + i), y = vf_load(tile->errors + i);
        store_floats(strengths + i, vf_sqrt(x * x + y * y));
    }
}

TSR_INLINE vf change_in(const tsr_metric_tile *tile, int plane, int i) {
    return vf_load(tile->planes[plane] + i) - vf_load(tile->planes[PLANES_PER_SIDE + plane] + i);
}

static void combine(tsr_metric_tile *tile) {
    /* Distances up to p_c of the largest, which is from green to blue, take up p_t of the range. */
    const vf zero = {0}, one = zero + 1;
    const float p_c = 0.4f, p_t = 0.95f;
    const vf per_largest =
        1 / color_length(vf3_sub(hunt_lab((vf3){zero, one, zero}), hunt_lab((vf3){zero, zero, one})));
    for (int i = 0; i < TSR_METRIC_AREA; i += LANES) {
        const vf3 change = {change_in(tile, LIGHTNESS, i), change_in(tile, HUNT_A, i),
                            change_in(tile, HUNT_B, i)};
        const vf share = color_length(change) * per_largest;
        const vf color =
            vf_select(share < p_c, share * (p_t / p_c), p_t + (share - p_c) * ((1 - p_t) / (1 - p_c)));
        const vf strongest = vf_max(vf_abs(change_in(tile, EDGES, i)), vf_abs(change_in(tile, POINTS, i)));
        const vf feature = vf_sqrt(strongest * (float)M_SQRT1_2);
        store_floats(tile->errors + i, power(color, 1 - feature));
    }
}

static void find_errors(tsr_metric_tile *tile, const tsr_filter *filters) {
    for (int side = 0; side < 2; side++) {
        float(*planes)[TSR_METRIC_AREA] = &tile->planes[side ? PLANES_PER_SIDE : 0];
        to_opponents(tile->colors[side]);
        find_colors(tile, side, filters, planes);
        find_feature(tile, side, filters, EDGE, planes[EDGES]);
        find_feature(tile, side, filters, POINT, planes[POINTS]);
    }
    combine(tile);
}

const tsr_metric TSR_KERNEL(tsr_flip) = {0, make_filters, find_errors};
