/* Moving a mesh's surface by a height map. The result does not depend on the thread count. */
#ifndef TSR_GEOMETRY_DISPLACE_H
#define TSR_GEOMETRY_DISPLACE_H

#include "geometry/joined.h"
#include "image/heights.h"

/* Lengths are in the mesh's own units. */
typedef struct tsr_displacement {
    double height; /* from black to white; NAN to suit the size of the meshes */
    double middle; /* the value that does not move, from 0 to 1 */
    double uv_scale[2];
    double edge_length; /* the most that is left; NAN to suit the map */
} tsr_displacement;

/* Refines meshes that have normals, moves their vertices along those, and gives them new unit normals.
 * Vertices at one position move together. The map repeats only if the first UV set goes outside it. */
bool tsr_displace(tsr_joined *meshes, size_t count, const tsr_heights *map, tsr_displacement how, int threads,
                  tsr_error *err);

#endif
