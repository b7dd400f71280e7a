/* Geometries that are made while drawing, rather than read. One thread at a time may change each. */
#ifndef TSR_GEOMETRY_MADE_H
#define TSR_GEOMETRY_MADE_H

#include "base/arena.h"
#include "geometry/clusters.h"

/* It owns its clusters and its arena; other arrays may be borrowed. Zeroed, it is empty. */
typedef struct tsr_made {
    tsr_geometry geometry;
    tsr_arena arena;
} tsr_made;

/* Room that lasts as long as the geometry, and is not zeroed. NULL when memory runs out. */
void *tsr_made_array(tsr_made *made, size_t count, size_t item_size);

/* Builds its clusters, if it has any primitive. False when memory runs out. */
bool tsr_made_finish(tsr_made *made);

void tsr_made_clear(tsr_made *made);

/* Geometries that keep their addresses. Zeroed, it is empty. */
typedef struct tsr_made_list {
    TSR_LIST(tsr_made *) all;
    size_t used;
} tsr_made_list;

/* An empty geometry, or NULL when memory runs out. */
tsr_made *tsr_made_list_add(tsr_made_list *list);

void tsr_made_list_clear(tsr_made_list *list);
void tsr_made_list_free(tsr_made_list *list);

#endif
