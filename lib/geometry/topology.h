/* Turning lists, strips, loops and fans of indices into triangles, lines or points. */
#ifndef TSR_GEOMETRY_TOPOLOGY_H
#define TSR_GEOMETRY_TOPOLOGY_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* glTF 2.0, section 3.7.2.1. */
typedef enum tsr_topology {
    TSR_TRIANGLE_LIST,
    TSR_TRIANGLE_STRIP,
    TSR_TRIANGLE_FAN,
    TSR_LINE_LIST,
    TSR_LINE_STRIP,
    TSR_LINE_LOOP,
    TSR_POINT_LIST,
} tsr_topology;

static inline tsr_primitive_type tsr_topology_type(tsr_topology topology) {
    return topology == TSR_POINT_LIST ? TSR_POINTS : topology >= TSR_LINE_LIST ? TSR_LINES : TSR_TRIANGLES;
}

static inline size_t tsr_topology_corners(tsr_topology topology) {
    return 3 - (size_t)tsr_topology_type(topology);
}

/* Whether each primitive has indices of its own. */
static inline bool tsr_topology_is_list(tsr_topology topology) {
    return topology == TSR_TRIANGLE_LIST || topology == TSR_LINE_LIST || topology == TSR_POINT_LIST;
}

/* How many primitives `count` indices make. */
size_t tsr_topology_primitives(tsr_topology topology, size_t count);

/* Writes the corners of each primitive in turn, with triangles all wound as the first is. NULL `indices`
 * stand for 0, 1, 2 and so on. */
void tsr_topology_unroll(tsr_topology topology, const uint32_t *indices, size_t count, uint32_t *corners);

/* Sets the geometry's type and primitives from `count` valid indices, or NULL as above. Indices that
 * complete no primitive are dropped. The geometry keeps a list's `indices` as its own; any other array
 * comes from `arena`. */
bool tsr_geometry_set_primitives(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                 size_t count, tsr_arena *arena, tsr_error *err);

#endif
