/* Laying a scene's overlays over a print. */
#ifndef TSR_POST_OVERLAYS_H
#define TSR_POST_OVERLAYS_H

#include "post/kernels.h"

/* What is kept of one scene's overlays from frame to frame. */
typedef struct tsr_sprites tsr_sprites;

/* Makes *sprites if it is NULL. False when memory runs out. */
bool tsr_draw_overlays(tsr_sprites **sprites, const tsr_scene *scene, int frame, tsr_print print,
                       const tsr_crew *crew);

/* Accepts NULL. */
void tsr_sprites_free(tsr_sprites *sprites);

#endif
