/* Whatever a file holds, it is drawn or else refused with a message that names it. */
#include "fuzz/dice.h"
#include "fuzz/mutate.h"

#include <glob.h>
#include <stdio.h>

enum { LARGEST_FILE = 1 << 16, MUTANTS_OF_A_FORMAT = 100 };

typedef void sample_check(const trial_format *format, const char *path, tsr_bytes contents, size_t siblings);

static void check_each(const char *folder, sample_check *check) {
    size_t count = 0;
    for (const trial_format *format = TRIAL_FORMATS; format->name; format++) {
        tsr_arena arena = {0};
        glob_t found;
        glob(tsr_arena_format(&arena, "%s/%s/*", folder, format->name), 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++, count++) {
            tsr_bytes contents;
            assert_true(tsr_file_read(found.gl_pathv[i], &arena, &contents, &(tsr_error){0}));
            check(format, found.gl_pathv[i], contents, found.gl_pathc);
        }
        globfree(&found);
        tsr_arena_free(&arena);
    }
    assert_true(count > 0);
}

static bool is_drawn(const trial_format *format, const char *path, tsr_bytes contents) {
    tsr_error err;
    const trial_outcome outcome = trial_run(format, contents, &err);
    if (outcome == TRIAL_BADLY_REFUSED)
        fail_msg("%s: the message does not name the file: %s", path, err.message);
    return outcome == TRIAL_DRAWN;
}

static void check_whole(const trial_format *format, const char *path, tsr_bytes contents, size_t siblings) {
    (void)siblings;
    tsr_error err;
    if (trial_run(format, contents, &err) != TRIAL_DRAWN) fail_msg("%s: %s", path, err.message);
}

static void check_cuts(const trial_format *format, const char *path, tsr_bytes contents, size_t siblings) {
    (void)siblings;
    if (strstr(path, "/example-")) return;
    for (size_t size = 0; size < contents.size; size++)
        if (is_drawn(format, path, (tsr_bytes){contents.data, size}) && format->is_cut_noticed)
            fail_msg("%s was drawn, though cut at byte %zu", path, size);
}

static void check_mutants(const trial_format *format, const char *path, tsr_bytes contents, size_t siblings) {
    static uint8_t data[LARGEST_FILE];
    assert_true(contents.size <= sizeof data);
    uint64_t seed = contents.size;
    for (size_t i = 0; i < MUTANTS_OF_A_FORMAT; i += siblings) {
        mutant file = {memcpy(data, contents.data, contents.size), contents.size, sizeof data};
        for (size_t changes = 1 + roll(&seed, 3); changes; changes--)
            mutate(format->syntax, &file, &seed);
        is_drawn(format, path, (tsr_bytes){data, file.size});
    }
}

static void check_finding(const trial_format *format, const char *path, tsr_bytes contents, size_t siblings) {
    (void)siblings;
    const bool is_valid = !strstr(tsr_path_name(path), "refused");
    if (is_drawn(format, path, contents) != is_valid)
        fail_msg("%s was %s", path, is_valid ? "refused" : "drawn");
}

static void samples_are_drawn(void **state) {
    (void)state;
    check_each(SAMPLE_FOLDER, check_whole);
}

static void samples_may_be_cut_at_any_byte(void **state) {
    (void)state;
    check_each(SAMPLE_FOLDER, check_cuts);
}

static void samples_may_be_changed_at_random(void **state) {
    (void)state;
    check_each(SAMPLE_FOLDER, check_mutants);
}

static void what_the_fuzzers_found_stays_fixed(void **state) {
    (void)state;
    check_each(FINDING_FOLDER, check_finding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_drawn),
        cmocka_unit_test(samples_may_be_cut_at_any_byte),
        cmocka_unit_test(samples_may_be_changed_at_random),
        cmocka_unit_test(what_the_fuzzers_found_stays_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
