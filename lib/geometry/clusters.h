/* A geometry cut into small, compact runs of primitives: the unit that is culled and transformed.
 * Once built, clusters may be read from any thread. */
#ifndef TSR_GEOMETRY_CLUSTERS_H
#define TSR_GEOMETRY_CLUSTERS_H

#include "geometry/bvh.h"
#include "geometry/geometry.h"

/* A multiple of every vector width, and few enough that a byte numbers each corner. */
enum { TSR_CLUSTER_PRIMITIVES = 80, TSR_CLUSTER_VERTICES = 3 * TSR_CLUSTER_PRIMITIVES };

/* A vector may read past the end of `corners` and `coordinates`. Whatever depends on the positions has to
 * follow them in refit.c too. */
typedef struct tsr_clusters {
    tsr_bvh bvh;             /* its leaves are the clusters, and its items the geometry's primitives */
    uint8_t *corners[3];     /* each beside bvh.items: a vertex, counted within the cluster */
    uint32_t *vertex_starts; /* for each cluster, and then the total */
    float *coordinates;      /* for each cluster all x, all y, all z */
    tsr_box box;             /* around the positions in use, without the geometry's origin */
    bool flat;               /* square to an axis */
    bool convex;             /* known to be the whole surface of a convex solid */
} tsr_clusters;

/* For a geometry with at least one primitive; NULL when memory runs out. Inside an OpenMP parallel
 * region, idle threads help. */
tsr_clusters *tsr_clusters_build(const tsr_geometry *geometry);

/* Sets the tree's boxes, `box` and `flat` from the bounds of each cluster. */
void tsr_clusters_fit(tsr_clusters *clusters, const tsr_bounds *bounds);

/* Accepts NULL. */
void tsr_clusters_free(tsr_clusters *clusters);

/* The larger of `at_least` and the greatest dot product of `direction` with a position in use. */
double tsr_clusters_reach(const tsr_clusters *clusters, tsr_vec3 direction, double at_least);

#endif
