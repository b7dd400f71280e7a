/* Unit vectors as both mesh compressions store them: Cigolle et al. 2014, "A Survey of Efficient
 * Representations for Independent Unit Vectors". */
#ifndef TSR_IMPORT_GLTF_OCTAHEDRAL_H
#define TSR_IMPORT_GLTF_OCTAHEDRAL_H

#include "base/linear.h"

/* x and y run from -1 to 1. The corners of that square fold down to -Z. */
static inline tsr_vec3 gltf_unfold_octahedron(double x, double y) {
    const double z = 1 - fabs(x) - fabs(y);
    return tsr_v3_unit(z >= 0 ? tsr_v3(x, y, z)
                              : tsr_v3(copysign(1 - fabs(y), x), copysign(1 - fabs(x), y), z));
}

#endif
