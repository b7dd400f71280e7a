/* Finding things by name, and suggesting a name when there is none. */
#ifndef TSR_BASE_NAMES_H
#define TSR_BASE_NAMES_H

#include "base/arena.h"

#include <tessera/guess.h>

typedef struct tsr_name {
    const char *text;
    union {
        void *item;
        int index;
    };
    int uses; /* how often it was entered */
} tsr_name;

/* A look-up takes logarithmic time, whatever the names. Zeroed, the table is empty. */
typedef struct tsr_names {
    void *tree;
    TSR_LIST(tsr_name *) entries;
    tsr_arena arena;
} tsr_names;

/* The entry for `text`, which must outlive the table; a new one has no item and `uses` 1.
 * NULL when memory runs out. */
tsr_name *tsr_names_enter(tsr_names *names, const char *text);

/* NULL when there is no such entry. */
tsr_name *tsr_names_find(const tsr_names *names, const char *text);

void tsr_names_free(tsr_names *names);

void tsr_guess_consider_all(tsr_guess *guess, const tsr_names *names);

#endif
