/* The edges of a triangle mesh, and lines along some of them. Safe to call from any thread. */
#ifndef TSR_GEOMETRY_EDGES_H
#define TSR_GEOMETRY_EDGES_H

#include "geometry/made.h"

/* The second wing of an edge that does not have exactly two triangles. */
#define TSR_NO_WING UINT32_MAX

/* Vertices of the geometry. A wing is the third corner of a triangle beside the edge. */
typedef struct tsr_edge {
    uint32_t ends[2], wings[2];
} tsr_edge;

/* Its owner passes `items` to tsr_free(). */
typedef TSR_LIST(tsr_edge) tsr_edges;

/* Fills an empty list with each edge once, joining vertices that have the same position. The list also serves
 * the geometry when it is bent. False when memory runs out. */
bool tsr_find_edges(const tsr_geometry *triangles, tsr_edges *edges);

typedef enum tsr_edge_kind {
    TSR_ALL_EDGES,
    TSR_CREASES,    /* sharp edges, and borders */
    TSR_SILHOUETTE, /* the others, where the surface turns away from the eye */
} tsr_edge_kind;

typedef struct tsr_edge_choice {
    tsr_edge_kind kind;
    double crease_cosine; /* the normals beside a sharp edge have a lower one */
    tsr_vec3 eye;         /* among the geometry's positions, times `eye_weight`, which is 0 for a direction */
    double eye_weight;
} tsr_edge_choice;

/* Replaces `lines`, which borrow the positions of `triangles`. False when memory runs out. */
bool tsr_trace_edges(const tsr_geometry *triangles, const tsr_edges *edges, const tsr_edge_choice *choice,
                     tsr_made *lines);

#endif
