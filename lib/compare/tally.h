/* Sorting a row's pixels into same, tolerated and different. For kernels. */
#ifndef TSR_COMPARE_TALLY_H
#define TSR_COMPARE_TALLY_H

#include "base/lanes.h"
#include "compare/kernels.h"

#define tsr_tally_row TSR_KERNEL(tsr_tally_row)

/* Fills in the first `count` pixels of row `y` of the map, passing over those marked as ignored or
 * anti-aliased, and sums up the others. `tolerated` is from 0 to 255. */
tsr_tally tsr_tally_row(const tsr_pair *pair, int y, int count, int tolerated, const tsr_pixel_map *map);

#endif
