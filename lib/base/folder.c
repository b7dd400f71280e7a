#include "base/folder.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

typedef struct search {
    size_t folder_length;
    tsr_name_test *is_wanted;
    tsr_arena *arena;
    tsr_found_files *found;
} search;

static bool add(const search *self, const char *path, int problem) {
    const char *kept = tsr_arena_text(self->arena, path);
    if (!kept) return false;
    const char *name = kept + self->folder_length;
    return TSR_LIST_PUSH(self->found, (tsr_found_file){kept, name + strspn(name, "/"), problem});
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool visit(const search *self, FTS *walk, FTSENT *entry) {
    if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return add(self, entry->fts_path, entry->fts_errno);
    /* A broken link is kept, so that it fails instead of going unnoticed. */
    const bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
    return !is_file || !self->is_wanted(entry->fts_name) || add(self, entry->fts_path, 0);
}

bool tsr_folder_search(const char *folder, tsr_name_test *is_wanted, tsr_arena *arena,
                       tsr_found_files *found) {
    const search self = {strlen(folder), is_wanted, arena, found};
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_names);
    if (!walk) return add(&self, folder, errno);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = visit(&self, walk, entry);
    if (ok && errno) ok = add(&self, folder, errno);
    fts_close(walk);
    return ok;
}
