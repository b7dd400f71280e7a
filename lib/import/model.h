/* Reading model files. Different models may be read at once. */
#ifndef TSR_IMPORT_MODEL_H
#define TSR_IMPORT_MODEL_H

#include "scene/scene.h"

/* One of several things in a file. Zeroed, it is the file's default. */
typedef struct tsr_model_choice {
    const char *text; /* a name, or else an index in decimal */
    bool is_index;    /* even if something has it as a name */
} tsr_model_choice;

typedef struct tsr_model_options {
    double crease; /* degrees: where normals are made, sharper edges stay sharp */
    int threads;   /* at least 1 */
    tsr_asset_policy assets;
    const char *scene_folder;        /* NULL for none */
    tsr_model_choice scene, variant; /* glTF only */
    bool keeps_polygons;   /* OBJ and PLY give `face_points`, and their triangles are not fit to draw */
    bool only_lists_files; /* a reader may stop once it has read the files that the model names */
} tsr_model_options;

/* Whether the file's name ends as a model's does. */
bool tsr_is_model_path(const char *path);

/* Fills an empty model, leaving its textures encoded. The caller frees it with tsr_model_free(),
 * also after a failure, whose message names the file. */
bool tsr_model_load(const char *path, const tsr_model_options *options, tsr_model *model, tsr_error *err);

#endif
