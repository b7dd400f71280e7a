#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool tsr_file_open(const char *path, tsr_file *file, tsr_error *err) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    *file = (tsr_file){path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    const char *problem = NULL;
    if (file->descriptor < 0 || fstat(file->descriptor, &status))
        problem = strerror(errno);
    else if (!S_ISREG(status.st_mode))
        problem = S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file";
    else
        file->size = (size_t)status.st_size;
    if (problem && file->descriptor >= 0) tsr_file_close(file);
    return !problem || tsr_fail(err, TSR_ERR_IO, "%s: cannot read: %s", path, problem);
}

void tsr_file_close(const tsr_file *file) {
    close(file->descriptor);
}

bool tsr_file_read_at(const tsr_file *file, size_t offset, uint8_t *out, size_t size, tsr_error *err) {
    if (file->stand_in) return memcpy(out, file->stand_in + offset, size), true;
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(file->descriptor, out + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            return tsr_fail(err, TSR_ERR_IO, "cannot read: %s",
                            count ? strerror(errno) : "it has become shorter");
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool tsr_file_read_whole(const tsr_file *file, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    uint8_t *data = tsr_arena_adopt(arena, tsr_alloc(file->size + 1, 1));
    if (!data) return tsr_fail(err, TSR_ERR_MEMORY, "%s: out of memory", file->path);
    if (!tsr_file_read_at(file, 0, data, file->size, err)) return tsr_fail_in(err, "%s", file->path);
    data[file->size] = 0;
    *contents = (tsr_bytes){data, file->size};
    return true;
}

bool tsr_file_read(const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    tsr_file file;
    if (!tsr_file_open(path, &file, err)) return false;
    const bool ok = tsr_file_read_whole(&file, arena, contents, err);
    tsr_file_close(&file);
    return ok;
}

bool tsr_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool tsr_is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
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

bool tsr_path_has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !tsr_path_has_extension(path, *extensions))
        extensions++;
    return *extensions;
}
