/* Making vertices for corners that share a position but may differ in other ways. */
#ifndef TSR_GEOMETRY_INDEXER_H
#define TSR_GEOMETRY_INDEXER_H

#include "base/arena.h"

#include <stdint.h>

/* A position's number, and whatever else sets a corner apart, such as the numbers of its UV and normal. */
typedef struct tsr_corner_key {
    uint32_t position, others[2];
} tsr_corner_key;

/* For one thread at a time. */
typedef struct tsr_indexer {
    TSR_LIST(tsr_corner_key) vertices; /* the result, in the order of first use */
    uint32_t *first_at;                /* for each position; stale unless that vertex has the position */
    uint32_t *slots;                   /* a hash table of the other vertices */
    size_t slot_count, slots_used;
} tsr_indexer;

/* The caller releases the indexer with tsr_indexer_free(), also after a failure. */
bool tsr_indexer_start(tsr_indexer *indexer, size_t position_count, tsr_error *err);

/* Replaces each of `count` positions in `corners` with the number of a vertex. Each of `others` has a
 * value for every corner, or is NULL for UINT32_MAX. */
bool tsr_indexer_add(tsr_indexer *indexer, uint32_t *corners, const uint32_t *const others[2], size_t count,
                     tsr_error *err);

/* Forgets the vertices, in constant time. */
void tsr_indexer_clear(tsr_indexer *indexer);

/* A new array in `arena` with `width` floats for each vertex, picked from `values` by the position (part 0)
 * or one of the others (1, 2). UINT32_MAX picks zeros. NULL when memory runs out. */
float *tsr_indexer_gather(const tsr_indexer *indexer, int part, const float *values, size_t width,
                          tsr_arena *arena);

void tsr_indexer_free(tsr_indexer *indexer);

#endif
