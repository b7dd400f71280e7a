#include "geometry/nurbs.h"

#include "base/limit.h"
#include "base/maths.h"

/* The B-splines that are not 0 in a span, and their slopes for a span of length 1. */
typedef struct basis {
    double values[TSR_MAX_NURBS_DEGREE + 1], slopes[TSR_MAX_NURBS_DEGREE + 1];
} basis;

static double parameter_at(const tsr_nurbs_piece *piece, int axis, double fraction) {
    const double *knot = piece->surface->knots[axis] + piece->spans[axis];
    return (1 - fraction) * knot[0] + fraction * knot[1];
}

/* The recurrence of Cox and de Boor: each function of one degree shares itself between two of the next. */
static void find_basis(const tsr_nurbs_piece *piece, int axis, double fraction, basis *out) {
    const double *knot = piece->surface->knots[axis] + piece->spans[axis], length = knot[1] - knot[0];
    const double past = fraction * length;
    out->values[0] = 1;
    out->slopes[0] = 0;
    for (int degree = 1; degree <= piece->surface->degrees[axis]; degree++) {
        double carried = 0, carried_slope = 0;
        for (int i = 0; i < degree; i++) {
            const double low = knot[i + 1 - degree] - knot[0], high = knot[i + 1] - knot[0];
            const double value = out->values[i], slope = degree * value * (length / (high - low));
            out->values[i] = carried + value * ((high - past) / (high - low));
            out->slopes[i] = carried_slope - slope;
            carried = value * ((past - low) / (high - low));
            carried_slope = slope;
        }
        out->values[degree] = carried;
        out->slopes[degree] = carried_slope;
    }
}

/* False if the tangents are too short or too nearly parallel to tell the normal from rounding. */
static bool evaluate(const tsr_nurbs_piece *piece, const double at[2], tsr_vec3 *position, tsr_vec3 *normal) {
    const tsr_nurbs *surface = piece->surface;
    basis across, down;
    find_basis(piece, 0, at[0], &across);
    find_basis(piece, 1, at[1], &down);
    const size_t stride = (size_t)surface->counts[0],
                 first = (size_t)(piece->spans[1] - surface->degrees[1]) * stride +
                         (size_t)(piece->spans[0] - surface->degrees[0]);
    /* The value, and its slopes along u and v. Points count from the first, for precision. */
    tsr_vec3 sums[3] = {0};
    double weights[3] = {0}, size = 0;
    for (int row = 0; row <= surface->degrees[1]; row++) {
        for (int column = 0; column <= surface->degrees[0]; column++) {
            const size_t index = first + (size_t)row * stride + (size_t)column;
            const tsr_vec3 point = tsr_v3_sub(surface->points[index], surface->points[first]);
            const double weight = surface->weights ? surface->weights[index] : 1;
            const double shares[3] = {across.values[column] * down.values[row],
                                      across.slopes[column] * down.values[row],
                                      across.values[column] * down.slopes[row]};
            for (int i = 0; i < 3; i++) {
                sums[i] = tsr_v3_add(sums[i], tsr_v3_scale(point, weight * shares[i]));
                weights[i] += weight * shares[i];
            }
            size = TSR_MAX(fabs(point.x) + fabs(point.y) + fabs(point.z), size);
        }
    }
    const tsr_vec3 offset = tsr_v3_scale(sums[0], 1 / weights[0]);
    for (int i = 1; i < 3; i++)
        sums[i] = tsr_v3_scale(tsr_v3_sub(sums[i], tsr_v3_scale(offset, weights[i])), 1 / weights[0]);
    *position = tsr_v3_add(surface->points[first], offset);
    *normal = tsr_v3_cross(sums[2], sums[1]);
    return tsr_v3_length(*normal) > 1e-9 * size * (tsr_v3_length(sums[1]) + tsr_v3_length(sums[2]));
}

tsr_surface_point tsr_nurbs_evaluate(const tsr_nurbs_piece *piece, const double at[2]) {
    /* The first of these steps inward changes a normal by less than a float holds. */
    static const double STEPS[] = {1e-7, 1e-5, 1e-3, 1e-2, 1e-1, 1};
    tsr_surface_point point;
    bool is_known = evaluate(piece, at, &point.position, &point.normal);
    for (size_t i = 0; !is_known && i < sizeof STEPS / sizeof *STEPS; i++) {
        const double inside[2] = {at[0] + STEPS[i] * (0.5 - at[0]), at[1] + STEPS[i] * (0.5 - at[1])};
        tsr_vec3 unused;
        is_known = evaluate(piece, inside, &unused, &point.normal);
    }
    point.normal = is_known ? tsr_v3_unit(point.normal) : tsr_v3(0, 1, 0);
    for (int axis = 0; axis < 2; axis++) {
        const double *knots = piece->surface->knots[axis], start = knots[piece->surface->degrees[axis]];
        point.uv[axis] =
            (parameter_at(piece, axis, at[axis]) - start) / (knots[piece->surface->counts[axis]] - start);
    }
    return point;
}
