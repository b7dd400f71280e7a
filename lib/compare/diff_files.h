/* Comparing one pair of files after another. */
#ifndef TSR_COMPARE_DIFF_FILES_H
#define TSR_COMPARE_DIFF_FILES_H

#include "base/file_set.h"
#include "image/png_encode.h"

#include <tessera/diff.h>

/* Keeps its memory from one pair to the next. Zeroed, it is ready. One thread at a time may use it. */
typedef struct tsr_file_differ {
    tsr_image images[2], drawing;
    tsr_pixel_map map;
    tsr_png_encoder encoder;
} tsr_file_differ;

typedef struct tsr_file_pair {
    const char *const *paths; /* two */
    const char *drawing_path; /* or NULL */
    /* One of many: drawn only if it fails, and not decoded if both are the same intact PNG. */
    bool is_in_folder;
} tsr_file_pair;

bool tsr_diff_pair(tsr_file_differ *differ, tsr_file_pair pair, const tsr_compare_options *options,
                   tsr_comparison *result, tsr_error *err);

/* Releases what the differ holds, not the struct. */
void tsr_file_differ_free(tsr_file_differ *differ);

/* Fails if a diff image at `path` would replace one of `inputs`. */
bool tsr_check_drawing_path(const char *path, const tsr_file_set *inputs, tsr_error *err);

#endif
