/* Giving a geometry UVs and colours that belong to the corners of its faces. */
#ifndef TSR_GEOMETRY_CORNER_VALUES_H
#define TSR_GEOMETRY_CORNER_VALUES_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* Zeroed, it leaves an attribute as it is. */
typedef struct tsr_corner_values {
    const float *values;
    const uint32_t *picks; /* for each corner, the number of its value */
} tsr_corner_values;

/* Splits the vertices whose corners pick different values, changing the indices in place. The geometry has
 * no tangents and at most one set of UVs. New arrays come from `arena`. */
bool tsr_geometry_set_corner_values(tsr_geometry *geometry, tsr_corner_values uvs, tsr_corner_values colors,
                                    tsr_arena *arena, tsr_error *err);

#endif
