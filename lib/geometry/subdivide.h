/* Catmull-Clark subdivision of meshes. The result does not depend on the thread count. */
#ifndef TSR_GEOMETRY_SUBDIVIDE_H
#define TSR_GEOMETRY_SUBDIVIDE_H

#include "geometry/joined.h"

typedef struct tsr_subdivision {
    int levels;    /* at least 1 */
    double crease; /* degrees: sharper edges stay sharp */
} tsr_subdivision;

/* Gives the meshes new triangles and unit normals. Borders and creases become B-splines, whose corners stay.
 * UVs and colours are smooth too, but their seams stay where they are. If all the meshes together would pass
 * TSR_MAX_MADE_TRIANGLES, it fails before it subdivides any. */
bool tsr_subdivide(tsr_joined *meshes, size_t count, tsr_subdivision how, int threads, tsr_error *err);

#endif
