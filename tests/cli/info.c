#include "support/shell.h"

#include <cJSON.h>

#define WRITE_TOWER                                                                                              \
    "echo '{\"meshes\": {\"box\": {\"shape\": \"box\"}, \"unused\": {\"shape\": \"plane\"},"                     \
    " \"tip\": {\"positions\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}}, \"materials\": {\"red\": {}},"               \
    " \"output\": {\"width\": 64, \"height\": 48}, \"nodes\": ["                                                 \
    " {\"name\": \"base\", \"mesh\": \"box\", \"children\": [{\"mesh\": \"box\", \"material\": \"red\","         \
    "  \"translation\": [0, 1, 0]}]},"                                                                           \
    " {\"name\": \"a\\u001b\\\"b\", \"mesh\": \"tip\", \"translation\": [0, 2, 0], \"rotation\": [0, 0, 45]}]}'" \
    " > tower.json;"

static double coordinate(const cJSON *info, const char *corner, int axis) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(cJSON_GetObjectItem(info, "bounds"), corner), axis)
        ->valuedouble;
}

static void json_counts_instances_and_bounds_the_real_vertices(void **state) {
    (void)state;
    const char *text = run(0, WRITE_TOWER "tessera info tower.json --json").out;
    assert_contains(text, "\"triangles\":25,");
    assert_contains(text, "\"nodes\":[{\"id\":1,\"name\":\"base\",\"parent\":null,\"mesh\":0},"
                          "{\"id\":2,\"name\":null,\"parent\":1,\"mesh\":0},"
                          "{\"id\":3,\"name\":\"a\\u001b\\\"b\",\"parent\":null,\"mesh\":1}]");
    assert_contains(text, "\"materials\":[{\"name\":\"default\",\"type\":\"pbr\"},{\"name\":\"red\",");
    cJSON *info = cJSON_Parse(text);
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(info, "meshes")), 2);
    assert_near(coordinate(info, "min", 0), -0.70710678, 1e-7);
    assert_near(coordinate(info, "min", 1), -0.5, 0);
    /* The turned box around the tip would reach 3.41. */
    assert_near(coordinate(info, "max", 1), 2.70710678, 1e-7);
    cJSON_Delete(info);
}

static void text_shows_the_tree_and_keeps_names_harmless(void **state) {
    (void)state;
    const char *text = run(0, WRITE_TOWER "tessera info tower.json").out;
    assert_contains(text, "triangles   25\n");
    assert_contains(text,
                    "nodes       3\n  1  base: mesh box\n  2    (no name): mesh box\n  3  a?\"b: mesh tip\n");
    assert_contains(text, "  box: 12 triangles, 2 instances\n");
}

static void a_models_animations_are_listed(void **state) {
    (void)state;
    /* The buffer holds the times 0 and 2.5, and then six zeros. */
    run(0,
        "{ printf '\\0\\0\\0\\0\\0\\0\\x20\\x40'; head -c 24 /dev/zero; } > keys.bin; tr \\' \\\" > a.gltf <<< \""
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{}],"
        " 'buffers': [{'uri': 'keys.bin', 'byteLength': 32}], 'bufferViews': [{'buffer': 0, 'byteLength': 32}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
        "   {'bufferView': 0, 'byteOffset': 8, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
        " 'animations': [{'name': 'Walk', 'samplers': [{'input': 0, 'output': 1}],"
        "   'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}\"");
    assert_contains(run(0, "tessera info a.gltf").out, "animations  1\n  0  Walk: 2.5 s\n");
    assert_contains(run(0, "tessera info a.gltf --json").out, "[{\"name\":\"Walk\",\"duration\":2.5}]");
}

static void an_empty_scene_has_no_bounds(void **state) {
    (void)state;
    assert_contains(run(0, "echo {} | tessera info - --json").out, "\"bounds\":{\"min\":null,\"max\":null}");
}

static void a_bad_input_fails_alone(void **state) {
    (void)state;
    const outcome result = run(2, "echo '{\"node\": []}' > bad.json; tessera info bad.json spin.json --json");
    assert_contains(result.err, "bad.json: node: unknown key");
    assert_contains(result.out, "{\"input\":\"spin.json\",\"width\":32,\"height\":16,\"frames\":12,");
}

static void a_pinned_camera_gives_the_same_pixels_whatever_is_added_out_of_sight(void **state) {
    (void)state;
    run(0, WRITE_TOWER
        "for view in '' '--view top' '--view iso' '--azimuth 200 --elevation -10 --margin 0.2'; do"
        "  for motion in {} '{\"frames\": 3, \"turntable\": {}}'; do"
        "    scene=(tower.json --set \"animation=$motion\" --set 'nodes[0].translation=[0.1, 0.2, 0.3]');"
        "    tessera render \"${scene[@]}\" $view -o framed.raw;"
        "    eval \"pin=($(tessera info \"${scene[@]}\" $view | sed -n 's/^to pin it//p'))\";"
        "    tessera render \"${scene[@]}\" \"${pin[@]}\" -o pinned.raw"
        "      --set 'nodes[2]={\"mesh\": \"box\", \"translation\": [500, -90, 0]}';"
        "    cmp framed.raw pinned.raw; done; done");
}

static void a_camera_aimed_by_angles_is_given_in_world_space(void **state) {
    (void)state;
    const char *text =
        run(0, "echo '{\"cameras\": {\"side\": {\"position\": [4, 0, 0], \"rotation\": [0, 90, 0]}}}'"
               "| tessera info -")
            .out;
    assert_contains(text, "camera      side\n  {\"type\": \"perspective\", \"position\": [4, 0, 0], "
                          "\"target\": [0, 0, 0], \"up\": [0, 1, 0], \"fov\": 40}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(json_counts_instances_and_bounds_the_real_vertices),
        shell_test(text_shows_the_tree_and_keeps_names_harmless),
        shell_test(a_models_animations_are_listed),
        shell_test(an_empty_scene_has_no_bounds),
        shell_test(a_bad_input_fails_alone),
        shell_test(a_pinned_camera_gives_the_same_pixels_whatever_is_added_out_of_sight),
        shell_test(a_camera_aimed_by_angles_is_given_in_world_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
