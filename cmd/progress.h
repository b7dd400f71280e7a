/* Telling on standard error how far a batch is: a bar on a terminal, and now and then a line in a log.
 * One thread at a time may use it. */
#ifndef CMD_PROGRESS_H
#define CMD_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    /* In frames. The caller keeps them up to date, and `expected` may be a guess. */
    int64_t expected, rendered, skipped;
    bool is_quiet, is_bar, is_drawn;
    double start, last_shown;
} progress;

progress progress_start(int64_t expected, bool is_quiet);

/* Shows the counts if it is time to. */
void progress_show(progress *self);

/* Takes the bar away, so that a line can be printed. The next progress_show() brings it back. */
void progress_hide(progress *self);

#endif
