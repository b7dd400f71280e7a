/* From one form of a rotation to another. Angles are in degrees, and stand for Ry * Rx * Rz. Pure. */
#ifndef TSR_SCENE_ROTATION_H
#define TSR_SCENE_ROTATION_H

#include "base/linear.h"

tsr_quat tsr_quat_from_angles(tsr_vec3 angles);

/* Of a matrix that only rotates. */
tsr_vec3 tsr_angles_of(const tsr_affine *rotation);

#endif
