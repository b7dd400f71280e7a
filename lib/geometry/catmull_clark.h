/* One level of Catmull and Clark's subdivision, of any values that belong to vertices. */
#ifndef TSR_GEOMETRY_CATMULL_CLARK_H
#define TSR_GEOMETRY_CATMULL_CLARK_H

#include "geometry/cage.h"

/* Polygons that are cut apart wherever the values are not to be smooth, so that the corners at a vertex
 * are one fan. Corners and twins are as in a cage. The net owns its arrays. */
typedef struct tsr_net {
    const tsr_cage *cage; /* gives the faces; NULL once they are quads, of four corners in a row */
    size_t corner_count, face_count, vertex_count, width;
    uint32_t *vertices, *twins; /* for each corner */
    uint32_t *fan_starts;       /* for each vertex: a corner, which has no twin if the fan is open */
    float *values;              /* `width` for each vertex */
    bool *is_pinned;            /* for the first `pinnable_count` vertices: it never moves */
    size_t pinnable_count;
} tsr_net;

/* Makes a quad of each corner, in their order. The result does not depend on `threads`. False, with the net
 * as it was, when memory runs out. */
bool tsr_net_subdivide(tsr_net *net, int threads);

void tsr_net_free(tsr_net *net);

static inline uint32_t tsr_net_next(const tsr_net *net, uint32_t corner) {
    return net->cage ? tsr_cage_next(net->cage, corner) : (corner & ~3u) | ((corner + 1) & 3);
}

static inline uint32_t tsr_net_previous(const tsr_net *net, uint32_t corner) {
    return net->cage ? tsr_cage_previous(net->cage, corner) : (corner & ~3u) | ((corner + 3) & 3);
}

/* The next corner of the fan that began at `start`, or TSR_NO_TWIN after the last. */
static inline uint32_t tsr_net_turn(const tsr_net *net, uint32_t corner, uint32_t start) {
    const uint32_t next = net->twins[tsr_net_previous(net, corner)];
    return next == start ? TSR_NO_TWIN : next;
}

static inline float *tsr_net_values_at(const tsr_net *net, uint32_t corner) {
    return net->values + net->vertices[corner] * net->width;
}

#endif
