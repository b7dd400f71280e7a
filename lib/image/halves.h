/* Safe to call from any thread. */
#ifndef TSR_IMAGE_HALVES_H
#define TSR_IMAGE_HALVES_H

#include "image/hdr_levels.h"

/* The picture's first level at a half, a quarter and so on of its size, with aprons as from
 * tsr_hdr_fill_apron(). The caller passes them to tsr_free(); NULL when memory runs out. */
tsr_hdr_levels *tsr_hdr_halves(const tsr_hdr_levels *picture, bool is_sphere);

#endif
