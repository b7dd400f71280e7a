/* Turning lists, strips and fans of indices into triangles. */
#ifndef TSR_GEOMETRY_TOPOLOGY_H
#define TSR_GEOMETRY_TOPOLOGY_H

#include "base/arena.h"
#include "geometry/geometry.h"

typedef enum tsr_topology { TSR_TRIANGLE_LIST, TSR_TRIANGLE_STRIP, TSR_TRIANGLE_FAN } tsr_topology;

/* How many triangles `count` indices make. */
static inline size_t tsr_topology_triangles(tsr_topology topology, size_t count) {
    return topology == TSR_TRIANGLE_LIST ? count / 3 : count < 3 ? 0 : count - 2;
}

/* Where a triangle's corner stands among the indices: glTF 2.0, section 3.7.2.1. */
static inline size_t tsr_topology_place(tsr_topology topology, size_t triangle, size_t corner) {
    if (topology == TSR_TRIANGLE_LIST) return 3 * triangle + corner;
    if (topology == TSR_TRIANGLE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

/* Sets the geometry's triangles, all wound as the first is, from `count` valid indices; NULL stands
 * for 0, 1, 2 and so on. Indices that complete no triangle are dropped. The geometry keeps a list's
 * `indices` as its own; any other array comes from `arena`. */
bool tsr_geometry_set_triangles(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                size_t count, tsr_arena *arena, tsr_error *err);

#endif
