/* Safe to call from any thread. */
#ifndef TSR_IMAGE_OPACITY_H
#define TSR_IMAGE_OPACITY_H

#include <tessera/image.h>

/* Whether every alpha is 255. */
bool tsr_image_is_opaque(const tsr_image *image, int threads);

#endif
