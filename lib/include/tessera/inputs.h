/* Turning the paths that a user gives into a list of scenes and models to render. */
#ifndef TESSERA_INPUTS_H
#define TESSERA_INPUTS_H

#include <tessera/scene.h>

/* What can be told of an input without loading it. Zeroed, nothing is known. */
typedef struct tsr_outline {
    int frames;               /* 0 if only loading can tell */
    double pixels;            /* shaded in each frame */
    size_t bytes;             /* of the input and of `files` */
    const char *const *files; /* that a scene file names, or a bare model itself */
    size_t file_count;
    const char *const *cameras; /* the names in a scene file's `cameras` */
    size_t camera_count;
    bool chooses_in_model; /* a glTF scene or variant, which decides the files that are read */
    bool is_garbled;       /* a scene file that is not even a JSON object */
} tsr_outline;

typedef struct tsr_input {
    const char *path; /* "-" for standard input */
    /* What its pictures are called: the path within the folder given, or else the file's name,
     * without the extension, and then "-" and `view` if it has one. */
    const char *name;
    const char *folder;       /* the one given in which it was found, or NULL */
    const tsr_error *problem; /* if not NULL, why the path could not be searched */
    const char *text;         /* what standard input held, or else NULL */
    size_t text_size;
    const char *view;   /* which of several viewpoints it is, as part of a file name; or NULL */
    tsr_edit view_edit; /* what chooses that one, after all other edits */
    tsr_outline outline;
} tsr_input;

/* Only read once made. Zeroed, it is empty. */
typedef struct tsr_inputs {
    const tsr_input *items;
    size_t count;
    tsr_load_options load;  /* as planned */
    const char *usual_view; /* what {view} stands for in an input without one */
    struct tsr_inputs_storage *storage;
} tsr_inputs;

/* Each path is a file, "-", or a folder to search at any depth. A folder gives its scene files or,
 * if it has none, its models, in order of name; hidden files and *.schema.json are skipped. A bad
 * path becomes an input that fails to load, so this fails only when memory runs out. The caller
 * releases `inputs` with tsr_inputs_free(), also after a failure. */
bool tsr_inputs_find(const char *const *paths, size_t path_count, tsr_inputs *inputs, tsr_error *err);

typedef struct tsr_viewpoint {
    const char *name;
    tsr_edit edit;
} tsr_viewpoint;

/* Zeroed, each input is seen once, as its scene has it. */
typedef struct tsr_viewpoints {
    const tsr_viewpoint *items;
    size_t count;
    bool has_all_cameras;  /* of a scene file's `cameras`, or of a bare model, before `items` */
    const char *only_name; /* of the one that the edits choose, if there are no others; or NULL */
} tsr_viewpoints;

/* Makes the inputs a batch, which a destination or goldens can take: it repeats each for every viewpoint,
 * outlines them if there are several, and finds the files that they share. What `load` and `viewpoints`
 * point to must outlive them. Fails only when memory runs out. */
bool tsr_inputs_plan(tsr_inputs *inputs, const tsr_load_options *load, const tsr_viewpoints *viewpoints,
                     tsr_error *err);

/* Says that the scenes of the first `count` inputs are gone for good, so what only they shared can go.
 * One thread at a time may call it. */
void tsr_inputs_release(const tsr_inputs *inputs, size_t count);

void tsr_inputs_free(tsr_inputs *inputs);

/* As tsr_scene_load(). A scene on standard input finds its files from the working directory. With
 * the batch's `load` as options and the input's index in its loan, the scene may borrow from the batch, and
 * must not outlive it. */
tsr_scene *tsr_input_load(const tsr_input *input, const tsr_load_options *options, tsr_error *err);

#endif
