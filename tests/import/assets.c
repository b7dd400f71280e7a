/* The files that a model names, through the command line. */
#include "support/shell.h"

#include <stdlib.h>
#include <string.h>

#define RENDER "tessera render --size 16x16 --background '#000000' -o out.png "

/* A red texture in beyond/, and a model in work/models/ that names `$1`. */
#define SET_UP                                                                                                         \
    "mkdir -p beyond work/models/maps && echo {} > blank.json && "                                                     \
    "tessera render blank.json --size 2x2 --background '#ff0000' -o beyond/red.png 2>/dev/null && cd work && "         \
    "printf 'mtllib m.mtl\\nusemtl m\\nv -1 -1 0\\nv 1 -1 0\\nv 0 1 0\\nvt 0 0\\nf 1/1 2/1 3/1\\n' > models/m.obj && " \
    "name() { printf 'newmtl m\\nmap_Kd %s\\n' \"$1\" > models/m.mtl; } && "

static bool is_red(const char *path) {
    const uint32_t pixel = pixel_at(read_picture(path), 8, 8);
    assert_true(pixel >> 24 > 64);
    return (pixel >> 16 & 0xff) < 32;
}

static void files_outside_the_three_folders_are_refused(void **state) {
    (void)state;
    assert_contains(run(2, SET_UP "name ../../beyond/red.png && " RENDER "models/m.obj").err,
                    "red.png: not read, because it lies outside");
    assert_contains(run(2, SET_UP "name \"$PWD/../beyond/red.png\" && " RENDER "models/m.obj").err,
                    "--asset-root");
    assert_contains(
        run(2, SET_UP "ln -s ../../beyond models/link && name link/red.png && " RENDER "models/m.obj").err,
        "outside");
    assert_contains(
        run(2, SET_UP "mkdir ../work2 && cp ../beyond/red.png ../work2 && name ../../work2/red.png && " RENDER
                      "models/m.obj")
            .err,
        "outside");
    assert_contains(
        run(2, SET_UP "name ../../beyond/red.png && here=$PWD && cd / && tessera info \"$here/models/m.obj\"")
            .err,
        "outside");
    run(1, "test -e work/out.png");
}

static void the_working_directory_and_the_scene_folder_count(void **state) {
    (void)state;
    run(0, SET_UP "name ../../beyond/red.png && cd .. && " RENDER "work/models/m.obj");
    assert_true(is_red("out.png"));
    run(0,
        "echo '{\"meshes\": {\"m\": {\"file\": \"work/models/m.obj\"}}, \"nodes\": [{\"mesh\": \"m\"}]}' > s.json && cd work && " RENDER
        "../s.json");
    assert_true(is_red("work/out.png"));
}

static void asset_roots_replace_the_three_folders(void **state) {
    (void)state;
    run(0, SET_UP "name ../../beyond/red.png && " RENDER
                  "models/m.obj --asset-root ../beyond --asset-root models");
    assert_true(is_red("work/out.png"));
    assert_contains(run(2, "cd work && " RENDER "models/m.obj --asset-root ../beyond").err,
                    "m.mtl: not read, because it lies outside every --asset-root");
    assert_contains(run(2, RENDER "still.json --asset-root nowhere").err, "no such folder");
}

static void a_path_from_another_machine_is_found_by_its_end(void **state) {
    (void)state;
    assert_null(strstr(
        run(0, SET_UP "cp ../beyond/red.png models/maps && name 'MAPS\\Red.png' && " RENDER "models/m.obj")
            .err,
        "warning"));
    assert_contains(run(0, SET_UP "echo other > models/red.png && name 'C:\\art\\Maps\\RED.png' && " RENDER
                                  "models/m.obj")
                        .err,
                    "warning: models/m.mtl: using models/maps/red.png for");
    assert_true(is_red("work/out.png"));
}

static void assert_needs_the_option(const char *input, const char *culprit) {
    setenv("INPUT", input, 1);
    const char *error = run(2, "cd work && rm -f out.png && " RENDER "\"$INPUT\"").err;
    assert_contains(error, culprit);
    assert_contains(error, "--allow-missing renders without it");
    run(1, "test -e work/out.png");
    const char *warning = run(0, "cd work && " RENDER "\"$INPUT\" --allow-missing").err;
    assert_contains(warning, "warning: ");
    assert_contains(warning, culprit);
    assert_false(is_red("work/out.png"));
}

static void a_missing_or_damaged_file_needs_an_option(void **state) {
    (void)state;
    run(0, SET_UP "name gone.png");
    assert_needs_the_option("models/m.obj", "gone.png");
    run(0, SET_UP "head -c 40 ../beyond/red.png > models/cut.png && name cut.png");
    assert_needs_the_option("models/m.obj", "cut.png");
    run(0, "rm work/models/m.mtl");
    assert_needs_the_option("models/m.obj", "m.mtl");

    run(0,
        "echo '{\"materials\": {\"m\": {\"texture\": \"gone.png\"}}, \"meshes\": {\"b\": {\"shape\": \"box\"}}, "
        "\"nodes\": [{\"mesh\": \"b\", \"material\": \"m\"}]}' > work/s.json");
    assert_needs_the_option("s.json", "gone.png");

    run(0,
        "echo '{\"asset\": {\"version\": \"2.0\"}, \"images\": [{\"uri\": \"gone.png\"}], \"textures\": [{\"source\": 0}], "
        "\"materials\": [{\"pbrMetallicRoughness\": {\"metallicFactor\": 0, \"baseColorTexture\": {\"index\": 0}}}], "
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}], "
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}], "
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, "
        "\"uri\": \"data:;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA\"}]}' > work/m.gltf");
    assert_needs_the_option("m.gltf", "gone.png");
}

static void a_scene_may_have_backslashes(void **state) {
    (void)state;
    run(0, SET_UP
        "name ../../beyond/red.png && printf %s '{\"meshes\": {\"m\": {\"file\": \"work\\\\models\\\\m.obj\"}},"
        "\"nodes\": [{\"mesh\": \"m\"}]}' > ../s.json && cd .. && " RENDER "s.json");
    assert_true(is_red("out.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(files_outside_the_three_folders_are_refused),
        shell_test(the_working_directory_and_the_scene_folder_count),
        shell_test(asset_roots_replace_the_three_folders),
        shell_test(a_path_from_another_machine_is_found_by_its_end),
        shell_test(a_missing_or_damaged_file_needs_an_option),
        shell_test(a_scene_may_have_backslashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
