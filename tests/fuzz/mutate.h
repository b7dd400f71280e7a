/* Changes to a file that mostly keep its syntax, so that they reach the code behind the parser. */
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include "fuzz/trial.h"

#include <cJSON.h>

typedef struct mutant {
    uint8_t *data; /* not owned */
    size_t size, capacity;
} mutant;

/* Makes one change, or none if the file is too broken or the change would not fit. */
void mutate(trial_syntax syntax, mutant *file, uint64_t *seed);

/* Puts the checksums of a PNG right. */
void mend_png(mutant *file);

/* Sets a key, of any object in the scene, to a value that the tables of keys describe. */
void mutate_scene(cJSON *scene, uint64_t *seed);

#endif
