/* Normals for meshes that have none. Different geometries may be worked on at once, each with its
 * own arena. */
#ifndef TSR_GEOMETRY_NORMALS_H
#define TSR_GEOMETRY_NORMALS_H

#include "geometry/smooth.h"

/* Gives the geometry unit normals, weighted by corner angle and smooth across vertices at the same
 * position. It splits vertices where triangles meet at more than `crease_degrees`, changing the
 * indices in place, and never reorders triangles. New arrays come from `arena`. The result does not
 * depend on `threads`. */
bool tsr_geometry_add_normals(tsr_geometry *geometry, double crease_degrees, int threads, tsr_arena *arena,
                              tsr_error *err);

/* The same with a smoothing group for each triangle: see TSR_DEFAULT_GROUP. */
bool tsr_geometry_add_grouped_normals(tsr_geometry *geometry, const uint32_t *groups, double crease_degrees,
                                      int threads, tsr_arena *arena, tsr_error *err);

/* Reverses the normals if nearly all of them point against the winding of their triangles, as they do in
 * a file with clockwise faces. Either side would be lit from behind. */
void tsr_geometry_orient_normals(tsr_geometry *geometry);

#endif
