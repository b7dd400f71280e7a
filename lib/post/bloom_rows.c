/* Kernel. The rows of a glow's levels. */
#include "post/film_pixels.h"
#include "post/kernel_names.h"

/* One sparkle that is brighter still would flash over the whole picture. */
static const float BRIGHTEST = 256;

/* As far as the next level reads. */
static void repeat_ends(const tsr_channels *glow, int y) {
    for (int c = 0; c < 3; c++) {
        float *row = tsr_channels_at(glow, 0, y) + c * glow->step;
        for (int i = 0; i < 3; i++) {
            row[-1 - i] = row[0];
            row[glow->width + i] = row[glow->width - 1];
        }
    }
}

/* It keeps its hue. */
TSR_INLINE vf3 light_above(const tsr_film *film, float threshold, int x, int y) {
    const vrgba pixel = rgba_at(&film->light, x, y);
    const vf peak = vf3_greatest(rgb_of(&pixel)),
             excess = vf_clamp(peak * film->exposure - threshold * pixel.channel[3], 0, BRIGHTEST);
    return vf3_scale(rgb_of(&pixel),
                     vf_where(is_in_row(x, film->light.width), excess / vf_at_least(peak, 1e-30f)));
}

void tsr_collect_glow(const tsr_film *film, float threshold, const tsr_channels *glow, int y) {
    const int lower = TSR_MIN(2 * y + 1, film->light.height - 1);
    for (int x = 0; x < glow->width; x += LANES) {
        vf3 halves[2];
        TSR_UNROLL
        for (int i = 0; i < 2; i++)
            halves[i] = vf3_add(light_above(film, threshold, 2 * x + i * LANES, 2 * y),
                                light_above(film, threshold, 2 * x + i * LANES, lower));
        const vf share = vf_select(is_in_row(x, film->light.width / 2), vf_splat(0.25f), vf_splat(0.5f));
        float *to = tsr_channels_at(glow, x, y);
        store_floats(to, vf_pair_sums(halves[0].x, halves[1].x) * share);
        store_floats(to + glow->step, vf_pair_sums(halves[0].y, halves[1].y) * share);
        store_floats(to + 2 * glow->step, vf_pair_sums(halves[0].z, halves[1].z) * share);
    }
    repeat_ends(glow, y);
}

/* A binomial filter of six taps each way, which is nearly round. */
void tsr_shrink_glow(const tsr_channels *from, const tsr_channels *half, int y) {
    static const float WEIGHTS[] = {1 / 32.0f, 5 / 32.0f, 10 / 32.0f, 10 / 32.0f, 5 / 32.0f, 1 / 32.0f};
    for (int c = 0; c < 3; c++) {
        for (int x = 0; x < half->width; x += LANES) {
            vf sum = {0};
            for (int down = 0; down < 6; down++) {
                const float *row =
                    tsr_channels_at(from, 2 * x - 2, TSR_CLAMP(2 * y + down - 2, 0, from->height - 1)) +
                    c * from->step;
                vf across = {0};
                TSR_UNROLL
                for (int i = 0; i < 6; i += 2) {
                    const vf first = vf_load(row + i), second = vf_load(row + i + LANES);
                    across += vf_evens(first, second) * WEIGHTS[i] + vf_odds(first, second) * WEIGHTS[i + 1];
                }
                sum += across * WEIGHTS[down];
            }
            store_floats(tsr_channels_at(half, x, y) + c * half->step, sum);
        }
    }
    repeat_ends(half, y);
}

void tsr_merge_glow(const tsr_channels *glow, float weight, const tsr_channels *half, int y) {
    for (int c = 0; c < 3; c++) {
        float *row = tsr_channels_at(glow, 0, y) + c * glow->step;
        for (int x = 0; x < glow->width; x += LANES)
            store_floats(row + x,
                         vf_load(row + x) * weight + (half ? enlarged_at(half, c, x, y) : vf_splat(0)));
    }
    repeat_ends(glow, y);
}
