/* Points on NURBS surfaces, of which Bezier patches are a case. Everything here is pure. */
#ifndef TSR_GEOMETRY_NURBS_H
#define TSR_GEOMETRY_NURBS_H

#include "base/linear.h"

#include <stddef.h>

/* Pairs are for u and v. Seen from the front, u runs to the right and v down, as in an image. */
typedef struct tsr_nurbs {
    int counts[2], degrees[2]; /* a degree is from 1 to TSR_MAX_NURBS_DEGREE, and below its count */
    const double *knots[2];    /* count + degree + 1 that never fall; those at degree and count differ */
    const tsr_vec3 *points;    /* rows along u */
    const double *weights;     /* positive, for each point; NULL for all 1 */
} tsr_nurbs;

/* One polynomial piece of a surface. */
typedef struct tsr_nurbs_piece {
    const tsr_nurbs *surface;
    int spans[2]; /* from this knot to the next, which is greater */
} tsr_nurbs_piece;

typedef struct tsr_surface_point {
    tsr_vec3 position, normal; /* the second of length 1 */
    double uv[2];              /* from 0 to 1 over the whole surface */
} tsr_surface_point;

/* `at` goes from 0 to 1 over the piece. Where an edge or corner has collapsed, the normal is its limit from
 * inside the piece. */
tsr_surface_point tsr_nurbs_evaluate(const tsr_nurbs_piece *piece, const double at[2]);

#endif
