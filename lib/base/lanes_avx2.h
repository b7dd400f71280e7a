/* Eight lanes with AVX2. Included by lanes.h, which describes each function. */
#include "base/lanes_halves.h"

TSR_INLINE vi vi_select_by_sign(vi x, vi a, vi b) {
    return (vi)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)x);
}
TSR_INLINE vi vi_select(vi mask, vi a, vi b) {
    return vi_select_by_sign(mask, a, b);
}
TSR_INLINE vf vf_min(vf a, vf b) {
    return _mm256_min_ps(a, b);
}
TSR_INLINE vf vf_max(vf a, vf b) {
    return _mm256_max_ps(a, b);
}
TSR_INLINE vi vi_min(vi a, vi b) {
    return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b);
}
TSR_INLINE vi vi_max(vi a, vi b) {
    return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
TSR_INLINE vf vf_sqrt(vf x) {
    return _mm256_sqrt_ps(x);
}
TSR_INLINE vf vf_floor(vf x) {
    return _mm256_floor_ps(x);
}
TSR_INLINE vi vi_round(vf x) {
    return (vi)_mm256_cvtps_epi32(x);
}
TSR_INLINE unsigned vi_signs(vi x) {
    return (unsigned)_mm256_movemask_ps((__m256)x);
}
TSR_INLINE unsigned vf_equal_bits(vf a, vf b) {
    return vi_signs(a == b);
}
TSR_INLINE vi vi_multiply_q15(vi a, vi b) {
    return (vi)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}
TSR_INLINE vi vi_load_bytes(const uint8_t *bytes) {
    return (vi)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)bytes));
}
TSR_INLINE vi vi_look_up(const int32_t table[16], vi index) {
    const __m256i *halves = (const __m256i *)table;
    return vi_select_by_sign((vi)((vu)index << 28),
                             (vi)_mm256_permutevar8x32_epi32(halves[1], (__m256i)index),
                             (vi)_mm256_permutevar8x32_epi32(halves[0], (__m256i)index));
}
TSR_INLINE vf vf_gather(const float *base, vi index) {
    return _mm256_i32gather_ps(base, (__m256i)index, sizeof(float));
}

TSR_INLINE quad vf_group(vf x, int group) {
    return group ? _mm256_extractf128_ps(x, 1) : _mm256_castps256_ps128(x);
}

TSR_INLINE void vf_transpose_groups(const vf in[4], vf out[4]) {
    const vf low01 = _mm256_shuffle_ps(in[0], in[1], 0x44), high01 = _mm256_shuffle_ps(in[0], in[1], 0xee);
    const vf low23 = _mm256_shuffle_ps(in[2], in[3], 0x44), high23 = _mm256_shuffle_ps(in[2], in[3], 0xee);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x88);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xdd);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x88);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xdd);
}

TSR_INLINE vf vf_load_groups(const void *base, const int32_t *index, size_t scale) {
    return load_two_groups(base, index, scale);
}

TSR_INLINE void vi_load_pairs(const void *base, const int32_t *index, size_t scale, vi words[2]) {
    const __m256 a = load_four_pairs(base, index, scale), b = load_four_pairs(base, index + 2, scale);
    words[0] = (vi)_mm256_shuffle_ps(a, b, 0x88);
    words[1] = (vi)_mm256_shuffle_ps(a, b, 0xdd);
}

TSR_INLINE void vi_compress(int32_t *to, unsigned chosen, vi x) {
    const __m256i order =
        _mm256_set_m128i((__m128i)chosen_of_four(chosen >> 4), (__m128i)chosen_of_four(chosen & 15));
    const __m256 packed = _mm256_permutevar_ps((__m256)x, order);
    _mm_storeu_ps((float *)to, _mm256_castps256_ps128(packed));
    _mm_storeu_ps((float *)to + __builtin_popcount(chosen & 15), _mm256_extractf128_ps(packed, 1));
}
