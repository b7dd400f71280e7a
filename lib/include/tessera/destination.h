/* Rendering jobs to files or to a stream. A file appears whole or not at all, and never replaces
 * an input, or a file that the scene of this job or an earlier one was made from. */
#ifndef TESSERA_DESTINATION_H
#define TESSERA_DESTINATION_H

#include <tessera/job.h>

typedef enum tsr_format {
    TSR_FORMAT_PNG,
    TSR_FORMAT_RAW, /* a tsr_image's bytes, frame after frame */
    TSR_FORMAT_APNG,
    TSR_FORMAT_GIF,
    TSR_FORMAT_Y4M,
    TSR_FORMAT_SHEET, /* the frames in a grid, as one PNG */
    TSR_FORMAT_COUNT,
} tsr_format;

/* Such as "png" or "sheet". */
const char *tsr_format_name(tsr_format format);

/* The format that the path's extension stands for, and PNG if there is none. */
tsr_format tsr_format_for_path(const char *path);

/* One thread at a time may use a destination. */
typedef struct tsr_destination tsr_destination;

/* `where` is a file, a folder, a pattern with {name} and {frame}, or a stream: "-" for standard
 * output, a device or a pipe. Fails, having written nothing, if two of `inputs` would share a file.
 * The arguments are read only during the call. */
tsr_destination *tsr_destination_create(const char *where, tsr_format format, const tsr_inputs *inputs,
                                        tsr_error *err);

/* Accepts NULL. */
void tsr_destination_free(tsr_destination *destination);

/* Renders and writes the job, whose input is one of the destination's. After a failure, the files
 * that were complete remain. */
bool tsr_destination_write(tsr_destination *destination, const tsr_job *job, tsr_error *err);

/* For messages: where the last job's first frame went. It lasts until the next job. */
const char *tsr_destination_first_path(const tsr_destination *destination);

/* Whether a job failed part of the way into a stream, so that no other should follow it. */
bool tsr_destination_is_broken(const tsr_destination *destination);

#endif
