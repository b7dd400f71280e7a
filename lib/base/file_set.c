#include "base/file_set.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FILE_ID_SIZE = 40 };

static bool identify(const char *path, char id[FILE_ID_SIZE]) {
    struct stat status;
    if (stat(path, &status)) return false;
    snprintf(id, FILE_ID_SIZE, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return true;
}

bool tsr_file_set_add(tsr_file_set *set, const char *path, tsr_error *err) {
    char id[FILE_ID_SIZE];
    if (!identify(path, id) || tsr_names_find(&set->inodes, id)) return true;
    const char *kept = tsr_arena_text(&set->inodes.arena, id);
    return (kept && tsr_names_enter(&set->inodes, kept)) || tsr_fail_memory(err);
}

bool tsr_file_set_has(const tsr_file_set *set, const char *path) {
    char id[FILE_ID_SIZE];
    return identify(path, id) && tsr_names_find(&set->inodes, id);
}

void tsr_file_set_free(tsr_file_set *set) {
    tsr_names_free(&set->inodes);
}
