/* Tangents for normal maps. Different geometries may be worked on at once, each with its own arena. */
#ifndef TSR_GEOMETRY_TANGENTS_H
#define TSR_GEOMETRY_TANGENTS_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* Gives tangents to a geometry that has the UV set. It may split vertices, and never reorders
 * triangles. New arrays come from `arena`. */
bool tsr_geometry_add_tangents(tsr_geometry *geometry, int uv_set, tsr_arena *arena, tsr_error *err);

#endif
