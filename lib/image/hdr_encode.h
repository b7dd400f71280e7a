/* Writing Radiance pictures. Safe to call from any thread. */
#ifndef TSR_IMAGE_HDR_ENCODE_H
#define TSR_IMAGE_HDR_ENCODE_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

typedef TSR_LIST(uint8_t) tsr_hdr_file;

/* Replaces the contents of `file`. `rgb` has three floats for each pixel, in rows from the top, and is
 * overwritten. */
bool tsr_hdr_encode(float *rgb, int width, int height, tsr_hdr_file *file, tsr_error *err);

#endif
