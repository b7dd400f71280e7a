/* The shadow maps of a pose's lights, kept from frame to frame while they would come out the same. */
#ifndef TSR_RENDER_SHADOWS_H
#define TSR_RENDER_SHADOWS_H

#include "render/pass.h"

/* Zeroed, there are none. */
typedef struct tsr_shadows {
    size_t light_count;
    tsr_shadow_map *maps;              /* for each light of the pose */
    struct tsr_shadow_source *sources; /* what each map was drawn from */
} tsr_shadows;

/* Draws the maps that are out of date for the renderer's pose and trees. */
bool tsr_update_shadows(tsr_renderer *renderer, tsr_error *err);

void tsr_shadows_free(tsr_shadows *shadows);

#endif
