/* Things worth telling a user that do not stop the work. One thread at a time may use a list. */
#ifndef TSR_BASE_WARNINGS_H
#define TSR_BASE_WARNINGS_H

#include "base/arena.h"

/* Zeroed, a list is empty. */
typedef struct tsr_warnings {
    TSR_LIST(const char *) messages;
    tsr_arena arena;
} tsr_warnings;

/* Adds a message worded as an error's is, unless the list has it. A full list ends by saying that there
 * are more. False, with `err` set, only when memory runs out. */
bool tsr_warn(tsr_warnings *warnings, tsr_error *err, const char *format, ...) TSR_PRINTF(3);

void tsr_warnings_free(tsr_warnings *warnings);

#endif
