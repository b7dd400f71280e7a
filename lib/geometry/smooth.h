/* Averaging a direction over the triangles around each vertex: the work that normals and tangents
 * share. Vertices with equal keys are one *site*. The triangle corners at a site fall into *fans*,
 * joined along shared edges, and each fan has one average. A vertex that lies in several fans is
 * split. Time and memory are linear, and the result does not depend on the thread count. */
#ifndef TSR_GEOMETRY_SMOOTH_H
#define TSR_GEOMETRY_SMOOTH_H

#include "base/arena.h"
#include "base/maths.h"
#include "geometry/geometry.h"
#include "geometry/weld.h"

/* Triangles join only within their group, and in the flat one only if they lie in one plane. */
#define TSR_DEFAULT_GROUP 0u
#define TSR_FLAT_GROUP UINT32_MAX

/* Keeps an edge of exactly the limiting angle smooth all along, however its positions were rounded. */
#define TSR_COSINE_SLACK 1e-6

/* What one corner of a triangle adds to its fan. */
typedef struct tsr_corner {
    uint32_t vertex, next, previous; /* given: the triangle's vertices, starting here */
    uint32_t group;                  /* given */
    float sign;                      /* the fourth number of the result */
    tsr_vec3 direction;              /* of length 1 */
    tsr_vec3 facing;                 /* of length 1; decides which corners join */
    double weight; /* 0 for a degenerate corner, whose direction serves only if its site has no other */
} tsr_corner;

typedef struct tsr_smoothing {
    tsr_weld_key key;
    /* Fills in corners, each by itself. Called from several threads. */
    void (*measure)(const struct tsr_smoothing *smoothing, tsr_corner *corners, uint32_t count);
    const tsr_geometry *geometry; /* for `measure` */
    const float *uvs;             /* for `measure` */
    const uint32_t *groups;       /* for each triangle; NULL for TSR_DEFAULT_GROUP */
    double least_cosine;          /* between the facings of two corners that join */
    bool joins_without_edge;      /* a site whose facings are all close is one fan, connected or not */
    int width;                    /* floats in each result: 3, or 4 with the sign */
} tsr_smoothing;

/* Sets *averages to an array with a unit direction for each vertex that a triangle uses. New arrays
 * come from `arena`, and indices change in place. On failure the geometry is as it was. */
bool tsr_geometry_smooth(tsr_geometry *geometry, const tsr_smoothing *smoothing, int threads,
                         tsr_arena *arena, float **averages, tsr_error *err);

static inline tsr_vec3 tsr_geometry_edge(const tsr_geometry *geometry, size_t from, size_t to) {
    return tsr_v3_sub(tsr_v3_from_floats(geometry->positions + 3 * to),
                      tsr_v3_from_floats(geometry->positions + 3 * from));
}

/* The angle in radians, to 1.2e-5, whose sine and cosine are in this ratio; the sine is positive.
 * Abramowitz and Stegun 4.4.47, as atan(s / c) = pi / 4 + atan((s - c) / (s + c)). The constant is
 * the polynomial's own value at 1, so that a sliver's angle tends to 0. */
static inline double tsr_corner_angle(double sine, double cosine) {
    const double c = fabs(cosine), x = (sine - c) / (sine + c), xx = x * x;
    const double acute =
        0.78540961 +
        x * (0.9998660 + xx * (-0.3302995 + xx * (0.1801410 + xx * (-0.0851330 + xx * 0.0208351))));
    return TSR_PI / 2 - copysign(TSR_PI / 2 - acute, cosine);
}

#endif
