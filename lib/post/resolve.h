/* Kernel. From a tile's sample colours to its part of the picture. */
#ifndef TSR_POST_RESOLVE_H
#define TSR_POST_RESOLVE_H

#include "shade/colors.h"

#define tsr_resolve_tile TSR_KERNEL(tsr_resolve_tile)

/* Exposes each sample, puts the background behind it and clamps it; averages samples, and then
 * supersampled pixels; and writes 8-bit sRGB. `rect` is before supersampling is undone. */
void tsr_resolve_tile(const tsr_tile_colors *colors, tsr_rect rect, const tsr_output *output,
                      uint8_t *pixels);

#endif
