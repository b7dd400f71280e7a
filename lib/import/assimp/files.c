#include "import/assimp/files.h"

#include "base/maths.h"

#include <string.h>

typedef struct open_file {
    struct aiFile handle;
    tsr_bytes contents;
    size_t at;
} open_file;

static size_t read_items(struct aiFile *handle, char *out, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    if (!size) return 0;
    count = TSR_MIN(count, (file->contents.size - file->at) / size);
    memcpy(out, file->contents.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((open_file *)handle)->at;
}

static size_t size_of(struct aiFile *handle) {
    return ((open_file *)handle)->contents.size;
}

/* A step backward arrives as a huge offset, and wraps around. */
static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)handle;
    const size_t at = offset + (origin == aiOrigin_CUR   ? file->at
                                : origin == aiOrigin_END ? file->contents.size
                                                         : 0);
    if (at > file->contents.size) return aiReturn_FAILURE;
    file->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_for_reading(struct aiFileIO *io, const char *name, const char *mode) {
    assimp_files *files = (assimp_files *)io;
    const tsr_source *source = files->source;
    open_file *file = mode[0] == 'r' ? tsr_arena_alloc(source->scratch, 1, sizeof *file) : NULL;
    if (!file) return NULL;
    *file = (open_file){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        source->contents};
    const char *path;
    tsr_error err;
    if (!strcmp(name, tsr_path_name(source->path)) ||
        tsr_source_read_asset(source, name, source->scratch, &path, &file->contents, &err))
        return &file->handle;
    /* Importers try many names that need not exist. */
    if (err.status != TSR_ERR_IO) files->refusal = err;
    return NULL;
}

static void leave_to_arena(struct aiFileIO *io, struct aiFile *handle) {
    (void)io, (void)handle;
}

assimp_files tsr_assimp_files(const tsr_source *source) {
    return (assimp_files){{open_for_reading, leave_to_arena}, source};
}
