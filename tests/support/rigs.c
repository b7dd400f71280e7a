#include "support/rigs.h"

#include "base/memory.h"

static TSR_LIST(float) buffer;
static const char *accessors = "";
static int accessor_count;

int add_accessor(size_t width, const float *numbers, size_t number_count) {
    const char *type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : text("VEC%zu", width);
    accessors =
        append(accessors,
               text("{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, 'count': %zu, 'type': '%s'}",
                    buffer.count * sizeof(float), number_count / width, type));
    for (size_t i = 0; i < number_count; i++)
        assert_true(TSR_LIST_PUSH(&buffer, numbers[i]));
    return accessor_count++;
}

const char *write_gltf(const char *name, const char *members) {
    const size_t size = buffer.count * sizeof(float);
    scratch_file(text("%s.bin", name), buffer.items, size);
    char *json =
        (char *)text("{'asset': {'version': '2.0'}, 'buffers': [{'uri': '%s.bin', 'byteLength': %zu}],"
                     "'bufferViews': [{'buffer': 0, 'byteLength': %zu}], 'accessors': [%s], %s}",
                     name, size, size, accessors, members);
    for (char *c = json; (c = strchr(c, '\''));)
        *c = '"';
    buffer.count = 0;
    accessors = "";
    accessor_count = 0;
    return scratch_text(name, json);
}

const char *clip_of(const char *name, int node, const char *path, const char *interpolation, int times,
                    int values) {
    return text("{'name': '%s', 'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}],"
                "'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}]}",
                name, node, path, times, values, interpolation);
}

void write_ribbon(const char *name, int rows) {
    enum { POSITION, NORMAL, JOINTS, WEIGHTS, BULGE, ATTRIBUTES };
    static const size_t WIDTHS[ATTRIBUTES] = {3, 3, 4, 4, 3};
    const size_t count = 2 * ((size_t)rows + 1);
    float *numbers = tsr_alloc(count, sizeof(float[4]));
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        for (size_t vertex = 0; vertex < count; vertex++) {
            const size_t row = vertex / 2;
            const float x = vertex % 2 ? 0.5f : -0.5f, up = (float)row / (float)rows;
            const float values[ATTRIBUTES][4] = {
                {x, 2 * up}, {x, 0, 1}, {0, 1}, {1 - up, up}, {x * up * (1 - up) * 4}};
            memcpy(numbers + vertex * WIDTHS[attribute], values[attribute],
                   WIDTHS[attribute] * sizeof(float));
        }
        add_accessor(WIDTHS[attribute], numbers, count * WIDTHS[attribute]);
    }
    tsr_free(numbers);
    const int times = ACCESSOR_OF(1, 0, 0.1f), turns = ACCESSOR_OF(4, 0, 0, 0, 1, 0.6f, 0, 0, 0.8f);
    const int weights = ACCESSOR_OF(1, 0, 1);
    write_gltf(name,
               text("'meshes': [{'primitives': [{'mode': 5, 'targets': [{'POSITION': 4}],"
                    "  'attributes': {'POSITION': 0, 'NORMAL': 1, 'JOINTS_0': 2, 'WEIGHTS_0': 3}}]}],"
                    "'nodes': [{'mesh': 0, 'skin': 0}, {'children': [2]}, {}], 'skins': [{'joints': [1, 2]}],"
                    "'animations': [%s, %s]",
                    clip_of("bow", 2, "rotation", "LINEAR", times, turns),
                    clip_of("bulge", 0, "weights", "LINEAR", times, weights)));
}
