/* Cutting parts of a geometry away with planes. Safe to call from any thread. */
#ifndef TSR_GEOMETRY_CUT_H
#define TSR_GEOMETRY_CUT_H

#include "base/limit.h"
#include "geometry/made.h"

/* It cuts away the points p with normal . p >= offset, so a face that lies in it goes too. */
typedef struct tsr_knife {
    tsr_vec3 normal;
    double offset;
} tsr_knife;

/* The first `corner_count` cut away only what all of them would. */
typedef struct tsr_knives {
    tsr_knife items[TSR_MAX_SECTIONS];
    int count, corner_count;
} tsr_knives;

/* The same plane, for points that `to_outer` takes to the space that it is given in. */
tsr_knife tsr_knife_within(tsr_knife knife, const tsr_affine *to_outer);

typedef enum tsr_cut_outcome { TSR_ALL_KEPT, TSR_PARTLY_CUT, TSR_ALL_CUT } tsr_cut_outcome;

tsr_cut_outcome tsr_cut_box(const tsr_knives *knives, const tsr_box *box);

/* Replaces `kept` with what is left of `whole`. The knives are among its positions, without its origin. False
 * when memory runs out. */
bool tsr_cut_geometry(const tsr_geometry *whole, const tsr_knives *knives, tsr_made *kept);

/* If the knife parts the triangle's corners, gives the ends of the cut, just where tsr_cut_geometry() puts
 * them. Around a closed surface with one winding, each cut starts where another ends. */
bool tsr_slice_triangle(const tsr_geometry *geometry, size_t triangle, const tsr_knife *knife,
                        float ends[2][3]);

#endif
