/* The built-in shapes. Each is centred on the origin, with +Y as its axis. */
#ifndef TSR_GEOMETRY_SHAPES_H
#define TSR_GEOMETRY_SHAPES_H

#include "base/arena.h"
#include "geometry/geometry.h"

typedef enum tsr_shape_type {
    TSR_SHAPE_BOX,
    TSR_SHAPE_PLANE,
    TSR_SHAPE_SPHERE,
    TSR_SHAPE_CYLINDER,
    TSR_SHAPE_CONE,
    TSR_SHAPE_TORUS,
    TSR_SHAPE_GRID, /* this and the next are lines: see guides.h */
    TSR_SHAPE_AXES,
} tsr_shape_type;

/* Sizes are positive. The box and the plane have sides of 1, and use none of them. */
typedef struct tsr_shape {
    tsr_shape_type type;
    double radius; /* of a torus: to the middle of its tube */
    double height, tube_radius;
    int segments;  /* around the axis: from 3 to TSR_MAX_SEGMENTS */
    int divisions; /* of a grid */
} tsr_shape;

/* Makes triangles with unit normals and one UV set, in `arena`. Vertices that meet at a seam have
 * equal positions, so all but the plane are watertight. Safe to call from any thread. */
bool tsr_shape_build(const tsr_shape *shape, tsr_arena *arena, tsr_geometry *geometry, tsr_error *err);

/* Gives a geometry of triangles these counts, and room in `arena` for all that a shape has. */
bool tsr_shape_reserve(size_t vertex_count, size_t triangle_count, tsr_arena *arena, tsr_geometry *geometry,
                       tsr_error *err);

#endif
