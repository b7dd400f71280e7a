/* Finding the vertices that are copies of one another. Safe to call from any thread. */
#ifndef TSR_GEOMETRY_WELD_H
#define TSR_GEOMETRY_WELD_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* The values that must be equal, such as positions and UVs. A NULL array is left out. */
typedef struct tsr_weld_key {
    struct {
        const float *values; /* finite */
        int width;           /* floats per vertex */
    } arrays[3];
} tsr_weld_key;

/* For each vertex, the lowest index of a vertex equal to it. The caller passes the array to
 * tsr_free(). NULL when memory runs out. */
uint32_t *tsr_weld(const tsr_weld_key *key, uint32_t vertex_count, int threads);

/* For a geometry with only positions: gives it a new array, in `arena`, that has each of them once, and
 * changes its indices in place. False when memory runs out. */
bool tsr_weld_positions(tsr_geometry *geometry, int threads, tsr_arena *arena);

#endif
