#include "base/stamp.h"

#include "base/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/crc64.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ATTRIBUTE "user.tessera.stamp"

enum { DIGITS = 16, PIECE_SIZE = 1 << 15 };

uint64_t tsr_checksum(uint64_t so_far, const void *data, size_t size) {
    return size ? crc64_ecma_refl(so_far, data, size) : so_far;
}

uint64_t tsr_checksum_text(uint64_t so_far, const char *text) {
    return tsr_checksum(so_far, text, strlen(text) + 1);
}

bool tsr_checksum_file(const char *path, uint64_t *checksum) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return false;
    struct stat status;
    ssize_t count = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 1 : -1;
    for (uint8_t piece[PIECE_SIZE]; count > 0 && (count = read(file, piece, sizeof piece)) > 0;)
        *checksum = tsr_checksum(*checksum, piece, (size_t)count);
    close(file);
    return count == 0;
}

static bool path_apart(const char *path, char apart[PATH_MAX]) {
    const char *name = tsr_path_name(path);
    return snprintf(apart, PATH_MAX, "%.*s.%s.stamp", (int)(name - path), path, name) < PATH_MAX;
}

static void spell(uint64_t checksum, char digits[DIGITS + 1]) {
    snprintf(digits, DIGITS + 1, "%016" PRIx64, checksum);
}

void tsr_stamp_put(tsr_stamp stamp, int file, const char *path) {
    if (!stamp.is_wanted) return;
    char digits[DIGITS + 1], apart[PATH_MAX];
    spell(stamp.checksum, digits);
    if (fsetxattr(file, ATTRIBUTE, digits, DIGITS, 0) == 0 || errno != ENOTSUP) return;
    tsr_error ignored;
    if (stamp.may_stand_apart && path_apart(path, apart))
        tsr_file_write(apart, (tsr_bytes){(const uint8_t *)digits, DIGITS}, &ignored);
}

static bool read_stamp(const char *path, char digits[DIGITS]) {
    if (getxattr(path, ATTRIBUTE, digits, DIGITS) == DIGITS) return true;
    char apart[PATH_MAX];
    tsr_arena arena = {0};
    tsr_bytes text;
    tsr_error ignored;
    const bool found =
        path_apart(path, apart) && tsr_file_read(apart, &arena, &text, &ignored) && text.size == DIGITS;
    if (found) memcpy(digits, text.data, DIGITS);
    tsr_arena_free(&arena);
    return found;
}

bool tsr_stamp_is_on(tsr_stamp stamp, const char *path) {
    char found[DIGITS], expected[DIGITS + 1];
    if (!stamp.is_wanted || !read_stamp(path, found) || !tsr_checksum_file(path, &stamp.checksum))
        return false;
    spell(stamp.checksum, expected);
    return memcmp(found, expected, DIGITS) == 0;
}
