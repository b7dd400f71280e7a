/* The parts of the check command. Every test is first recorded as JSON, and the terminal, the JUnit
 * file and the report all tell what that record says. */
#ifndef CMD_CHECK_H
#define CMD_CHECK_H

#include "json.h"

#include <tessera/goldens.h>

/* A test that could be run. */
typedef struct finding {
    const tsr_job *job;
    const tsr_tolerance *tolerance;
    tsr_check_result result;
} finding;

/* Adds "message", one line, and "notes", a list of more, to the record of a test that did not pass. */
void add_summary(cJSON *test, const finding *found);

/* Adds the counts of frames, and a record of each bad one. */
void add_frames(cJSON *test, const finding *found);

/* The check that `words` asked for as an update, of one test or, if `name` is NULL, of the same ones. */
const char *accept_command(char *const *words, const char *name);

/* The caller releases the text with free(). */
char *junit_text(const cJSON *results);

#endif
