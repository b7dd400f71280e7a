/* A glTF file's JSON, and checked access to its values. An object is read when something that is
 * drawn first refers to it, so a fault in an unused one does no harm. */
#ifndef TSR_IMPORT_GLTF_DOCUMENT_H
#define TSR_IMPORT_GLTF_DOCUMENT_H

#include "base/names.h"
#include "import/json.h"
#include "import/source.h"

/* The top-level arrays, and those of extensions. */
typedef enum gltf_kind {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_LIGHTS,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_TEXTURES,
    GLTF_SKINS,
    GLTF_ANIMATIONS,
    GLTF_VARIANTS,
    GLTF_KIND_COUNT,
} gltf_kind;

typedef struct gltf_object {
    const cJSON *json;
    size_t index;
    void *made; /* what was read from it, or NULL */
} gltf_object;

typedef struct gltf_table {
    gltf_object *items;
    size_t count;
} gltf_table;

typedef struct gltf_document {
    const tsr_source *source;
    tsr_model *model;
    tsr_error *err;
    cJSON *root;
    bool keeps_file;        /* the model has taken over the file's bytes, for the images among them */
    tsr_bytes binary_chunk; /* NULL data for none */
    gltf_table tables[GLTF_KIND_COUNT];

    struct gltf_draco_stream *draco_streams; /* one for each buffer view, once any is needed */
    gltf_object *variant;                    /* the chosen one, or NULL */
    tsr_names camera_names, image_places;
    tsr_names converted_textures; /* see glossiness.c */
    gltf_object default_material; /* has no JSON */
    uint32_t *vertex_numbers;     /* all 0 between primitives; see mesh.c */
    size_t vertex_number_count;
    size_t motion_bytes; /* see motion.h */
} gltf_document;

/* Fills the tables from `root`. */
bool tsr_gltf_index(gltf_document *document);

/* Puts the file's name and the JSON path of `at` before the message. */
void tsr_gltf_locate_error(const gltf_document *document, const cJSON *at);

/* Each is false. */
#define gltf_fail_in(document, at) (tsr_gltf_locate_error(document, at), tsr_failed())
#define gltf_fail(document, at, ...) (tsr_error_set((document)->err, __VA_ARGS__), gltf_fail_in(document, at))
#define gltf_invalid(document, at, ...) gltf_fail(document, at, TSR_ERR_INVALID, __VA_ARGS__)
#define gltf_fail_missing(document, object, key) gltf_invalid(document, object, "\"%s\" is missing", key)
#define gltf_fail_memory(document) (tsr_fail_memory((document)->err), gltf_fail_in(document, NULL))

/* Fails unless the object has the key. */
bool tsr_gltf_require(const gltf_document *document, const cJSON *object, const char *key);

/* Each reads one member, and leaves its result alone where the member or `object` is absent. */
bool tsr_gltf_object(const gltf_document *document, const cJSON *object, const char *key,
                     const cJSON **value);
bool tsr_gltf_array(const gltf_document *document, const cJSON *object, const char *key, const cJSON **value);
bool tsr_gltf_bool(const gltf_document *document, const cJSON *object, const char *key, bool *value);
/* The text lives as long as the document. */
bool tsr_gltf_text(const gltf_document *document, const cJSON *object, const char *key, const char **value);
/* One of `words`, which end in NULL, as its place among them. */
bool tsr_gltf_keyword(const gltf_document *document, const cJSON *object, const char *key,
                      const char *const *words, size_t *value);
/* A whole number from 0 up. */
bool tsr_gltf_size(const gltf_document *document, const cJSON *object, const char *key, size_t *value);
/* One number if `count` is 1, else an array of up to 16. Each fits a float. */
bool tsr_gltf_doubles(const gltf_document *document, const cJSON *object, const char *key, int count,
                      double *values);
bool tsr_gltf_floats(const gltf_document *document, const cJSON *object, const char *key, int count,
                     float *values);
/* An index into a top-level array. */
bool tsr_gltf_link(const gltf_document *document, const cJSON *object, const char *key, gltf_kind kind,
                   gltf_object **target);
/* The member `name`, copied into the model. */
bool tsr_gltf_name(const gltf_document *document, const cJSON *object, const char **name);
/* A member of `extensions`. */
bool tsr_gltf_extension(const gltf_document *document, const cJSON *object, const char *name,
                        const cJSON **value);

/* As tsr_gltf_link(), for the index itself. */
bool tsr_gltf_follow(const gltf_document *document, const cJSON *index, gltf_kind kind, gltf_object **target);

/* The member to blame in a message, or else the object. */
const cJSON *tsr_gltf_at(const cJSON *object, const char *key);

/* NULL if there is none. Of a repeated key, glTF takes the last, where cJSON would take the first. */
const cJSON *tsr_gltf_member(const cJSON *object, const char *key);

#endif
