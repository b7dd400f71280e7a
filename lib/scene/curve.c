#include "scene/curve.h"

#include "base/maths.h"
#include "scene/arc.h"
#include "scene/rotation.h"

#include <string.h>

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

/* A direction or a rotation, on its sphere. */
static tsr_arc_point point_of(tsr_curve_kind kind, const double *value) {
    if (kind == TSR_CURVE_QUATERNION) return (tsr_arc_point){{value[0], value[1], value[2], value[3]}, true};
    const tsr_vec3 vector = tsr_v3(value[0], value[1], value[2]);
    if (kind == TSR_CURVE_DIRECTION) {
        const tsr_vec3 unit = tsr_v3_unit(vector);
        return (tsr_arc_point){{unit.x, unit.y, unit.z}};
    }
    const tsr_quat q = tsr_quat_from_angles(vector);
    return (tsr_arc_point){{q.x, q.y, q.z, q.w}, true};
}

static void put_point(const tsr_curve *curve, tsr_arc_point point, double *out) {
    if (curve->kind == TSR_CURVE_ANGLES) {
        const tsr_affine rotation =
            tsr_affine_from_quat((tsr_quat){point.at[0], point.at[1], point.at[2], point.at[3]});
        memcpy(point.at, tsr_angles_of(&rotation).at, sizeof(double[3]));
    }
    memcpy(out, point.at, curve->width * sizeof *out);
}

/* Changing one angle alone is already a steady turn about a fixed axis, and may be many turns. Gives its
 * degrees, or -1 for any other way from this key to the next. */
static double plain_turn(const tsr_curve *curve, size_t key) {
    const double *from = curve->values + key * curve->width, *to = from + curve->width;
    if (curve->kind != TSR_CURVE_ANGLES || (from[0] != to[0]) + (from[1] != to[1]) + (from[2] != to[2]) > 1)
        return -1;
    return fabs(to[0] - from[0]) + fabs(to[1] - from[1]) + fabs(to[2] - from[2]);
}

/* Where the way from `key` to `other`, which is next to it, leads first. A long turn is no arc, but its
 * first quarter turn is. */
static tsr_arc_stop stop_toward(const tsr_curve *curve, size_t key, size_t other) {
    const double degrees = plain_turn(curve, TSR_MIN(key, other)), part = degrees > 90 ? 90 / degrees : 1;
    double value[4];
    tsr_mix(curve->values + key * curve->width, curve->values + other * curve->width, part, curve->width,
            value);
    return (tsr_arc_stop){point_of(curve->kind, value), part * fabs(curve->times[other] - curve->times[key])};
}

static tsr_arc_point smooth_arc(const tsr_curve *curve, size_t key, double t) {
    const size_t width = curve->width, last = curve->key_count - 1;
    const bool is_loop = tsr_arc_is_empty(point_of(curve->kind, curve->values),
                                          point_of(curve->kind, curve->values + last * width));
    tsr_arc_stop before, after;
    const bool has_before = key > 0 || is_loop, has_after = key + 1 < last || is_loop;
    if (has_before) before = key > 0 ? stop_toward(curve, key, key - 1) : stop_toward(curve, last, last - 1);
    if (has_after) after = key + 1 < last ? stop_toward(curve, key + 1, key + 2) : stop_toward(curve, 0, 1);
    const double *from = curve->values + key * width;
    const tsr_arc_stop to = {point_of(curve->kind, from + width), curve->times[key + 1] - curve->times[key]};
    return tsr_arc_spline(has_before ? &before : NULL, point_of(curve->kind, from), to,
                          has_after ? &after : NULL, t);
}

/* glTF 2.0, appendix C.5, arranged so that a flat stretch is exactly flat. */
static void hermite(const tsr_curve *curve, size_t key, double t, double *out) {
    const size_t width = curve->width;
    const double *from = curve->values + key * width, *leaving = curve->slopes + (2 * key + 1) * width;
    const double *arriving = leaving + width, span = curve->times[key + 1] - curve->times[key];
    tsr_mix(from, from + width, eased(TSR_EASE, t), width, out);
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
    const double degrees = plain_turn(curve, key);
    const bool is_plain = curve->kind == TSR_CURVE_NUMBERS || degrees == 0 || degrees >= 180;
    if (way == TSR_HERMITE || (way == TSR_CUBIC && is_plain))
        hermite(curve, key, t, out);
    else if (way == TSR_CUBIC)
        put_point(curve, smooth_arc(curve, key, t), out);
    else if (is_plain || degrees > 0)
        tsr_mix(from, to, t, width, out);
    else
        put_point(curve, tsr_slerp(point_of(curve->kind, from), point_of(curve->kind, to), t), out);
}

static double secant(const tsr_curve *curve, size_t key, size_t component) {
    const double *value = curve->values + key * curve->width + component;
    const double slope = (value[curve->width] - *value) / (curve->times[key + 1] - curve->times[key]);
    return isfinite(slope) ? slope : 0;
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
            slopes[i] = slopes[width + i] =
                tsr_slope_between(secant(curve, before, i), secant(curve, after, i));
    }
}
