#include "support/shell.h"

#define LIST_INODES "find golden -type f -printf '%p %i\\n' | sort"

static void missing_golden_fails_until_accepted(void **state) {
    (void)state;
    assert_string_equal(run(1, "tessera check .").out,
                        "FAIL    spin: no golden for 12 of 12 frames, first frame 0\n"
                        "FAIL    still: no golden\n"
                        "0 passed, 2 failed\n");
    assert_files(".", "spin.json still.json ");
    assert_contains(run(0, "tessera check . --update").out, "0 passed, 0 failed, 2 updated\n");
    assert_string_equal(run(0, "tessera check .").out, "ok      spin\nok      still\n2 passed, 0 failed\n");
}

static void goldens_are_laid_out_as_render_does(void **state) {
    (void)state;
    run(0, "mkdir sub; mv spin.json sub; tessera render . -o a/; tessera check . --golden '{b}' --update;"
           "diff -r a '{b}'");
}

static void smallest_change_fails(void **state) {
    (void)state;
    run(0, "tessera check still.json --update");
    assert_contains(run(1, "tessera check still.json --set 'materials.red.color=#fe0000'").out,
                    "FAIL    still: 64 pixels differ, by up to 1/255\n");
    assert_contains(run(1, "tessera check still.json --size 16x32").out,
                    "FAIL    still: the picture is 16x32, the golden 32x16\n");
}

static void alpha_alone_is_a_difference(void **state) {
    (void)state;
    run(0, "tessera check still.json --background '#000000' --update");
    assert_contains(run(1, "tessera check still.json --background transparent").out,
                    "448 pixels differ, by up to 255/255");
}

static void pixels_are_compared_not_bytes(void **state) {
    (void)state;
    run(0, "tessera check still.json --update; echo padding >> golden/still.png; cp golden/still.png before;"
           "tessera check still.json; tessera check still.json --update; cmp before golden/still.png");
}

static void update_writes_only_what_changed(void **state) {
    (void)state;
    run(0,
        "tessera check . --update; cd golden/spin; cp 0000.png 0007.png; cp 0000.png 0009.png; rm 0003.png;"
        "cd ../..; " LIST_INODES " > before");
    const char *report = run(1, "tessera check . --threads 2").out;
    assert_contains(report, "FAIL    spin: 2 of 12 frames changed, first frame 7: ");
    assert_contains(report, "; no golden for 1 of 12 frames, first frame 3\n");
    run(0, "tessera check spin.json --frames 4:6");
    assert_contains(run(0, "tessera check . --update").out, "1 passed, 0 failed, 1 updated");
    assert_string_equal(run(0, LIST_INODES " | comm -13 before - | cut -d' ' -f1").out,
                        "golden/spin/0003.png\ngolden/spin/0007.png\ngolden/spin/0009.png\n");
    run(0, "tessera check .");
}

static void bad_scene_outranks_a_difference_and_keeps_its_golden(void **state) {
    (void)state;
    run(0, "tessera check still.json --update; cp golden/still.png before; echo '{' > still.json");
    assert_contains(run(2, "tessera check .").out, "ERROR   still\n0 passed, 2 failed\n");
    assert_contains(run(2, "tessera check . --update").out, "0 passed, 1 failed, 1 updated\n");
    run(0, "cmp before golden/still.png");
}

static void damaged_golden_is_an_error_that_update_mends(void **state) {
    (void)state;
    assert_contains(run(2, "mkdir golden; echo text > golden/still.png; tessera check still.json").err,
                    "tessera: golden/still.png: ");
    run(0, "tessera check still.json --update; tessera check still.json");
}

static void update_spares_a_texture(void **state) {
    (void)state;
    run(0, "tessera render still.json -o .");
    assert_contains(
        run(2, "tessera check still.json --set materials.red.texture=still.png --golden . --update").err,
        "will not overwrite ./still.png");
}

static void lost_report_is_a_failed_write(void **state) {
    (void)state;
    assert_contains(run(2, "tessera check still.json --update > /dev/full").err,
                    "standard output: cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(missing_golden_fails_until_accepted),
        shell_test(goldens_are_laid_out_as_render_does),
        shell_test(smallest_change_fails),
        shell_test(alpha_alone_is_a_difference),
        shell_test(pixels_are_compared_not_bytes),
        shell_test(update_writes_only_what_changed),
        shell_test(bad_scene_outranks_a_difference_and_keeps_its_golden),
        shell_test(damaged_golden_is_an_error_that_update_mends),
        shell_test(update_spares_a_texture),
        shell_test(lost_report_is_a_failed_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
