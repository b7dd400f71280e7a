/* The picture of a scene without its nearest glass, for that to look through. */
#ifndef TSR_RENDER_BACKDROP_H
#define TSR_RENDER_BACKDROP_H

#include "render/pass.h"

/* Draws what `pass` shows into *backdrop, and blurs it by halves. It is made when NULL, must keep its size,
 * and is for the caller to tsr_free(). The pass's lights must have their `background`. */
bool tsr_draw_backdrop(tsr_hdr_levels **backdrop, const tsr_pass *pass, tsr_workers *workers, int threads,
                       tsr_error *err);

#endif
