/* Suggesting the right name for a misspelt one. */
#ifndef TESSERA_GUESS_H
#define TESSERA_GUESS_H

#include <stdbool.h>
#include <stddef.h>

/* Collects the names that could have been meant. Set `wrong` and zero the rest. */
typedef struct tsr_guess {
    const char *wrong;
    const char *nearest; /* NULL while none is near enough to be a slip */
    size_t distance;
    char options[400];
    bool has_more;
    char advice[480];
} tsr_guess;

/* `name` must outlive the guess. */
void tsr_guess_consider(tsr_guess *guess, const char *name);

/* The end of a message: the nearest name, or else the options. It lives in `guess`. */
const char *tsr_guess_advice(tsr_guess *guess);

#endif
