#include "base/limit.h"
#include "post/blocks.h"
#include "post/kernels.h"

#include <stdatomic.h>

enum { CELL = TSR_STREAK_CELL, BLOCK_WIDTH = 512, BLOCK_HEIGHT = 16 };
/* Pixels around a streak, since it stands for those of all the outline in its cell. */
static const float SLACK = 1.5f * CELL;

/* The greatest does not depend on the order. */
static void raise_to(_Atomic uint64_t *greatest, uint64_t key) {
    uint64_t seen = atomic_load_explicit(greatest, memory_order_relaxed);
    while (seen < key && !atomic_compare_exchange_weak(greatest, &seen, key)) {
    }
}

static int cell_of(float place, int count) {
    return (int)TSR_CLAMP(place / CELL, 0, (float)(count - 1));
}

static void mark_streak(const tsr_film *film, const tsr_passing *passing, uint64_t fastest) {
    const float *source = tsr_streak_source(&film->streaks, fastest);
    const float streak[2] = {source[0], source[film->streaks.step]},
                middle[2] = {(float)(uint16_t)fastest + 0.5f, (float)(uint16_t)(fastest >> 16) + 0.5f};
    const uint64_t nearest = tsr_streak_key(*tsr_streak_source(&film->depth, fastest), (uint32_t)fastest);
    const int counts[2] = {passing->across, passing->down}, strides[2] = {1, passing->across};
    const int major = fabsf(streak[1]) > fabsf(streak[0]), minor = !major;
    const float slope = streak[minor] / streak[major], reach = fabsf(streak[major]) + CELL;
    for (int along = cell_of(middle[major] - reach, counts[major]);
         along <= cell_of(middle[major] + reach, counts[major]); along++) {
        const float place = middle[minor] + slope * (((float)along + 0.5f) * CELL - middle[major]);
        for (int aside = cell_of(place - SLACK, counts[minor]);
             aside <= cell_of(place + SLACK, counts[minor]); aside++) {
            tsr_passers *cell = &passing->cells[along * strides[major] + aside * strides[minor]];
            raise_to(&cell->fastest, fastest);
            raise_to(&cell->nearest, nearest);
        }
    }
}

bool tsr_draw_streaks(const tsr_film *film, const tsr_crew *crew) {
    const tsr_blocks cells = tsr_blocks_of(&film->light, CELL, CELL),
                     blocks = tsr_blocks_of(&film->light, BLOCK_WIDTH, BLOCK_HEIGHT);
    const tsr_passing passing = {tsr_alloc_zeroed((size_t)cells.count, sizeof(tsr_passers)), cells.across,
                                 cells.count / cells.across};
    if (!passing.cells) return false;
#pragma omp parallel num_threads(crew->threads)
    {
#pragma omp for schedule(dynamic, 4)
        for (int row = 0; row < passing.down; row++) {
            uint64_t keys[TSR_MAX_IMAGE_SIDE / CELL];
            memset(keys, 0, (size_t)passing.across * sizeof *keys);
            crew->kernels->find_outlines(film, row, keys);
            for (int i = 0; i < passing.across; i++)
                if (keys[i]) mark_streak(film, &passing, keys[i]);
        }
        /* Blocks read the light and write their own part of the spare. */
#pragma omp for schedule(dynamic)
        for (int i = 0; i < blocks.count; i++)
            crew->kernels->streak_block(film, &passing, tsr_block_at(&blocks, i));
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < blocks.count; i++)
            crew->kernels->keep_blurred(film, tsr_block_at(&blocks, i));
    }
    tsr_free(passing.cells);
    return true;
}
