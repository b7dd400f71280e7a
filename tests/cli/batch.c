/* Many inputs in one run: what is refused, and what is told. */
#include "support/shell.h"

#include <string.h>

/* in/z.gltf: a triangle whose texture is "in/my skin.png". */
#define TEXTURED_MODEL                                                                                                 \
    "mkdir in; tessera render still.json --background '#00ff00' -o 'in/my skin.png';"                                  \
    "jq -n '{asset: {version: \"2.0\"}, scenes: [{nodes: [0]}], nodes: [{mesh: 0}], images: [{uri: \"my skin.png\"}]," \
    " textures: [{source: 0}], materials: [{pbrMetallicRoughness: {baseColorTexture: {index: 0}}}],"                   \
    " meshes: [{primitives: [{attributes: {POSITION: 0, TEXCOORD_0: 1}, material: 0}]}],"                              \
    " accessors: [\"VEC3\", \"VEC2\"] | map({bufferView: 0, componentType: 5126, count: 3, type: .}),"                 \
    " bufferViews: [{buffer: 0, byteLength: 36}], buffers: [{byteLength: 36,"                                          \
    " uri: \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}' > in/z.gltf;"

static void small_inputs_are_told_in_order_and_drawn_as_alone(void **state) {
    (void)state;
    run(0,
        "mkdir in; for i in {10..49}; do sed \"s/ff0000/ff00$i/\" still.json > in/$i.json; done;"
        "cp spin.json in/30s.json; for n in 1 5; do tessera render in --threads $n -o $n/ 2>&1 | sed 's|> ./|> |' > $n.log; done;"
        "diff -r 1 5; cmp 1.log 5.log; sort -c 5.log");
    assert_int_equal(pixel_at(read_picture("5/47.png"), 16, 8), 0xff0047ff);
}

static void summary_and_json_name_the_failures(void **state) {
    (void)state;
    const outcome result = run(
        2, "echo '{' > bad.json; tessera render bad.json spin.json gone.json --frames 3:4 --json > results");
    assert_contains(result.err, "tessera: 2 of 3 inputs failed:\n  bad.json\n  gone.json\n");
    assert_string_equal(
        run(0, "jq -c '[.succeeded, .errors], (.inputs[] | [.input, .status, .frames, .outputs])' results")
            .out,
        "[1,2]\n[\"bad.json\",\"error\",null,null]\n"
        "[\"spin.json\",\"rendered\",2,[\"out/spin/0003.png\",\"out/spin/0004.png\"]]\n"
        "[\"gone.json\",\"error\",null,null]\n");
    assert_contains(run(2, "tessera render still.json --json -o -").err,
                    "--json needs the pictures to go to files");
}

static void collisions_are_refused_before_anything_is_written(void **state) {
    (void)state;
    run(0, "mkdir spin; cp still.json a.json; cp still.json spin/0011.json");
    assert_contains(run(2, "tessera render .").err,
                    "./spin.json and ./spin/0011.json would share the file out/spin/0011.png");
    assert_contains(run(2, "tessera check . --update").err, "would share the file golden/spin/0011.png");
    assert_contains(
        run(2, "tessera render a.json spin.json --set animation.frames=10001 -o 'out/{name}{frame}.png'").err,
        "put a mark between {name} and {frame}");
    run(0, "test ! -e out; test ! -e golden; mv spin/0011.json spin/0012.json; tessera render .");
}

#define KEEPS_THE_SKIN(inputs)                                                                               \
    assert_contains(run(2, "tessera render 'my skin.json' " inputs " -o in/").err,                           \
                    "my skin.json: will not overwrite in/my skin.png, which is an input")

static void texture_of_a_later_input_is_kept(void **state) {
    (void)state;
    run(0, TEXTURED_MODEL
        "cp still.json 'my skin.json'; cp 'in/my skin.png' before;"
        "jq '.materials.red.texture = \"in/my skin.png\"' still.json > direct.json;"
        "jq '.meshes.box = {file: \"in/z.gltf\"}' still.json > nested.json;"
        "sed 's/\"nodes\"/\"nodse\"/' nested.json > misspelt.json; sed '$d' direct.json > cut.json; sed '$d' in/z.gltf > in/cut.gltf");
    KEEPS_THE_SKIN("direct.json");
    KEEPS_THE_SKIN("in/z.gltf --threads 2");
    KEEPS_THE_SKIN("nested.json --threads 1");
    KEEPS_THE_SKIN("nested.json --shard 0/2");
    KEEPS_THE_SKIN("misspelt.json");
    KEEPS_THE_SKIN("cut.json");
    KEEPS_THE_SKIN("in/cut.gltf");
    run(0,
        "printf '%s\\n' 'mtllib z.mtl' 'usemtl a' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1' > in/y.obj;"
        "printf '%s\\n' 'newmtl a' 'map_Kd MY SKIN.PNG' > in/z.mtl");
    KEEPS_THE_SKIN("in/y.obj");
    assert_contains(
        run(2, "tessera check 'my skin.json' in/z.gltf --only 'my skin' --golden in --update").err,
        "will not overwrite");
    run(0, "cmp before 'in/my skin.png'; test -e in/z.png; tessera render direct.json in/z.gltf -o in/");
}

static void quiet_run_tells_only_of_trouble(void **state) {
    (void)state;
    assert_string_equal(run(0, "tessera render . -q 2>&1; tessera check . --golden out --quiet 2>&1").out,
                        "");
    assert_string_equal(run(1, "rm out/still.png; tessera check . --golden out --quiet").out,
                        "FAIL    still: no golden\n1 passed, 1 failed\n");
}

static void only_a_terminal_gets_a_bar(void **state) {
    (void)state;
    const char *shown = run(0, "TERM=xterm script -qec 'tessera render spin.json still.json' /dev/null").out;
    assert_contains(shown, "\r\033[K[####################] 13/13 frames, ");
    assert_contains(shown, " frames/s, 0:00:00 left\r\033[K");
    assert_contains(shown, "\r\033[Kspin.json -> out/spin/0000.png (12 frames)\r\n");
    assert_null(strchr(run(0, "tessera render spin.json still.json").err, '\r'));
    assert_string_equal(run(0, "TERM=xterm script -qec 'tessera render -q spin.json' /dev/null").out, "");
}

#define WARNS(edits, reason)                                                                                 \
    assert_contains(run(0, "tessera render still.json " edits).err,                                          \
                    "warning: still.json: nothing is visible: " reason)
#define PERSPECTIVE "--set 'cameras.main={\"position\": [0, 0, 5]}' "

static void blank_frame_is_explained(void **state) {
    (void)state;
    WARNS("--set 'nodes=[]'", "the scene shows no mesh");
    WARNS(PERSPECTIVE "--set 'cameras.main.target=[0, 0, 9]'", "everything is behind the camera");
    WARNS(PERSPECTIVE "--set 'nodes[0].translation=[6, 0, 0]'", "everything is outside the camera's view");
    WARNS("--set 'nodes[0].translation=[0, 1.6, 0]'", "everything is outside the camera's view");
    WARNS("--set cameras.main.far=4", "everything is beyond the camera's \"far\"");
    WARNS("--set cameras.main.near=6", "everything is nearer than");
    WARNS("--set 'nodes[0].scale=0.001'", "no surface covers a pixel; it may be too small");
    WARNS("--set 'nodes[0].scale=20' --set materials.red.double_sided=false",
          "no surface covers a pixel; it may face away");
    WARNS("--set materials.red.type=pbr --set 'lights={}' --background '#000000'", "the scene has no light");
    WARNS("--set materials.red.opacity=0 --background transparent", "what is in view is transparent");
    assert_contains(run(0, "tessera render spin.json --frames 2: --set cameras.main.far=1 --threads 2").err,
                    "nothing is visible in 10 frames, first frame 2: ");
    assert_string_equal(run(0, "tessera render still.json -q --set 'nodes[0].scale=5'").err, "");
}

static void input_that_does_not_fit_a_stream_fails_alone(void **state) {
    (void)state;
    assert_contains(
        run(2, "echo {} > big.json; tessera render still.json big.json spin.json --format y4m -o - > a").err,
        "1 of 3 inputs failed:\n  big.json\n");
    run(0, "tessera render still.json spin.json --format y4m -o - | cmp a");
}

static void frames_left_from_a_longer_sequence_get_a_warning(void **state) {
    (void)state;
    assert_string_equal(run(0, "tessera render -q spin.json; tessera render -q spin.json --frames 0:3").err,
                        "");
    assert_contains(run(0, "tessera render -q spin.json --turntable 8; test -f out/spin/0011.png").err,
                    "warning: spin.json: the sequence ends before out/spin/0008.png");
}

static void lone_viewpoint_names_its_file_too(void **state) {
    (void)state;
    run(0,
        "for choice in '--view top' '--camera main' ''; do tessera render still.json $choice -o 'v/{name}.{view}.png'; done;"
        "tessera render still.json --view top -o v/");
    assert_files("v", "still.default.png still.main.png still.png still.top.png ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(small_inputs_are_told_in_order_and_drawn_as_alone),
        shell_test(summary_and_json_name_the_failures),
        shell_test(collisions_are_refused_before_anything_is_written),
        shell_test(texture_of_a_later_input_is_kept),
        shell_test(quiet_run_tells_only_of_trouble),
        shell_test(only_a_terminal_gets_a_bar),
        shell_test(blank_frame_is_explained),
        shell_test(input_that_does_not_fit_a_stream_fails_alone),
        shell_test(frames_left_from_a_longer_sequence_get_a_warning),
        shell_test(lone_viewpoint_names_its_file_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
