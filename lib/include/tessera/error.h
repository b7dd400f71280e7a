/* How the library reports failure. It never prints, exits or aborts: a call that can fail returns
 * false or NULL and fills the caller's tsr_error, which it leaves alone on success. */
#ifndef TESSERA_ERROR_H
#define TESSERA_ERROR_H

#include <stdbool.h>

typedef enum tsr_status {
    TSR_OK,
    TSR_ERR_INVALID,     /* the input or an argument is wrong */
    TSR_ERR_UNSUPPORTED, /* valid, but it needs something that this build or CPU lacks */
    TSR_ERR_LIMIT,       /* past one of the documented limits */
    TSR_ERR_IO,          /* a file could not be read or written */
    TSR_ERR_MEMORY,
} tsr_status;

typedef struct tsr_error {
    tsr_status status;
    char message[1024]; /* "where: what, and what was expected", with no final newline */
} tsr_error;

#endif
