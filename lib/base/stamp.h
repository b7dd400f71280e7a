/* A stamp tells whether a file is whole and was made in a given way. It is a checksum of a *recipe*
 * and the contents, kept in an extended attribute, so the bytes of a picture do not depend on it.
 * Safe to call from any thread. */
#ifndef TSR_BASE_STAMP_H
#define TSR_BASE_STAMP_H

#include "base/file.h"

/* Zeroed, it stamps nothing. */
typedef struct tsr_stamp {
    uint64_t checksum; /* the recipe, and then of that and the contents so far */
    bool is_wanted;
    bool may_stand_apart; /* in a hidden file, where the file system has no extended attributes */
} tsr_stamp;

/* Each goes on from an earlier checksum, or from 0. The second takes the text's end too. */
uint64_t tsr_checksum(uint64_t so_far, const void *data, size_t size);
uint64_t tsr_checksum_text(uint64_t so_far, const char *text);

/* The same for a file's contents, in little memory. False if it is no regular file that can be read. */
bool tsr_checksum_file(const char *path, uint64_t *checksum);

/* Stamps the open file, which is or will be at `path`. A failure only leaves it without a stamp. */
void tsr_stamp_put(tsr_stamp stamp, int file, const char *path);

/* Whether the file was written with this stamp, and has not changed since. */
bool tsr_stamp_is_on(tsr_stamp stamp, const char *path);

#endif
