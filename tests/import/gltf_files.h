/* Small glTF files for tests. JSON is written with ' for ", and most models share one buffer. */
#ifndef TESTS_IMPORT_GLTF_FILES_H
#define TESTS_IMPORT_GLTF_FILES_H

#include "support/models.h"

#include <stdio.h>

static const struct {
    float square[12];    /* at byte 0 */
    uint16_t indices[4]; /* 48 */
    struct {
        int16_t position[4];
        int8_t normal[4];
        uint8_t color[4];
        uint16_t uv[2];
    } interleaved[3];     /* 56 */
    uint8_t replaced[4];  /* 116 */
    float replacement[6]; /* 120 */
} DATA = {
    {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
    {3, 2, 1, 4},
    {{{-300, 2, 3}, {127, -128, 0}, {255, 51, 0, 102}, {65535, 13107}}, {{4, 5, 6}}, {{7, 8, 9}}},
    {0, 2},
    {5, 6, 7, 8, 9, NAN},
};

#define ASSET "'asset': {'version': '2.0'}"
#define VIEWS                                                                                                \
    "'bufferViews': [{'buffer': 0, 'byteLength': 144},"                                                      \
    "{'buffer': 0, 'byteOffset': 56, 'byteLength': 60, 'byteStride': 20}]"
#define BUFFER "'buffers': [{'uri': 'the%20data.bin', 'byteLength': 144}]," VIEWS
#define ACCESSOR(type, component, count, more)                                                               \
    "{'type': '" #type "', 'componentType': " #component ", 'count': " #count "," more "}"
#define POSITIONS(count) ACCESSOR(VEC3, 5126, count, "'bufferView': 0")
#define INDICES(count) ACCESSOR(SCALAR, 5123, count, "'bufferView': 0, 'byteOffset': 48")
#define SPARSE(count, offset)                                                                                \
    "'sparse': {'count': " #count ", 'values': {'bufferView': 0, 'byteOffset': 120},"                        \
    "'indices': {'bufferView': 0, 'byteOffset': " #offset ", 'componentType': 5121}}"
#define PRIMITIVE(more) "{'attributes': {'POSITION': 0}" more "}"
#define MESH(accessors, primitives)                                                                          \
    "'accessors': [" accessors "], 'meshes': [{'primitives': [" primitives "]}]"
#define TRIANGLE MESH(POSITIONS(3), PRIMITIVE(""))
#define MATERIAL(members) MESH(POSITIONS(3), PRIMITIVE(", 'material': 0")) ", 'materials': [{" members "}]"

static char gltf_json[4096];

static inline size_t make_json(const char *buffers, const char *members) {
    const int size = snprintf(gltf_json, sizeof gltf_json, "{%s, %s}", buffers, members);
    for (char *c = gltf_json; *c; c++)
        if (*c == '\'') *c = '"';
    return (size_t)size;
}

static inline const char *file_with(const char *buffers, const char *members) {
    scratch_file("the data.bin", &DATA, sizeof DATA);
    return scratch_file("model.GLTF", gltf_json, make_json(buffers, members));
}

static inline const char *file_of(const char *members) {
    return file_with(ASSET "," BUFFER, members);
}

static inline const tsr_part *first_part(void) {
    return loaded.graph.nodes.items[0].mesh->parts;
}

#endif
