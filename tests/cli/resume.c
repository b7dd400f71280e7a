/* Doing no work twice: interrupted runs, --resume and dependency files. */
#include "support/shell.h"

#define SKIPPED(words)                                                                                       \
    run(0, "tessera render " words " --resume --json | jq -j '.inputs[].skipped_frames'").out
#define TEXTURE "tessera render still.json --background '#ffffff' -o"

static void only_missing_and_damaged_frames_are_made_again(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json; cp -r out whole; cd out/spin; rm 0000.png 0004.png; truncate -s 50 0005.png;"
        "mv 0011.png 0008.png; touch 0002.png ../../spin.json; ls -i 000[1-3].png > ../../before");
    assert_contains(run(0, "tessera render spin.json --resume --threads 1 --isa generic").err,
                    "(12 frames, 7 up to date)");
    run(0, "diff -r out whole; cd out/spin; ls -i 000[1-3].png | cmp ../../before");
    assert_string_equal(SKIPPED("spin.json --frames 1:9:4"), "3");
}

static void any_change_of_input_or_setting_counts(void **state) {
    (void)state;
    run(0, TEXTURE
        " skin.png; sed -i 's/\"color\"/\"texture\": \"skin.png\", &/' still.json; tessera render still.json");
    assert_string_equal(SKIPPED("still.json"), "1");
    run(0, "cp -p skin.png old; tessera render spin.json --frames 0 -o skin.png; touch -r old skin.png");
    assert_string_equal(SKIPPED("still.json"), "0");
    run(0, "sed -i s/ff0000/fe0000/ still.json");
    assert_string_equal(SKIPPED("still.json"), "0");
    assert_string_equal(SKIPPED("still.json --msaa 2"), "0");
    assert_string_equal(SKIPPED("still.json --msaa 2"), "1");
    assert_string_equal(SKIPPED("still.json --msaa 2 --format sheet"), "0");
    assert_string_equal(SKIPPED("- < still.json"), "0");
    assert_string_equal(SKIPPED("- < still.json"), "1");
    assert_string_equal(SKIPPED("- < <(sed s/fe0000/fd0000/ still.json)"), "0");
}

static void animation_in_one_file_is_kept_or_made_whole(void **state) {
    (void)state;
    assert_string_equal(SKIPPED("spin.json -o a.gif --frames 0:5"), "0");
    assert_string_equal(SKIPPED("spin.json -o a.gif --frames 0:10:2"), "0");
    assert_string_equal(SKIPPED("spin.json -o a.gif --frames 0:10:2"), "6");
    assert_contains(run(2, "tessera render spin.json --resume -o -").err,
                    "--resume needs the pictures to go to files");
}

/* The second run of each pair replaces files, for which each has a hidden name for a moment. */
static void interrupted_run_leaves_whole_files_and_resumes(void **state) {
    (void)state;
    run(0, "set -m; options=(spin.json --set animation.frames=100000 --threads 2);"
           "for signal in INT TERM HUP; do for again in 1 2; do rm -f out/spin/0040.png;"
           "  env --default-signal tessera render \"${options[@]}\" &"
           "  until [[ -e out/spin/0040.png ]]; do kill -0 $!; sleep 0.01; done;"
           "  kill -$signal $!; wait $! || [[ $(kill -l $?) == $signal ]]; done; done;"
           "pngcheck -q out/spin/*; test -z \"$(find out -name '.*')\"");
    assert_string_equal(SKIPPED("spin.json --set animation.frames=100000 --frames 0:38"), "39");
}

static void make_follows_the_dependency_file(void **state) {
    (void)state;
    run(0, TEXTURE
        " 'a $b#:%[1].png'; jq '.materials.red.texture = \"a $b#:%[1].png\"' spin.json > turn.json;"
        "printf 'out/%%.png:\\n\\ttrue\\ninclude all.d\\n' > Makefile; touch -d yesterday *;"
        "tessera render still.json turn.json --frames 0 --depfile all.d; make -q out/still.png out/turn/0000.png");
    run(0, "touch -d tomorrow a*.png; make -q out/still.png");
    run(1, "make -q out/turn/0000.png");
    run(1, "rm a*.png; make -q out/turn/0000.png");
    assert_string_equal(
        run(0, "tessera render spin.json --frames 3:4 --resume --depfile one.d; cat one.d").out,
        "out/spin/0003.png \\\nout/spin/0004.png: \\\n  spin.json\nspin.json:\n");
}

static void dependency_file_harms_nothing(void **state) {
    (void)state;
    assert_contains(run(2, "tessera render --depfile still.json spin.json").err, "cannot end in .json");
    assert_contains(run(2, "cp still.json scene; tessera render scene --depfile scene").err,
                    "will not overwrite scene");
    assert_contains(run(2, "cp still.json 'a;touch hit.json'; tessera render a* --depfile a.d").err,
                    "Make cannot be told the name");
    run(0, "cmp scene still.json; test ! -e a.d");
}

static void make_tries_again_after_a_failure(void **state) {
    (void)state;
    run(0, TEXTURE
        " skin.png; sed -i 's/\"color\"/\"texture\": \"skin.png\", &/' still.json;"
        "printf '%%.png: %%.json\\n\\ttessera render $< -o $@ --depfile $*.d\\n-include still.d\\n' > Makefile;"
        "make still.png; touch -d '2 days ago' still.json; touch -d yesterday still.png; echo damaged > skin.png");
    run(2, "make still.png");
    run(2, "make still.png");
}

static void messages_for_a_closed_stream_reach_no_file(void **state) {
    (void)state;
    assert_string_equal(run(0, "tessera render still.json --depfile a.d 2>&-; cat a.d").out,
                        "out/still.png: \\\n  still.json\nstill.json:\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(only_missing_and_damaged_frames_are_made_again),
        shell_test(any_change_of_input_or_setting_counts),
        shell_test(animation_in_one_file_is_kept_or_made_whole),
        shell_test(interrupted_run_leaves_whole_files_and_resumes),
        shell_test(make_follows_the_dependency_file),
        shell_test(dependency_file_harms_nothing),
        shell_test(make_tries_again_after_a_failure),
        shell_test(messages_for_a_closed_stream_reach_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
