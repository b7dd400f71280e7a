/* Reading what a user may give through a pipe. */
#ifndef TSR_BASE_PIPE_H
#define TSR_BASE_PIPE_H

#include "base/file.h"

/* As tsr_file_read(), but also takes a pipe, or "-" for standard input, of up to TSR_MAX_PIPED_BYTES.
 * Not for a path that a file names, since a pipe may never end. */
bool tsr_read_file_or_pipe(const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err);

#endif
