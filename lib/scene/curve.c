#include "scene/curve.h"

#include "base/maths.h"
#include "scene/rotation.h"

#include <string.h>

static double dot(const double *a, const double *b, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

bool tsr_normalize(double *numbers, size_t width) {
    const double squared = dot(numbers, numbers, width), length = sqrt(squared);
    if (!isnormal(squared)) return false;
    for (size_t i = 0; i < width; i++)
        numbers[i] /= length;
    return true;
}

/* The last key at or before `time`, or else the first. */
static size_t key_before(const tsr_curve *curve, double time) {
    size_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(curve->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static double eased(tsr_interpolation interpolation, double t) {
    switch (interpolation) {
    case TSR_EASE: return t * t * (3 - 2 * t);
    case TSR_EASE_IN: return t * t;
    case TSR_EASE_OUT: return t * (2 - t);
    default: return t;
    }
}

static void mix(const double *from, const double *to, double t, size_t width, double *out) {
    for (size_t i = 0; i < width; i++)
        out[i] = from[i] + (to[i] - from[i]) * t;
}

/* Between vectors of length 1. Equal and opposite ones have no arc, and are mixed. */
static void slerp(const double *from, const double *to, double t, size_t width, double *out) {
    const double cosine = dot(from, to, width), sine = sqrt(TSR_MAX(1 - cosine * cosine, 0));
    if (sine < 1e-6) {
        mix(from, to, t, width, out);
        return;
    }
    const double angle = tsr_atan2_degrees(sine, cosine);
    const double of_from = tsr_sin_degrees((1 - t) * angle) / sine, of_to = tsr_sin_degrees(t * angle) / sine;
    for (size_t i = 0; i < width; i++)
        out[i] = of_from * from[i] + of_to * to[i];
}

static void slerp_directions(const double *from, const double *to, double t, double *out) {
    const tsr_vec3 a = tsr_v3_unit(tsr_v3(from[0], from[1], from[2]));
    const tsr_vec3 b = tsr_v3_unit(tsr_v3(to[0], to[1], to[2]));
    slerp(a.at, b.at, t, 3, out);
}

/* q and -q are one rotation, and the nearer of them is the short way round. */
static void slerp_quaternions(const double *from, const double *to, double t, double *out) {
    const double sign = dot(from, to, 4) < 0 ? -1 : 1;
    slerp(from, (double[]){sign * to[0], sign * to[1], sign * to[2], sign * to[3]}, t, 4, out);
}

/* Changing one angle alone is already a steady turn about a fixed axis, and may be many turns. */
static void slerp_angles(const double *from, const double *to, double t, double *out) {
    if ((from[0] != to[0]) + (from[1] != to[1]) + (from[2] != to[2]) <= 1) {
        mix(from, to, t, 3, out);
        return;
    }
    const tsr_quat a = tsr_quat_from_angles(tsr_v3(from[0], from[1], from[2]));
    const tsr_quat b = tsr_quat_from_angles(tsr_v3(to[0], to[1], to[2]));
    double q[4];
    slerp_quaternions((double[]){a.x, a.y, a.z, a.w}, (double[]){b.x, b.y, b.z, b.w}, t, q);
    const tsr_affine rotation = tsr_affine_from_quat((tsr_quat){q[0], q[1], q[2], q[3]});
    memcpy(out, tsr_angles_of(&rotation).at, sizeof(double[3]));
}

/* glTF 2.0, appendix C.5, arranged so that a flat stretch is exactly flat. */
static void hermite(const tsr_curve *curve, size_t key, double t, double *out) {
    const size_t width = curve->width;
    const double *from = curve->values + key * width, *leaving = curve->slopes + (2 * key + 1) * width;
    const double *arriving = leaving + width, span = curve->times[key + 1] - curve->times[key];
    mix(from, from + width, eased(TSR_EASE, t), width, out);
    for (size_t i = 0; i < width; i++)
        out[i] += span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    if (curve->kind == TSR_CURVE_QUATERNION && !tsr_normalize(out, width))
        memcpy(out, from, width * sizeof *out);
}

void tsr_curve_sample(const tsr_curve *curve, double time, double *out) {
    const size_t key = key_before(curve, time), width = curve->width;
    const double *from = curve->values + key * width, *to = from + width;
    const tsr_interpolation way = curve->interpolations ? curve->interpolations[key] : curve->interpolation;
    if (way == TSR_STEP || time <= curve->times[key] || key + 1 == curve->key_count) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    const double t = eased(way, (time - curve->times[key]) / (curve->times[key + 1] - curve->times[key]));
    if (way == TSR_CUBIC) {
        hermite(curve, key, t, out);
        return;
    }
    switch (curve->kind) {
    case TSR_CURVE_NUMBERS: mix(from, to, t, width, out); break;
    case TSR_CURVE_DIRECTION: slerp_directions(from, to, t, out); break;
    case TSR_CURVE_ANGLES: slerp_angles(from, to, t, out); break;
    case TSR_CURVE_QUATERNION: slerp_quaternions(from, to, t, out); break;
    }
}

static double secant(const tsr_curve *curve, size_t key, size_t component) {
    const double *value = curve->values + key * curve->width + component;
    const double slope = (value[curve->width] - *value) / (curve->times[key + 1] - curve->times[key]);
    return isfinite(slope) ? slope : 0;
}

/* The bound of three times the gentler secant is from Fritsch and Carlson 1980. */
static double slope_between(double before, double after) {
    if (!(before * after > 0)) return 0;
    const double mean = before / 2 + after / 2, steepest = 3 * TSR_MIN(fabs(before), fabs(after));
    return TSR_CLAMP(mean, -steepest, steepest);
}

void tsr_curve_find_slopes(tsr_curve *curve) {
    const size_t width = curve->width, last = curve->key_count - 1;
    if (!last) return;
    /* A curve that ends where it began is smooth across that joint too. */
    bool is_loop = true;
    for (size_t i = 0; i < width; i++)
        is_loop &= curve->values[i] == curve->values[last * width + i];
    for (size_t key = 0; key <= last; key++) {
        const size_t before = key ? key - 1 : is_loop ? last - 1 : 0;
        const size_t after = key < last ? key : is_loop ? 0 : last - 1;
        double *slopes = curve->slopes + 2 * key * width;
        for (size_t i = 0; i < width; i++)
            slopes[i] = slopes[width + i] = slope_between(secant(curve, before, i), secant(curve, after, i));
    }
}
