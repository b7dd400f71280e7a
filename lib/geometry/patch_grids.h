/* What the two halves of tessellation share: a grid of vertices on each piece (patches.c), and closing the
 * gaps between the grids (stitch.c). */
#ifndef TSR_GEOMETRY_PATCH_GRIDS_H
#define TSR_GEOMETRY_PATCH_GRIDS_H

#include "base/arena.h"
#include "geometry/nurbs.h"

#include <stdint.h>

typedef struct tsr_grid_vertex {
    float position[3], normal[3], uv[2];
} tsr_grid_vertex;

/* A vertex that one cell gets on a side, because a neighbouring surface has one there. */
typedef struct tsr_stitch {
    size_t cell;  /* counted as vertices are, by its first */
    double place; /* around the cell: the number of the side, and the fraction of it */
    tsr_grid_vertex vertex;
} tsr_stitch;

typedef struct tsr_patch_grids {
    TSR_LIST(tsr_nurbs_piece) pieces;
    size_t segments;
    tsr_vec3 origin;
    double tolerance;              /* points that are nearer are one */
    tsr_grid_vertex *vertices;     /* piece by piece, and row by row */
    TSR_LIST(tsr_stitch) stitches; /* in the order of their cells and places */
} tsr_patch_grids;

/* A cell's corners as steps along u and v, counter-clockwise from the front. Each starts a side. */
static const uint8_t TSR_CELL_CORNERS[5][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}};

static inline size_t tsr_grid_size(const tsr_patch_grids *grids) {
    return (grids->segments + 1) * (grids->segments + 1);
}

static inline size_t tsr_cell_vertex(const tsr_patch_grids *grids, size_t cell, size_t corner) {
    return cell + TSR_CELL_CORNERS[corner][0] + TSR_CELL_CORNERS[corner][1] * (grids->segments + 1);
}

/* The surface at some steps along u and v from a vertex, with its position from the origin. */
tsr_surface_point tsr_grid_point(const tsr_patch_grids *grids, size_t vertex, double across, double down);

tsr_grid_vertex tsr_grid_vertex_from(tsr_surface_point point);

/* Gives the vertices that meet one position, and lists the stitches. False when memory runs out. */
bool tsr_stitch_grids(tsr_patch_grids *grids);

#endif
