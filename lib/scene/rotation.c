#include "scene/rotation.h"

#include "base/maths.h"

tsr_quat tsr_quat_from_angles(tsr_vec3 angles) {
    tsr_vec3 s, c;
    for (int axis = 0; axis < 3; axis++) {
        s.at[axis] = tsr_sin_degrees(angles.at[axis] / 2);
        c.at[axis] = tsr_cos_degrees(angles.at[axis] / 2);
    }
    return (tsr_quat){s.x * c.y * c.z + c.x * s.y * s.z, c.x * s.y * c.z - s.x * c.y * s.z,
                      c.x * c.y * s.z - s.x * s.y * c.z, c.x * c.y * c.z + s.x * s.y * s.z};
}

/* Y is found with Z undone, so it makes up for whatever Z is where the two share an axis. */
tsr_vec3 tsr_angles_of(const tsr_affine *rotation) {
    const double(*m)[4] = rotation->m;
    const double z = tsr_atan2_degrees(m[1][0], m[1][1]), sine = tsr_sin_degrees(z),
                 cosine = tsr_cos_degrees(z);
    return tsr_v3(tsr_atan2_degrees(-m[1][2], sqrt(m[1][0] * m[1][0] + m[1][1] * m[1][1])),
                  tsr_atan2_degrees(m[2][1] * sine - m[2][0] * cosine, m[0][0] * cosine - m[0][1] * sine), z);
}
