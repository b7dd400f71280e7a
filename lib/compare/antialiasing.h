/* Telling a change in the smoothing of an edge from a change in what is drawn. */
#ifndef TSR_COMPARE_ANTIALIASING_H
#define TSR_COMPARE_ANTIALIASING_H

#include <tessera/image.h>

/* Whether the pixel lies on a smoothed edge in either of two pictures of one size. */
bool tsr_is_antialiased(const tsr_image *a, const tsr_image *b, int x, int y);

#endif
