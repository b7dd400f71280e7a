/* Writing files so that each appears whole or not at all. Different writers may be used at once. */
#ifndef TSR_BASE_WRITER_H
#define TSR_BASE_WRITER_H

#include "base/stamp.h"

#include <limits.h>

/* An open writer must not be moved. */
typedef struct tsr_writer {
    int file;
    const char *name;              /* for messages */
    char target[PATH_MAX];         /* the file to replace, past any links; "" for a stream */
    char temporary[PATH_MAX];      /* the name that the unfinished file has, or "" */
    tsr_stamp stamp;               /* may be set between opening and the first bytes */
    struct tsr_writer *next_named; /* among those that have a temporary name */
} tsr_writer;

/* Whether `path` can only be written in place: "-" (standard output), a device or a pipe. */
bool tsr_is_stream(const char *path);

/* Starts a file, making its folders. Until tsr_writer_commit(), what is at `path` stays as it is,
 * unless it is a stream. `path` must outlive the writer. After a failure there is nothing to end. */
bool tsr_writer_open(tsr_writer *writer, const char *path, tsr_error *err);

bool tsr_writer_append(tsr_writer *writer, tsr_bytes bytes, tsr_error *err);

/* One of these ends every open writer. A commit that fails discards. */
bool tsr_writer_commit(tsr_writer *writer, tsr_error *err);
void tsr_writer_discard(tsr_writer *writer);

/* Opens, appends and commits. */
bool tsr_file_write(const char *path, tsr_bytes contents, tsr_error *err);
bool tsr_file_write_stamped(const char *path, tsr_bytes contents, tsr_stamp stamp, tsr_error *err);

#endif
