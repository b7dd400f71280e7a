/* Reading whole files, and taking paths apart. Safe to call from any thread. */
#ifndef TSR_BASE_FILE_H
#define TSR_BASE_FILE_H

#include "base/arena.h"

#include <stdint.h>
#include <tessera/paths.h>

/* A view of bytes that something else owns. */
typedef struct tsr_bytes {
    const uint8_t *data;
    size_t size;
} tsr_bytes;

typedef TSR_LIST(const char *) tsr_path_list;

/* A regular file, open for reading. */
typedef struct tsr_file {
    const char *path; /* not owned */
    int descriptor;
    size_t size;
    const uint8_t *stand_in; /* not owned; if not NULL, it is read in place of the file */
} tsr_file;

/* The message names the file. After a success the caller closes it with tsr_file_close(). */
bool tsr_file_open(const char *path, tsr_file *file, tsr_error *err);
void tsr_file_close(const tsr_file *file);

/* Reads exactly `size` bytes. The message does not name the file. */
bool tsr_file_read_at(const tsr_file *file, size_t offset, uint8_t *out, size_t size, tsr_error *err);

/* As tsr_file_read(). */
bool tsr_file_read_whole(const tsr_file *file, tsr_arena *arena, tsr_bytes *contents, tsr_error *err);

/* Reads a regular file into `arena`, with a NUL after its last byte. The message names the file. */
bool tsr_file_read(const char *path, tsr_arena *arena, tsr_bytes *contents, tsr_error *err);

/* `name` if it is absolute or `folder` is empty, else folder/name. NULL when memory runs out. */
char *tsr_path_join(tsr_arena *arena, const char *folder, const char *name);

/* All before the last part of the path: "" for a bare name. NULL when memory runs out. */
char *tsr_path_folder(tsr_arena *arena, const char *path);

/* These point into `path`: its last part, and that part's ending from the last dot, or "". */
const char *tsr_path_name(const char *path);
const char *tsr_path_extension(const char *path);

/* `extension` has no dot. Case does not matter. */
bool tsr_path_has_extension(const char *path, const char *extension);

/* The list ends in NULL. */
bool tsr_path_has_any_extension(const char *path, const char *const *extensions);

#endif
