#include "post/resolve.h"

#include "post/pixel_steps.h"

enum { TILE_PIXELS = TSR_TILE_SIZE * TSR_TILE_SIZE };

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
            vrgba mean;
            for (int c = 0; c < 4; c++)
                mean.channel[c] = mean_of_points(planes[c], corners, factor);
            vi_store((int32_t *)rows + y * TSR_TILE_SIZE + x, encode(straighten(mean, back->is_opaque)));
        }
    }
}

void tsr_resolve_tile(const tsr_tile_colors *colors, tsr_rect rect, const tsr_output *output,
                      uint8_t *pixels) {
    const backdrop back = backdrop_of(output);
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
