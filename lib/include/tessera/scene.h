/* Loading scenes. A loaded scene never changes, so any number of threads may render it at once. */
#ifndef TESSERA_SCENE_H
#define TESSERA_SCENE_H

#include <stddef.h>
#include <tessera/error.h>
#include <tessera/tolerance.h>

typedef struct tsr_scene tsr_scene;

/* Replaces one value of a scene before it is validated. */
typedef struct tsr_edit {
    const char *path;   /* such as "lights.sun.intensity" or "nodes[0].scale" */
    const char *value;  /* JSON; anything else is taken as a string */
    const char *origin; /* what a message blames when the edit is wrong, such as "--msaa 3" */
} tsr_edit;

/* How the files that a model names are treated. Zeroed, they must all be readable, and lie under the
 * model's folder, the scene's folder or the working directory, none of which may be "/". */
typedef struct tsr_asset_policy {
    const char *const *roots; /* if there are any, these folders replace the three */
    size_t root_count;
    bool allows_missing; /* an unreadable texture or material library is then only a warning */
} tsr_asset_policy;

/* Lets an input of a batch borrow what others load too. Zeroed, it does not. See tsr_inputs_plan(). */
typedef struct tsr_loan {
    struct tsr_shared *store;
    size_t user; /* the input's index */
} tsr_loan;

typedef struct tsr_load_options {
    const tsr_edit *edits; /* applied in order */
    size_t edit_count;
    int threads; /* at least 1 */
    tsr_asset_policy assets;
    tsr_loan loan;
    const char *name; /* what {name} stands for in an overlay; NULL for the file's, without its extension */
} tsr_load_options;

tsr_load_options tsr_load_defaults(void);

/* Loads a scene file, or a bare model as a scene with defaults, with every file that it names.
 * The caller releases the result with tsr_scene_free(). `options` is read only during the call. */
tsr_scene *tsr_scene_load(const char *path, const tsr_load_options *options, tsr_error *err);

/* The same for scene text in memory, which is not kept. Messages call it `name`, and its files
 * are found relative to `folder`. */
tsr_scene *tsr_scene_parse(const char *text, size_t size, const char *name, const char *folder,
                           const tsr_load_options *options, tsr_error *err);

/* Accepts NULL. */
void tsr_scene_free(tsr_scene *scene);

/* What loading passed over or had to assume, worded as errors are. The scene owns the text. */
size_t tsr_scene_warning_count(const tsr_scene *scene);
const char *tsr_scene_warning(const tsr_scene *scene, size_t index);

/* At least 1. Frames count from 0. */
int tsr_scene_frame_count(const tsr_scene *scene);

/* As the scene file sets it. What it points to lasts as long as the scene. */
tsr_tolerance tsr_scene_tolerance(const tsr_scene *scene);

#endif
