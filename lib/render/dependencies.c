#include "base/writer.h"
#include "render/extension.h"
#include "render/sources.h"

#include <string.h>
#include <tessera/dependencies.h>

struct tsr_dependencies {
    const char *path;
    tsr_destination *destination;
    tsr_writer writer;
    tsr_error failure; /* the first */
};

tsr_dependencies *tsr_dependencies_open(const char *path, tsr_destination *destination, tsr_error *err) {
    if (tsr_has_known_extension(path)) {
        tsr_fail(err, TSR_ERR_INVALID, "%s: a dependency file cannot end in %s; try .d", path,
                 tsr_path_extension(path));
        return NULL;
    }
    tsr_dependencies *self = tsr_alloc(1, sizeof *self);
    if (self) *self = (tsr_dependencies){path, destination};
    if (self ? tsr_writer_open(&self->writer, path, err) : tsr_fail_memory(err)) return self;
    tsr_free(self);
    return NULL;
}

static bool put(tsr_dependencies *self, const char *text) {
    return tsr_writer_append(&self->writer, (tsr_bytes){(const uint8_t *)text, strlen(text)}, &self->failure);
}

/* Make has no way to quote some characters, and would take what follows them for a command. */
static bool put_path(tsr_dependencies *self, const char *path, bool is_target, const char *after) {
    char escaped[2 * PATH_MAX + 2], *end = escaped;
    if (path[0] == '~' || (path[0] == '.' && !strchr(path, '/'))) end = stpcpy(end, "./");
    for (const char *c = path; *c; c++) {
        if ((unsigned char)*c < ' ' || strchr(";=|\\", *c) || (strchr(")&", *c) && !c[1]) ||
            c - path >= PATH_MAX - 1)
            return tsr_fail(&self->failure, TSR_ERR_INVALID, "%s: Make cannot be told the name %s",
                            self->path, path);
        if (strchr(" #:*?[", *c) || (is_target && *c == '%')) *end++ = '\\';
        if (*c == '$') *end++ = '$';
        *end++ = *c;
    }
    *end = 0;
    return put(self, escaped) && put(self, after);
}

/* Each source also gets a rule without a recipe, so that Make goes on when it has been removed. */
static bool put_rules(tsr_dependencies *self, const tsr_job *job, const tsr_path_list *files) {
    const int count = tsr_destination_file_count(self->destination, job);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        char path[PATH_MAX];
        tsr_destination_path(self->destination, job, i, path);
        ok = put_path(self, path, true, i + 1 < count ? " \\\n" : ":");
    }
    for (size_t i = 0; ok && i < files->count; i++)
        ok = put(self, " \\\n  ") && put_path(self, files->items[i], false, "");
    ok = ok && put(self, "\n");
    for (size_t i = 0; ok && i < files->count; i++)
        ok = put_path(self, files->items[i], true, ":\n");
    return ok;
}

static void add_rules(tsr_dependencies *self, const tsr_job *job) {
    if (self->failure.status != TSR_OK) return;
    tsr_path_list files = {0};
    if (tsr_job_list_files(job, &files))
        put_rules(self, job, &files);
    else
        tsr_fail_memory(&self->failure);
    tsr_free(files.items);
}

void tsr_dependencies_add(tsr_dependencies *dependencies, const tsr_job *job) {
#pragma omp critical(tsr_dependencies)
    add_rules(dependencies, job);
}

bool tsr_dependencies_finish(tsr_dependencies *dependencies, tsr_error *err) {
    tsr_error *failure = &dependencies->failure;
    if (tsr_destination_uses(dependencies->destination, dependencies->path))
        tsr_fail(failure, TSR_ERR_INVALID, "will not overwrite %s, which is an input", dependencies->path);
    if (failure->status == TSR_OK)
        tsr_writer_commit(&dependencies->writer, failure);
    else
        tsr_writer_discard(&dependencies->writer);
    const bool ok = failure->status == TSR_OK;
    if (!ok) *err = *failure;
    tsr_free(dependencies);
    return ok;
}

void tsr_dependencies_discard(tsr_dependencies *dependencies) {
    tsr_writer_discard(&dependencies->writer);
    tsr_free(dependencies);
}
