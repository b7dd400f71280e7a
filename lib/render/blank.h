/* Noticing a frame in which nothing is visible. */
#ifndef TSR_RENDER_BLANK_H
#define TSR_RENDER_BLANK_H

#include "render/sequence.h"

/* NULL if the frame that its renderer has just drawn shows something, or else why not, in text that
 * lasts for ever. It costs next to nothing unless the picture is all one colour. */
const char *tsr_why_blank(const tsr_finished_frame *frame);

#endif
