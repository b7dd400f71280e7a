#include "compare/pixel_map.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "compare/antialiasing.h"

#include <string.h>

enum { MASK_THRESHOLD = 128, ROWS_PER_TASK = 16 };

typedef struct mapping {
    const tsr_pair *pair;
    const tsr_compare_kernels *kernels;
    tsr_tolerance tolerance;
    int width, height; /* of the part that both pictures have */
    const tsr_pixel_map *map;
} mapping;

void tsr_pixel_map_free(tsr_pixel_map *map) {
    tsr_free(map->states);
    *map = (tsr_pixel_map){0};
}

static bool reserve_map(tsr_pixel_map *map, int width, int height, tsr_error *err) {
    if (map->states && map->width == width && map->height == height) return true;
    tsr_pixel_map_free(map);
    const size_t count = (size_t)width * (size_t)height;
    uint8_t *planes = tsr_alloc(count, 2);
    if (!planes) return tsr_fail_memory(err);
    *map = (tsr_pixel_map){width, height, planes, planes + count};
    return true;
}

/* Returns how many pixels of the row are ignored. */
static size_t mark_ignored(const mapping *self, int y, uint8_t *states) {
    const tsr_tolerance *tolerance = &self->tolerance;
    if (!tsr_ignores_areas(tolerance)) return 0;
    for (size_t i = 0; i < tolerance->ignored_count; i++) {
        const tsr_region r = tolerance->ignored[i];
        const int64_t left = TSR_MAX(r.x, 0), right = TSR_MIN((int64_t)r.x + r.width, self->width);
        if (y >= r.y && y < (int64_t)r.y + r.height && left < right)
            memset(states + left, TSR_PIXEL_IGNORED, (size_t)(right - left));
    }
    const uint8_t *mask =
        tolerance->mask ? tolerance->mask->pixels + (size_t)y * (size_t)self->width * 4 : NULL;
    size_t count = 0;
    for (size_t x = 0; x < (size_t)self->width; x++) {
        if (mask && (mask[4 * x] | mask[4 * x + 1] | mask[4 * x + 2]) & mask[4 * x + 3] & MASK_THRESHOLD)
            states[x] = TSR_PIXEL_IGNORED;
        count += states[x] == TSR_PIXEL_IGNORED;
    }
    return count;
}

static size_t mark_antialiased(const mapping *self, int y, uint8_t *states) {
    size_t count = 0;
    for (int x = 0; x < self->width; x++)
        if (states[x] == TSR_PIXEL_DIFFERENT &&
            tsr_is_antialiased(self->pair->images[0], self->pair->images[1], x, y)) {
            states[x] = TSR_PIXEL_ANTIALIASED;
            count++;
        }
    return count;
}

static tsr_tally tally_changed_row(const mapping *self, int y, uint8_t *states) {
    const int tolerated = TSR_MAX(self->tolerance.max_difference, 0);
    tsr_tally tally = self->kernels->tally_row(self->pair, y, self->width, tolerated, self->map);
    const size_t antialiased = self->tolerance.ignore_antialiasing ? mark_antialiased(self, y, states) : 0;
    if (antialiased) tally = self->kernels->tally_row(self->pair, y, self->width, tolerated, self->map);
    tally.antialiased = antialiased;
    return tally;
}

static tsr_tally map_row(const mapping *self, int y) {
    const size_t map_width = (size_t)self->map->width, shared = y < self->height ? (size_t)self->width : 0;
    uint8_t *states = self->map->states + (size_t)y * map_width;
    memset(states, TSR_PIXEL_SAME, shared);
    memset(states + shared, TSR_PIXEL_OUTSIDE, map_width - shared);
    memset(self->map->differences + (size_t)y * map_width, 0, map_width);
    tsr_tally tally = {0};
    if (!shared) return tally;
    const size_t ignored = mark_ignored(self, y, states), size = shared * tsr_pair_pixel_size(self->pair);
    if (memcmp(tsr_pair_row(self->pair, 0, y), tsr_pair_row(self->pair, 1, y), size) != 0)
        tally = tally_changed_row(self, y, states);
    tally.ignored = ignored;
    return tally;
}

static tsr_tally add_tallies(tsr_tally a, tsr_tally b) {
    return (tsr_tally){a.differing + b.differing,         a.tolerated + b.tolerated,
                       a.antialiased + b.antialiased,     a.ignored + b.ignored,
                       a.squared_error + b.squared_error, TSR_MAX(a.largest, b.largest)};
}

#pragma omp declare reduction(add:tsr_tally : omp_out = add_tallies(omp_out, omp_in))

bool tsr_map_pixels(const tsr_pair *pair, const tsr_compare_options *options,
                    const tsr_compare_kernels *kernels, tsr_pixel_map *map, tsr_tally *tally,
                    tsr_error *err) {
    const tsr_image *a = pair->images[0], *b = pair->images[1], *mask = options->tolerance.mask;
    mapping self = {
        pair, kernels, options->tolerance, TSR_MIN(a->width, b->width), TSR_MIN(a->height, b->height), map};
    if (!tsr_pair_sizes_match(pair)) {
        self.tolerance.mask = NULL;
        self.tolerance.ignore_antialiasing = false;
    } else if (mask && (mask->width != a->width || mask->height != a->height)) {
        return tsr_fail(err, TSR_ERR_INVALID, "the mask is %dx%d, but the pictures are %dx%d", mask->width,
                        mask->height, a->width, a->height);
    }
    if (!reserve_map(map, TSR_MAX(a->width, b->width), TSR_MAX(a->height, b->height), err)) return false;
    tsr_tally sum = {0};
    /* A row writes only its own part of the map, and the sums are of integers. */
#pragma omp parallel for num_threads(options->work.threads) schedule(dynamic, ROWS_PER_TASK)                 \
    reduction(add                                                                                            \
              : sum)
    for (int y = 0; y < map->height; y++)
        sum = add_tallies(sum, map_row(&self, y));
    *tally = sum;
    return true;
}
