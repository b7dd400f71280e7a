/* The polygons of a joined mesh, and how they meet: what subdivision starts from. */
#ifndef TSR_GEOMETRY_CAGE_H
#define TSR_GEOMETRY_CAGE_H

#include "geometry/joined.h"

#define TSR_NO_TWIN UINT32_MAX

/* A corner also stands for the edge from it to the next corner of its face. */
typedef struct tsr_cage_corner {
    uint32_t vertex; /* of the joined mesh */
    uint32_t point;  /* the same for all the corners that meet */
    uint32_t face;
    uint32_t twin; /* the same edge run the other way, if exactly these two share it */
} tsr_cage_corner;

typedef struct tsr_cage_face {
    uint32_t first, count; /* of corners: at least 3 */
    uint32_t part;
} tsr_cage_face;

/* Faces are in the order of their parts. Zeroed, it is empty. */
typedef struct tsr_cage {
    TSR_LIST(tsr_cage_corner) corners;
    TSR_LIST(tsr_cage_face) faces;
    size_t point_count;
} tsr_cage;

/* Open edges are joined where their ends have equal positions. In a mesh that has no `face_points`, two
 * triangles that look like a quad become one. The caller frees the cage, also after a failure. */
bool tsr_cage_build(const tsr_joined *joined, int threads, tsr_cage *cage, tsr_error *err);

void tsr_cage_free(tsr_cage *cage);

/* Of length 1, or 0 for a face with no area. */
tsr_vec3 tsr_cage_face_normal(const tsr_cage *cage, const tsr_joined *joined, uint32_t face);

/* Whether the UVs or colours differ between the two sides of an edge that has a twin. */
bool tsr_cage_is_seam(const tsr_cage *cage, const tsr_joined *joined, uint32_t corner);

static inline uint32_t tsr_cage_next(const tsr_cage *cage, uint32_t corner) {
    const tsr_cage_face *face = &cage->faces.items[cage->corners.items[corner].face];
    return corner + 1 < face->first + face->count ? corner + 1 : face->first;
}

static inline uint32_t tsr_cage_previous(const tsr_cage *cage, uint32_t corner) {
    const tsr_cage_face *face = &cage->faces.items[cage->corners.items[corner].face];
    return corner > face->first ? corner - 1 : corner + face->count - 1;
}

#endif
