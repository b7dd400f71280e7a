/* What the reader of a model format is given, and the steps that several readers share. */
#ifndef TSR_IMPORT_SOURCE_H
#define TSR_IMPORT_SOURCE_H

#include "import/model.h"

typedef struct tsr_source {
    const char *path;
    tsr_bytes contents; /* in `scratch` */
    const tsr_model_options *options;
    tsr_arena *scratch; /* released when the reader returns, or sooner by the reader */
    tsr_model *model;   /* lists the files read */
} tsr_source;

/* Reads the file at `path` into `arena`, and lists it among the model's files. */
bool tsr_source_read(const tsr_source *source, const char *path, tsr_arena *arena, tsr_bytes *contents,
                     tsr_error *err);

/* Reads a file that the model names, relative to the model's folder, into `arena`, which also holds
 * the path that it was found at. Readers open no file in any other way. */
bool tsr_source_read_asset(const tsr_source *source, const char *name, tsr_arena *arena, const char **path,
                           tsr_bytes *contents, tsr_error *err);

/* Gives the geometry its origin and positions from 3 finite doubles for each of its vertices. */
bool tsr_source_set_positions(tsr_geometry *geometry, const double *positions, tsr_arena *arena,
                              tsr_error *err);

/* Adds one node, named after the file, that shows a copy of `geometry` with no material. */
bool tsr_source_add_geometry(const tsr_source *source, const tsr_geometry *geometry, tsr_model *model,
                             tsr_error *err);

#endif
