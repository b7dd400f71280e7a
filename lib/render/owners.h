/* Which node and material each pixel of a frame shows. */
#ifndef TSR_RENDER_OWNERS_H
#define TSR_RENDER_OWNERS_H

#include "scene/pose.h"

#include <tessera/render.h>

/* One material of one node, or the background, and how many of the chosen pixels show it. */
typedef struct tsr_owner {
    int node;                     /* TSR_NONE for the background */
    const tsr_material *material; /* NULL for the background */
    size_t pixels;
} tsr_owner;

typedef TSR_LIST(tsr_owner) tsr_owner_list;

/* Draws the frame again without shading, and sorts the pixels whose byte in `marks` is `chosen` by
 * the nearest surface in them. NULL marks choose them all. The list is replaced, and has those with the most
 * pixels first. */
bool tsr_count_owners(tsr_renderer *renderer, int frame, const uint8_t *marks, uint8_t chosen,
                      tsr_owner_list *owners, tsr_error *err);

#endif
