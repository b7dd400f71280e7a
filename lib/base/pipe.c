#include "base/pipe.h"

#include "base/limit.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

typedef TSR_LIST(uint8_t) buffer;

static bool fail_to_read(const char *name, tsr_error *err) {
    return tsr_fail(err, TSR_ERR_IO, "%s: cannot read: %s", name, strerror(errno));
}

static bool fill(buffer *bytes, int file, const char *name, tsr_error *err) {
    while (bytes->count <= TSR_MAX_PIPED_BYTES) {
        if (!TSR_LIST_RESERVE(bytes, bytes->count + READ_SIZE)) return tsr_fail_memory(err);
        const ssize_t count = read(file, bytes->items + bytes->count, READ_SIZE);
        if (count == 0) return true;
        if (count > 0) bytes->count += (size_t)count;
        if (count < 0 && errno != EINTR) return fail_to_read(name, err);
    }
    return tsr_fail(err, TSR_ERR_LIMIT, "%s: longer than %d MiB", name, TSR_MAX_PIPED_BYTES >> 20);
}

static bool read_to_end(int file, const char *name, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    buffer bytes = {0};
    if (!fill(&bytes, file, name, err)) {
        tsr_free(bytes.items);
        return false;
    }
    bytes.items[bytes.count] = 0;
    if (!tsr_arena_adopt(arena, bytes.items)) return tsr_fail_memory(err);
    *contents = (tsr_bytes){bytes.items, bytes.count};
    return true;
}

bool tsr_read_file_or_pipe(const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err) {
    if (strcmp(path, "-") == 0) return read_to_end(STDIN_FILENO, "standard input", arena, contents, err);
    struct stat status;
    if (stat(path, &status) || !S_ISFIFO(status.st_mode)) return tsr_file_read(path, arena, contents, err);
    /* With O_NONBLOCK for the opening, a pipe that has no writer is empty instead of endless. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return fail_to_read(path, err);
    const bool ok =
        fcntl(file, F_SETFL, 0) ? fail_to_read(path, err) : read_to_end(file, path, arena, contents, err);
    close(file);
    return ok;
}
