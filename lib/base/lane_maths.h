/* Vectors in space and elementary functions, a lane at a time. The polynomials are minimax fits. */
#ifndef TSR_BASE_LANE_MATHS_H
#define TSR_BASE_LANE_MATHS_H

#include "base/lanes.h"

typedef struct vf3 {
    vf x, y, z;
} vf3;

TSR_INLINE vf3 vf3_splat(const float *xyz) {
    return (vf3){vf_splat(xyz[0]), vf_splat(xyz[1]), vf_splat(xyz[2])};
}
TSR_INLINE vf3 vf3_add(vf3 a, vf3 b) {
    return (vf3){a.x + b.x, a.y + b.y, a.z + b.z};
}
TSR_INLINE vf3 vf3_sub(vf3 a, vf3 b) {
    return (vf3){a.x - b.x, a.y - b.y, a.z - b.z};
}
TSR_INLINE vf3 vf3_multiply(vf3 a, vf3 b) {
    return (vf3){a.x * b.x, a.y * b.y, a.z * b.z};
}
TSR_INLINE vf3 vf3_scale(vf3 a, vf factor) {
    return (vf3){a.x * factor, a.y * factor, a.z * factor};
}
TSR_INLINE vf vf_mix(vf a, vf b, vf to_b) {
    return a + (b - a) * to_b;
}
TSR_INLINE vf3 vf3_mix(vf3 a, vf3 b, vf to_b) {
    return (vf3){vf_mix(a.x, b.x, to_b), vf_mix(a.y, b.y, to_b), vf_mix(a.z, b.z, to_b)};
}
TSR_INLINE vf vf3_greatest(vf3 a) {
    return vf_max(a.x, vf_max(a.y, a.z));
}
TSR_INLINE vf vf3_dot(vf3 a, vf3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
TSR_INLINE vf3 vf3_cross(vf3 a, vf3 b) {
    return (vf3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/* row . (x, y, z, 1) */
TSR_INLINE vf vf3_apply_row(const float row[4], vf3 point) {
    return point.x * row[0] + point.y * row[1] + (point.z * row[2] + row[3]);
}

/* 1 / sqrt(x), finite even for 0. */
TSR_INLINE vf vf_inverse_root(vf x) {
    return 1 / vf_sqrt(vf_at_least(x, 1e-37f));
}
/* The zero vector stays zero. */
TSR_INLINE vf3 vf3_unit(vf3 a) {
    return vf3_scale(a, vf_inverse_root(vf3_dot(a, a)));
}

/* For positive x, to 5e-5 of the result. */
TSR_INLINE vf vf_log2(vf x) {
    const int32_t root_half = 0x3f3504f3;
    const vi shifted = (vi)x - root_half;
    const vf t = (vf)((shifted & 0x7fffff) + root_half) - 1;
    const vf high = 0.485305206f + t * (-0.390879283f + t * 0.254742928f);
    return vf_from_int(shifted >> 23) + t * (1.44264628f + t * (-0.720555665f + t * high));
}

/* For x from -126 to 126, to 9e-5 of the result. */
TSR_INLINE vf vf_exp2(vf x) {
    const vf whole = vf_floor(x), t = x - whole;
    const vf mantissa = 1 + t * (0.695115716f + t * (0.227649786f + t * 0.0770626491f));
    return (vf)((vu)mantissa + ((vu)vi_truncate(whole) << 23));
}

/* The angle of the point (x, y) over pi, for y of at least 0, to 1e-6. */
TSR_INLINE vf vf_half_turns(vf y, vf x) {
    const vf width = vf_abs(x), t = vf_min(y, width) / vf_at_least(vf_max(y, width), 1e-37f), s = t * t,
             s2 = s * s;
    const vf eighth =
        t * ((0.31830346f + s * -0.105887331f) +
             s2 * ((0.0616458362f + s * -0.0371276408f) + s2 * (0.0168101889f + s * -0.00374501966f)));
    const vf quarter = vf_select(y > width, 0.5f - eighth, eighth);
    return vf_select(x < 0, 1 - quarter, quarter);
}

/* The cosine of 2 pi x, to 1e-4. */
TSR_INLINE vf vf_cos_turns(vf x) {
    const vf t = vf_abs(x - vf_floor(x) - 0.5f) - 0.25f, s = t * t;
    return t * (6.28151763f + s * (-41.1081794f + s * 73.7378742f));
}

/* The sRGB code, from 0 to 255, of a linear value from 0 to 1, given its square root too. To 0.02. */
TSR_INLINE vf vf_srgb_code(vf linear, vf root) {
    const vf low = (-11.164483f + root * 414.096183f) + linear * (-618.532552f + root * 1664.53184f);
    const vf high = (-3011.82011f + root * 3274.66061f) + linear * (-1926.89835f + root * 470.14514f);
    return vf_select(linear <= 0.0031308f, linear * (12.92f * 255), low + linear * linear * high);
}
TSR_INLINE vi vi_srgb_code(vf linear, vf root) {
    return vi_round(vf_srgb_code(linear, root));
}

#endif
