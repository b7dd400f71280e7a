/* Comparing image files, and folders of them. Two 16-bit PNGs are compared at 16 bits. No diff image
 * is ever written over a file that is compared. Safe to call from several threads. */
#ifndef TESSERA_DIFF_H
#define TESSERA_DIFF_H

#include <tessera/compare.h>

/* Compares the file paths[0] with paths[1], the one expected. Each may be a pipe, or "-" for standard
 * input. Unless `drawing_path` is NULL, writes the diff image there as a PNG, whatever the result. */
bool tsr_diff_files(const char *const paths[2], const char *drawing_path, const tsr_compare_options *options,
                    tsr_comparison *result, tsr_error *err);

/* An image that either folder has. */
typedef struct tsr_folder_entry {
    const char *name;          /* within the folders */
    const char *paths[2];      /* NULL for a folder that lacks it */
    const char *drawing_path;  /* NULL unless a diff image was written */
    const tsr_error *problem;  /* if not NULL, why it could not be compared */
    tsr_comparison comparison; /* zeroed unless the pixels were compared */
} tsr_folder_entry;

/* Only read once made. Zeroed, it is empty. */
typedef struct tsr_folder_diff {
    const tsr_folder_entry *entries; /* in order of name */
    size_t count;
    struct tsr_folder_diff_storage *storage;
} tsr_folder_diff;

/* Pairs the images of two folders by name, at any depth, skipping hidden ones. Those that Tessera writes
 * but cannot read, such as GIFs, have a problem unless their bytes are the same.
 * Unless `drawing_folder` is NULL, a pair that fails gets a diff image there. The caller releases
 * `diff` with tsr_folder_diff_free(), also after a failure. */
bool tsr_diff_folders(const char *const folders[2], const char *drawing_folder,
                      const tsr_compare_options *options, tsr_folder_diff *diff, tsr_error *err);

void tsr_folder_diff_free(tsr_folder_diff *diff);

#endif
