/* Several viewpoints of an input, and the assets that the inputs of a batch share. */
#include "support/shell.h"

#define TWO_CAMERAS                                                                                          \
    "jq '.cameras = {main: .cameras.main, \"../near\": {position: [0, 0, 0.7]}}' still.json > two.json;"

/* a/scene.json and b/scene.json show part.ply, a triangle with texture coordinates, in skin.png. */
#define SCENES                                                                                                      \
    "printf '%s\\n' ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z,s,t} 'element face 1' "       \
    "'property list uchar int vertex_indices' end_header '0 0 0 0 0' '1 0 0 1 0' '0 1 0 0 1' '3 0 1 2' > part.ply;" \
    "tessera render still.json -o skin.png; mkdir -p in/a in/b;"                                                    \
    "jq '.meshes.box = {file: \"../../part.ply\"} | .materials.red = {texture: \"../../skin.png\"}' still.json |"   \
    "tee in/a/scene.json > in/b/scene.json;"

#define OPENINGS(words)                                                                                      \
    run(0, "ASAN_OPTIONS=detect_leaks=0 strace -fo trace -e trace=openat tessera " words " > /dev/null;"     \
           "for name in part.ply skin.png; do grep -c $name trace || true; done | xargs")                    \
        .out

static void each_viewpoint_is_as_if_asked_for_alone(void **state) {
    (void)state;
    run(0, TWO_CAMERAS "tessera render two.json --view front,iso --camera ../near --msaa 2;"
                       "tessera render two.json --view iso --msaa 2 -o - | cmp out/two-iso.png;"
                       "tessera render two.json --camera ../near --msaa 2 -o - | cmp out/two-_._near.png");
    assert_files("out", "two-_._near.png two-front.png two-iso.png ");
    assert_int_equal(pixel_at(read_picture("out/two-_._near.png"), 0, 0), 0xff0000ff);
}

static void all_cameras_are_found(void **state) {
    (void)state;
    run(0, TWO_CAMERAS
        "jq 'del(.cameras)' still.json > none.json;"
        "jq -n '{asset: {version: \"2.0\"}, scenes: [{nodes: [0, 1]}], nodes: [{camera: 0}, {camera: 0}],"
        " cameras: [{name: \"own\", type: \"perspective\", perspective: {yfov: 1, znear: 1}}]}' > model.gltf;"
        "tessera render - none.json model.gltf --size 8x8 --all-cameras -o 'out/{name}/{view}.png' < two.json");
    assert_files("out", "model/camera0.png model/own.png none/default.png stdin/_._near.png stdin/main.png ");
}

static void viewpoint_fails_alone_and_never_shares_a_file(void **state) {
    (void)state;
    assert_contains(run(2, "tessera render still.json --view top,left -o out/a.png").err,
                    "a pattern with {view}");
    assert_contains(run(2, "tessera render still.json --view top,top").err, "ask for each view once");
    assert_contains(run(2, "tessera render still.json --camera mian --camera main").err,
                    "failed:\n  still.json from mian\n");
    assert_files("out", "still-main.png ");
}

static void viewpoints_are_tests_and_resume_apart(void **state) {
    (void)state;
    run(0, "tessera check . --view top,left --update; cd golden; mv still-top.png still-left.png");
    assert_string_equal(run(1, "tessera check . --view top,left --size 32x16 --filter still").out,
                        "FAIL    still-top: no golden\nok      still-left\n1 passed, 1 failed\n");
    assert_string_equal(
        run(0, "tessera render still.json --view top,left; mv out/still-top.png out/still-left.png;"
               "tessera render still.json --view top,left --resume --json | jq -j '.inputs[].skipped_frames'")
            .out,
        "00");
}

static void shared_assets_are_read_once(void **state) {
    (void)state;
    run(0, SCENES);
    assert_string_equal(OPENINGS("check in --update --threads 2 --view front,iso"), "1 1\n");
    assert_string_equal(OPENINGS("check part.ply --update --size 8x8 --view front,top,iso"), "1 0\n");
}

static void an_environment_is_read_once_for_all_inputs(void **state) {
    (void)state;
    run(0, SCENES "printf '#?RGBE\\n\\n-Y 1 +X 1\\n@@@\\201' > skin.png.hdr");
    assert_string_equal(OPENINGS("check part.ply still.json --update --size 8x8 --environment skin.png.hdr"),
                        "1 1\n");
    run(0, "tessera render part.ply --size 8x8 --environment skin.png.hdr -o - | cmp golden/part.png");
}

static void sharing_changes_no_picture(void **state) {
    (void)state;
    run(0, SCENES
        "cd in/b; jq '.materials.red.normal_texture = \"../../skin.png\"' scene.json > bumps.json;"
        "jq '.materials.red.texture |= {file: ., filter: \"nearest\"}' scene.json > blocks.json; cd ..;"
        "tessera render . --threads 2 -o ../batch/;"
        "for scene in */*.json; do tessera render $scene -o - | cmp ../batch/${scene%json}png; done");
    assert_string_equal(run(0, "cksum batch/b/* | cut -d ' ' -f 1 | sort -u | wc -l").out, "3\n");
}

static void broken_asset_fails_each_of_its_users(void **state) {
    (void)state;
    const char *told = run(2, SCENES "echo junk > skin.png; tessera render in").err;
    assert_contains(told, "in/b/scene.json: in/b/../../skin.png: ");
    assert_contains(told, "2 of 2 inputs failed");
    assert_contains(run(2, "echo junk > part.ply; tessera render in --allow-missing").err,
                    "in/b/scene.json: meshes.box.file: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(each_viewpoint_is_as_if_asked_for_alone),
        shell_test(all_cameras_are_found),
        shell_test(viewpoint_fails_alone_and_never_shares_a_file),
        shell_test(viewpoints_are_tests_and_resume_apart),
        shell_test(shared_assets_are_read_once),
        shell_test(an_environment_is_read_once_for_all_inputs),
        shell_test(sharing_changes_no_picture),
        shell_test(broken_asset_fails_each_of_its_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
