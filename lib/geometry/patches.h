/* Turning NURBS surfaces into triangles. The result does not depend on the thread count. */
#ifndef TSR_GEOMETRY_PATCHES_H
#define TSR_GEOMETRY_PATCHES_H

#include "base/arena.h"
#include "geometry/geometry.h"
#include "geometry/nurbs.h"

/* Cuts each piece of at least one surface into `segments` x `segments` cells; 0 suits their number. Where
 * the edges of surfaces lie on one curve they get the same vertices, however each runs along it. The geometry
 * has unit normals and UVs, in `arena`. */
bool tsr_patches_build(const tsr_nurbs *surfaces, size_t count, int segments, int threads, tsr_arena *arena,
                       tsr_geometry *geometry, tsr_error *err);

#endif
