/* Kernel. From unbounded light to what a display can show, in linear sRGB. */
#ifndef TSR_POST_TONE_MAPS_H
#define TSR_POST_TONE_MAPS_H

#include "base/lane_maths.h"
#include "scene/scene.h"

/* Khronos PBR Neutral, from its specification. */
TSR_INLINE vf3 map_neutral(vf3 color) {
    const float fresnel = 0.04f, knee = 0.8f - fresnel, room = 1 - knee, desaturation = 0.15f;
    const vf least = vf_min(color.x, vf_min(color.y, color.z));
    const vf offset =
        vf_select(least < 2 * fresnel, least - least * least * (1 / (4 * fresnel)), vf_splat(fresnel));
    color = vf3_sub(color, (vf3){offset, offset, offset});
    const vf peak = vf3_greatest(color);
    const vi is_bright = peak > knee;
    if (!vi_any(is_bright)) return color;
    const vf new_peak = 1 - room * room / (peak + (room - knee));
    const vf kept = 1 / (desaturation * (peak - new_peak) + 1);
    const vf gain = vf_select(is_bright, kept * new_peak / peak, vf_splat(1)),
             white = vf_where(is_bright, new_peak * (1 - kept));
    return vf3_add(vf3_scale(color, gain), (vf3){white, white, white});
}

TSR_INLINE vf3 apply_matrix(const float rows[3][3], vf3 v) {
    return (vf3){vf3_dot(vf3_splat(rows[0]), v), vf3_dot(vf3_splat(rows[1]), v),
                 vf3_dot(vf3_splat(rows[2]), v)};
}

TSR_INLINE vf aces_curve(vf x) {
    return (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.4329510f) + 0.238081f);
}

/* Stephen Hill's fit of the ACES reference rendering and sRGB output transforms. */
TSR_INLINE vf3 map_aces(vf3 color) {
    static const float INPUT[3][3] = {
        {0.59719f, 0.35458f, 0.04823f}, {0.07600f, 0.90834f, 0.01566f}, {0.02840f, 0.13383f, 0.83777f}};
    static const float OUTPUT[3][3] = {
        {1.60475f, -0.53108f, -0.07367f}, {-0.10208f, 1.10813f, -0.00605f}, {-0.00327f, -0.07276f, 1.07602f}};
    const vf3 wide = apply_matrix(INPUT, color);
    return apply_matrix(OUTPUT, (vf3){aces_curve(wide.x), aces_curve(wide.y), aces_curve(wide.z)});
}

TSR_INLINE vf3 clamp_color(vf3 color, float most) {
    return (vf3){vf_clamp(color.x, 0, most), vf_clamp(color.y, 0, most), vf_clamp(color.z, 0, most)};
}

/* Takes and gives light that is premultiplied by `alpha`. */
TSR_INLINE vf3 map_tones(tsr_tone_map map, vf3 light, vf alpha) {
    if (!vi_all(alpha == 1)) light = vf3_scale(light, 1 / vf_at_least(alpha, 1e-6f));
    light = clamp_color(light, 1e9f);
    return vf3_scale(clamp_color(map == TSR_TONE_MAP_ACES ? map_aces(light) : map_neutral(light), 1), alpha);
}

#endif
