/* Safe to call from any thread. */
#ifndef TSR_IMPORT_ENVIRONMENT_FILE_H
#define TSR_IMPORT_ENVIRONMENT_FILE_H

#include "image/hdr_levels.h"

#include <tessera/error.h>

/* Reads a Radiance or an sRGB image into the first level of a new panorama, for tsr_free(). NULL on failure,
 * whose message names the file. */
tsr_hdr_levels *tsr_read_linear_picture(const char *path, tsr_error *err);

/* Fails only when memory runs out. */
bool tsr_blur_environment(tsr_hdr_levels *panorama, int threads, tsr_error *err);

/* Does both. */
tsr_hdr_levels *tsr_environment_load(const char *path, int threads, tsr_error *err);

#endif
