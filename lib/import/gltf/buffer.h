/* The bytes behind URIs, buffers and buffer views. */
#ifndef TSR_IMPORT_GLTF_BUFFER_H
#define TSR_IMPORT_GLTF_BUFFER_H

#include "import/gltf/document.h"

typedef struct gltf_view {
    tsr_bytes bytes; /* last as long as the document */
    size_t stride;   /* 0 where elements are packed */
} gltf_view;

bool tsr_gltf_view(const gltf_document *document, gltf_object *object, gltf_view *view);

/* Reads the file or the data that an object's `uri` stands for into `arena`. Sets *path for a file. */
bool tsr_gltf_read_uri(const gltf_document *document, const cJSON *object, tsr_arena *arena,
                       const char **path, tsr_bytes *bytes);

/* glTF's binary data is little-endian. `size` is 1, 2 or 4. */
static inline uint32_t gltf_load_unsigned(const uint8_t *bytes, size_t size) {
    if (size == 1) return bytes[0];
    const uint32_t low = bytes[0] | (uint32_t)bytes[1] << 8;
    return size == 2 ? low : low | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
