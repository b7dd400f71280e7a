#include "base/linear.h"

#include "base/maths.h"

tsr_affine tsr_affine_identity(void) {
    return (tsr_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

tsr_affine tsr_affine_from_columns(tsr_vec3 x, tsr_vec3 y, tsr_vec3 z, tsr_vec3 translation) {
    return (tsr_affine){
        {{x.x, y.x, z.x, translation.x}, {x.y, y.y, z.y, translation.y}, {x.z, y.z, z.z, translation.z}}};
}

static tsr_affine rotation_about(int axis, double degrees) {
    tsr_affine rotation = tsr_affine_identity();
    if (degrees == 0) return rotation;
    const int from = (axis + 1) % 3, to = (axis + 2) % 3;
    rotation.m[from][from] = rotation.m[to][to] = tsr_cos_degrees(degrees);
    rotation.m[to][from] = tsr_sin_degrees(degrees);
    rotation.m[from][to] = -rotation.m[to][from];
    return rotation;
}

tsr_affine tsr_affine_from_angles(tsr_vec3 degrees) {
    const tsr_affine x = rotation_about(0, degrees.x), y = rotation_about(1, degrees.y);
    const tsr_affine z = rotation_about(2, degrees.z), xz = tsr_affine_multiply(&x, &z);
    return tsr_affine_multiply(&y, &xz);
}

tsr_affine tsr_affine_from_quat(tsr_quat q) {
    const double s = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (tsr_affine){{
        {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y - q.z * q.w), s * (q.x * q.z + q.y * q.w), 0},
        {s * (q.x * q.y + q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z - q.x * q.w), 0},
        {s * (q.x * q.z - q.y * q.w), s * (q.y * q.z + q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y), 0},
    }};
}

tsr_affine tsr_affine_multiply(const tsr_affine *a, const tsr_affine *b) {
    tsr_affine product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            product.m[row][column] = tsr_v3_dot(tsr_affine_row(a, row), tsr_affine_column(b, column));
        product.m[row][3] += a->m[row][3];
    }
    return product;
}

double tsr_affine_determinant(const tsr_affine *a) {
    return tsr_v3_dot(tsr_affine_row(a, 0), tsr_v3_cross(tsr_affine_row(a, 1), tsr_affine_row(a, 2)));
}

tsr_affine tsr_affine_for_normals(const tsr_affine *a) {
    const tsr_vec3 x = tsr_affine_column(a, 0), y = tsr_affine_column(a, 1), z = tsr_affine_column(a, 2);
    const tsr_vec3 yz = tsr_v3_cross(y, z), zx = tsr_v3_cross(z, x), xy = tsr_v3_cross(x, y);
    /* The cofactors, brought to a size near 1 so that they survive as floats. */
    const double size = sqrt(tsr_v3_dot(yz, yz) + tsr_v3_dot(zx, zx) + tsr_v3_dot(xy, xy));
    const double factor = size > 0 ? (tsr_v3_dot(x, yz) < 0 ? -1 : 1) / size : 0;
    return tsr_affine_from_columns(tsr_v3_scale(yz, factor), tsr_v3_scale(zx, factor),
                                   tsr_v3_scale(xy, factor), tsr_v3(0, 0, 0));
}

tsr_box tsr_box_empty(void) {
    return (tsr_box){tsr_v3(INFINITY, INFINITY, INFINITY), tsr_v3(-INFINITY, -INFINITY, -INFINITY)};
}

void tsr_box_add_point(tsr_box *box, tsr_vec3 point) {
    tsr_box_add_box(box, &(tsr_box){point, point});
}

void tsr_box_add_box(tsr_box *box, const tsr_box *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->min.at[axis] = TSR_MIN(other->min.at[axis], box->min.at[axis]);
        box->max.at[axis] = TSR_MAX(other->max.at[axis], box->max.at[axis]);
    }
}

tsr_box tsr_box_transform(const tsr_box *box, const tsr_affine *a) {
    if (tsr_box_is_empty(box)) return *box;
    tsr_box image = {tsr_affine_column(a, 3), tsr_affine_column(a, 3)};
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            const double low = a->m[row][axis] * box->min.at[axis],
                         high = a->m[row][axis] * box->max.at[axis];
            image.min.at[row] += TSR_MIN(low, high);
            image.max.at[row] += TSR_MAX(low, high);
        }
    }
    return image;
}
