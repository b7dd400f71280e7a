/* Knowing a file again, whatever links lead to it. One thread at a time may use a set. */
#ifndef TSR_BASE_FILE_SET_H
#define TSR_BASE_FILE_SET_H

#include "base/names.h"

/* Zeroed, a set is empty. */
typedef struct tsr_file_set {
    tsr_names inodes;
} tsr_file_set;

/* Does nothing if there is no such file or folder. */
bool tsr_file_set_add(tsr_file_set *set, const char *path, tsr_error *err);

bool tsr_file_set_has(const tsr_file_set *set, const char *path);

void tsr_file_set_free(tsr_file_set *set);

#endif
