/* Drawing a view's picture of ambient occlusion: the maps are read at a coarse grid of pixels, and the steps
 * that their few directions leave are smoothed away. */
#ifndef TSR_RENDER_OCCLUSION_PICTURE_H
#define TSR_RENDER_OCCLUSION_PICTURE_H

#include "render/renderer.h"
#include "shade/occlusion_picture.h"

/* Reads the maps that the renderer's lights have. `picture` starts zeroed, and its samples are for the caller
 * to pass to tsr_free(). */
bool tsr_draw_occlusion_picture(tsr_occlusion_picture *picture, tsr_renderer *renderer, const tsr_view *view,
                                tsr_error *err);

#endif
