/* The diff command on APNG files. */
#include "support/shell.h"

static void every_frame_counts(void **state) {
    (void)state;
    run(0,
        "tessera render still.json --set animation.frames=6 -o a.apng;"
        "tessera render still.json --set animation.frames=6 -o b.apng --set 'materials.red.keyframes=["
        "{\"frame\": 0, \"color\": \"#ff0000\", \"interpolation\": \"step\"}, {\"frame\": 3, \"color\": \"#fe0000\"},"
        "{\"frame\": 4, \"color\": \"#f00000\"}, {\"frame\": 5, \"color\": \"#ff0000\"}]'");
    assert_string_equal(run(0, "tessera diff a.apng a.apng").out,
                        "same: in the worst of 6 frames, no pixel differs\n");
    assert_contains(run(1, "tessera diff a.apng b.apng -o d.png").out,
                    "2 of 6 frames changed, first frame 3, worst frame 4: 64 pixels differ, by up to 15/255");
    run(0,
        "tessera render still.json -o a.png; tessera render still.json --set 'materials.red.color=#f00000' -o b.png;"
        "tessera diff a.png b.png -o e.png || cmp d.png e.png");
    run(0,
        "tessera diff a.apng b.apng --max-difference 15 --json | jq -e '.frames_b == 6 and .worst_frame == 4'");
    run(1, "mkdir x y; cp a.apng x; cp b.apng y/a.apng; tessera diff x y --max-difference 14");
}

static void lengths_must_agree(void **state) {
    (void)state;
    run(0, "tessera render spin.json -o a.apng; tessera render spin.json --frames 0:5 -o b.apng;"
           "tessera render spin.json --frames 0 -o c.png");
    assert_contains(run(1, "tessera diff a.apng b.apng").out, "the lengths are 12 and 6 frames");
    assert_contains(run(1, "tessera diff c.png a.apng --max-percent 100").out,
                    "the lengths are 1 and 12 frames");
}

/* ffmpeg stores only the part of a frame that changes, with whichever disposal and blending is smallest. */
static void frames_stored_as_patches_are_put_together(void **state) {
    (void)state;
    run(0, "for background in '#204060' transparent; do"
           "  tessera render spin.json --size 96x48 --msaa 1 --background $background -o a.apng;"
           "  ffmpeg -v error -y -i a.apng -f apng b.apng; tessera diff a.apng b.apng; done");
    run(0,
        "ffmpeg -v error -i a.apng -filter_complex 'split[a][b];[a]palettegen[p];[b][p]paletteuse' -f apng c.apng;"
        "ffmpeg -v error -i c.apng -pix_fmt rgba -f apng d.apng; tessera diff c.apng d.apng");
}

static void damage_in_a_later_frame_is_an_error(void **state) {
    (void)state;
    run(0, "tessera render spin.json -o a.apng; cp a.apng b.apng;"
           "printf XX | dd of=b.apng bs=1 seek=$(($(stat -c %s a.apng) - 40)) conv=notrunc");
    assert_contains(run(2, "tessera diff a.apng b.apng").err, "b.apng: bad APNG image: a chunk is damaged");
    run(2, "head -c -100 a.apng | tessera diff - a.apng");
}

static void lost_frames_are_an_error(void **state) {
    (void)state;
    run(0, "tessera render spin.json -o a.apng; at=($(grep -oba fcTL a.apng | cut -d: -f1));"
           "{ head -c $((at[11] - 4)) a.apng; tail -c 12 a.apng; } >b.apng;"
           "{ head -c $((at[3] - 4)) a.apng; tail -c +$((at[4] - 3)) a.apng; } >c.apng");
    assert_contains(run(2, "tessera diff b.apng b.apng").err, "it has 11 of 12 frames");
    assert_contains(run(2, "tessera diff c.apng c.apng").err, "a chunk is missing or out of order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(every_frame_counts),
        shell_test(lengths_must_agree),
        shell_test(frames_stored_as_patches_are_put_together),
        shell_test(lost_frames_are_an_error),
        shell_test(damage_in_a_later_frame_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
