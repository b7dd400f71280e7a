/* What the compiler does well enough at four lanes, for plain C and for NEON. */

/* NEON's own minimum and maximum treat NaN and the two zeros otherwise. clang uses them even so, which shows
 * with a signalling NaN, unless it cannot see where the mask comes from. */
TSR_INLINE vf choose_extreme(vi first_wins, vf a, vf b) {
#ifdef __aarch64__
    __asm__("" : "+w"(first_wins));
#endif
    return (vf)vi_select(first_wins, (vi)a, (vi)b);
}
TSR_INLINE vf vf_min(vf a, vf b) {
#ifdef __SSE__
    return quad_min(a, b);
#else
    return choose_extreme(a < b, a, b);
#endif
}
TSR_INLINE vf vf_max(vf a, vf b) {
    return choose_extreme(a > b, a, b);
}

TSR_INLINE unsigned vf_equal_bits(vf a, vf b) {
    return vi_signs(a == b);
}

TSR_INLINE vf vf_gather(const float *base, vi index) {
    return (vf){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
}

TSR_INLINE quad vf_group(vf x, int group) {
    (void)group;
    return x;
}

TSR_INLINE void vf_transpose_groups(const vf in[4], vf out[4]) {
    memmove(out, in, 4 * sizeof *out);
    quad_transpose(out);
}

TSR_INLINE vf vf_load_groups(const void *base, const int32_t *index, size_t scale) {
    vf row;
    memcpy(&row, row_address(base, index, 0, scale), sizeof row);
    return row;
}
