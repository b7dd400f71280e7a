#include "base/writer.h"
#include "support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static tsr_error err;

static tsr_bytes bytes_of(const char *text) {
    return (tsr_bytes){(const uint8_t *)text, strlen(text)};
}

static void assert_holds(const char *path, const char *text) {
    tsr_arena arena = {0};
    tsr_bytes contents;
    assert_true(tsr_file_read(path, &arena, &contents, &err));
    assert_string_equal((const char *)contents.data, text);
    tsr_arena_free(&arena);
}

static void assert_no_temporary_file(void) {
    glob_t found;
    assert_int_equal(glob(scratch_path(".tessera-*"), 0, NULL, &found), GLOB_NOMATCH);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void file_and_its_folders_appear_on_commit(void **state) {
    (void)state;
    const char *path = scratch_path("a/b/new");
    tsr_writer writer;
    assert_true(tsr_writer_open(&writer, path, &err));
    assert_true(tsr_writer_append(&writer, bytes_of("one "), &err));
    assert_true(tsr_writer_append(&writer, bytes_of("two"), &err));
    assert_int_equal(access(path, F_OK), -1);
    assert_true(tsr_writer_commit(&writer, &err));
    assert_holds(path, "one two");
}

static void replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    const char *path = scratch_text("private", "old");
    assert_int_equal(chmod(path, 0600), 0);
    assert_true(tsr_file_write(path, bytes_of("new"), &err));
    assert_holds(path, "new");
    assert_int_equal(mode_of(path) & 0777, 0600);
    assert_no_temporary_file();
}

static void failed_write_leaves_the_old_file(void **state) {
    (void)state;
    const char *path = scratch_text("kept", "old");
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max}), 0);
    const bool written = tsr_file_write(path, bytes_of("more than four bytes"), &err);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_false(written);
    assert_contains(err.message, "kept: cannot write: File too large");
    assert_holds(path, "old");
    assert_no_temporary_file();
}

static void link_is_written_through(void **state) {
    (void)state;
    const char *link = scratch_path("link");
    assert_int_equal(symlink("linked", link), 0);
    assert_true(tsr_file_write(link, bytes_of("made"), &err));
    assert_true(tsr_file_write(link, bytes_of("replaced"), &err));
    assert_true(S_ISLNK(mode_of(link)));
    assert_holds(scratch_path("linked"), "replaced");
}

static void pipe_is_written_in_place(void **state) {
    (void)state;
    const char *path = scratch_path("pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_true(tsr_file_write(path, bytes_of("piped"), &err));
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 5);
    assert_string_equal(text, "piped");
    assert_true(S_ISFIFO(mode_of(path)));
    close(reader);
}

static void impossible_paths_are_explained(void **state) {
    (void)state;
    scratch_text("plain", "");
    assert_int_equal(symlink("loop", scratch_path("loop")), 0);
    const char *const cases[][2] = {
        {".", "Is a directory"}, {"plain/inside", "Not a directory"}, {"loop", "Too many levels"}};
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        assert_false(tsr_file_write(scratch_path(cases[i][0]), bytes_of("text"), &err));
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_and_its_folders_appear_on_commit),
        cmocka_unit_test(replaced_file_keeps_its_permissions),
        cmocka_unit_test(failed_write_leaves_the_old_file),
        cmocka_unit_test(link_is_written_through),
        cmocka_unit_test(pipe_is_written_in_place),
        cmocka_unit_test(impossible_paths_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
