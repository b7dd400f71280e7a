/* Typed arrays in buffer views: packed, interleaved or sparse. */
#ifndef TSR_IMPORT_GLTF_ACCESSOR_H
#define TSR_IMPORT_GLTF_ACCESSOR_H

#include "import/gltf/document.h"

enum { GLTF_UINT32_CODE = 5125, GLTF_FLOAT_CODE };

typedef enum gltf_number { GLTF_SIGNED, GLTF_UNSIGNED, GLTF_FLOAT } gltf_number;

typedef struct gltf_component {
    size_t code; /* componentType */
    size_t size;
    gltf_number kind;
} gltf_component;

/* Every element lies inside its view. */
typedef struct gltf_accessor {
    const cJSON *json;
    uint32_t count;
    size_t width; /* components in an element: 1 to 4, or 16 */
    gltf_component component;
    bool normalized;
    const uint8_t *data;
    size_t stride;
    uint32_t sparse_count;
    const uint32_t *sparse_indices; /* increasing */
    const uint8_t *sparse_data;

    struct gltf_made_geometry *geometry; /* the last one that it gave the indices of; see mesh.c */
} gltf_accessor;

/* Follows the member `key` to an accessor, which lasts as long as the document. Leaves the result
 * alone where the member is absent. */
bool tsr_gltf_accessor(const gltf_document *document, const cJSON *object, const char *key,
                       gltf_accessor **accessor);

/* An accessor of an array of floats, or of uint32_t, that the caller keeps. Messages blame `json`. */
gltf_accessor tsr_gltf_wrap_array(const cJSON *json, const void *array, uint32_t count, size_t width,
                                  gltf_number kind);

/* Reads the elements `picks`, each below accessor->count, as `width` floats each. Components that
 * the accessor lacks are 1. */
void tsr_gltf_read_floats(const gltf_accessor *accessor, const uint32_t *picks, size_t count, size_t width,
                          float *out);

/* Reads every element of an accessor of unsigned scalars. */
void tsr_gltf_read_indices(const gltf_accessor *accessor, uint32_t *out);

#endif
