#include "post/hdr_tile.h"

#include "post/pixel_steps.h"

/* Four groups of a stamp's channels become four pixels of each of its rows. */
TSR_INLINE void store_stamp(vrgba color, float (*corner)[4], size_t width, int columns, int rows) {
    vf pixels[STAMP_WIDTH];
    vf_transpose_groups(color.channel, pixels);
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        const int x = lane % STAMP_WIDTH, y = lane / STAMP_WIDTH;
        const quad pixel = vf_group(pixels[x], y);
        if (x < columns && y < rows) memcpy(corner[(size_t)y * width + (size_t)x], &pixel, sizeof pixel);
    }
}

void tsr_store_hdr_tile(const tsr_tile_colors *colors, tsr_rect rect, int sample_count, float (*hdr)[4],
                        int width) {
    FOR_EACH_STAMP (x, y, rect) {
        vrgba color = resolve_stamp(colors, stamp_at(x, y), sample_count, NULL);
        /* An infinity would spread through whatever filters this. */
        TSR_UNROLL
        for (int c = 0; c < 3; c++)
            color.channel[c] = vf_clamp(color.channel[c], -1e30f, 1e30f);
        float(*corner)[4] = hdr + frame_pixel(rect, width, stamp_at(x, y), 0);
        /* The rows are too short here for the CPU to fetch ahead by itself. */
        for (size_t row = 0; y + 3 * STAMP_HEIGHT <= rect.height && row < STAMP_HEIGHT; row++)
            __builtin_prefetch(corner + (2 * STAMP_HEIGHT + row) * (size_t)width, 1);
        if (x + STAMP_WIDTH <= rect.width && y + STAMP_HEIGHT <= rect.height)
            store_stamp(color, corner, (size_t)width, STAMP_WIDTH, STAMP_HEIGHT);
        else
            store_stamp(color, corner, (size_t)width, rect.width - x, rect.height - y);
    }
}

void tsr_load_hdr_tile(tsr_tile_colors *colors, tsr_rect rect, const float (*hdr)[4], int width) {
    const float(*corner)[4] = hdr + frame_pixel(rect, width, 0, 0);
    FOR_EACH_STAMP (x, y, rect) {
        _Alignas(vi) int32_t pixels[LANES];
        vi_store(pixels, vi_min(lane_y() + y, vi_splat(rect.height - 1)) * width +
                             vi_min(lane_x() + x, vi_splat(rect.width - 1)));
        colors->states[stamp_at(x, y)] = STAMP_UNIFORM;
        vf_load_rows(corner, pixels, sizeof *corner, colors->samples[0][stamp_at(x, y)].channel);
    }
}
