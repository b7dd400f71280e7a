/* meshopt and Draco. The meshopt streams are made here, by the library's own encoder. */
#include "import/gltf_files.h"

#include <meshoptimizer.h>

static uint8_t packed[4096];

/* A file of points whose colours are the three elements in `packed`. */
static const char *meshopt_file(size_t packed_size, size_t stride, const char *filter, int component) {
    char members[2048];
    scratch_file("packed.bin", packed, packed_size);
    snprintf(
        members, sizeof members,
        "'extensionsRequired': ['EXT_meshopt_compression'],"
        "'buffers': [{'uri': 'the data.bin'}, {'uri': 'packed.bin'}, {'byteLength': 999}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 144}, {'buffer': 2, 'byteStride': %zu, 'extensions':"
        "{'EXT_meshopt_compression': {'buffer': 1, 'byteLength': %zu, 'byteStride': %zu, 'count': 3,"
        "'mode': 'ATTRIBUTES', 'filter': '%s'}}}]," MESH(
            POSITIONS(
                3) ", {'type': 'VEC4', 'componentType': %d, 'count': 3, 'bufferView': 1, 'normalized': true}",
            "{'attributes': {'POSITION': 0, 'COLOR_0': 1}, 'mode': 0}"),
        stride, packed_size, stride, filter, component);
    return file_with(ASSET, members);
}

static const float *unpack(const void *elements, size_t stride, const char *filter, int component) {
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, elements, 3, stride);
    return load(meshopt_file(size, stride, filter, component))->colors;
}

static void assert_close(const float *actual, const float *expected, double tolerance) {
    for (int i = 0; i < 12; i++)
        assert_near(actual[i], expected[i], tolerance);
}

static void meshopt_filters_undo_the_encoders(void **state) {
    (void)state;
    static const float VECTORS[12] = {0.6f, 0, 0.8f, 1, -0.48f, 0.6f, -0.64f, -1, 0.36f, -0.48f, -0.8f, 1};
    static const float TURNS[12] = {0, 0, 0, 1, 0.8f, -0.2f, 0.4f, 0.4f, -0.1f, 0.3f, 0.9f, -0.3f};
    static const float NUMBERS[12] = {1.5f, -2.25f, 0, 1024, -0.125f, 3, 5, 7, 1e6f, -1e6f, 48, 64};
    uint32_t filtered[12];
    assert_close(unpack(NUMBERS, 16, "NONE", 5126), NUMBERS, 0);
    meshopt_encodeFilterExp(filtered, 3, 16, 24, NUMBERS);
    assert_close(unpack(filtered, 16, "EXPONENTIAL", 5126), NUMBERS, 0);
    meshopt_encodeFilterOct(filtered, 3, 4, 8, VECTORS);
    assert_close(unpack(filtered, 4, "OCTAHEDRAL", 5120), VECTORS, 0.015);
    meshopt_encodeFilterOct(filtered, 3, 8, 12, VECTORS);
    assert_close(unpack(filtered, 8, "OCTAHEDRAL", 5122), VECTORS, 0.001);
    meshopt_encodeFilterQuat(filtered, 3, 8, 14, TURNS);
    assert_close(unpack(filtered, 8, "QUATERNION", 5122), TURNS, 0.0002);
}

static void faulty_meshopt_streams_are_refused(void **state) {
    (void)state;
    static const uint32_t ZEROS[12];
    assert_close(unpack(ZEROS, 4, "OCTAHEDRAL", 5120), (float[]){-1, -1, -1, 0, -1, -1, -1, 0, -1, -1, -1, 0},
                 0);
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, ZEROS, 3, 16);
    assert_refused(meshopt_file(size - 1, 16, "NONE", 5126), TSR_ERR_INVALID,
                   "EXT_meshopt_compression: the compressed data is damaged");
    assert_refused(meshopt_file(size, 16, "QUATERNION", 5126), TSR_ERR_INVALID,
                   "3 elements of 16 bytes do not suit the mode ATTRIBUTES and the filter QUATERNION");
    assert_refused(meshopt_file(1, 256, "NONE", 5126), TSR_ERR_INVALID, "1 bytes cannot hold 3 elements");
    assert_refused(meshopt_file(size, 16, "BLUR", 5126), TSR_ERR_INVALID,
                   "filter: expected NONE, OCTAHEDRAL, QUATERNION or EXPONENTIAL");
}

/* Made by draco_encoder from one triangle: (1, 2, 3), (5, 2, 3) and (1, 4, 2), with the normals (0, 0, 1),
 * (0.6, 0, -0.8) and (-0.48, 0.6, 0.64), and the UVs (0, 0), (1, 0) and (0.25, 0.5). */
#define DRACO_TRIANGLE                                                                                       \
    "RFJBQ08CAgEBAAAAAwECAQAAAQf/AREBAQABAQAD/wAAAAAAAQAAAQAJAwAAAgEDCQIAAQIBAQkDAAIDAQEBAA83AUABAAEA"       \
    "AAAACgD///8HAPz/ACAAAAAA/z8AAAAAgD8AAABAAAAAQAAAgEAOBQEBAA0DVRUjVRVZFQMQsIYJ4P+P+z4BAAAA/wERAAAA"       \
    "AP8PAAAAAAAAAAAAAAAAgD8MBgMBAA0nVRUDrSoDBHCBqg5D2iCgKlUN/w8AAP8HAACrAxBcgAw="

/* A header that promises 500,000,000 triangles and as many vertices. */
#define DRACO_BOAST "RFJBQ08CAgEBAAAAgMq17gGAyrXuAQ=="

static const char *draco_file(const char *data, const char *positions, size_t size, int normal_id) {
    char members[2048];
    snprintf(members, sizeof members,
             "'buffers': [{'uri': 'the data.bin'}, {'uri': 'data:;base64,%s'}],"
             "'bufferViews': [{'buffer': 0, 'byteLength': 144}, {'buffer': 1, 'byteLength': %zu}]," MESH(
                 "%s," ACCESSOR(VEC3, 5126, 3, "'name': ''") "," ACCESSOR(VEC2, 5126, 3, "'name': ''"),
                 "{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2}, 'mode': 5, 'extensions':"
                 "{'KHR_draco_mesh_compression': {'bufferView': 1, 'attributes':"
                 "{'POSITION': 0, 'TEXCOORD_0': 1, 'NORMAL': %d}}}}"),
             data, size, positions, normal_id);
    return file_with(ASSET, members);
}

enum { DRACO_SIZE = 200 };

static void draco_is_dequantized(void **state) {
    (void)state;
    static const char UNSTORED[] = ACCESSOR(VEC3, 5126, 3, "'name': ''");
    static const float CORNERS[3][8] = {{1, 2, 3, 0, 0, 1, 0, 0},
                                        {5, 2, 3, 0.6f, 0, -0.8f, 1, 0},
                                        {1, 4, 2, -0.48f, 0.6f, 0.64f, 0.25f, 0.5f}};
    if (!HAS_DRACO) {
        assert_refused(draco_file(DRACO_TRIANGLE, UNSTORED, DRACO_SIZE, 2), TSR_ERR_UNSUPPORTED,
                       "must be built with Draco");
        return;
    }
    const tsr_geometry *geometry = load(draco_file(DRACO_TRIANGLE, UNSTORED, DRACO_SIZE, 2));
    assert_indices(geometry, 0, 1, 2);
    const size_t first = geometry->positions[0] > 4 ? 1 : geometry->positions[1] > 3 ? 2 : 0;
    for (size_t vertex = 0; vertex < 3; vertex++) {
        const float *expected = CORNERS[(first + vertex) % 3];
        for (size_t i = 0; i < 3; i++) {
            assert_near(geometry->positions[3 * vertex + i], expected[i], 0.001);
            assert_near(geometry->normals[3 * vertex + i], expected[3 + i], 0.001);
            if (i < 2) assert_near(geometry->uvs[0][2 * vertex + i], expected[6 + i], 0.001);
        }
    }
    assert_refused(draco_file(DRACO_TRIANGLE, UNSTORED, DRACO_SIZE, 7), TSR_ERR_INVALID,
                   "attributes.NORMAL: the compressed data has no attribute 7");
    assert_refused(draco_file(DRACO_BOAST, UNSTORED, 22, 2), TSR_ERR_INVALID,
                   "it claims 500000000 vertices or triangles");
    for (size_t size = 0; size < DRACO_SIZE; size++)
        assert_refused(draco_file(DRACO_TRIANGLE, UNSTORED, size, 2), TSR_ERR_INVALID,
                       "the compressed data is damaged");
}

static void an_uncompressed_copy_is_preferred(void **state) {
    (void)state;
    assert_floats(load(draco_file(DRACO_TRIANGLE, POSITIONS(3), DRACO_SIZE, 2))->positions, 0, 0, 0, 1, 0, 0,
                  0, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshopt_filters_undo_the_encoders),
        cmocka_unit_test(faulty_meshopt_streams_are_refused),
        cmocka_unit_test(draco_is_dequantized),
        cmocka_unit_test(an_uncompressed_copy_is_preferred),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
