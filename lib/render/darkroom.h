/* Frames that need more than the camera's pass: those with effects or overlays, and those of linear light. */
#ifndef TSR_RENDER_DARKROOM_H
#define TSR_RENDER_DARKROOM_H

#include "post/develop.h"
#include "render/renderer.h"

typedef struct tsr_darkroom tsr_darkroom;

/* Runs the pass that tsr_renderer_begin_frame() gave for this frame, and then the scene's effects and
 * overlays. */
bool tsr_print_frame(tsr_renderer *renderer, int frame, tsr_pass pass, tsr_print print, tsr_error *err);

/* Accepts NULL. */
void tsr_darkroom_free(tsr_darkroom *darkroom);

#endif
