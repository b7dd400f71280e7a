/* Kernel. A vector of neighbouring pixels in a row of channels. */
#ifndef TSR_POST_FILM_PIXELS_H
#define TSR_POST_FILM_PIXELS_H

#include "base/lane_pairs.h"
#include "base/maths.h"
#include "post/film.h"
#include "post/pixel_steps.h"

#define FOR_EACH_CHANNEL(c, count)                                                                           \
    TSR_UNROLL                                                                                               \
    for (ptrdiff_t c = 0; (c) < (count); (c)++)

TSR_INLINE void store_floats(float *to, vf x) {
    memcpy(to, &x, sizeof x);
}

/* Up to a vector of 8-bit pixels. A copy of known size is far faster. */
TSR_INLINE void copy_pixels(void *to, const void *from, size_t count) {
    if (count == LANES)
        memcpy(to, from, sizeof(vi));
    else
        memcpy(to, from, 4 * count);
}

TSR_INLINE vrgba load_rgba(const float *first, ptrdiff_t step) {
    return (vrgba){
        {vf_load(first), vf_load(first + step), vf_load(first + 2 * step), vf_load(first + 3 * step)}};
}

TSR_INLINE vrgba rgba_at(const tsr_channels *channels, int x, int y) {
    return load_rgba(tsr_channels_at(channels, x, y), channels->step);
}

/* A block's rows are too short for the CPU to fetch ahead by itself. `run` lies in row y. */
TSR_INLINE void prefetch_below(const tsr_channels *channels, const float *run, int y) {
    const int rows = 4;
    if (y + rows < channels->height)
        __builtin_prefetch(run + (ptrdiff_t)rows * channels->count * channels->step);
}

TSR_INLINE void add_weighted(vrgba *sum, vrgba color, vf weight) {
    FOR_EACH_CHANNEL (c, 4)
        sum->channel[c] += color.channel[c] * weight;
}

TSR_INLINE vi is_in_row(int x, int width) {
    return (vu)(vi_lane_numbers() + x) < (unsigned)width;
}

/* One channel from x on. Lanes outside the picture repeat its border. */
TSR_INLINE vf clamped_at(const tsr_channels *channels, ptrdiff_t channel, int x, int y) {
    const int last = channels->width - 1;
    const float *row =
        tsr_channels_at(channels, 0, TSR_CLAMP(y, 0, channels->height - 1)) + channel * channels->step;
    const vi columns = vi_lane_numbers() + x;
    return vf_select(
        columns < 0, vf_splat(row[0]),
        vf_select(columns > last, vf_splat(row[last]), vf_load(row + TSR_CLAMP(x, -LANES, last))));
}

TSR_INLINE vrgba clamped_rgba_at(const tsr_channels *channels, int x, int y) {
    vrgba color;
    FOR_EACH_CHANNEL (c, 4)
        color.channel[c] = clamped_at(channels, c, x, y);
    return color;
}

TSR_INLINE bool is_all_inside(const tsr_channels *channels, int x, int y) {
    return x >= 0 && x + LANES <= channels->width && (unsigned)y < (unsigned)channels->height;
}

TSR_INLINE vi is_inside(const tsr_channels *channels, int x, int y) {
    return is_in_row(x, (unsigned)y < (unsigned)channels->height ? channels->width : 0);
}

TSR_INLINE vf clearly_behind(vf depth) {
    return depth - TSR_DEPTH_GAP * vf_abs(depth);
}

/* As finish_sample(). A blur spreads a bright light thinly, where it would be cut down to its small alpha. So
 * on a film that is blurred, it is as opaque as its light needs, though it hides no more of a background
 * colour. */
TSR_INLINE vrgba finish_film(const tsr_film *film, vrgba light, const backdrop *back) {
    if (!film->sharpness.memory) return finish_sample(light, back);
    const vf alpha = light.channel[3],
             needed = vf_max(alpha, vf_clamp(vf3_greatest(rgb_of(&light)) * back->exposure, 0, 1));
    light.channel[3] = needed;
    vrgba shown = finish_sample(light, back);
    FOR_EACH_CHANNEL (c, 3)
        shown.channel[c] = vf_min(shown.channel[c] + back->color[c] * (needed - alpha), vf_splat(1));
    return shown;
}

/* A picture at twice its size. The floats just outside each of its rows must repeat the row's ends. */
TSR_INLINE vf enlarged_at(const tsr_channels *half, ptrdiff_t channel, int x, int y) {
    const int other = y % 2 ? y / 2 + (y / 2 + 1 < half->height) : y / 2 - (y > 0);
    return vf_load_doubled(tsr_channels_at(half, x / 2, y / 2) + channel * half->step) * 0.75f +
           vf_load_doubled(tsr_channels_at(half, x / 2, other) + channel * half->step) * 0.25f;
}

/* Writes a blur's result to `spare`: `blurred` in the chosen lanes, of which `sharp` is the share that is
 * still the pixel's own. Light that spills over an edge drowns it. */
TSR_INLINE void store_blurred(const tsr_film *film, int x, int y, vi chosen, vrgba blurred, vf sharp) {
    if (!vi_any(chosen)) return;
    *tsr_channels_at(&film->written, x / LANES, y) = 1;
    const vrgba before = rgba_at(&film->light, x, y);
    float *spare = tsr_channels_at(&film->spare, x, y);
    FOR_EACH_CHANNEL (c, 4)
        store_floats(spare + c * film->spare.step, vf_select(chosen, blurred.channel[c], before.channel[c]));
    if (!film->sharpness.memory) return;
    const vf spilled = vf3_greatest(vf3_sub(rgb_of(&blurred), rgb_of(&before))) * film->exposure,
             kept = vf_select(chosen, sharp * vf_clamp(1 - spilled, 0, 1), vf_splat(1));
    float *sharpness = tsr_channels_at(&film->sharpness, x, y);
    store_floats(sharpness, vf_load(sharpness) * kept);
}

#endif
