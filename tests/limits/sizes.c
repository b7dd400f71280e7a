/* What is past a limit, or claims more than its file holds, is refused before memory is taken for it. So it
 * gets its own message under a small budget. */
#include "base/limit.h"
#include "image/png_encode.h"
#include "support/frames.h"
#include "support/shell.h"

#include <png.h>

static void assert_refused(const char *arguments, const char *words) {
    const char *err = run(2, text("tessera render --memory 200M %s", arguments)).err;
    assert_contains(err, words);
    assert_null(strstr(err, "memory"));
}

static void values_past_a_limit(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"--size 16385x1", "16384"},
        {"--size 16384x1 --supersample 3", "32768"},
        {"--msaa 32", "16"},
        {"--supersample 5", "4"},
        {"--turntable 1000001", "1000000"},
        {"--turntable 10001 --format sheet", "10000"},
        {"--threads 1025", "1024"},
        {"--set lights.sun.shadow.size=16385", "16384"},
        {"--set meshes.box.subdivision=13", "12"},
        {"--set meshes.box.subdivision=12", "67108864"},
        {"--set meshes.box.shape=sphere --set meshes.box.segments=1025", "1024"},
        {"--set meshes.box.shape=null --set meshes.box.terrain.file=a.png --set meshes.box.terrain.segments=16385",
         "16384"},
        {"--set 'nodes[1].particles.burst=2097153'", "2097152"},
        {"--set 'nodes[1].particles.rate=1e9'", "2097152"},
        {"--set 'nodes[0].translation=[1e31,0,0]'", "1e"},
        {"--set 'nodes[0].translation=[1e19,0,0]'", "1e"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(text("still.json %s", CASES[i][0]), CASES[i][1]);
    run(0, "tessera render still.json -o a/a.png");
    assert_contains(run(2, "tessera diff a/a.png a/a.png --threads 100000").err, "1 to 1024 threads");
    assert_contains(run(2, "tessera diff a a --threads 100000").err, "1 to 1024 threads");
}

static void write_json(const char *name, const char *filter) {
    run(0, text("jq -nc '%s' >%s", filter, name));
}

static void too_many_nodes(void **state) {
    (void)state;
    run(0,
        "{ echo '{\"nodes\": ['; printf '{\"children\": [%.0s' {1..257}; printf ']}%.0s' {0..257}; } >deep.json");
    assert_refused("deep.json", "256");
    write_json("many.gltf",
               "{asset: {version: \"2.0\"}, nodes: [range(5000) | {}], scenes: [{nodes: [range(5000)]}]}");
    write_json("many.json", "{meshes: {m: {file: \"many.gltf\"}}, nodes: [range(5000) | {mesh: \"m\"}]}");
    assert_refused("many.json", "16777216");
}

static void lists_past_a_limit(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"{decals: [range(4097) | {texture: \"t.png\"}]}", "more than 4096 decals"},
        {"{overlays: [range(65) | {text: \"x\"}]}", "past the limit of 64"},
        {"{lights: {a: {cookie_sequence: [range(1025) | \"t.png\"]}}}", "more than 1024 images"},
        {"{cameras: {a: {position: [0, 0, 5]}}, nodes: [{billboard: {size: 1e25}}]}",
         "units from the origin"},
        {"{meshes: {m: {positions: [range(8194) | [cos * (2 + . % 2), sin * (2 + . % 2), 0]], faces: [[range(8194)]]}},"
         "nodes: [{mesh: \"m\"}]}",
         "at most 8192"},
        {"{meshes: {m: {file: \"lamp.gltf\"}}, nodes: [range(4097) | {mesh: \"m\"}]}",
         "more than 4096 lights"},
    };
    run(0, "tessera render still.json -o t.png");
    write_json("lamp.gltf",
               "{asset: {version: \"2.0\"}, extensions: {KHR_lights_punctual: {lights: [{type: \"point\"}]}},"
               "nodes: [{extensions: {KHR_lights_punctual: {light: 0}}}]}");
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        write_json("a.json", CASES[i][0]);
        assert_refused("a.json", CASES[i][1]);
    }
    assert_contains(run(2, "tessera render - </dev/zero").err, "longer than 256 MiB");
}

static void counts_that_a_model_cannot_back(void **state) {
    (void)state;
    run(0,
        "for format in ascii binary_little_endian; do printf 'ply\\nformat %s 1.0\\nelement vertex 500000000\\n"
        "property float x\\nproperty float y\\nproperty float z\\nend_header\\n0 0 0\\n' $format >$format.ply; done;"
        "{ head -c 80 /dev/zero; printf '\\0\\0\\0\\x10'; head -c 50 /dev/zero; } >a.stl");
    assert_refused("ascii.ply", "500000000");
    assert_refused("binary_little_endian.ply", "500000000");
    assert_refused("a.stl", "268435456");
    write_json("a.gltf",
               "{asset: {version: \"2.0\"}, nodes: [{mesh: 0}], scenes: [{nodes: [0]}],"
               "meshes: [{primitives: [{attributes: {POSITION: 0}}]}],"
               "accessors: [{type: \"VEC3\", componentType: 5126, count: 300000000, bufferView: 0}],"
               "bufferViews: [{buffer: 0, byteLength: 3600000000}],"
               "buffers: [{uri: \"a.stl\", byteLength: 3600000000}]}");
    assert_refused("a.gltf", "3600000000");
}

static void write_empty_png(const char *name, uint32_t side) {
    uint8_t header[13] = {[8] = 8, PNG_COLOR_TYPE_RGBA};
    png_save_uint_32(header, side);
    png_save_uint_32(header + 4, side);
    tsr_png_encoder png = {0};
    assert_true(tsr_png_add_header(&png, header) && tsr_png_add_chunk(&png, "IDAT", "\x78\x01", 2) &&
                tsr_png_add_chunk(&png, "IEND", "", 0));
    const tsr_bytes file = tsr_png_take_bytes(&png);
    run(0, text("mv '%s' .", scratch_file(name, file.data, file.size)));
    tsr_png_encoder_free(&png);
}

static void sizes_that_an_image_cannot_back(void **state) {
    (void)state;
    write_empty_png("wide.png", TSR_MAX_IMAGE_SIDE + 1);
    assert_refused("still.json --set materials.red.texture=wide.png", "16384");
    write_empty_png("a.png", TSR_MAX_IMAGE_SIDE);
    run(0, "printf '\\0\\0\\2\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x40\\0\\x40\\x20\\0abcd' >a.tga;"
           "printf '\\xff\\xd8\\xff\\xc0\\0\\x0b\\x08\\x40\\0\\x40\\0\\1\\1\\x11\\0"
           "\\xff\\xda\\0\\x08\\1\\1\\0\\0\\x3f\\0abcd' >a.jpg;"
           "printf '#?RADIANCE\\n\\n-Y 16384 +X 16384\\nabcd' >a.hdr");
    assert_refused("still.json --set materials.red.texture=a.png", "cut short");
    assert_refused("still.json --set materials.red.texture=a.tga", "cut short");
    assert_refused("still.json --set materials.red.texture=a.jpg", "cut short");
    assert_refused("still.json --set environment=a.hdr", "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(values_past_a_limit),
        shell_test(too_many_nodes),
        shell_test(lists_past_a_limit),
        shell_test(counts_that_a_model_cannot_back),
        shell_test(sizes_that_an_image_cannot_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
