/* Filling closed loops with triangles, however they nest, touch or cross. Safe to call from any thread. */
#ifndef TSR_GEOMETRY_FILL_H
#define TSR_GEOMETRY_FILL_H

#include "base/error.h"
#include "geometry/loops.h"

/* Counter-clockwise triangles, as x, y and a z of 0 for each corner. Its owner passes `items` to tsr_free().
 */
typedef TSR_LIST(float) tsr_filling;

/* A point is inside a solid if the solid's loops wind around it, so a loop that runs the other way is a hole.
 * It is covered once, by the smallest part that it is inside. There is a filling for each part. */
bool tsr_fill_loops(const tsr_segments *loops, const tsr_sliced_part *parts, size_t part_count,
                    tsr_filling *fillings, tsr_error *err);

#endif
