#include "image/hdr_levels.h"

tsr_hdr_levels *tsr_hdr_levels_create(int count, const int *widths, const int *heights) {
    tsr_hdr_levels head = {.count = count};
    size_t end = 0;
    for (int level = 0; level < count; level++) {
        head.offsets[level] = (int32_t)end;
        head.widths[level] = widths[level];
        head.heights[level] = heights[level];
        end += (size_t)(widths[level] + 2) * (size_t)(heights[level] + 2);
    }
    if (end > INT32_MAX / 2) return NULL;
    head.texel_count = (int32_t)end;
    tsr_hdr_levels *levels = tsr_alloc(sizeof head + end * sizeof(quad), 1);
    if (levels) *levels = head;
    return levels;
}

void tsr_hdr_fill_apron(tsr_hdr_levels *levels, int level, bool is_sphere) {
    const int width = levels->widths[level], height = levels->heights[level];
    const int half_turn = is_sphere ? width / 2 : 0;
    quad *texels = levels->texels;
    for (int x = 0; x < width; x++) {
        const size_t across = (size_t)((x + half_turn) % width);
        texels[tsr_hdr_row(levels, level, -1) + (size_t)x] = texels[tsr_hdr_row(levels, level, 0) + across];
        texels[tsr_hdr_row(levels, level, height) + (size_t)x] =
            texels[tsr_hdr_row(levels, level, height - 1) + across];
    }
    for (int y = -1; y <= height; y++) {
        quad *row = texels + tsr_hdr_row(levels, level, y);
        row[-1] = row[is_sphere ? width - 1 : 0];
        row[width] = row[is_sphere ? 0 : width - 1];
    }
}
