/* Judging the name of a file that is to be written. Safe to call from any thread. */
#ifndef TSR_RENDER_EXTENSION_H
#define TSR_RENDER_EXTENSION_H

#include "base/error.h"

/* Whether the name ends as that of a picture, video, scene or model does. */
bool tsr_has_known_extension(const char *path);

/* Fails if the name promises another format than `format`, such as "png": that file would mislead,
 * and may be an input given by mistake. */
bool tsr_check_extension(const char *path, const char *format, tsr_error *err);

#endif
