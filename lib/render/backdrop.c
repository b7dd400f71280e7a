#include "render/backdrop.h"

#include "base/maths.h"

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

static void shrink_row(tsr_hdr_levels *levels, int level, int y) {
    const int width = levels->widths[level], last_x = levels->widths[level - 1] - 1,
              last_y = levels->heights[level - 1] - 1;
    const quad *rows[TAPS];
    for (int tap = 0; tap < TAPS; tap++)
        rows[tap] = levels->texels + tsr_hdr_row(levels, level - 1, TSR_CLAMP(2 * y + tap - 2, 0, last_y));
    quad *to = levels->texels + tsr_hdr_row(levels, level, y);
    for (int first = 0; first < width; first += RUN) {
        const int count = TSR_MIN(width - first, RUN);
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

bool tsr_draw_backdrop(tsr_hdr_levels **backdrop, const tsr_pass *pass, tsr_workers *workers, int threads,
                       tsr_error *err) {
    if (!*backdrop) *backdrop = create_levels(pass->raster.view.width, pass->raster.view.height);
    tsr_hdr_levels *levels = *backdrop;
    if (!levels) return tsr_fail_memory(err);
    tsr_pass behind = *pass;
    behind.raster.omits_glass = true;
    behind.target = (tsr_target){.hdr = (float(*)[4])(levels->texels + tsr_hdr_row(levels, 0, 0)),
                                 .hdr_stride = levels->widths[0] + 2};
    if (!tsr_pass_run(&behind, workers, err)) return false;
    tsr_hdr_fill_apron(levels, 0, false);
    for (int level = 1; level < levels->count; level++) {
        /* Each row is written by one thread, from a level that no longer changes. */
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (int y = 0; y < levels->heights[level]; y++)
            shrink_row(levels, level, y);
        tsr_hdr_fill_apron(levels, level, false);
    }
    return true;
}
