/* Safe to call from any thread. */
#ifndef TSR_IMAGE_DECODE_HDR_H
#define TSR_IMAGE_DECODE_HDR_H

#include "base/file.h"
#include "image/hdr_levels.h"

/* Reads a Radiance file into the first level of a new panorama, for tsr_free(). NULL on failure, whose
 * message does not name the file. */
tsr_hdr_levels *tsr_decode_hdr(tsr_bytes file, tsr_error *err);

#endif
