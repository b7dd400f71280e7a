/* Turning the paths that a user gives into a list of scenes and models to render. */
#ifndef TESSERA_INPUTS_H
#define TESSERA_INPUTS_H

#include <tessera/scene.h>

typedef struct tsr_input {
    const char *path; /* "-" for standard input */
    /* What its pictures are called: the path within the folder given, or else the file's name,
     * without the extension. */
    const char *name;
    const char *folder;       /* the one given in which it was found, or NULL */
    const tsr_error *problem; /* if not NULL, why the path could not be searched */
} tsr_input;

/* Only read once made. Zeroed, it is empty. */
typedef struct tsr_inputs {
    const tsr_input *items;
    size_t count;
    struct tsr_inputs_storage *storage;
} tsr_inputs;

/* Each path is a file, "-", or a folder to search at any depth. A folder gives its scene files or,
 * if it has none, its models, in order of name; hidden files and *.schema.json are skipped. A bad
 * path becomes an input that fails to load, so this fails only when memory runs out. The caller
 * releases `inputs` with tsr_inputs_free(), also after a failure. */
bool tsr_inputs_find(const char *const *paths, size_t path_count, tsr_inputs *inputs, tsr_error *err);

void tsr_inputs_free(tsr_inputs *inputs);

/* As tsr_scene_load(). A scene on standard input finds its files from the working directory. */
tsr_scene *tsr_input_load(const tsr_input *input, const tsr_load_options *options, tsr_error *err);

#endif
