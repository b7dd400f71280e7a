/* The pictures that mirrors and water look into: the scene reflected in each plane, and what lies under
 * water. */
#ifndef TSR_RENDER_REFLECTIONS_H
#define TSR_RENDER_REFLECTIONS_H

#include "render/renderer.h"

/* Draws those that the camera's view needs, and gives the world for that view. It points into the renderer,
 * and is good until the next call. The renderer's lights are left aimed at some other view. */
bool tsr_draw_reflections(tsr_renderer *renderer, const tsr_view *view, tsr_view_world *world,
                          tsr_error *err);

/* Accepts NULL. */
void tsr_reflections_free(struct tsr_reflections *reflections);

#endif
