/* Ever coarser summaries of a shadow map, from which a penumbra of any width takes a few dozen reads.
 * A cell of level n stands for 2^n x 2^n texels. Read from every thread once they are filled. */
#ifndef TSR_SHADE_SHADOW_LEVELS_H
#define TSR_SHADE_SHADOW_LEVELS_H

#include "base/memory.h"

#include <stdint.h>

enum {
    TSR_SHADOW_LEVELS = 16,
    TSR_FIRST_RANGED_LEVEL = 2,
    TSR_SHADOW_BORDER = 8, /* empty cells around each level: more than a filter spans */
};

/* Farther than any depth, and small enough to compute with. */
#define TSR_NO_CASTER (-1e18f)

/* The casters in a cell as two layers, each with its mean depth and the share of the cell that it covers.
 * One mean would put the edge of a caster halfway down to the floor. */
typedef struct tsr_shadow_cell {
    float near, far, near_share, far_share;
} tsr_shadow_cell;

/* Of the layers in a cell and its eight neighbours. */
typedef struct tsr_cell_range {
    float nearest, farthest;
    float cover; /* the same as `farthest`, unless there is a gap between the casters */
    float unused;
} tsr_cell_range;

/* Zeroed, there are none. */
typedef struct tsr_shadow_levels {
    /* For each level from 1: where its cell (0, 0) is, the step to the next row, and the cells in a row. */
    _Alignas(TSR_ALIGNMENT) int32_t origins[TSR_SHADOW_LEVELS];
    int32_t strides[TSR_SHADOW_LEVELS], sides[TSR_SHADOW_LEVELS];
    int last;
    float spread; /* a penumbra's radius in texels, for each unit of depth; set before they are filled */
    tsr_shadow_cell *cells;
    float *rims;            /* beside the cells: the nearest depth at which a caster ends in each */
    tsr_cell_range *ranges; /* beside the cells, but for level 1, which comes after the others */
} tsr_shadow_levels;

/* Makes room for the levels of a map with `size` texels along a side. False when memory runs out. */
bool tsr_shadow_levels_init(tsr_shadow_levels *levels, int size);

void tsr_shadow_levels_free(tsr_shadow_levels *levels);

#endif
