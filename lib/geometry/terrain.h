/* Height fields. The result does not depend on the thread count. */
#ifndef TSR_GEOMETRY_TERRAIN_H
#define TSR_GEOMETRY_TERRAIN_H

#include "base/arena.h"
#include "geometry/geometry.h"
#include "image/heights.h"

typedef struct tsr_terrain {
    double size[2]; /* along X and Z; NAN for the image's proportions, with a longer side of 1 */
    double height;  /* of white; NAN to suit the size */
    int segments;   /* along the image's longer side; 0 to suit the image */
} tsr_terrain;

/* A grid in `arena` that lies and is mapped as the plane is, with unit normals. The image's corner pixels
 * are at its corners, and black is at Y = 0. */
bool tsr_terrain_build(const tsr_heights *map, tsr_terrain terrain, int threads, tsr_arena *arena,
                       tsr_geometry *geometry, tsr_error *err);

#endif
