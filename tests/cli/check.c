#include "base/writer.h"
#include "support/shell.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <string.h>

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
                    "FAIL    still: 64 pixels differ, by up to 1/255: 64 on node box (material red)\n");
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
        "tessera check . --update; cd golden/spin; cp 0000.png 0007.png; tessera render ../../still.json --background transparent -o 0009.png; rm 0003.png;"
        "cd ../..; " LIST_INODES " > before");
    const char *report = run(1, "tessera check . --threads 2").out;
    assert_contains(report, "FAIL    spin: 2 of 12 frames changed, first frame 7, worst frame 9;");
    assert_contains(report, "\n        frame 7: ");
    assert_contains(report, "\n        frame 9: ");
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

static void lfs_pointer_is_named(void **state) {
    (void)state;
    run(0, "mkdir golden; echo 'version https://git-lfs.github.com/spec/v1' > golden/still.png");
    assert_contains(run(2, "tessera check still.json").err,
                    "golden/still.png: a Git LFS pointer, not a picture");
}

#define CHECK_STILL "tessera check still.json "
#define MOVE "--set 'nodes[0].translation=[0.25,0,0]' "

static void changes_are_counted_by_node_and_material(void **state) {
    (void)state;
    run(0, CHECK_STILL "--update");
    const char *const moved =
        "32 pixels differ, by up to 223/255: 16 on the background, 16 on node box (material red)\n";
    assert_contains(run(1, CHECK_STILL MOVE).out, moved);
    assert_contains(run(1, CHECK_STILL MOVE "--supersample 3").out, moved);
    assert_contains(run(1, CHECK_STILL "--set materials.red.opacity=0.5").out,
                    ": 64 on node box (material red)\n");
}

static void nodes_are_told_apart_without_names(void **state) {
    (void)state;
    run(0, CHECK_STILL "--update --set nodes=[]");
    const char *out =
        run(1, CHECK_STILL "--set 'nodes=[{\"name\": \"car\", \"children\": [{\"children\": ["
                           "{\"name\": \"wheel\", \"mesh\": \"box\", \"translation\": [-1.5, 0, 0]},"
                           "{\"name\": \"wheel\", \"mesh\": \"box\", \"scale\": 0.75, \"material\": \"red\"},"
                           "{\"mesh\": \"box\", \"scale\": 0.5, \"translation\": [1, 0, 0]},"
                           "{\"mesh\": \"box\", \"scale\": 0.25, \"translation\": [1.5, 0, 0]}]}]}]'")
            .out;
    assert_contains(out,
                    ": 64 on node car/wheel[0] (material default), 36 on node car/wheel[1] (material red), "
                    "16 on node car/[2] (mesh box, material default), 4 elsewhere\n");
}

/* Changes the first digit of the revision, and the chunk's checksum to match. */
static void set_revision(const char *path, char digit) {
    tsr_arena arena = {0};
    tsr_bytes file;
    tsr_error err;
    assert_true(tsr_file_read(path, &arena, &file, &err));
    uint8_t *type = memmem(file.data, file.size, "tEXt", 4);
    assert_non_null(type);
    const size_t size = 4 + (size_t)type[-1];
    type[4 + sizeof "Tessera render revision"] = (uint8_t)digit;
    const uint32_t crc = htobe32(crc32_gzip_refl(0, type, size));
    memcpy(type + size, &crc, sizeof crc);
    assert_true(tsr_file_write(path, file, &err));
    tsr_arena_free(&arena);
}

static void other_revision_is_named_in_a_failure(void **state) {
    (void)state;
    assert_contains(run(0, CHECK_STILL "--update; pngcheck -t golden/still.png").out,
                    "Tessera render revision:");
    assert_null(strstr(run(1, CHECK_STILL MOVE).out, "revision"));
    set_revision("golden/still.png", '9');
    assert_string_equal(run(0, CHECK_STILL).out, "ok      still\n1 passed, 0 failed\n");
    assert_contains(run(1, CHECK_STILL MOVE).out,
                    "\n        the golden has render revision 9 and this Tessera has ");
}

#define DARKEN "--set 'materials.red.color=#fc0000' "

static void options_replace_the_scenes_tolerances_one_by_one(void **state) {
    (void)state;
    run(0,
        CHECK_STILL "--update; cp golden/still.png before;"
                    "sed -i 's/^{/{\"tolerance\": {\"max_difference\": 3, \"max_pixels\": 32},/' still.json");
    run(0, CHECK_STILL DARKEN);
    run(0, CHECK_STILL MOVE);
    run(1, CHECK_STILL DARKEN "--max-difference 2");
    run(0, CHECK_STILL MOVE "--max-difference 2");
    run(1, CHECK_STILL MOVE "--max-pixels 31");
    run(1, CHECK_STILL DARKEN "--set tolerance=null");
    assert_contains(run(1, CHECK_STILL DARKEN "--min-psnr 90").out,
                    "64 pixels changed, by up to 3/255: 64 on node box (material red); PSNR ");
    run(0, CHECK_STILL DARKEN "--update; cmp before golden/still.png");
}

static void scene_can_ignore_parts_of_its_picture(void **state) {
    (void)state;
    run(0, CHECK_STILL "--update; tessera render still.json --background '#000000' -o mask.png");
    assert_contains(run(1, CHECK_STILL DARKEN "--set 'tolerance.ignore_rects=[[12,4,8,7]]'").out,
                    ": 8 pixels differ");
    run(0, CHECK_STILL DARKEN "--set tolerance.ignore_mask=mask.png");
    run(1, CHECK_STILL MOVE "--set tolerance.ignore_mask=mask.png");
    assert_contains(run(2, CHECK_STILL "--set 'tolerance.ignore_rects=[[0,0,1.5,1]]'").err,
                    "tolerance.ignore_rects[0]: expected [x, y, width, height] in whole pixels");
    run(0, "tessera render still.json --size 4x4 -o mask.png");
    assert_contains(run(2, CHECK_STILL "--set tolerance.ignore_mask=mask.png").err,
                    "still.json: the mask is 4x4");
}

static void tests_are_chosen_by_name(void **state) {
    (void)state;
    run(0, "mkdir sub; cp still.json sub/still.json; tessera check . --update; echo '{' > spin.json");
    assert_string_equal(run(0, "tessera check . --filter til").out,
                        "ok      still\nok      sub/still\n2 passed, 0 failed\n");
    assert_string_equal(run(0, "tessera check . --filter 's*/*'").out,
                        "ok      sub/still\n1 passed, 0 failed\n");
    assert_string_equal(run(0, "tessera check . --only still").out, "ok      still\n1 passed, 0 failed\n");
    assert_contains(run(2, "tessera check . --only still --filter stil1").err,
                    "--filter stil1: no test has such a name");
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
        shell_test(lfs_pointer_is_named),
        shell_test(changes_are_counted_by_node_and_material),
        shell_test(nodes_are_told_apart_without_names),
        shell_test(other_revision_is_named_in_a_failure),
        shell_test(options_replace_the_scenes_tolerances_one_by_one),
        shell_test(scene_can_ignore_parts_of_its_picture),
        shell_test(tests_are_chosen_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
