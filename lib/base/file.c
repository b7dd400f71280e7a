#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_read(const char *path, const char *reason, tsr_error *err) {
    return tsr_fail(err, TSR_ERR_IO, "%s: cannot read: %s", path, reason);
}

static bool read_all(int file, const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    struct stat status;
    if (fstat(file, &status)) return fail_to_read(path, strerror(errno), err);
    if (!S_ISREG(status.st_mode))
        return fail_to_read(path, S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file", err);
    const size_t expected = (size_t)status.st_size;
    uint8_t *data = tsr_arena_adopt(arena, tsr_alloc(expected + 1, 1));
    if (!data) return tsr_fail(err, TSR_ERR_MEMORY, "%s: out of memory", path);
    size_t size = 0;
    while (size < expected) {
        const ssize_t count = read(file, data + size, expected - size);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return fail_to_read(path, strerror(errno), err);
        if (count > 0) size += (size_t)count;
    }
    data[size] = 0;
    *contents = (tsr_bytes){data, size};
    return true;
}

bool tsr_file_read(const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return fail_to_read(path, strerror(errno), err);
    const bool ok = read_all(file, path, arena, contents, err);
    close(file);
    return ok;
}

char *tsr_path_join(tsr_arena *arena, const char *folder, const char *name) {
    if (name[0] == '/' || !folder[0]) return tsr_arena_text(arena, name);
    return tsr_arena_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *tsr_path_folder(tsr_arena *arena, const char *path) {
    const int length = (int)(tsr_path_name(path) - path);
    return tsr_arena_format(arena, "%.*s", length > 1 ? length - 1 : length, path);
}

const char *tsr_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *tsr_path_extension(const char *path) {
    const char *name = tsr_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool tsr_path_has_extension(const char *path, const char *extension) {
    const char *dot = tsr_path_extension(path);
    return dot[0] && strcasecmp(dot + 1, extension) == 0;
}
