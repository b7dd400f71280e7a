/* Turning the bytes of an image file into pixels. Safe to call from any thread. */
#ifndef TSR_IMAGE_DECODE_H
#define TSR_IMAGE_DECODE_H

#include "base/file.h"

#include <tessera/image.h>

/* Finds the format from the contents and resizes `image` as tsr_image_reserve() does. Colour
 * profiles and gamma are ignored. The message does not name the file. */
bool tsr_image_decode(tsr_bytes file, tsr_image *image, tsr_error *err);

/* For a 16-bit PNG: also gives *deep, the same pixels unrounded, which the caller passes to
 * tsr_free(), also after a failure. */
bool tsr_image_decode_deep(tsr_bytes file, tsr_image *image, uint16_t **deep, tsr_error *err);

#endif
