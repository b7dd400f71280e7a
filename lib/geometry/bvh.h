/* A wide bounding-volume tree, over the triangles of a mesh or the draws of a frame. Its shape only
 * steers culling and never changes a pixel. */
#ifndef TSR_GEOMETRY_BVH_H
#define TSR_GEOMETRY_BVH_H

#include "base/linear.h"
#include "base/memory.h"

#include <stdint.h>

/* The widest vector, so that one operation tests all the children of a node. */
enum { TSR_BVH_WIDTH = 16 };

/* Set in a child that numbers a leaf and not a node. */
#define TSR_BVH_LEAF 0x80000000u

typedef struct tsr_bounds {
    float min[3], max[3];
} tsr_bounds;

typedef struct tsr_bvh_node {
    _Alignas(TSR_ALIGNMENT) float center[3][TSR_BVH_WIDTH];
    float extent[3][TSR_BVH_WIDTH]; /* half sizes, rounded up */
    uint32_t child[TSR_BVH_WIDTH];
    int child_count;
    tsr_bounds bounds;
} tsr_bvh_node;

/* Zeroed, a tree is empty. Node 0 is the root, and children stand after their parents. */
typedef struct tsr_bvh {
    TSR_LIST(tsr_bvh_node) nodes;
    uint32_t *items;                /* the item numbers, leaf by leaf */
    TSR_LIST(uint32_t) leaf_starts; /* where each leaf begins in `items`, and then their end */
} tsr_bvh;

/* Shapes an empty tree over `count` >= 1 items with finite centres, with at most `leaf_size` to a
 * leaf. False when memory runs out. Its boxes are unset until tsr_bvh_fit(). Inside an OpenMP
 * parallel region, idle threads help. */
bool tsr_bvh_build(tsr_bvh *bvh, const float (*centers)[3], uint32_t count, uint32_t leaf_size);

/* Sets every box from those of the leaves, and keeps the shape. */
void tsr_bvh_fit(tsr_bvh *bvh, const tsr_bounds *leaf_bounds);

void tsr_bvh_free(tsr_bvh *bvh);

static inline size_t tsr_bvh_leaf_count(const tsr_bvh *bvh) {
    return bvh->leaf_starts.count - 1;
}

static inline tsr_bounds tsr_bounds_empty(void) {
    return (tsr_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void tsr_bounds_add(tsr_bounds *bounds, const float *point) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = point[axis] < bounds->min[axis] ? point[axis] : bounds->min[axis];
        bounds->max[axis] = point[axis] > bounds->max[axis] ? point[axis] : bounds->max[axis];
    }
}

#endif
