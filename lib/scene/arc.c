#include "scene/arc.h"

#include "base/maths.h"

#include <math.h>

/* A motion on the sphere, from some point. */
typedef struct heading {
    double along[4]; /* of length 1, or zero at rest */
    double speed;    /* in degrees a second */
} heading;

static double dot(const double *a, const double *b, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

void tsr_mix(const double *from, const double *to, double t, size_t width, double *out) {
    for (size_t i = 0; i < width; i++)
        out[i] = from[i] + (to[i] - from[i]) * t;
}

bool tsr_normalize(double *numbers, size_t width) {
    const double squared = dot(numbers, numbers, width), length = sqrt(squared);
    if (!isnormal(squared)) return false;
    for (size_t i = 0; i < width; i++)
        numbers[i] /= length;
    return true;
}

/* The bound of three times the gentler secant is from Fritsch and Carlson 1980. */
double tsr_slope_between(double before, double after) {
    if (!(before * after > 0)) return 0;
    const double mean = before / 2 + after / 2, steepest = 3 * TSR_MIN(fabs(before), fabs(after));
    return TSR_CLAMP(mean, -steepest, steepest);
}

/* Takes the nearer of a rotation's two quaternions, and gives the cosine of the arc to it. */
static double bring_near(tsr_arc_point from, tsr_arc_point *to) {
    const double cosine = dot(from.at, to->at, 4), sign = to->is_rotation && cosine < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++)
        to->at[i] *= sign;
    return sign * cosine;
}

static double sine_for(double cosine) {
    return sqrt(TSR_MAX(1 - cosine * cosine, 0));
}

bool tsr_arc_is_empty(tsr_arc_point from, tsr_arc_point to) {
    return bring_near(from, &to) > 1 - 1e-13;
}

/* Equal and opposite points have no arc, and are mixed. */
tsr_arc_point tsr_slerp(tsr_arc_point from, tsr_arc_point to, double t) {
    const double cosine = bring_near(from, &to), sine = sine_for(cosine);
    if (sine < 1e-6) {
        tsr_mix(from.at, to.at, t, 4, to.at);
        return to;
    }
    const double angle = tsr_atan2_degrees(sine, cosine);
    const double of_from = tsr_sin_degrees((1 - t) * angle) / sine, of_to = tsr_sin_degrees(t * angle) / sine;
    for (int i = 0; i < 4; i++)
        to.at[i] = of_from * from.at[i] + of_to * to.at[i];
    return to;
}

/* A jump counts as rest. */
static heading heading_to(tsr_arc_point from, tsr_arc_stop to) {
    if (tsr_arc_is_empty(from, to.point)) return (heading){0};
    const double cosine = bring_near(from, &to.point);
    heading way = {.speed = tsr_atan2_degrees(sine_for(cosine), cosine) / to.seconds};
    for (int i = 0; i < 4; i++)
        way.along[i] = to.point.at[i] - cosine * from.at[i];
    return isfinite(way.speed) && tsr_normalize(way.along, 4) ? way : (heading){0};
}

/* The control point beside `end`. The motion there is between the ways to both sides, and the slower
 * the sharper their corner is: it stops where it turns back. */
static tsr_arc_point control_point(const tsr_arc_stop *outside, tsr_arc_point end, tsr_arc_stop inside) {
    heading way = heading_to(end, inside);
    if (outside) {
        const heading back = heading_to(end, *outside);
        for (int i = 0; i < 4; i++)
            way.along[i] = (way.along[i] - back.along[i]) / 2;
        way.speed = tsr_slope_between(way.speed, back.speed) * sqrt(dot(way.along, way.along, 4));
    }
    if (!tsr_normalize(way.along, 4)) return end;
    const double angle = way.speed * inside.seconds / 3;
    for (int i = 0; i < 4; i++)
        end.at[i] = tsr_cos_degrees(angle) * end.at[i] + tsr_sin_degrees(angle) * way.along[i];
    return end;
}

/* A Bezier curve with slerp in place of each straight line, as in Shoemake 1985. */
tsr_arc_point tsr_arc_spline(const tsr_arc_stop *before, tsr_arc_point from, tsr_arc_stop to,
                             const tsr_arc_stop *after, double t) {
    bring_near(from, &to.point);
    tsr_arc_point points[4] = {from, control_point(before, from, to),
                               control_point(after, to.point, (tsr_arc_stop){from, to.seconds}), to.point};
    /* The signs are settled, and a new choice part of the way would be a jump. */
    for (int i = 0; i < 4; i++)
        points[i].is_rotation = false;
    for (int count = 3; count > 0; count--)
        for (int i = 0; i < count; i++)
            points[i] = tsr_slerp(points[i], points[i + 1], t);
    points[0].is_rotation = from.is_rotation;
    return points[0];
}
