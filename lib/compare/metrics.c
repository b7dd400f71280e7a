#include "compare/metrics.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <omp.h>
#include <string.h>

typedef struct measuring {
    const tsr_compare_kernels *kernels;
    const tsr_metric *metric;
    const tsr_metric_source *source;
    tsr_filter filters[TSR_METRIC_FILTERS];
    tsr_region counted;
    int columns;
} measuring;

typedef struct total {
    double error;
    size_t pixels;
} total;

/* A picture too small for the border has none. */
static tsr_region within_border(const tsr_pixel_map *map, int border) {
    const int x = map->width > 2 * border ? border : 0, y = map->height > 2 * border ? border : 0;
    return (tsr_region){x, y, map->width - 2 * x, map->height - 2 * y};
}

static bool is_near_change(const tsr_pixel_map *map, tsr_region tile) {
    static const uint8_t NO_CHANGES[TSR_SOURCE_WIDTH];
    const int left = TSR_MAX(tile.x - TSR_METRIC_MARGIN, 0), top = TSR_MAX(tile.y - TSR_METRIC_MARGIN, 0);
    const int right = TSR_MIN(tile.x + tile.width + TSR_METRIC_MARGIN, map->width);
    const int bottom = TSR_MIN(tile.y + tile.height + TSR_METRIC_MARGIN, map->height);
    for (int y = top; y < bottom; y++)
        if (memcmp(map->differences + (size_t)y * (size_t)map->width + left, NO_CHANGES,
                   (size_t)(right - left)) != 0)
            return true;
    return false;
}

static total measure_tile(const measuring *self, int index, tsr_metric_tile *memory) {
    const tsr_pixel_map *map = self->source->map;
    const int x = index % self->columns * TSR_METRIC_WIDTH, y = index / self->columns * TSR_METRIC_HEIGHT;
    const tsr_region tile = {self->counted.x + x, self->counted.y + y,
                             TSR_MIN(self->counted.width - x, TSR_METRIC_WIDTH),
                             TSR_MIN(self->counted.height - y, TSR_METRIC_HEIGHT)};
    const bool has_errors = is_near_change(map, tile);
    if (has_errors) {
        self->kernels->load_tile(memory, self->source, tile.x, tile.y);
        self->metric->find_errors(memory, self->filters);
    }
    total sum = {0};
    for (int row = 0; row < tile.height; row++) {
        const uint8_t *states = map->states + (size_t)(tile.y + row) * (size_t)map->width + tile.x;
        for (int column = 0; column < tile.width; column++) {
            if (states[column] == TSR_PIXEL_IGNORED) continue;
            sum.pixels++;
            if (has_errors) sum.error += memory->errors[row * TSR_METRIC_WIDTH + column];
        }
    }
    return sum;
}

static double mean_of_tiles(const measuring *self, int count, int threads, total *totals,
                            tsr_metric_tile *memory) {
    /* Each tile has its own total, and those are added in order. */
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int i = 0; i < count; i++)
        totals[i] = measure_tile(self, i, &memory[omp_get_thread_num()]);
    total sum = {0};
    for (int i = 0; i < count; i++)
        sum = (total){sum.error + totals[i].error, sum.pixels + totals[i].pixels};
    return sum.pixels ? sum.error / (double)sum.pixels : 0;
}

bool tsr_mean_error(const tsr_compare_kernels *kernels, const tsr_metric *metric,
                    const tsr_metric_source *source, int threads, double *mean, tsr_error *err) {
    measuring self = {kernels, metric, source, .counted = within_border(source->map, metric->border)};
    metric->make_filters(self.filters);
    self.columns = (self.counted.width - 1) / TSR_METRIC_WIDTH + 1;
    const int count = self.columns * ((self.counted.height - 1) / TSR_METRIC_HEIGHT + 1);
    threads = TSR_MIN(threads, count);
    total *totals = tsr_alloc((size_t)count, sizeof *totals);
    tsr_metric_tile *memory = tsr_alloc((size_t)threads, sizeof *memory);
    const bool ok = totals && memory;
    if (ok) *mean = mean_of_tiles(&self, count, threads, totals, memory);
    tsr_free(totals);
    tsr_free(memory);
    return ok || tsr_fail_memory(err);
}
