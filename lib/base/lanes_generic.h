/* Four lanes in plain C, for any CPU. Included by lanes.h, which describes each function. */

TSR_INLINE vi vi_select(vi mask, vi a, vi b) {
    return (mask & a) | (~mask & b);
}
TSR_INLINE vi vi_select_by_sign(vi x, vi a, vi b) {
    return vi_select(x >> 31, a, b);
}
TSR_INLINE vi vi_min(vi a, vi b) {
    return vi_select(a < b, a, b);
}
TSR_INLINE vi vi_max(vi a, vi b) {
    return vi_select(a > b, a, b);
}
TSR_INLINE vf vf_sqrt(vf x) {
    return quad_sqrt(x);
}

/* Adding 2^23 leaves a smaller float no bits for its fraction, and a larger one has none. */
TSR_INLINE vf nearest_whole(vf x) {
    const vi sign = (vi)x & INT32_MIN;
    const vf size = (vf)((vi)x ^ sign);
    return (vf)(vi_select(size < 0x1p23f, (vi)(size + 0x1p23f - 0x1p23f), (vi)size) | sign);
}
TSR_INLINE vf vf_floor(vf x) {
    const vf nearest = nearest_whole(x);
    return (vf)vi_select(nearest > x, (vi)(nearest - 1), (vi)nearest);
}
TSR_INLINE vi vi_round(vf x) {
    return vi_truncate(nearest_whole(x));
}

TSR_INLINE unsigned vi_signs(vi x) {
    vi bits = (x >> 31) & (vi){1, 2, 4, 8};
    bits |= QUAD_SHUFFLE(bits, bits, 2, 3, 0, 1);
    return (unsigned)(bits[0] | bits[1]);
}

TSR_INLINE vi vi_multiply_q15(vi a, vi b) {
    const vi low = (((vi)((vu)a << 16) >> 16) * ((vi)((vu)b << 16) >> 16) + 0x4000) >> 15;
    const vi high = ((a >> 16) * (b >> 16) + 0x4000) >> 15;
    return (low & 0xffff) | (vi)((vu)high << 16);
}

TSR_INLINE vi vi_load_bytes(const uint8_t *bytes) {
    return (vi){bytes[0], bytes[1], bytes[2], bytes[3]};
}

TSR_INLINE vi vi_look_up(const int32_t table[16], vi index) {
    return (vi){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

TSR_INLINE void vi_load_pairs(const void *base, const int32_t *index, size_t scale, vi words[2]) {
    int32_t pairs[LANES][2];
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        memcpy(pairs[lane], row_address(base, index, lane, scale), sizeof pairs[lane]);
    words[0] = (vi){pairs[0][0], pairs[1][0], pairs[2][0], pairs[3][0]};
    words[1] = (vi){pairs[0][1], pairs[1][1], pairs[2][1], pairs[3][1]};
}

TSR_INLINE void vi_compress(int32_t *to, unsigned chosen, vi x) {
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        *to = x[lane];
        to += chosen >> lane & 1;
    }
}

#include "base/lanes_four.h"
