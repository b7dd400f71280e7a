/* Some of a pose's draws in a bounding-volume tree, which each tile walks for itself. */
#ifndef TSR_RASTER_DRAW_TREE_H
#define TSR_RASTER_DRAW_TREE_H

#include "geometry/bvh.h"
#include "scene/pose.h"

/* Zeroed, a tree is empty. Between updates it may be read from any thread. */
typedef struct tsr_draw_tree {
    const tsr_draw *draws; /* the pose's; bvh.items holds indices into them, one to a leaf */
    size_t count;
    bool has_glass;
    float widest_stroke;
    tsr_vec3 origin; /* the world position that the boxes are relative to */
    tsr_bvh bvh;

    uint64_t list_revision; /* of the pose, when the tree was shaped */
    tsr_bounds *bounds;     /* of each leaf */
    uint32_t *leaves;       /* of each draw that the tree holds, if any draws move */
    int refits;
    double bulk_when_shaped;
} tsr_draw_tree;

/* Makes the tree hold the pose's blended draws, or all the others. False when memory runs out. */
bool tsr_draw_tree_update(tsr_draw_tree *tree, const tsr_pose *pose, bool blended);

void tsr_draw_tree_free(tsr_draw_tree *tree);

#endif
