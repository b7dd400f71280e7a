/* Cutting triangles into smaller ones that cover the same surface. */
#ifndef TSR_GEOMETRY_BISECT_H
#define TSR_GEOMETRY_BISECT_H

#include "geometry/joined.h"

/* Halves edges until none is longer than `length`. An edge is cut by its ends alone, so triangles that met
 * still do. The new triangles' tsr_joined_burden() is taken from *allowance; if that is too little, it fails
 * with TSR_ERR_LIMIT before it makes them. The result does not depend on `threads`. */
bool tsr_bisect(tsr_joined *mesh, double length, double *allowance, int threads, tsr_error *err);

#endif
