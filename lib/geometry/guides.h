/* The built-in shapes that are made of lines. Their arrays are in `arena`. */
#ifndef TSR_GEOMETRY_GUIDES_H
#define TSR_GEOMETRY_GUIDES_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* The square of side 1 around the origin in XZ, with so many cells along a side. */
bool tsr_grid_build(int divisions, tsr_arena *arena, tsr_geometry *geometry, tsr_error *err);

/* From the origin to 1 on X, Y and Z, in red, green and blue. */
bool tsr_axes_build(tsr_arena *arena, tsr_geometry *geometry, tsr_error *err);

#endif
