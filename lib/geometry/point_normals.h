/* Normals for a cloud of points, so that a scan shows its form and not only its outline. */
#ifndef TSR_GEOMETRY_POINT_NORMALS_H
#define TSR_GEOMETRY_POINT_NORMALS_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* Fewer points are taken for markers, and not for a surface. */
enum { TSR_LEAST_CLOUD_POINTS = 1000 };

/* Gives each point the normal, of either sign, of the plane that fits its nearest neighbours. The clusters
 * must be built. Inside an OpenMP parallel region, idle threads help. */
bool tsr_geometry_add_point_normals(tsr_geometry *geometry, tsr_arena *arena, tsr_error *err);

#endif
