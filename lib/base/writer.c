/* A file is written without a name (O_TMPFILE), so that even a killed process leaves no part of
 * it behind, and is named when complete. Where the file system cannot do that, as on NFS, it has
 * a hidden name meanwhile. */
#include "base/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <tessera/abandon.h>
#include <tessera/save.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

#define OPEN_FILES "/proc/self/fd"

static pthread_mutex_t naming = PTHREAD_MUTEX_INITIALIZER;
static tsr_writer *named_writers;

/* The helpers below leave the cause of a failure in errno. */
static bool fail_with(int cause) {
    errno = cause;
    return false;
}

/* The path of `name` in the folder that holds `path`. */
static bool beside(const char *path, const char *name, char result[PATH_MAX]) {
    const int folder_length = name[0] == '/' ? 0 : (int)(tsr_path_name(path) - path);
    return snprintf(result, PATH_MAX, "%.*s%s", folder_length, path, name) < PATH_MAX ||
           fail_with(ENAMETOOLONG);
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    if (!beside("", path, target)) return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX], next[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = 0;
        if (!beside(target, link, next)) return false;
        memcpy(target, next, sizeof next);
    }
    return fail_with(ELOOP);
}

static bool make_folders_of(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        const bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made) return false;
    }
    return true;
}

/* Random, because machines that share a folder can have the same process ids. */
static bool choose_temporary_name(tsr_writer *writer) {
    uint64_t tag;
    if (getentropy(&tag, sizeof tag)) return false;
    char name[32];
    snprintf(name, sizeof name, ".tessera-%016" PRIx64, tag);
    if (beside(writer->target, name, writer->temporary)) return true;
    writer->temporary[0] = 0;
    return false;
}

static bool create_as(tsr_writer *writer, const char *path) {
    writer->file = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    return writer->file >= 0;
}

/* The name is made and listed in one step, so that tsr_abandon_files() misses none. */
static bool name_temporarily(tsr_writer *writer, bool (*make)(tsr_writer *, const char *)) {
    if (!choose_temporary_name(writer)) return false;
    pthread_mutex_lock(&naming);
    const bool made = make(writer, writer->temporary);
    if (made) {
        writer->next_named = named_writers;
        named_writers = writer;
    } else {
        writer->temporary[0] = 0;
    }
    pthread_mutex_unlock(&naming);
    return made;
}

static void forget_temporary_name(tsr_writer *writer) {
    if (!writer->temporary[0]) return;
    pthread_mutex_lock(&naming);
    tsr_writer **link = &named_writers;
    while (*link != writer)
        link = &(*link)->next_named;
    *link = writer->next_named;
    writer->temporary[0] = 0;
    pthread_mutex_unlock(&naming);
}

void tsr_abandon_files(void) {
    pthread_mutex_lock(&naming);
    for (const tsr_writer *writer = named_writers; writer; writer = writer->next_named)
        unlink(writer->temporary);
}

static bool create_unfinished(tsr_writer *writer) {
    char folder[PATH_MAX];
    if (!beside(writer->target, ".", folder)) return false;
    if (access(folder, F_OK) && !make_folders_of(writer->target)) return false;
    if (access(OPEN_FILES, F_OK) == 0) writer->file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return writer->file >= 0 || name_temporarily(writer, create_as);
}

static bool open_file(tsr_writer *writer, const char *path) {
    if (!path[0]) return fail_with(ENOENT);
    if (!follow_links(path, writer->target)) return false;
    struct stat old;
    const bool replaces = stat(writer->target, &old) == 0;
    if (replaces && S_ISDIR(old.st_mode)) return fail_with(EISDIR);
    if (replaces && access(writer->target, W_OK)) return false;
    if (!create_unfinished(writer)) return false;
    /* Some file systems have no permissions to keep, which is no reason to fail. */
    if (replaces) (void)fchmod(writer->file, old.st_mode & 0777);
    return true;
}

static bool open_stream(tsr_writer *writer, const char *path) {
    if (tsr_is_standard_output(path)) {
        writer->name = "standard output";
        writer->file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else {
        writer->file = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    return writer->file >= 0;
}

static bool link_as(tsr_writer *writer, const char *path) {
    char open_file[32];
    snprintf(open_file, sizeof open_file, OPEN_FILES "/%d", writer->file);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A link cannot replace a file, so where there is one already the link gets a hidden name. */
static bool give_name(tsr_writer *writer) {
    if (link_as(writer, writer->target)) return true;
    return errno == EEXIST && name_temporarily(writer, link_as);
}

static bool finish(tsr_writer *writer) {
    if (writer->target[0]) tsr_stamp_put(writer->stamp, writer->file, writer->name);
    if (writer->target[0] && !writer->temporary[0] && !give_name(writer)) return false;
    /* NFS reports a failed write only on closing, so that comes before the rename. */
    const bool closed = close(writer->file) == 0;
    writer->file = -1;
    return closed && (!writer->temporary[0] || rename(writer->temporary, writer->target) == 0);
}

static bool fail_to_write(const tsr_writer *writer, tsr_error *err) {
    return tsr_fail(err, TSR_ERR_IO, "%s: cannot write: %s", writer->name, strerror(errno));
}

bool tsr_is_stream(const char *path) {
    struct stat status;
    return tsr_is_standard_output(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool tsr_writer_open(tsr_writer *writer, const char *path, tsr_error *err) {
    *writer = (tsr_writer){.file = -1, .name = path};
    const bool opened = tsr_is_stream(path) ? open_stream(writer, path) : open_file(writer, path);
    return opened || fail_to_write(writer, err);
}

bool tsr_writer_append(tsr_writer *writer, tsr_bytes bytes, tsr_error *err) {
    if (writer->stamp.is_wanted)
        writer->stamp.checksum = tsr_checksum(writer->stamp.checksum, bytes.data, bytes.size);
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t count = write(writer->file, bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR) return fail_to_write(writer, err);
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool tsr_writer_commit(tsr_writer *writer, tsr_error *err) {
    if (finish(writer)) {
        forget_temporary_name(writer);
        return true;
    }
    fail_to_write(writer, err);
    tsr_writer_discard(writer);
    return false;
}

void tsr_writer_discard(tsr_writer *writer) {
    if (writer->file >= 0) close(writer->file);
    if (writer->temporary[0]) unlink(writer->temporary);
    forget_temporary_name(writer);
}

bool tsr_file_write(const char *path, tsr_bytes contents, tsr_error *err) {
    return tsr_file_write_stamped(path, contents, (tsr_stamp){0}, err);
}

bool tsr_file_write_stamped(const char *path, tsr_bytes contents, tsr_stamp stamp, tsr_error *err) {
    tsr_writer writer;
    if (!tsr_writer_open(&writer, path, err)) return false;
    writer.stamp = stamp;
    if (tsr_writer_append(&writer, contents, err)) return tsr_writer_commit(&writer, err);
    tsr_writer_discard(&writer);
    return false;
}

bool tsr_save_new_file(const char *path, const void *bytes, size_t size, tsr_error *err) {
    tsr_writer writer = {.file = -1, .name = path};
    char folders[PATH_MAX];
    if (!path[0]) errno = ENOENT;
    if (!path[0] || !beside("", path, folders) || !make_folders_of(folders) || !create_as(&writer, path))
        return errno == EEXIST ? tsr_fail(err, TSR_ERR_IO, "%s: it exists already; choose another name", path)
                               : fail_to_write(&writer, err);
    bool ok = tsr_writer_append(&writer, (tsr_bytes){bytes, size}, err);
    if (close(writer.file) && ok) ok = fail_to_write(&writer, err);
    if (!ok) unlink(path);
    return ok;
}
