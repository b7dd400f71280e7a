#include "progress.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80, TEXT_SIZE = 128 };

static const double SECONDS_BETWEEN_BARS = 0.1, SECONDS_BETWEEN_LINES = 10;

progress progress_start(int64_t expected, bool is_quiet) {
    const char *terminal = getenv("TERM");
    const double now = omp_get_wtime();
    return (progress){
        .expected = expected,
        .is_quiet = is_quiet,
        .is_bar = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .start = now,
        .last_shown = now,
    };
}

static void describe(const progress *self, double now, char text[TEXT_SIZE]) {
    const int64_t done = self->rendered + self->skipped;
    const int length = snprintf(text, TEXT_SIZE, "%" PRId64 "/%" PRId64 " frames", done, self->expected);
    if (!self->rendered) return;
    const double rate = (double)self->rendered / (now - self->start);
    const long left = (long)((double)(self->expected - done) / rate + 0.5);
    snprintf(text + length, (size_t)(TEXT_SIZE - length), ", %.*f frames/s, %ld:%02ld:%02ld left",
             rate < 1 ? 2 : 1, rate, left / 3600, left / 60 % 60, left % 60);
}

/* A line that wrapped could not be cleared. */
static void draw_bar(const progress *self, const char *text) {
    char bar[BAR_WIDTH + 1] = {0}, line[BAR_WIDTH + TEXT_SIZE + 4];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = (i + 1) * self->expected <= BAR_WIDTH * (self->rendered + self->skipped) ? '#' : '-';
    struct winsize size;
    const int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || !size.ws_col ? USUAL_COLUMNS : size.ws_col;
    const bool fits = snprintf(line, sizeof line, "[%s] %s", bar, text) < columns;
    fprintf(stderr, CLEAR_LINE "%.*s", columns - 1, fits ? line : text);
}

void progress_show(progress *self) {
    const double now = omp_get_wtime(), wait = self->is_bar ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES;
    const bool is_due = now - self->last_shown >= wait || (self->is_bar && !self->is_drawn);
    if (self->is_quiet || !is_due || self->expected < 2) return;
    char text[TEXT_SIZE];
    describe(self, now, text);
    if (self->is_bar)
        draw_bar(self, text);
    else
        fprintf(stderr, "%s\n", text);
    self->is_drawn = self->is_bar;
    self->last_shown = now;
}

void progress_hide(progress *self) {
    if (self->is_drawn) fputs(CLEAR_LINE, stderr);
    self->is_drawn = false;
}
