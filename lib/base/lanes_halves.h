/* Scattered loads into 256 bits, for AVX2 and for each half of AVX-512: merging into 512 bits is slower. */
#include <immintrin.h>

TSR_INLINE __m256 load_two_groups(const void *base, const int32_t *index, size_t scale) {
    return _mm256_loadu2_m128(row_address(base, index, 4, scale), row_address(base, index, 0, scale));
}

/* The pairs of lanes 0, 1, 4 and 5. Broadcasts from memory need no shuffle unit. */
TSR_INLINE __m256 load_four_pairs(const void *base, const int32_t *index, size_t scale) {
    __m256i pairs[4];
    TSR_UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] =
            _mm256_broadcastq_epi64(_mm_loadl_epi64(row_address(base, index, i % 2 + i / 2 * 4, scale)));
    return (__m256)_mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0x0c),
                                      _mm256_blend_epi32(pairs[2], pairs[3], 0xc0), 0xf0);
}
