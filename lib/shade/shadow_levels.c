#include "shade/shadow_levels.h"

#include "base/maths.h"

/* Rows are filled a whole vector at a time. */
enum { WIDEST_VECTOR = TSR_ALIGNMENT / sizeof(float) };

bool tsr_shadow_levels_init(tsr_shadow_levels *levels, int size) {
    /* A penumbra may be wider than all that casts it. */
    levels->last = TSR_MIN(34 - __builtin_clz((unsigned)size), TSR_SHADOW_LEVELS - 1);
    int32_t count = 0, range_count = 0;
    for (int level = levels->last; level > 0; level--) {
        const int side = ((size - 1) >> level) + 1, stride = side + 2 * TSR_SHADOW_BORDER + WIDEST_VECTOR;
        levels->sides[level] = side;
        levels->strides[level] = stride;
        levels->origins[level] = count + TSR_SHADOW_BORDER * (stride + 1);
        count += stride * (side + 2 * TSR_SHADOW_BORDER);
        if (level == TSR_FIRST_RANGED_LEVEL) range_count = count;
    }
    levels->cells = tsr_alloc((size_t)count, sizeof *levels->cells);
    levels->ranges = tsr_alloc((size_t)range_count, sizeof *levels->ranges);
    levels->rims = tsr_alloc((size_t)count, sizeof *levels->rims);
    if (!levels->cells || !levels->rims || !levels->ranges) {
        tsr_shadow_levels_free(levels);
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        levels->cells[i] = (tsr_shadow_cell){TSR_NO_CASTER, TSR_NO_CASTER, 0, 0};
        levels->rims[i] = TSR_NO_CASTER;
    }
    for (int32_t i = 0; i < range_count; i++)
        levels->ranges[i] = (tsr_cell_range){TSR_NO_CASTER, -TSR_NO_CASTER, TSR_NO_CASTER, 0};
    return true;
}

void tsr_shadow_levels_free(tsr_shadow_levels *levels) {
    tsr_free(levels->cells);
    tsr_free(levels->rims);
    tsr_free(levels->ranges);
    *levels = (tsr_shadow_levels){0};
}
