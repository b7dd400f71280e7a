/* Four lanes with arm64's NEON. Included by lanes.h, which describes each function. */
#include <arm_neon.h>

TSR_INLINE vi vi_select(vi mask, vi a, vi b) {
    return vbslq_s32((uint32x4_t)mask, a, b);
}
TSR_INLINE vi vi_select_by_sign(vi x, vi a, vi b) {
    return vi_select(x < 0, a, b);
}
TSR_INLINE vi vi_min(vi a, vi b) {
    return vminq_s32(a, b);
}
TSR_INLINE vi vi_max(vi a, vi b) {
    return vmaxq_s32(a, b);
}
TSR_INLINE vf vf_sqrt(vf x) {
    return vsqrtq_f32(x);
}
TSR_INLINE vf vf_floor(vf x) {
    return vrndmq_f32(x);
}
TSR_INLINE vi vi_round(vf x) {
    return vbslq_s32(vcaltq_f32(x, vdupq_n_f32(0x1p31f)), vcvtnq_s32_f32(x), vdupq_n_s32(INT32_MIN));
}
TSR_INLINE unsigned vi_signs(vi x) {
    return (unsigned)vaddvq_s32((x < 0) & (vi){1, 2, 4, 8});
}

/* The single instruction for this saturates where the other sets wrap. */
TSR_INLINE vi vi_multiply_q15(vi a, vi b) {
    const int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    const int32x4_t high = vmull_high_s16((int16x8_t)a, (int16x8_t)b);
    return (vi)vrshrn_high_n_s32(vrshrn_n_s32(low, 15), high, 15);
}

TSR_INLINE vi vi_load_bytes(const uint8_t *bytes) {
    uint32_t four;
    memcpy(&four, bytes, sizeof four);
    return (vi)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

/* Table instructions pick bytes: these are the four of each word. */
TSR_INLINE uint8x16_t bytes_of_words(vi index) {
    return (uint8x16_t)((vu)index * 0x04040404 + 0x03020100);
}
TSR_INLINE vi vi_look_up(const int32_t table[16], vi index) {
    return (vi)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), bytes_of_words(index));
}
TSR_INLINE void vi_compress(int32_t *to, unsigned chosen, vi x) {
    vst1q_s32(to, (vi)vqtbl1q_u8((uint8x16_t)x, bytes_of_words(chosen_of_four(chosen))));
}

TSR_INLINE void vi_load_pairs(const void *base, const int32_t *index, size_t scale, vi words[2]) {
    int32x2_t pairs[LANES];
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&pairs[lane], row_address(base, index, lane, scale), sizeof pairs[lane]);
    const vi low = vcombine_s32(pairs[0], pairs[1]), high = vcombine_s32(pairs[2], pairs[3]);
    words[0] = vuzp1q_s32(low, high);
    words[1] = vuzp2q_s32(low, high);
}

#include "base/lanes_four.h"
