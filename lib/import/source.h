/* What the reader of a model format is given, and the steps that several readers share. */
#ifndef TSR_IMPORT_SOURCE_H
#define TSR_IMPORT_SOURCE_H

#include "import/model.h"

typedef struct tsr_source {
    const char *path;
    const tsr_file *file;
    tsr_bytes contents; /* in `scratch`; empty for a format that reads `file` piece by piece */
    const tsr_model_options *options;
    tsr_arena *scratch; /* released when the reader returns, or sooner by the reader */
    tsr_model *model;   /* lists the files read */
} tsr_source;

/* Adds a warning about the model; the message should start with its path. False when memory runs out. */
#define tsr_source_warn(source, err, ...) tsr_warn(&(source)->model->warnings, err, __VA_ARGS__)

/* Lists `path` among the model's files. */
bool tsr_source_list_file(const tsr_source *source, const char *path, tsr_error *err);

/* Reads a file that the model names, if the policy allows it, into `arena`, which also holds the path
 * that it was found at. Readers open no file in any other way. See tsr_find_asset(). */
bool tsr_source_read_asset(const tsr_source *source, const char *name, tsr_arena *arena, const char **path,
                           tsr_bytes *contents, tsr_error *err);

/* The same for a name that stands in another of the model's files. */
bool tsr_source_read_asset_of(const tsr_source *source, const char *named_in, const char *name,
                              tsr_arena *arena, const char **path, tsr_bytes *contents, tsr_error *err);

/* For after a failure to read a texture or material library: see tsr_excuse_missing(). */
bool tsr_source_excuse_missing(const tsr_source *source, tsr_error *err);

/* Gives the geometry its origin and positions from 3 finite doubles for each of its vertices. */
bool tsr_source_set_positions(tsr_geometry *geometry, const double *positions, tsr_arena *arena,
                              tsr_error *err);

/* Makes each of the geometry's vertices a point. */
bool tsr_source_make_points(tsr_geometry *geometry, tsr_arena *arena, tsr_error *err);

/* Adds a node that shows parts in the model's arena. With an empty name, it is named after the file. */
bool tsr_source_add_node(const tsr_source *source, const char *name, tsr_part *parts, size_t part_count,
                         tsr_error *err);

/* The same for a copy of one geometry. The material may be NULL. */
bool tsr_source_add_geometry(const tsr_source *source, const tsr_geometry *geometry,
                             const tsr_material *material, tsr_error *err);

#endif
