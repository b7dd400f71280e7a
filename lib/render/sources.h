/* The files that a batch is made from, which must never be replaced or removed. Once opened, a set may
 * be used from several threads at once. */
#ifndef TSR_RENDER_SOURCES_H
#define TSR_RENDER_SOURCES_H

#include "base/file.h"

#include <tessera/job.h>

typedef struct tsr_sources tsr_sources;

/* Starts with the inputs, which must outlive the set, and the files that their outlines name. */
tsr_sources *tsr_sources_open(const tsr_inputs *inputs, tsr_error *err);

/* Accepts NULL. */
void tsr_sources_free(tsr_sources *sources);

bool tsr_sources_add_job(tsr_sources *sources, const tsr_job *job, tsr_error *err);

/* Whether the file is known to be a source so far. */
bool tsr_sources_know(const tsr_sources *sources, const char *path);

/* Whether any input uses the file, also one that is yet to be loaded or will fail to load. The first
 * call about a file that exists reads every model, with `threads`. True if memory runs out. */
bool tsr_sources_hold(tsr_sources *sources, const char *path, int threads);

/* Adds the files that were read for the job, each once. False when memory runs out. */
bool tsr_job_list_files(const tsr_job *job, tsr_path_list *files);

#endif
