/* Drawing the maps that ambient occlusion is read from. They belong to the subject and not to the view, so
 * nothing crawls as either turns. */
#ifndef TSR_RENDER_OCCLUSION_H
#define TSR_RENDER_OCCLUSION_H

#include "render/renderer.h"

/* Draws the maps for this frame, unless they are current. It may leave the renderer in another pose. */
bool tsr_draw_occlusion(tsr_renderer *renderer, int frame, tsr_error *err);

/* Draws the view's picture, and gives it and the maps to the renderer's lights. Those must be up to date for
 * the pose and the view. */
bool tsr_aim_occlusion(tsr_renderer *renderer, const tsr_view *view, tsr_error *err);

/* Accepts NULL. */
void tsr_occlusion_free(struct tsr_occlusion *occlusion);

#endif
