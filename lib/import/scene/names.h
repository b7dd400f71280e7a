/* Finding things by name, and suggesting a name when there is none. */
#ifndef TSR_IMPORT_SCENE_NAMES_H
#define TSR_IMPORT_SCENE_NAMES_H

#include "base/arena.h"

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

/* Collects the names that could have been meant. Set `wrong` and zero the rest. */
typedef struct tsr_guess {
    const char *wrong;
    const char *nearest; /* NULL while none is near enough to be a slip */
    size_t distance;
    char options[400];
    bool has_more;
    char advice[480];
} tsr_guess;

void tsr_guess_consider(tsr_guess *guess, const char *name);
void tsr_guess_consider_all(tsr_guess *guess, const tsr_names *names);

/* The end of a message: the nearest name, or else the options. It lives in `guess`. */
const char *tsr_guess_advice(tsr_guess *guess);

#endif
