/* The one entry into each instruction set's build of the comparison's inner loops. */
#ifndef TSR_COMPARE_KERNELS_H
#define TSR_COMPARE_KERNELS_H

#include "compare/metric_tile.h"

/* Sums over pixels. */
typedef struct tsr_tally {
    size_t differing, tolerated, antialiased, ignored;
    uint64_t squared_error; /* in units of the depth compared */
    int largest;            /* as tsr_comparison.max_difference */
} tsr_tally;

/* The functions are described in tally.h and planes.h. */
typedef struct tsr_compare_kernels {
    tsr_tally (*tally_row)(const tsr_pair *pair, int y, int count, int tolerated, const tsr_pixel_map *map);
    void (*load_tile)(tsr_metric_tile *tile, const tsr_metric_source *source, int left, int top);
    const tsr_metric *ssim, *flip;
} tsr_compare_kernels;

extern const tsr_compare_kernels tsr_compare_kernels_generic, tsr_compare_kernels_avx2,
    tsr_compare_kernels_avx512, tsr_compare_kernels_neon;

#endif
