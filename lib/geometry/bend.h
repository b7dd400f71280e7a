/* Morphing and skinning the vertices of a geometry that has a rig. */
#ifndef TSR_GEOMETRY_BEND_H
#define TSR_GEOMETRY_BEND_H

#include "base/quad.h"
#include "geometry/geometry.h"

typedef struct tsr_joint_matrix {
    quad columns[4];
} tsr_joint_matrix;

typedef struct tsr_bend {
    const double *weights;          /* one for each morph target; NULL for no morphing */
    const tsr_joint_matrix *joints; /* NULL for no skinning */
} tsr_bend;

/* Writes vertices `first` to `end` of `bent`, whose arrays `rest` has too. Skinning takes in the
 * origin of `rest`. Every float stays finite. Different vertices may be bent at once. */
void tsr_bend_vertices(const tsr_geometry *rest, const tsr_bend *bend, size_t first, size_t end,
                       const tsr_geometry *bent);

#endif
