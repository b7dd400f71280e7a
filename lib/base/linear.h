/* Vectors, rotations, affine maps and boxes, in doubles. Everything here is pure. */
#ifndef TSR_BASE_LINEAR_H
#define TSR_BASE_LINEAR_H

#include <math.h>
#include <stdbool.h>

typedef union tsr_vec3 {
    struct {
        double x, y, z;
    };
    double at[3];
} tsr_vec3;

typedef struct tsr_quat {
    double x, y, z, w;
} tsr_quat;

/* Acts on column vectors: m[row][column], with the translation in column 3. */
typedef struct tsr_affine {
    double m[3][4];
} tsr_affine;

/* Empty when min.x > max.x. */
typedef struct tsr_box {
    tsr_vec3 min, max;
} tsr_box;

static inline tsr_vec3 tsr_v3(double x, double y, double z) {
    return (tsr_vec3){{x, y, z}};
}
static inline tsr_vec3 tsr_v3_from_floats(const float *xyz) {
    return tsr_v3(xyz[0], xyz[1], xyz[2]);
}
static inline tsr_vec3 tsr_v3_add(tsr_vec3 a, tsr_vec3 b) {
    return tsr_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline tsr_vec3 tsr_v3_sub(tsr_vec3 a, tsr_vec3 b) {
    return tsr_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline tsr_vec3 tsr_v3_scale(tsr_vec3 a, double factor) {
    return tsr_v3(a.x * factor, a.y * factor, a.z * factor);
}
static inline double tsr_v3_dot(tsr_vec3 a, tsr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline tsr_vec3 tsr_v3_cross(tsr_vec3 a, tsr_vec3 b) {
    return tsr_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double tsr_v3_length(tsr_vec3 a) {
    return sqrt(tsr_v3_dot(a, a));
}
/* The zero vector stays zero. */
static inline tsr_vec3 tsr_v3_unit(tsr_vec3 a) {
    const double length = tsr_v3_length(a);
    return length > 0 ? tsr_v3(a.x / length, a.y / length, a.z / length) : a;
}

static inline tsr_vec3 tsr_affine_column(const tsr_affine *a, int column) {
    return tsr_v3(a->m[0][column], a->m[1][column], a->m[2][column]);
}
static inline tsr_vec3 tsr_affine_row(const tsr_affine *a, int row) {
    return tsr_v3(a->m[row][0], a->m[row][1], a->m[row][2]);
}
static inline tsr_vec3 tsr_affine_direction(const tsr_affine *a, tsr_vec3 v) {
    return tsr_v3(tsr_v3_dot(tsr_affine_row(a, 0), v), tsr_v3_dot(tsr_affine_row(a, 1), v),
                  tsr_v3_dot(tsr_affine_row(a, 2), v));
}
static inline tsr_vec3 tsr_affine_point(const tsr_affine *a, tsr_vec3 p) {
    return tsr_v3_add(tsr_affine_direction(a, p), tsr_affine_column(a, 3));
}

tsr_affine tsr_affine_identity(void);
tsr_affine tsr_affine_from_columns(tsr_vec3 x, tsr_vec3 y, tsr_vec3 z, tsr_vec3 translation);
/* Ry * Rx * Rz, from angles in degrees. */
tsr_affine tsr_affine_from_angles(tsr_vec3 degrees);
/* The quaternion need not have length 1, but must not be zero. */
tsr_affine tsr_affine_from_quat(tsr_quat q);
/* a * b: b acts first. */
tsr_affine tsr_affine_multiply(const tsr_affine *a, const tsr_affine *b);
double tsr_affine_determinant(const tsr_affine *a);
/* The map for normals: the inverse transpose times a positive factor. It exists for flat maps too. */
tsr_affine tsr_affine_for_normals(const tsr_affine *a);

tsr_box tsr_box_empty(void);
static inline bool tsr_box_is_empty(const tsr_box *box) {
    return !(box->min.x <= box->max.x);
}
static inline tsr_vec3 tsr_box_center(const tsr_box *box) {
    return tsr_v3_scale(tsr_v3_add(box->min, box->max), 0.5);
}
/* Corners count from 0 to 7. */
static inline tsr_vec3 tsr_box_corner(const tsr_box *box, int corner) {
    return tsr_v3(corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                  corner & 4 ? box->max.z : box->min.z);
}
void tsr_box_add_point(tsr_box *box, tsr_vec3 point);
void tsr_box_add_box(tsr_box *box, const tsr_box *other);
/* The smallest box around the image of `box`. */
tsr_box tsr_box_transform(const tsr_box *box, const tsr_affine *a);

#endif
