/* Joining the cuts that a plane makes in triangles into closed loops. Safe to call from any thread. */
#ifndef TSR_GEOMETRY_LOOPS_H
#define TSR_GEOMETRY_LOOPS_H

#include "base/memory.h"

#include <stdint.h>

/* A piece of an outline in a plane. */
typedef struct tsr_segment {
    float ends[2][2];
    uint32_t part;
} tsr_segment;

/* Its owner passes `items` to tsr_free(). */
typedef TSR_LIST(tsr_segment) tsr_segments;

/* The surface that some segments came from. Several parts may make up one solid. */
typedef struct tsr_sliced_part {
    int solid;   /* below 2^24 */
    double size; /* of the whole part */
} tsr_sliced_part;

/* Adds to `loops` the segments that make closed loops, and those that close small gaps. Each loop runs the
 * way that most of it did, and belongs to the part of its longest segment. Chains that stay open are left
 * out, and set `is_open` for their parts. False when memory runs out. */
bool tsr_close_loops(const tsr_segments *segments, const tsr_sliced_part *parts, bool *is_open,
                     tsr_segments *loops);

#endif
