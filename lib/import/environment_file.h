/* Safe to call from any thread. */
#ifndef TSR_IMPORT_ENVIRONMENT_FILE_H
#define TSR_IMPORT_ENVIRONMENT_FILE_H

#include "image/hdr_levels.h"

#include <tessera/error.h>

/* Reads and blurs a panorama, for tsr_free(). NULL on failure, whose message names the file. */
tsr_hdr_levels *tsr_environment_load(const char *path, int threads, tsr_error *err);

#endif
