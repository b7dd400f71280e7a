/* The shadow maps of a pose's lights, kept from frame to frame while they would come out the same. */
#ifndef TSR_RENDER_SHADOWS_H
#define TSR_RENDER_SHADOWS_H

#include "render/pass.h"

/* Zeroed, there are none. */
typedef struct tsr_shadows {
    size_t light_count;
    tsr_light_maps *maps;              /* for each light of the pose */
    struct tsr_shadow_source *sources; /* what each light's maps were drawn from */
    bool is_planned;
} tsr_shadows;

/* Poses the renderer at this frame, and draws the maps that are out of date. */
bool tsr_pose_with_shadows(tsr_renderer *renderer, int frame, tsr_error *err);

void tsr_shadows_free(tsr_shadows *shadows);

#endif
