/* The options of animation, as a user gives them. */
#include "base/maths.h"
#include "support/rigs.h"
#include "support/shell.h"

#include <stdlib.h>

static int enter_folder_with_ribbon(void **state) {
    write_ribbon("ribbon.gltf", 8);
    enter_new_folder(state);
    run(0, text("cp '%s'* .", scratch_path("ribbon.gltf")));
    return 0;
}

static void the_frames_follow_the_clip_and_fps(void **state) {
    (void)state;
    run(0, "tessera render ribbon.gltf --size 16x16 --clip bow --fps 40 -o a/");
    assert_files("a", "ribbon/0000.png ribbon/0001.png ribbon/0002.png ribbon/0003.png ");
    run(0, "tessera render ribbon.gltf --size 16x16 --clip 1 --time 0.05 -o b/");
    assert_files("b", "ribbon.png ");
    assert_contains(run(2, "tessera render ribbon.gltf --clip bw").err,
                    "--clip bw: animation.clip: no clip \"bw\"");
    assert_contains(run(2, "tessera render ribbon.gltf --turntable 0").err,
                    "--turntable 0: animation.frames: expected");
    assert_contains(run(2, "tessera render ribbon.gltf --spin subjct").err, "did you mean \"subject\"?");
}

static void a_time_is_that_frame_of_the_first_clip(void **state) {
    (void)state;
    run(0,
        "shoot() { tessera render ribbon.gltf --size 32x32 --set 'cameras.c.position=[5, 1, 2]' -o \"$@\"; };"
        "shoot rest.png; shoot time.png --time 0.05; shoot frame.png --clip 0 --fps 40 --frames 2;"
        "shoot end.png --time 0.1; shoot late.png --time 7;"
        "cmp time.png frame.png && cmp end.png late.png && ! cmp time.png rest.png && ! cmp end.png rest.png");
}

static void framing_holds_the_whole_motion_whichever_frames_are_asked_for(void **state) {
    (void)state;
    enum { SIDE = 64, FRAMES = 12 };
    static const char *const MOTIONS[] = {
        "--clip all --fps 120", "--clip all --turntable 12",
        "--set 'nodes[0].keyframes=[{\"frame\": 0, \"translation\": [0, 0, 0]}, {\"frame\": 11, \"translation\": [3, 2, 0]}]'"};
    for (size_t i = 0; i < TSR_COUNT_OF(MOTIONS); i++) {
        const char *render_it =
            text("tessera render ribbon.gltf --size 64x64 --background transparent --set materials.m={}"
                 " --set 'nodes[0].material=m' %s",
                 MOTIONS[i]);
        run(0, text("%s -o '{frame}.png' && %s --frames 7 -o alone.png && cmp 0007.png alone.png", render_it,
                    render_it));
        int least_gap = SIDE;
        for (int number = 0; number < FRAMES; number++) {
            const tsr_image *picture = read_picture(text("%04d.png", number));
            FOR_EACH_PIXEL (x, y, *picture) {
                const int gap = (SIDE - 1 - TSR_MAX(abs(2 * x - SIDE + 1), abs(2 * y - SIDE + 1))) / 2;
                if (pixel_at(picture, x, y) & 0xff) least_gap = TSR_MIN(gap, least_gap);
            }
        }
        assert_in_range(least_gap, 2, 4);
    }
}

static void spinning_the_subject_equals_turning_its_node(void **state) {
    (void)state;
    run(0,
        "shoot() { tessera render ribbon.gltf --size 32x32 --turntable 8 --frames 1 --set 'cameras.c.position=[1, 1, 7]'"
        "  --set 'lights.l={\"type\": \"point\", \"position\": [2, 1, 2], \"intensity\": 9}' -o \"$@\"; };"
        "shoot node.png --set animation.turntable.node=model; shoot subject.png --spin subject; shoot camera.png;"
        "shoot overridden.png --set animation.turntable.node=model --spin camera;"
        "tessera diff node.png subject.png --max-difference 1 && cmp camera.png overridden.png");
    run(1, "tessera diff subject.png camera.png --max-difference 20");
}

#define ribbon_test(function) cmocka_unit_test_setup(function, enter_folder_with_ribbon)

int main(void) {
    const struct CMUnitTest tests[] = {
        ribbon_test(the_frames_follow_the_clip_and_fps),
        ribbon_test(a_time_is_that_frame_of_the_first_clip),
        ribbon_test(framing_holds_the_whole_motion_whichever_frames_are_asked_for),
        ribbon_test(spinning_the_subject_equals_turning_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
