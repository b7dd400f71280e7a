/* Kernel. The steps from a sample's light to an 8-bit pixel. */
#ifndef TSR_POST_PIXEL_STEPS_H
#define TSR_POST_PIXEL_STEPS_H

#include "post/tone_maps.h"
#include "shade/colors.h"

typedef struct backdrop {
    vf color[3], exposure;
    bool is_opaque, has_added_light;
    tsr_tone_map tone_map;
} backdrop;

TSR_INLINE backdrop backdrop_of(const tsr_output *output) {
    const float *color = output->background;
    return (backdrop){{vf_splat(color[0]), vf_splat(color[1]), vf_splat(color[2])},
                      vf_splat(output->exposure),
                      color[3] > 0,
                      output->has_added_light,
                      output->tone_map};
}

/* Added light exceeds the sample's alpha. The excess lies on the background, so it is mapped by itself. */
TSR_INLINE vf3 map_with_added_light(tsr_tone_map map, vf3 light, vf alpha) {
    const vf3 excess = vf3_sub(light, (vf3){alpha, alpha, alpha});
    return vf3_add(map_tones(map, light, alpha), vf3_scale(map_tones(map, excess, vf_splat(1)), 1 - alpha));
}

/* With no backdrop, the sample is left as it is. */
TSR_INLINE vrgba finish_sample(vrgba sample, const backdrop *back) {
    if (!back) return sample;
    const vf through = 1 - sample.channel[3];
    vf3 light = vf3_scale(rgb_of(&sample), back->exposure);
    if (back->tone_map != TSR_TONE_MAP_NONE)
        light = back->has_added_light ? map_with_added_light(back->tone_map, light, sample.channel[3])
                                      : map_tones(back->tone_map, light, sample.channel[3]);
    /* A picture cannot hold more light than alpha, so added light brings its own. */
    if (!back->is_opaque && back->has_added_light)
        sample.channel[3] = vf_max(vf_clamp(vf3_greatest(light), 0, 1), sample.channel[3]);
    sample = (vrgba){{light.x, light.y, light.z, sample.channel[3]}};
    if (back->is_opaque) sample.channel[3] = vf_splat(1);
    TSR_UNROLL
    for (int c = 0; c < 3; c++)
        sample.channel[c] =
            vf_min(vf_at_least(sample.channel[c] + back->color[c] * through, 0), sample.channel[3]);
    return sample;
}

TSR_INLINE vrgba mean_of_two(vrgba a, vrgba b) {
    TSR_UNROLL
    for (int c = 0; c < 4; c++)
        a.channel[c] = (a.channel[c] + b.channel[c]) * 0.5f;
    return a;
}

/* Averaging in pairs gives equal samples their own value exactly, so it does not matter whether a
 * pixel was in a uniform stamp. */
TSR_INLINE vrgba resolve_stamp(const tsr_tile_colors *colors, int stamp, int sample_count,
                               const backdrop *back) {
    if (colors->states[stamp] == STAMP_EMPTY) return finish_sample((vrgba){0}, back);
    if (colors->states[stamp] == STAMP_UNIFORM) return finish_sample(colors->samples[0][stamp], back);
    vrgba means[TSR_MAX_SAMPLES / 2];
    int s = 0;
    do
        means[s / 2] = mean_of_two(finish_sample(colors->samples[s][stamp], back),
                                   finish_sample(colors->samples[s + 1][stamp], back));
    while ((s += 2) < sample_count);
    for (int count = sample_count / 4; count > 0; count /= 2)
        for (int i = 0; i < count; i++)
            means[i] = mean_of_two(means[2 * i], means[2 * i + 1]);
    return means[0];
}

/* Of the square of supersampled points from each of these corners, in a tile's rows. */
TSR_INLINE vf mean_of_points(const float *points, vi corners, int factor) {
    vf sum = {0};
    for (int i = 0; i < factor * factor; i++)
        sum += vf_gather(points + i / factor * TSR_TILE_SIZE + i % factor, corners);
    return sum / (float)(factor * factor);
}

/* A pixel between the two steps of encoding, which have loops of their own so that square roots overlap. */
typedef struct straight_color {
    vf linear[3], root[3];
    vi alpha;
} straight_color;

TSR_INLINE straight_color straighten(vrgba color, bool is_opaque) {
    straight_color straight = {.alpha = is_opaque ? vi_splat(255)
                                                  : vi_round(vf_clamp(color.channel[3], 0, 1) * 255)};
    const vf inverse = vf_where(straight.alpha > 0, 1 / color.channel[3]);
    TSR_UNROLL
    for (int c = 0; c < 3; c++) {
        straight.linear[c] = is_opaque ? color.channel[c] : vf_clamp(color.channel[c] * inverse, 0, 1);
        straight.root[c] = vf_sqrt(straight.linear[c]);
    }
    return straight;
}

TSR_INLINE vi encode(straight_color color) {
    vi pixel = (vi)((vu)color.alpha << 24);
    TSR_UNROLL
    for (int c = 0; c < 3; c++)
        pixel |= vi_srgb_code(color.linear[c], color.root[c]) << 8 * c;
    return pixel;
}

#endif
