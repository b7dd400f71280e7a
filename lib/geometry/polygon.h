/* Cutting polygons into triangles. */
#ifndef TSR_GEOMETRY_POLYGON_H
#define TSR_GEOMETRY_POLYGON_H

#include "base/arena.h"
#include "geometry/geometry.h"

#include <stdint.h>

/* Room that one thread uses for polygon after polygon. Zeroed, it is ready. */
typedef struct tsr_polygon_cutter {
    TSR_LIST(uint32_t) triangles; /* the result: 3 for each triangle, counting the polygon's corners from 0 */
    TSR_LIST(struct tsr_polygon_corner) corners;
    bool makes_fans; /* whatever the outline, for polygons that will be put together again */
} tsr_polygon_cutter;

/* Cuts a polygon of 3 or more `vertices`, which index `positions`, into count - 2 triangles of its own
 * winding. It may be concave and need not be flat. A convex one becomes a fan from its first corner. */
bool tsr_polygon_cut(tsr_polygon_cutter *cutter, const float *positions, const uint32_t *vertices,
                     uint32_t count, tsr_error *err);

void tsr_polygon_cutter_free(tsr_polygon_cutter *cutter);

/* Joins the triangles of a fan in a geometry's `face_points`. */
static inline void tsr_mark_polygon(uint32_t *fan, size_t corner_count) {
    for (size_t triangle = 1; triangle + 2 < corner_count; triangle++)
        fan[3 * triangle] = TSR_SAME_FACE;
}

#endif
