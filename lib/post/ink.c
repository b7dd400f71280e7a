/* Kernel. Blends in linear light, and leaves the pixels that the ink does not touch as they are. */
#include "post/film_pixels.h"
#include "post/kernel_names.h"

TSR_INLINE vrgba ink_at(const tsr_ink *ink, int x, int y) {
    const tsr_channels *picture = ink->picture;
    vrgba color;
    FOR_EACH_CHANNEL (c, 4)
        color.channel[c] =
            !picture
                ? vf_splat(ink->color[c])
                : vf_load(tsr_channels_at(picture, x, y) + (picture->count > 1 ? c * picture->step : 0)) *
                      ink->color[c];
    return color;
}

TSR_INLINE void blend_pixels(const tsr_ink *ink, vrgba color, uint8_t *bytes, size_t count) {
    vi pixels = {0};
    copy_pixels(&pixels, bytes, count);
    const vi is_touched = color.channel[3] > 0;
    const vf through = vf_from_int(pixels >> 24 & 255) * (1.0f / 255) * (1 - color.channel[3]);
    FOR_EACH_CHANNEL (c, 3)
        color.channel[c] += vf_gather(ink->linear_of_code, pixels >> 8 * (int)c & 255) * through;
    color.channel[3] += through;
    pixels = vi_select(is_touched, encode(straighten(color, false)), pixels);
    copy_pixels(bytes, &pixels, count);
}

void tsr_lay_ink(const tsr_ink *ink, int y) {
    const size_t first = (size_t)(ink->rect.y + y) * (size_t)ink->print_width + (size_t)ink->rect.x;
    for (int x = 0; x < ink->rect.width; x += LANES) {
        const vrgba color = ink_at(ink, x, y);
        if (!vi_any(color.channel[3] > 0)) continue;
        const size_t at = first + (size_t)x, count = (size_t)TSR_MIN(ink->rect.width - x, LANES);
        if (ink->print.pixels) blend_pixels(ink, color, ink->print.pixels + 4 * at, count);
        for (size_t lane = 0; ink->print.light && lane < count; lane++) {
            float *light = ink->print.light[at + lane];
            for (int c = 0; c < 3; c++)
                light[c] = color.channel[c][lane] + light[c] * (1 - color.channel[3][lane]);
        }
    }
}
