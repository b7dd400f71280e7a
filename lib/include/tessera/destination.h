/* Rendering jobs to files or to a stream. A file appears whole or not at all, and never replaces
 * an input, or a file that any of the inputs uses. */
#ifndef TESSERA_DESTINATION_H
#define TESSERA_DESTINATION_H

#include <linux/limits.h> /* <limits.h> hides PATH_MAX from strict C */
#include <tessera/job.h>

typedef enum tsr_format {
    TSR_FORMAT_PNG,
    TSR_FORMAT_RAW, /* a tsr_image's bytes, frame after frame */
    TSR_FORMAT_APNG,
    TSR_FORMAT_GIF,
    TSR_FORMAT_Y4M,
    TSR_FORMAT_SHEET, /* the frames in a grid, as one PNG */
    TSR_FORMAT_HDR,   /* linear light, as a Radiance picture */
    TSR_FORMAT_DEPTH, /* this and the rest hold data: see docs/data-outputs.md */
    TSR_FORMAT_PFM,
    TSR_FORMAT_NORMALS,
    TSR_FORMAT_IDS,
    TSR_FORMAT_COUNT,
} tsr_format;

/* Such as "png" or "sheet". */
const char *tsr_format_name(tsr_format format);

/* The format that the path's extension stands for, and PNG if there is none. */
tsr_format tsr_format_for_path(const char *path);

/* Unless it is a stream, different jobs may be written to a destination at once. */
typedef struct tsr_destination tsr_destination;

/* `where` is a file, a folder, a pattern with {name}, {view} and {frame}, or a stream: "-" for standard
 * output, a device or a pipe. Fails, having written nothing, if two of `inputs` would share a file.
 * `inputs` must be planned, and last while jobs are written. */
tsr_destination *tsr_destination_create(const char *where, tsr_format format, const tsr_inputs *inputs,
                                        tsr_error *err);

/* Accepts NULL. */
void tsr_destination_free(tsr_destination *destination);

bool tsr_destination_is_stream(const tsr_destination *destination);

/* Whether some of a scene's frames are of use without the others, as against in one file with them. */
bool tsr_destination_takes_parts(const tsr_destination *destination);

/* From now on, skips each file that is whole and was made from the same sources and settings. */
void tsr_destination_resume(tsr_destination *destination);

/* Renders and writes the job, whose input is one of the destination's. After a failure, the files
 * that were complete remain. */
bool tsr_destination_write(tsr_destination *destination, const tsr_job *job, tsr_error *err);

/* The files of a job that was written. A stream is one, and its path is a name for messages. */
int tsr_destination_file_count(const tsr_destination *destination, const tsr_job *job);
void tsr_destination_path(const tsr_destination *destination, const tsr_job *job, int index,
                          char path[PATH_MAX]);

/* Whether the job leads a sequence, and a file has the name of the frame after its last. */
bool tsr_destination_find_leftover(const tsr_destination *destination, const tsr_job *job,
                                   char path[PATH_MAX]);

/* Whether an input is made from the file. Not for a stream. */
bool tsr_destination_uses(const tsr_destination *destination, const char *path);

/* Whether a job failed part of the way into a stream, so that no other should follow it. */
bool tsr_destination_is_broken(const tsr_destination *destination);

#endif
