/* A file that tells Make or Ninja which sources each picture was made from. */
#ifndef TESSERA_DEPENDENCIES_H
#define TESSERA_DEPENDENCIES_H

#include <tessera/destination.h>

typedef struct tsr_dependencies tsr_dependencies;

/* Fails if `path` has the name of a picture, scene or model. Nothing appears there until
 * tsr_dependencies_finish(). The arguments must outlive the result, and the destination is no stream. */
tsr_dependencies *tsr_dependencies_open(const char *path, tsr_destination *destination, tsr_error *err);

/* Adds the rule for a job that was written. Several threads may call it at once. */
void tsr_dependencies_add(tsr_dependencies *dependencies, const tsr_job *job);

/* Writes the file unless it is a source or a rule could not be added. Releases `dependencies` in any case. */
bool tsr_dependencies_finish(tsr_dependencies *dependencies, tsr_error *err);

/* Releases `dependencies`, and leaves any file at its path as it was. */
void tsr_dependencies_discard(tsr_dependencies *dependencies);

#endif
