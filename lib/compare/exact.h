/* Comparing two pictures pixel for pixel. Safe to call from any thread. */
#ifndef TSR_COMPARE_EXACT_H
#define TSR_COMPARE_EXACT_H

#include <tessera/goldens.h>

tsr_difference tsr_compare_exact(const tsr_image *image, const tsr_image *expected);

#endif
