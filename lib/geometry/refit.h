/* The clusters of a geometry whose vertices move. They keep the triangles and the tree of the geometry
 * at rest, and have their own coordinates and boxes. */
#ifndef TSR_GEOMETRY_REFIT_H
#define TSR_GEOMETRY_REFIT_H

#include "geometry/clusters.h"

typedef struct tsr_refit {
    tsr_clusters clusters; /* not for tsr_clusters_free() */
    uint32_t *vertices;    /* the geometry's number for each vertex of each cluster */
    tsr_bounds *bounds;    /* of each cluster */
} tsr_refit;

/* `rest` has its clusters, and must outlive the refit. False when memory runs out; either way the caller
 * calls tsr_refit_free(). */
bool tsr_refit_init(tsr_refit *refit, const tsr_geometry *rest);

/* Moves clusters `first` to `end` to `positions`, after which one more float must be readable. Different
 * clusters may be moved at once. */
void tsr_refit_move(tsr_refit *refit, const float *positions, size_t first, size_t end);

/* Makes `clusters` fit to use, once they have all been moved. */
void tsr_refit_finish(tsr_refit *refit);

void tsr_refit_free(tsr_refit *refit);

#endif
