#include "post/resolve.h"

#include "post/tone_maps.h"

enum { TILE_PIXELS = TSR_TILE_SIZE * TSR_TILE_SIZE };

typedef struct backdrop {
    vf color[3], exposure;
    bool is_opaque;
    tsr_tone_map tone_map;
} backdrop;

/* With no backdrop, the sample is left as it is. */
TSR_INLINE vrgba finish_sample(vrgba sample, const backdrop *back) {
    if (!back) return sample;
    const vf through = 1 - sample.channel[3];
    vf3 light = vf3_scale(rgb_of(&sample), back->exposure);
    if (back->tone_map != TSR_TONE_MAP_NONE) light = map_tones(back->tone_map, light, sample.channel[3]);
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

TSR_INLINE void resolve_directly(const tsr_tile_colors *colors, tsr_rect rect, int sample_count,
                                 backdrop back, bool is_opaque, tsr_tone_map tone_map, uint32_t *rows,
                                 size_t stride) {
    back.is_opaque = is_opaque;
    back.tone_map = tone_map;
    const vi background = encode(straighten(finish_sample((vrgba){0}, &back), is_opaque));
    const int across = (rect.width + STAMP_WIDTH - 1) / STAMP_WIDTH;
    for (int y = 0; y < rect.height; y += STAMP_HEIGHT, rows += STAMP_HEIGHT * stride) {
        const int first = stamp_at(0, y);
        /* Each stamp's square roots are under way while the one before it is encoded. */
        straight_color waiting = {0};
        uint32_t spare[LANES], *waiting_at = spare;
        size_t waiting_stride = STAMP_WIDTH;
        for (int i = 0; i < across; i++) {
            /* The picture's rows are too short here for the CPU to fetch ahead by itself. */
            if (i % 4 < STAMP_HEIGHT && y + 2 * STAMP_HEIGHT < rect.height)
                __builtin_prefetch(rows + (size_t)(2 * STAMP_HEIGHT + i % 4) * stride + i * STAMP_WIDTH, 1);
            if (colors->states[first + i] == STAMP_EMPTY) {
                vi_store_rows(rows + i * STAMP_WIDTH, stride, background);
                continue;
            }
            const straight_color next =
                straighten(resolve_stamp(colors, first + i, sample_count, &back), is_opaque);
            vi_store_rows(waiting_at, waiting_stride, encode(waiting));
            waiting = next, waiting_at = rows + i * STAMP_WIDTH, waiting_stride = stride;
        }
        vi_store_rows(waiting_at, waiting_stride, encode(waiting));
    }
}

static void resolve_supersampled(const tsr_tile_colors *colors, tsr_rect rect, const tsr_output *output,
                                 const backdrop *back, uint32_t *rows) {
    const int factor = output->supersample;
    _Alignas(vf) float planes[4][TILE_PIXELS] = {0};
    FOR_EACH_STAMP (x, y, rect) {
        const vrgba color = resolve_stamp(colors, stamp_at(x, y), output->samples, back);
        for (int c = 0; c < 4; c++)
            vi_store_rows(planes[c] + y * TSR_TILE_SIZE + x, TSR_TILE_SIZE, (vi)color.channel[c]);
    }
    for (int y = 0; y < rect.height / factor; y++) {
        for (int x = 0; x < rect.width / factor; x += LANES) {
            const vi corners = vi_min(vi_lane_numbers() + x, vi_splat(rect.width / factor - 1)) * factor +
                               y * factor * TSR_TILE_SIZE;
            vrgba mean = {0};
            for (int c = 0; c < 4; c++) {
                for (int i = 0; i < factor * factor; i++)
                    mean.channel[c] +=
                        vf_gather(planes[c] + i / factor * TSR_TILE_SIZE + i % factor, corners);
                mean.channel[c] /= (float)(factor * factor);
            }
            vi_store((int32_t *)rows + y * TSR_TILE_SIZE + x, encode(straighten(mean, back->is_opaque)));
        }
    }
}

void tsr_resolve_tile(const tsr_tile_colors *colors, tsr_rect rect, const tsr_output *output,
                      uint8_t *pixels) {
    const float *color = output->background;
    const backdrop back = {{vf_splat(color[0]), vf_splat(color[1]), vf_splat(color[2])},
                           vf_splat(output->exposure),
                           color[3] > 0,
                           output->tone_map};
    const int factor = output->supersample;
    const size_t width = (size_t)output->width;
    uint32_t *corner = (uint32_t *)pixels + (size_t)(rect.y / factor) * width + rect.x / factor,
             spare[TILE_PIXELS];
    const bool fits_stamps = factor == 1 && rect.width % STAMP_WIDTH == 0 && rect.height % STAMP_HEIGHT == 0;
    uint32_t *rows = fits_stamps ? corner : spare;
    const size_t stride = fits_stamps ? width : TSR_TILE_SIZE;
    if (factor > 1)
        resolve_supersampled(colors, rect, output, &back, spare);
    else if (back.tone_map != TSR_TONE_MAP_NONE)
        resolve_directly(colors, rect, output->samples, back, back.is_opaque, back.tone_map, rows, stride);
    else if (back.is_opaque)
        resolve_directly(colors, rect, output->samples, back, true, TSR_TONE_MAP_NONE, rows, stride);
    else
        resolve_directly(colors, rect, output->samples, back, false, TSR_TONE_MAP_NONE, rows, stride);
    for (int y = 0; !fits_stamps && y < rect.height / factor; y++)
        memcpy(corner + (size_t)y * width, spare + y * TSR_TILE_SIZE,
               (size_t)(rect.width / factor) * sizeof *spare);
}

void tsr_store_hdr_tile(const tsr_tile_colors *colors, tsr_rect rect, int sample_count, float (*hdr)[4],
                        int width) {
    FOR_EACH_STAMP (x, y, rect) {
        vrgba color = resolve_stamp(colors, stamp_at(x, y), sample_count, NULL);
        /* An infinity would spread through whatever filters this. */
        for (int c = 0; c < 3; c++)
            color.channel[c] = vf_clamp(color.channel[c], -1e30f, 1e30f);
        quad pixels[LANES];
        vi_store_as_rows(pixels, (vi[]){(vi)color.channel[0], (vi)color.channel[1], (vi)color.channel[2],
                                        (vi)color.channel[3]});
        for (int lane = 0; lane < LANES; lane++) {
            const ptrdiff_t pixel = frame_pixel(rect, width, stamp_at(x, y), lane);
            if (pixel >= 0) memcpy(hdr[pixel], &pixels[lane], sizeof(quad));
        }
    }
}

void tsr_load_hdr_tile(tsr_tile_colors *colors, tsr_rect rect, const float (*hdr)[4], int width) {
    FOR_EACH_STAMP (x, y, rect) {
        const int stamp = stamp_at(x, y);
        colors->states[stamp] = STAMP_UNIFORM;
        for (int lane = 0; lane < LANES; lane++) {
            const ptrdiff_t pixel = frame_pixel(rect, width, stamp, lane);
            for (int c = 0; c < 4; c++)
                colors->samples[0][stamp].channel[c][lane] = pixel >= 0 ? hdr[pixel][c] : 0;
        }
    }
}
