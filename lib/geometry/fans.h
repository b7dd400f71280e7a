/* Sorting the corners at one site into fans, in linear time. See smooth.h for the terms. */
#ifndef TSR_GEOMETRY_FANS_H
#define TSR_GEOMETRY_FANS_H

#include "geometry/smooth.h"

/* Room that one thread uses for site after site. Zeroed, it is ready. */
typedef struct tsr_fans {
    uint32_t capacity;
    tsr_corner *corners;
    uint32_t *leader;   /* of each corner: its fan's first corner */
    uint32_t *follower; /* the next corner of the same fan, or TSR_NO_CORNER */
    uint32_t *edges, *same_edge;
} tsr_fans;

#define TSR_NO_CORNER UINT32_MAX

/* Makes room for `count` corners, losing the contents. False when memory runs out. */
bool tsr_fans_reserve(tsr_fans *fans, uint32_t count);
void tsr_fans_free(tsr_fans *fans);

/* Fills `leader` and `follower` from the first `count` corners. `site_of` has each vertex's site.
 * A degenerate corner is a fan by itself. */
void tsr_fans_find(tsr_fans *fans, uint32_t count, const uint32_t *site_of, double least_cosine);

#endif
