#include "compare/planes.h"

#include "base/maths.h"
#include "compare/channels.h"

typedef struct source_row {
    uint8_t pixels[2][TSR_SOURCE_WIDTH * DEEP_PIXEL_SIZE];
} source_row;

TSR_INLINE void gather_row(const tsr_metric_source *source, int left, int y, size_t pixel_size,
                           source_row *row) {
    const uint8_t *a = tsr_pair_row(source->pair, 0, y), *b = tsr_pair_row(source->pair, 1, y);
    const uint8_t *states = source->map->states + (size_t)y * (size_t)source->map->width;
    const int last = source->map->width - 1;
    for (int i = 0; i < TSR_SOURCE_WIDTH; i++) {
        const size_t x = (size_t)TSR_CLAMP(left + i, 0, last), to = (size_t)i * pixel_size;
        memcpy(row->pixels[0] + to, (states[x] < TSR_PIXEL_ANTIALIASED ? a : b) + x * pixel_size, pixel_size);
        memcpy(row->pixels[1] + to, b + x * pixel_size, pixel_size);
    }
}

TSR_INLINE void load_row(tsr_metric_tile *tile, const tsr_metric_source *source, int left, int y, int first,
                         bool is_deep) {
    const size_t pixel_size = is_deep ? DEEP_PIXEL_SIZE : 4;
    const float peak = is_deep ? 65535 : 255;
    source_row row;
    gather_row(source, left, y, pixel_size, &row);
    for (int side = 0; side < 2; side++)
        for (int x = 0; x < TSR_SOURCE_WIDTH; x += LANES) {
            vi channels[4];
            load_channels(row.pixels[side] + (size_t)x * pixel_size, is_deep, channels);
            const vf alpha = vf_from_int(channels[ALPHA]) / peak;
            const vf scale = alpha * (1 / peak), behind = (1 - alpha) * source->background;
            TSR_UNROLL
            for (int c = 0; c < 3; c++)
                store_floats(&tile->colors[side][c][first + x], vf_from_int(channels[c]) * scale + behind);
        }
}

void tsr_load_metric_tile(tsr_metric_tile *tile, const tsr_metric_source *source, int left, int top) {
    for (int row = 0; row < TSR_SOURCE_HEIGHT; row++) {
        const int y = TSR_CLAMP(top + row - TSR_METRIC_MARGIN, 0, source->map->height - 1);
        if (source->pair->deep[0])
            load_row(tile, source, left - TSR_METRIC_MARGIN, y, row * TSR_SOURCE_WIDTH, true);
        else
            load_row(tile, source, left - TSR_METRIC_MARGIN, y, row * TSR_SOURCE_WIDTH, false);
    }
}

/* Several vectors at once, so that no sum waits for the one before. */
enum { BLOCK = 8 };

TSR_INLINE void filter_row(const float *from, ptrdiff_t step, const tsr_filter *filter, bool is_odd,
                           float *to) {
    for (const float *end = to + TSR_METRIC_WIDTH; to < end;
         from += (ptrdiff_t)BLOCK * LANES, to += (ptrdiff_t)BLOCK * LANES) {
        vf sums[BLOCK];
        TSR_UNROLL
        for (ptrdiff_t i = 0; i < BLOCK; i++)
            sums[i] = vf_load(from + i * LANES) * filter->weights[0];
        for (int distance = 1; distance <= filter->radius; distance++) {
            TSR_UNROLL
            for (ptrdiff_t i = 0; i < BLOCK; i++) {
                const vf after = vf_load(from + i * LANES + distance * step),
                         before = vf_load(from + i * LANES - distance * step);
                sums[i] += (is_odd ? after - before : after + before) * filter->weights[distance];
            }
        }
        TSR_UNROLL
        for (ptrdiff_t i = 0; i < BLOCK; i++)
            store_floats(to + i * LANES, sums[i]);
    }
}

static void filter_rows(const float *from, ptrdiff_t stride, ptrdiff_t step, const tsr_filter *filter,
                        int rows, float *to) {
    for (int row = 0; row < rows; row++, from += stride, to += TSR_METRIC_WIDTH)
        if (filter->is_odd)
            filter_row(from, step, filter, true, to);
        else
            filter_row(from, step, filter, false, to);
}

void tsr_filter_plane(tsr_metric_tile *tile, const float *plane, const tsr_filter *across,
                      const tsr_filter *down, float *filtered) {
    const ptrdiff_t reach = down->radius;
    const float *first = plane + (TSR_METRIC_MARGIN - reach) * TSR_SOURCE_WIDTH + TSR_METRIC_MARGIN;
    filter_rows(first, TSR_SOURCE_WIDTH, 1, across, TSR_METRIC_HEIGHT + 2 * down->radius, tile->across);
    filter_rows(tile->across + reach * TSR_METRIC_WIDTH, TSR_METRIC_WIDTH, TSR_METRIC_WIDTH, down,
                TSR_METRIC_HEIGHT, filtered);
}

tsr_filter tsr_gaussian(double deviation, int radius, double *sum) {
    const double log2_e = 1.4426950408889634;
    double weights[TSR_METRIC_MARGIN + 1] = {1}, total = 1;
    tsr_filter filter = {0};
    for (int x = 1; x <= radius; x++) {
        weights[x] = tsr_exp2(-log2_e * x * x / (2 * deviation * deviation));
        total += 2 * weights[x];
        if (weights[x] > 0x1p-22) filter.radius = x;
    }
    for (int x = 0; x <= filter.radius; x++)
        filter.weights[x] = (float)(weights[x] / total);
    if (sum) *sum = total;
    return filter;
}
