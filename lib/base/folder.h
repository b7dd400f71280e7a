/* Searching a folder at any depth. Safe to call from any thread. */
#ifndef TSR_BASE_FOLDER_H
#define TSR_BASE_FOLDER_H

#include "base/arena.h"

typedef struct tsr_found_file {
    const char *path;
    const char *name; /* the end of `path`, within the folder */
    int problem;      /* 0, or the errno with which this path could not be searched */
} tsr_found_file;

typedef TSR_LIST(tsr_found_file) tsr_found_files;

typedef bool tsr_name_test(const char *file_name);

/* Appends the wanted files in order of name, with their text in `arena`. Follows links and skips
 * hidden files and folders. False only when memory runs out. */
bool tsr_folder_search(const char *folder, tsr_name_test *is_wanted, tsr_arena *arena,
                       tsr_found_files *found);

#endif
