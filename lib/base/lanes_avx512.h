/* Sixteen lanes with AVX-512 F, BW, DQ and VL. Included by lanes.h, which describes each function. */
#include "base/lanes_halves.h"

TSR_INLINE vi vi_select(vi mask, vi a, vi b) {
    return (vi)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)a, (__m512i)b, 0xca);
}
TSR_INLINE vi vi_select_by_sign(vi x, vi a, vi b) {
    return (vi)_mm512_mask_blend_epi32(_mm512_movepi32_mask((__m512i)x), (__m512i)b, (__m512i)a);
}
TSR_INLINE vf vf_min(vf a, vf b) {
    return _mm512_min_ps(a, b);
}
TSR_INLINE vf vf_max(vf a, vf b) {
    return _mm512_max_ps(a, b);
}
TSR_INLINE vi vi_min(vi a, vi b) {
    return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b);
}
TSR_INLINE vi vi_max(vi a, vi b) {
    return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b);
}
TSR_INLINE vf vf_sqrt(vf x) {
    return _mm512_sqrt_ps(x);
}
TSR_INLINE vf vf_floor(vf x) {
    return _mm512_floor_ps(x);
}
TSR_INLINE vi vi_round(vf x) {
    return (vi)_mm512_cvtps_epi32(x);
}
TSR_INLINE unsigned vi_signs(vi x) {
    return _mm512_movepi32_mask((__m512i)x);
}
TSR_INLINE unsigned vf_equal_bits(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
TSR_INLINE vi vi_multiply_q15(vi a, vi b) {
    return (vi)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}
TSR_INLINE vi vi_load_bytes(const uint8_t *bytes) {
    return (vi)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)bytes));
}
TSR_INLINE vi vi_look_up(const int32_t table[16], vi index) {
    return (vi)_mm512_permutexvar_epi32((__m512i)index, _mm512_load_si512(table));
}
TSR_INLINE vf vf_gather(const float *base, vi index) {
    return _mm512_i32gather_ps((__m512i)index, base, sizeof(float));
}

TSR_INLINE quad vf_group(vf x, int group) {
    switch (group) {
    case 0: return _mm512_castps512_ps128(x);
    case 1: return _mm512_extractf32x4_ps(x, 1);
    case 2: return _mm512_extractf32x4_ps(x, 2);
    default: return _mm512_extractf32x4_ps(x, 3);
    }
}

TSR_INLINE void vf_transpose_groups(const vf in[4], vf out[4]) {
    const vf low01 = _mm512_shuffle_ps(in[0], in[1], 0x44), high01 = _mm512_shuffle_ps(in[0], in[1], 0xee);
    const vf low23 = _mm512_shuffle_ps(in[2], in[3], 0x44), high23 = _mm512_shuffle_ps(in[2], in[3], 0xee);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x88);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xdd);
    out[2] = _mm512_shuffle_ps(high01, high23, 0x88);
    out[3] = _mm512_shuffle_ps(high01, high23, 0xdd);
}

TSR_INLINE vf join_halves(__m256 low, __m256 high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

TSR_INLINE vf vf_load_groups(const void *base, const int32_t *index, size_t scale) {
    return join_halves(load_two_groups(base, index, scale), load_two_groups(base, index + 8, scale));
}

TSR_INLINE void vi_load_pairs(const void *base, const int32_t *index, size_t scale, vi words[2]) {
    const vf a = join_halves(load_four_pairs(base, index, scale), load_four_pairs(base, index + 8, scale));
    const vf b =
        join_halves(load_four_pairs(base, index + 2, scale), load_four_pairs(base, index + 10, scale));
    words[0] = (vi)_mm512_shuffle_ps(a, b, 0x88);
    words[1] = (vi)_mm512_shuffle_ps(a, b, 0xdd);
}

/* Compressing straight to memory is microcoded on some CPUs. */
TSR_INLINE void vi_compress(int32_t *to, unsigned chosen, vi x) {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((__mmask16)chosen, (__m512i)x));
}
