/* Turning lists, strips and fans of indices into triangles. */
#ifndef TSR_GEOMETRY_TOPOLOGY_H
#define TSR_GEOMETRY_TOPOLOGY_H

#include "base/arena.h"
#include "geometry/geometry.h"

typedef enum tsr_topology { TSR_TRIANGLE_LIST, TSR_TRIANGLE_STRIP, TSR_TRIANGLE_FAN } tsr_topology;

/* Sets the geometry's triangles, all wound as the first is, from `count` valid indices; NULL stands
 * for 0, 1, 2 and so on. Indices that complete no triangle are dropped. The geometry keeps a list's
 * `indices` as its own; any other array comes from `arena`. */
bool tsr_geometry_set_triangles(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                size_t count, tsr_arena *arena, tsr_error *err);

#endif
