/* The lane layer: the only code that knows an instruction set. Kernels are written once against it
 * and compiled for each set at that set's own width. Every operation gives each lane the same bits
 * on every set, and no lane's result depends on another's. The one exception is the sign of a NaN
 * that arithmetic makes, so that bit must never reach a pixel.
 *
 * vf and vi hold LANES floats or 32-bit integers and take C's operators. A comparison gives a mask:
 * a vi with all bits of a lane set or clear. Each lanes_*.h provides:
 *
 *   vf_min, vf_max, vi_min, vi_max   a < b ? a : b, and a > b ? a : b
 *   vf_sqrt, vf_floor
 *   vi_round                         to the nearest integer, ties to even; out of range as vi_truncate()
 *   vi_select                        mask ? a : b
 *   vi_select_by_sign                x < 0 ? a : b
 *   vi_signs                         the lanes' sign bits, lane 0 lowest
 *   vf_equal_bits                    vi_signs(a == b), which gcc makes three times too long for AVX-512
 *   vi_multiply_q15                  (a * b + 2^14) >> 15 on each signed 16-bit half; 2^15 wraps
 *   vi_load_bytes                    LANES unsigned bytes
 *   vi_look_up                       table[index], in an aligned table of 16
 *   vf_gather                        base[index]
 *   vf_group                         lanes 4 * group to 4 * group + 3
 *   vf_transpose_groups              transposes four vectors within each group of four lanes
 *   vf_load_groups                   for each group, four words from the address of its first lane
 *   vi_load_pairs                    two words from each lane's address, as two vectors
 *   vi_compress                      stores the chosen lanes together; may write a whole vector */
#ifndef TSR_BASE_LANES_H
#define TSR_BASE_LANES_H

#include "base/quad.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#if defined(TSR_KERNEL_AVX512)
#define LANES 16
#define EACH_LANE(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
#define TSR_KERNEL(name) name##_avx512
#define TSR_LANES_HEADER "base/lanes_avx512.h"
#elif defined(TSR_KERNEL_AVX2)
#define LANES 8
#define EACH_LANE(x) x, x, x, x, x, x, x, x
#define TSR_KERNEL(name) name##_avx2
#define TSR_LANES_HEADER "base/lanes_avx2.h"
#elif defined(TSR_KERNEL_NEON)
#define LANES 4
#define EACH_LANE(x) x, x, x, x
#define TSR_KERNEL(name) name##_neon
#define TSR_LANES_HEADER "base/lanes_neon.h"
#else
#define LANES 4
#define EACH_LANE(x) x, x, x, x
#define TSR_KERNEL(name) name##_generic
#define TSR_LANES_HEADER "base/lanes_generic.h"
#endif

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef int16_t vi16 __attribute__((vector_size(4 * LANES)));

enum { ALL_LANES = (1 << LANES) - 1 };

/* For short loops of known length whose arrays must stay in registers. */
#define TSR_UNROLL _Pragma("GCC unroll 16")

/* A table's rows lie at base + index[lane] * scale bytes. */
TSR_INLINE const void *row_address(const void *base, const int32_t *index, int lane, size_t scale) {
    return (const char *)base + (size_t)(uint32_t)index[lane] * scale;
}

/* Toward zero. NaN and whatever is out of range give INT32_MIN, which x86-64 does by itself. */
TSR_INLINE vi vi_truncate(vf x) {
#ifndef __x86_64__
    const vi fits = (vf)((vi)x & INT32_MAX) < 0x1p31f;
    x = (vf)((fits & (vi)x) | (~fits & (vi)(vf){EACH_LANE(-0x1p31f)}));
#endif
    return __builtin_convertvector(x, vi);
}

/* The numbers of the set bits among four, from the lowest, and then zeros. */
TSR_INLINE quad_int chosen_of_four(unsigned chosen) {
    static const quad_int ORDERS[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                        {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                        {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    return ORDERS[chosen];
}

#include TSR_LANES_HEADER

/* Keeps the bits of x, with no arithmetic on them. */
TSR_INLINE vf vf_splat(float x) {
    return (vf){EACH_LANE(x)};
}
TSR_INLINE vi vi_splat(int32_t x) {
    return (vi){EACH_LANE(x)};
}
TSR_INLINE vf vf_load(const float *unaligned) {
    vf x;
    memcpy(&x, unaligned, sizeof x);
    return x;
}
TSR_INLINE vi vi_load(const int32_t *unaligned) {
    vi x;
    memcpy(&x, unaligned, sizeof x);
    return x;
}
TSR_INLINE void vi_store(int32_t *unaligned, vi x) {
    memcpy(unaligned, &x, sizeof x);
}
/* 0, 1, 2, ... */
TSR_INLINE vi vi_lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}
TSR_INLINE vf vf_from_int(vi x) {
    return __builtin_convertvector(x, vf);
}
TSR_INLINE vf vf_select(vi mask, vf a, vf b) {
    return (vf)vi_select(mask, (vi)a, (vi)b);
}
/* mask ? x : 0 */
TSR_INLINE vf vf_where(vi mask, vf x) {
    return (vf)(mask & (vi)x);
}
TSR_INLINE vf vf_abs(vf x) {
    return (vf)((vi)x & INT32_MAX);
}
/* NaN gives `low`. */
TSR_INLINE vf vf_clamp(vf x, float low, float high) {
    return vf_min(vf_max(x, vf_splat(low)), vf_splat(high));
}
TSR_INLINE vf vf_at_least(vf x, float low) {
    return vf_max(x, vf_splat(low));
}
TSR_INLINE vi vi_clamp(vi x, int32_t low, int32_t high) {
    return vi_min(vi_max(x, vi_splat(low)), vi_splat(high));
}
TSR_INLINE bool vi_any(vi mask) {
    return vi_signs(mask) != 0;
}
TSR_INLINE bool vi_all(vi mask) {
    return vi_signs(mask) == ALL_LANES;
}

/* The least lane of each of four vectors. There must be no NaN. */
TSR_INLINE quad vf_least_of_each(const vf x[4]) {
    vf words[4];
    vf_transpose_groups(x, words);
    const vf groups = vf_min(vf_min(words[0], words[1]), vf_min(words[2], words[3]));
    quad least = vf_group(groups, 0);
    TSR_UNROLL
    for (int group = 1; group < LANES / 4; group++)
        least = quad_min(vf_group(groups, group), least);
    return least;
}
/* For integers that a float holds exactly. */
TSR_INLINE quad_int vi_least_of_each(const vi x[4]) {
    const vf floats[4] = {vf_from_int(x[0]), vf_from_int(x[1]), vf_from_int(x[2]), vf_from_int(x[3])};
    return __builtin_convertvector(vf_least_of_each(floats), quad_int);
}
TSR_INLINE float vf_greatest(vf x) {
    return -vf_least_of_each((vf[]){-x, -x, -x, -x})[0];
}

/* Four words from each lane's address, as four vectors. */
TSR_INLINE void vf_load_rows(const void *base, const int32_t *index, size_t scale, vf words[4]) {
    vf rows[4];
    TSR_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = vf_load_groups(base, index + i, scale);
    vf_transpose_groups(rows, words);
}

/* The reverse, to LANES rows in a run. */
TSR_INLINE void vi_store_as_rows(void *rows, const vi words[4]) {
    vf groups[4];
    vf_transpose_groups((vf[]){(vf)words[0], (vf)words[1], (vf)words[2], (vf)words[3]}, groups);
    TSR_UNROLL
    for (int row = 0; row < LANES; row++) {
        const quad four = vf_group(groups[row % 4], row / 4);
        memcpy((quad *)rows + row, &four, sizeof four);
    }
}

/* Vector i gets lane i of each group in all of that group's lanes. */
TSR_INLINE void vf_spread_lanes(vf x, vf spread[4]) {
    vf_transpose_groups((vf[]){x, x, x, x}, spread);
}

/* vf_load_rows() when every lane has the same address. */
TSR_INLINE void vf_splat_row(const void *row, vf words[4]) {
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        float word;
        memcpy(&word, (const float *)row + i, sizeof word);
        words[i] = vf_splat(word);
    }
}

/* base[index] = x */
TSR_INLINE void vf_scatter(float *base, const int32_t *index, vf x) {
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        base[(uint32_t)index[lane]] = x[lane];
}

/* Stores each four lanes as a row of an image whose rows are `stride` words apart. */
TSR_INLINE void vi_store_rows(void *first_row, size_t stride, vi x) {
    TSR_UNROLL
    for (int row = 0; row < LANES / 4; row++) {
        const quad words = vf_group((vf)x, row);
        memcpy((int32_t *)first_row + (size_t)row * stride, &words, sizeof words);
    }
}

/* Runs over the numbers of the set bits, from the lowest. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name. */
#define FOR_EACH_BIT(number, bits)                                                                           \
    for (uint64_t number##_rest = (bits), number;                                                            \
         number##_rest && (number = (unsigned)__builtin_ctzll(number##_rest), true);                         \
         number##_rest &= number##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
