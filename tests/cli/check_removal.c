/* Which goldens check removes, and which it must not. */
#include "support/shell.h"

#include <string.h>

#define SHORTEN "sed -i 's/: 12,/: 2,/' scenes/spin.json; "
#define PRUNE "tessera check scenes --prune "

/* The same pixels, without the chunk that says who wrote them. */
#define STRIP(from, to) "{ head -c 46 " from "; tail -c +84 " from "; } > stripped; mv stripped " to "; "

static int accept_scenes(void **state) {
    if (enter_new_folder(state)) return -1;
    run(0, "mkdir scenes; mv *.json scenes; tessera check scenes --update");
    return 0;
}

#define golden_test(function) cmocka_unit_test_setup(function, accept_scenes)

static void frames_past_the_end_fail_until_accepted(void **state) {
    (void)state;
    run(0, SHORTEN "tessera render scenes -o golden; touch golden/spin/{notes.txt,12.png}");
    assert_contains(
        run(1, "tessera check scenes").out,
        "FAIL    spin: the scene no longer has the frames of 10 goldens, from golden/spin/0002.png\n");
    run(0, "tessera check scenes/spin.json --frames 1 --update; test -f golden/spin/0002.png");
    assert_contains(run(0, "tessera check scenes --update").out, "1 passed, 0 failed, 1 updated\n");
    assert_files("golden", "spin/0000.png spin/0001.png spin/12.png spin/notes.txt still.png ");
    run(0, "tessera check scenes");
}

static void still_and_sequence_can_change_places(void **state) {
    (void)state;
    run(0, SHORTEN "cd scenes; mv spin.json x; mv still.json spin.json; mv x still.json");
    assert_contains(run(1, "tessera check scenes").out,
                    "; the scene no longer has the frame of golden/still.png\n");
    run(0, "tessera check scenes --update; test ! -e golden/spin");
    assert_files("golden", "spin.png still/0000.png still/0001.png ");
}

static void still_named_like_a_frame_is_not_stale(void **state) {
    (void)state;
    run(0, "mkdir scenes/still; cp scenes/still.json scenes/still/0001.json; tessera check scenes --update;"
           "tessera check scenes; tessera check scenes/still.json --update; test -f golden/still/0001.png");
}

static void stale_frame_from_another_program_is_left(void **state) {
    (void)state;
    run(0, STRIP("golden/still.png", "golden/spin/0012.png") "pngcheck golden/spin/0012.png");
    run(1, "tessera check scenes");
    assert_contains(run(2, "tessera check scenes --update").err,
                    "golden/spin/0012.png: the scene has no such frame, but Tessera did not write the file");
    run(0, "mv golden/spin/0012.png golden/spin.png; tessera check scenes --update; test -f golden/spin.png");
}

static void unused_goldens_are_listed_and_removed_on_request(void **state) {
    (void)state;
    assert_contains(run(0, "rm scenes/spin.json; tessera check scenes --update").out,
                    "ok      still\nunused  golden/spin/0000.png\nunused  golden/spin/0001.png\n");
    assert_contains(run(0, PRUNE).out, "removed golden/spin/0011.png\n1 passed, 0 failed\n");
    assert_string_equal(run(0, "ls golden").out, "still.png\n");
}

static void partial_run_finds_nothing_unused(void **state) {
    (void)state;
    run(0, "cp golden/still.png golden/old.png");
    assert_null(
        strstr(run(0, "tessera check scenes/still.json; tessera check scenes --only still").out, "unused"));
    assert_contains(run(2, "tessera check scenes/still.json --prune").err, "--prune removed nothing");
    run(2, PRUNE "--filter still");
    run(2, PRUNE "--frames 0");
    run(2, PRUNE "missing/");
    run(2, "echo '{' > scenes/spin.json; " PRUNE "--update");
    run(0, "test -f golden/old.png -a -f golden/spin/0011.png");
}

static void prune_spares_the_goldens_of_folders_not_given(void **state) {
    (void)state;
    run(0,
        "mkdir scenes/sub more; cp scenes/still.json scenes/sub/a.json; cp scenes/still.json 'more/[b].json';"
        "tessera check scenes more --update; find golden > before");
    assert_contains(run(0, PRUNE).out, "/more/[b].json may use it\n");
    run(1, "tessera check scenes/sub --prune");
    run(0, "find golden | cmp before");
}

static void prune_spares_files_that_are_not_goldens(void **state) {
    (void)state;
    run(0,
        "rm -r scenes/spin.json golden/spin; mkdir kept; cp golden/still.png kept/a.png; ln -s ../kept golden/link;"
        "cp golden/still.png golden/texture.png; touch golden/notes.txt;" STRIP("golden/still.png",
                                                                                "golden/photo.png"));
    const char *out =
        run(1, PRUNE "--set materials.red.texture=../golden/texture.png --report golden/report").out;
    assert_contains(out, "kept    golden/link/a.png: a link leads to it\n"
                         "kept    golden/photo.png: Tessera did not write it\n0 passed");
    run(0, "ls kept/a.png golden/{texture.png,notes.txt,photo.png,report/tessera-pictures/0-0000-diff.png}");
}

static void prune_spares_viewpoints_that_the_run_leaves_out(void **state) {
    (void)state;
    run(0,
        "jq '.cameras[\"a/b-c\"] = {position: [1, 2, 3]} | .cameras.old = {position: [3, 2, 1]}' scenes/still.json > a.json;"
        "mkdir more; cp a.json more/far.json; mv a.json scenes/near.json; rm scenes/still.json golden/still.png;"
        "tessera check scenes more --all-cameras --update; tessera check scenes more --view top,iso --update;"
        "tessera check scenes --view top --golden golden --only near --update; find golden | sort > before");
    run(0, PRUNE "--view top,iso;" PRUNE "--all-cameras; find golden | sort | cmp before");
    run(0,
        "cp golden/near.png golden/near-gone.png; jq 'del(.cameras.old)' more/far.json > scenes/near.json");
    assert_string_equal(run(0, PRUNE "--view top,iso | grep removed").out,
                        "removed golden/near-gone.png\nremoved golden/near-old.png\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        golden_test(frames_past_the_end_fail_until_accepted),
        golden_test(still_and_sequence_can_change_places),
        golden_test(still_named_like_a_frame_is_not_stale),
        golden_test(stale_frame_from_another_program_is_left),
        golden_test(unused_goldens_are_listed_and_removed_on_request),
        golden_test(partial_run_finds_nothing_unused),
        golden_test(prune_spares_the_goldens_of_folders_not_given),
        golden_test(prune_spares_files_that_are_not_goldens),
        golden_test(prune_spares_viewpoints_that_the_run_leaves_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
