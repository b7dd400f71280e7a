/* Kernel. Shadows of lights that have a size. */
#ifndef TSR_SHADE_SHADOW_SOFT_H
#define TSR_SHADE_SHADOW_SOFT_H

#include "shade/batch.h"

#define tsr_fill_shadow_cells TSR_KERNEL(tsr_fill_shadow_cells)
#define tsr_fill_shadow_ranges TSR_KERNEL(tsr_fill_shadow_ranges)
#define tsr_soften_shadow TSR_KERNEL(tsr_soften_shadow)

/* Up to a penumbra of this radius in texels, the hard shadow is blurred enough. */
#define TSR_HARD_RADIUS 2.0f

/* Fills one row of a level from the level before it, or from the map. */
void tsr_fill_shadow_cells(tsr_shadow_map *map, int level, int row);

/* Fills one row from the level's cells, or the ranges of the level before it. Rows run from -1 to one past
 * the last. */
void tsr_fill_shadow_ranges(tsr_shadow_map *map, int level, int row);

/* The share of the light that reaches the fragments, given where they are in the map's clip space, after
 * any division, and what they would get from a light with no size. */
vf tsr_soften_shadow(const tsr_shadow_look_up *shadow, const tsr_fragments *f, const vf3 *place, vf hard);

#endif
