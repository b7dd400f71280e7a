#include "support/shell.h"

#define WRITE_MODEL(path)                                                                                    \
    "printf '%s\\n' ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} 'element face 1' "    \
    "'property list uchar int vertex_indices' end_header '0 0 0' '1 0 0' '0 1 0' '3 0 1 2' > " path ";"

static void still_goes_to_the_default_folder(void **state) {
    (void)state;
    const outcome result = run(0, "tessera render still.json");
    assert_string_equal(result.out, "");
    assert_string_equal(result.err, "still.json -> out/still.png\n");
    const tsr_image *picture = read_picture("out/still.png");
    assert_int_equal(pixel_at(picture, 11, 4), 0x204060ff);
    assert_int_equal(pixel_at(picture, 12, 4), 0xff0000ff);
}

static void pngcheck_accepts_the_files(void **state) {
    (void)state;
    run(0, "tessera render still.json --size 700x500 -o opaque.png;"
           "tessera render still.json --size 700x500 --background transparent -o clear.png");
    assert_contains(run(0, "pngcheck opaque.png").out, "700x500, 24-bit RGB,");
    assert_contains(run(0, "pngcheck clear.png").out, "700x500, 32-bit RGB+alpha");
}

static void options_edit_the_scene_in_order(void **state) {
    (void)state;
    run(0, "tessera render still.json -o a.png --size 9x9 --set output.width=7 --background '#0000ff'"
           " --msaa 1 --supersample 2 --set 'materials.red.color=[0, 1, 0]'");
    const tsr_image *picture = read_picture("a.png");
    assert_int_equal(picture->width, 7);
    assert_int_equal(picture->height, 9);
    assert_int_equal(pixel_at(picture, 0, 0), 0x0000ffff);
    assert_int_equal(pixel_at(picture, 3, 4), 0x00ff00ff);
}

static void camera_may_be_named_by_a_number(void **state) {
    (void)state;
    run(0, "tessera render still.json -o a.png --camera 2 --set 'cameras.2={\"position\": [0, 0, 0.7]}'");
    assert_int_equal(pixel_at(read_picture("a.png"), 0, 0), 0xff0000ff);
}

static void frames_are_chosen_and_named(void **state) {
    (void)state;
    run(0, "tessera render spin.json --frames 2:9:3 -o a/");
    assert_files("a", "spin/0002.png spin/0005.png spin/0008.png ");
    run(0, "tessera render spin.json --frames 10: -o 'b/{{{name}}-{frame}.png'");
    assert_files("b", "{spin}-0010.png {spin}-0011.png ");
    run(0, "mkdir 'c{}'; tessera render spin.json --set animation.frames=20000 --frames 12345 -o 'c{}'");
    assert_files("'c{}'", "spin/12345.png ");
}

/* Two threads take a frame each; seven share every frame. */
static void bytes_do_not_depend_on_how_frames_are_run(void **state) {
    (void)state;
    run(0, "for n in 1 2 7; do tessera render spin.json --size 400x400 --threads $n -o $n/; done;"
           "tessera render spin.json --size 400x400 --isa generic --frames 5:5 -o one.png;"
           "diff -r 1 2; diff -r 1 7; cmp one.png 1/spin/0005.png");
    run(1, "cmp 1/spin/0004.png 1/spin/0005.png");
}

static void streams_hold_the_frames_in_order(void **state) {
    (void)state;
    assert_string_equal(
        run(0, "tessera render still.json --format raw -o - > a; wc -c < a; od -An -tx1 -N4 a").out,
        "2048\n 20 40 60 ff\n");
    run(0, "tessera render spin.json -o '{frame}.raw'; tessera render spin.json --threads 2 -o all.raw;"
           "cat 0*.raw | cmp all.raw;"
           "tessera render spin.json still.json --threads 2 --format raw -o - | cmp <(cat all.raw a)");
    run(0, "tessera render spin.json; tessera render spin.json -o >(cat > piped); wait $!;"
           "cat out/spin/*.png | cmp piped");
}

static void scene_may_come_on_standard_input(void **state) {
    (void)state;
    run(0, "cat still.json | tessera render - still.json; cmp out/stdin.png out/still.png");
    assert_contains(run(2, "echo '{' | tessera render -").err, "standard input:");
}

static void folder_gives_its_scenes_and_is_mirrored(void **state) {
    (void)state;
    run(0,
        "mkdir -p in/deep/er in/.git; ln -s .. in/deep/loop;" WRITE_MODEL(
            "in/asset.ply") "for name in a.b.json deep/er/C.JSON .hidden.json .git/x.json x.schema.json; do"
                            " cp still.json in/$name; done; tessera render in; tessera render in/deep/er/ -o part/");
    assert_files("out", "a.b.png deep/er/C.png ");
    assert_files("part", "C.png ");
}

static void folder_without_scenes_gives_its_models(void **state) {
    (void)state;
    run(0, "mkdir -p in/sub; touch in/notes.txt in/x.schema.json");
    assert_contains(run(2, "tessera render in").err, "in: nothing to render");
    run(0, WRITE_MODEL("in/sub/part.ply") "tessera render in --size 8x8");
    assert_files("out", "sub/part.png ");
}

static void bad_input_fails_alone(void **state) {
    (void)state;
    const outcome result =
        run(2, "echo '{\"nodse\": []}' > bad.json; tessera render bad.json gone.json still.json");
    assert_contains(result.err, "bad.json: nodse: unknown key");
    assert_contains(result.err, "gone.json: cannot read");
    assert_contains(result.err, "2 of 3 inputs failed");
    assert_files("out", "still.png ");
}

static void inputs_are_never_overwritten(void **state) {
    (void)state;
    run(0, WRITE_MODEL("part.ply") "tessera render still.json -o .; ln -s part.ply model.png;"
                                   "ln -s still.json scene.png; cksum * > .sums");
    assert_contains(run(2, "tessera render still.json -o scene.png").err,
                    "will not overwrite scene.png, which is an input");
    assert_contains(run(2, "tessera render still.json --set materials.red.texture=still.png -o .").err,
                    "will not overwrite ./still.png");
    assert_contains(run(2, "tessera render still.json --set meshes.part.file=part.ply -o model.png").err,
                    "will not overwrite model.png");
    run(0, "cksum * | cmp .sums");
}

static void failed_writes_are_reported(void **state) {
    (void)state;
    assert_string_equal(run(2, "tessera render spin.json still.json -o - > /dev/full").err,
                        "tessera: standard output: cannot write: No space left on device\n");
    assert_contains(run(2, "tessera render spin.json --size 512x512 --format raw -o - | true").err,
                    "cannot write: Broken pipe");
    assert_contains(run(2, "ulimit -f 1; tessera render spin.json --format raw").err,
                    "out/spin.raw: cannot write: File too large");
    assert_files("out", "");
}

/* Each is written while the next is drawn. */
#define RENDER_LARGE_FRAMES "tessera render spin.json --size 800x700 --threads 2 --frames 0:3"
static void a_failed_frame_ends_its_sequence(void **state) {
    (void)state;
    assert_contains(run(2, "mkdir -p out/spin/0003.png; " RENDER_LARGE_FRAMES).err,
                    "out/spin/0003.png: cannot write: Is a directory");
    assert_files("out", "spin/0000.png spin/0001.png spin/0002.png ");
    assert_contains(run(2, "rm -r out; mkdir -p out/spin/0001.png; " RENDER_LARGE_FRAMES).err,
                    "out/spin/0001.png: cannot write: Is a directory");
    assert_files("out", "spin/0000.png ");
}

static void killed_run_leaves_only_whole_files(void **state) {
    (void)state;
    run(0, "tessera render spin.json --size 600x600 --set animation.frames=100000 &"
           "until [[ -e out/spin/0009.png ]]; do kill -0 $!; sleep 0.01; done; kill -9 $!; wait $! || true;"
           "pngcheck -q out/spin/*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(still_goes_to_the_default_folder),
        shell_test(pngcheck_accepts_the_files),
        shell_test(options_edit_the_scene_in_order),
        shell_test(camera_may_be_named_by_a_number),
        shell_test(frames_are_chosen_and_named),
        shell_test(bytes_do_not_depend_on_how_frames_are_run),
        shell_test(streams_hold_the_frames_in_order),
        shell_test(scene_may_come_on_standard_input),
        shell_test(folder_gives_its_scenes_and_is_mirrored),
        shell_test(folder_without_scenes_gives_its_models),
        shell_test(bad_input_fails_alone),
        shell_test(inputs_are_never_overwritten),
        shell_test(failed_writes_are_reported),
        shell_test(a_failed_frame_ends_its_sequence),
        shell_test(killed_run_leaves_only_whole_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
