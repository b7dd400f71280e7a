#include "render/backdrop.h"

#include "base/limit.h"
#include "base/maths.h"

#include <string.h>

/* Wider than a halving needs, so that a level shows no texels when it is magnified. */
static const float WEIGHTS[] = {1 / 32.0f, 5 / 32.0f, 10 / 32.0f, 10 / 32.0f, 5 / 32.0f, 1 / 32.0f};
enum { TAPS = TSR_COUNT_OF(WEIGHTS), RUN = 128 };

static tsr_hdr_levels *create_levels(int width, int height) {
    int widths[TSR_MOST_HDR_LEVELS] = {width}, heights[TSR_MOST_HDR_LEVELS] = {height}, count = 1;
    for (; heights[count - 1] > 4; count++) {
        widths[count] = (widths[count - 1] + 1) / 2;
        heights[count] = (heights[count - 1] + 1) / 2;
    }
    return tsr_hdr_levels_create(count, widths, heights);
}

/* From `first` up to `end`, in x and y. */
typedef struct region {
    int first[2], end[2];
} region;

static void shrink_row(tsr_hdr_levels *levels, int level, int y, int left, int end) {
    const int last_x = levels->widths[level - 1] - 1, last_y = levels->heights[level - 1] - 1;
    const quad *rows[TAPS];
    for (int tap = 0; tap < TAPS; tap++)
        rows[tap] = levels->texels + tsr_hdr_row(levels, level - 1, TSR_CLAMP(2 * y + tap - 2, 0, last_y));
    quad *to = levels->texels + tsr_hdr_row(levels, level, y);
    for (int first = left; first < end; first += RUN) {
        const int count = TSR_MIN(end - first, RUN);
        quad columns[2 * RUN + TAPS] = {0};
        for (int i = 0; i < 2 * count + TAPS - 2; i++) {
#pragma GCC unroll 6
            for (int tap = 0; tap < TAPS; tap++)
                columns[i] += rows[tap][TSR_CLAMP(2 * first + i - 2, 0, last_x)] * WEIGHTS[tap];
        }
        for (int x = 0; x < count; x++) {
            quad sum = {0};
#pragma GCC unroll 6
            for (int tap = 0; tap < TAPS; tap++)
                sum += columns[2 * x + tap] * WEIGHTS[tap];
            to[first + x] = sum;
        }
    }
}

/* Brings the blurred levels up to date with a part of the first. */
static void blur(tsr_hdr_levels *levels, region changed, int threads) {
    tsr_hdr_fill_apron(levels, 0, false);
    for (int level = 1; level < levels->count; level++) {
        const int sides[2] = {levels->widths[level], levels->heights[level]};
        for (int axis = 0; axis < 2; axis++) {
            changed.first[axis] = TSR_MAX(changed.first[axis] / 2 - 1, 0);
            changed.end[axis] = TSR_MIN((changed.end[axis] + 3) / 2, sides[axis]);
        }
        /* Each row is written by one thread, from a level that no longer changes. */
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (int y = changed.first[1]; y < changed.end[1]; y++)
            shrink_row(levels, level, y, changed.first[0], changed.end[0]);
        tsr_hdr_fill_apron(levels, level, false);
    }
}

/* Copies the tiles that a pass of one layer has drawn. */
static region take_layer(tsr_hdr_levels *levels, const tsr_pass *pass) {
    region changed = {{levels->widths[0], levels->heights[0]}, {0, 0}};
    for (int tile = 0; tile < tsr_pass_tile_count(pass); tile++) {
        if (pass->glass_layers[tile] <= pass->raster.glass_layer) continue;
        const tsr_rect rect = tsr_pass_tile(pass, tile);
        for (int y = rect.y; y < rect.y + rect.height; y++)
            memcpy(levels->texels + tsr_hdr_row(levels, 0, y) + rect.x,
                   pass->target.hdr + (size_t)y * (size_t)levels->widths[0] + rect.x,
                   (size_t)rect.width * sizeof(quad));
        changed = (region){
            {TSR_MIN(changed.first[0], rect.x), TSR_MIN(changed.first[1], rect.y)},
            {TSR_MAX(changed.end[0], rect.x + rect.width), TSR_MAX(changed.end[1], rect.y + rect.height)}};
    }
    return changed;
}

/* From the farthest on, each layer of glass but the nearest looks through the backdrop, and then joins it. */
static bool add_farther_glass(tsr_hdr_levels *levels, tsr_pass pass, tsr_workers *workers, int threads,
                              tsr_error *err) {
    int count = 0;
    for (int tile = 0; tile < tsr_pass_tile_count(&pass); tile++)
        count = TSR_MAX(count, pass.glass_layers[tile]);
    if (count < 2) return true;
    tsr_view_lights lights = *pass.lights;
    lights.backdrop = levels;
    pass.lights = &lights;
    pass.target = (tsr_target){
        .hdr = tsr_alloc((size_t)levels->widths[0] * (size_t)levels->heights[0], sizeof *pass.target.hdr)};
    bool ok = pass.target.hdr || tsr_fail_memory(err);
    for (int layer = TSR_MIN(count, TSR_MAX_GLASS_LAYERS) - 1; ok && layer > 0; layer--) {
        pass.raster.glass_layer = layer;
        ok = tsr_pass_run(&pass, workers, err);
        if (ok) blur(levels, take_layer(levels, &pass), threads);
    }
    tsr_free(pass.target.hdr);
    return ok;
}

bool tsr_draw_backdrop(tsr_hdr_levels **backdrop, const tsr_pass *pass, tsr_workers *workers, int threads,
                       tsr_error *err) {
    if (!*backdrop) *backdrop = create_levels(pass->raster.view.width, pass->raster.view.height);
    tsr_hdr_levels *levels = *backdrop;
    if (!levels) return tsr_fail_memory(err);
    tsr_pass behind = *pass;
    behind.raster.omits_glass = true;
    behind.target = (tsr_target){.hdr = (float(*)[4])(levels->texels + tsr_hdr_row(levels, 0, 0)),
                                 .hdr_stride = levels->widths[0] + 2};
    behind.glass_layers = tsr_alloc_zeroed((size_t)tsr_pass_tile_count(pass), sizeof *behind.glass_layers);
    if (!behind.glass_layers) return tsr_fail_memory(err);
    bool ok = tsr_pass_run(&behind, workers, err);
    if (ok) blur(levels, (region){.end = {levels->widths[0], levels->heights[0]}}, threads);
    ok = ok && add_farther_glass(levels, behind, workers, threads, err);
    tsr_free(behind.glass_layers);
    return ok;
}
