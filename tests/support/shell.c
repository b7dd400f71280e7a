#include "support/shell.h"

#include "base/writer.h"
#include "image/decode.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT "'output': {'width': 32, 'height': 16, 'background': '#204060'},"
#define CAMERA "'cameras': {'main': {'type': 'orthographic', 'height': 2, 'position': [0, 0, 5]}},"
#define BOX                                                                                                  \
    "'materials': {'red': {'type': 'unlit', 'color': '#ff0000'}}, 'meshes': {'box': {'shape': 'box'}},"      \
    "'nodes': [{'name': 'box', 'mesh': 'box', 'material': 'red'}]"
#define TURNTABLE "'animation': {'frames': 12, 'turntable': {'node': 'box', 'degrees': 45}},"

static tsr_arena kept;

static tsr_bytes read_file(const char *path) {
    tsr_bytes contents;
    tsr_error err;
    if (!tsr_file_read(path, &kept, &contents, &err)) fail_msg("%s", err.message);
    return contents;
}

static void write_scene(const char *path, const char *single_quoted) {
    char *text = tsr_arena_text(&kept, single_quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    tsr_error err;
    assert_true(tsr_file_write(path, (tsr_bytes){(const uint8_t *)text, strlen(text)}, &err));
}

int enter_new_folder(void **state) {
    (void)state;
    static int count;
    const char *folder = scratch_path(tsr_arena_format(&kept, "%d", ++count));
    if (mkdir(folder, 0777) || chdir(folder)) return -1;
    write_scene("still.json", "{" OUTPUT CAMERA BOX "}");
    write_scene("spin.json", "{" OUTPUT CAMERA TURNTABLE BOX "}");
    return 0;
}

outcome run_at(int status, const char *command, const char *file, int line) {
    const char *out = scratch_path("out"), *err = scratch_path("err");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    char *script = tsr_arena_format(&kept, "export LC_ALL=C PATH=$0:$PATH; %s", command);
    char *words[] = {"bash", "-e", "-o", "pipefail", "-c", script, PROGRAM_FOLDER, NULL};
    pid_t child;
    int ending;
    assert_int_equal(posix_spawnp(&child, words[0], &files, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    assert_int_equal(waitpid(child, &ending, 0), child);

    const outcome result = {(const char *)read_file(out).data, (const char *)read_file(err).data};
    const int actual = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    if (actual != status) {
        print_error("`%s` gave status %d, not %d:\n%s%s", command, actual, status, result.out, result.err);
        _fail(file, line);
    }
    return result;
}

const tsr_image *read_picture(const char *path) {
    static tsr_image image;
    tsr_error err;
    assert_true(tsr_image_decode(read_file(path), &image, &err));
    return &image;
}

uint32_t pixel_at(const tsr_image *image, int x, int y) {
    const uint8_t *p = image->pixels + 4 * (y * image->width + x);
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}
