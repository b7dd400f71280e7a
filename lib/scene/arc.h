/* Ways from one value to another: straight, or over a sphere. Everything here is pure. */
#ifndef TSR_SCENE_ARC_H
#define TSR_SCENE_ARC_H

#include <stdbool.h>
#include <stddef.h>

void tsr_mix(const double *from, const double *to, double t, size_t width, double *out);

/* Scales `width` numbers to length 1. False, with nothing changed, if they have no direction. */
bool tsr_normalize(double *numbers, size_t width);

/* The slope at a key between two secants, with which a cubic overshoots neither neighbour. */
double tsr_slope_between(double before, double after);

/* Of length 1. A direction's last number is 0. */
typedef struct tsr_arc_point {
    double at[4];
    bool is_rotation; /* a quaternion, which is the same as its opposite */
} tsr_arc_point;

typedef struct tsr_arc_stop {
    tsr_arc_point point;
    double seconds; /* from the point beside it */
} tsr_arc_stop;

bool tsr_arc_is_empty(tsr_arc_point from, tsr_arc_point to);

/* The short way round, at a steady speed. */
tsr_arc_point tsr_slerp(tsr_arc_point from, tsr_arc_point to, double t);

/* As that, but bent so as to join smoothly the ways from `before` and on to `after`, which may be NULL. */
tsr_arc_point tsr_arc_spline(const tsr_arc_stop *before, tsr_arc_point from, tsr_arc_stop to,
                             const tsr_arc_stop *after, double t);

#endif
