/* Deciding what became of each pixel. */
#ifndef TSR_COMPARE_PIXEL_MAP_H
#define TSR_COMPARE_PIXEL_MAP_H

#include "compare/kernels.h"

/* Resizes and fills in the map, and sums up the pixels that both pictures have. */
bool tsr_map_pixels(const tsr_pair *pair, const tsr_compare_options *options,
                    const tsr_compare_kernels *kernels, tsr_pixel_map *map, tsr_tally *tally, tsr_error *err);

#endif
