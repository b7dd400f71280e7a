#include "text.h"

#include "command.h"

#include <ctype.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    struct block *previous;
    max_align_t data[];
} block;

static block *latest;

static void free_blocks(void) {
    while (latest) {
        block *previous = latest->previous;
        free(latest);
        latest = previous;
    }
}

static _Noreturn void run_out_of_memory(void) {
    fputs("tessera: out of memory\n", stderr);
    exit(STATUS_TROUBLE);
}

void *lasting_memory(size_t count, size_t item_size) {
    block *fresh = calloc(1, sizeof *fresh + count * item_size);
    if (!fresh) run_out_of_memory();
    if (!latest) atexit(free_blocks);
    fresh->previous = latest;
    latest = fresh;
    return fresh->data;
}

const char *lasting_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) run_out_of_memory();
    va_end(arguments);
    const size_t size = strlen(text) + 1;
    const char *kept = memcpy(lasting_memory(size, 1), text, size);
    free(text);
    return kept;
}

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line;
    if (vasprintf(&line, format, arguments) < 0) run_out_of_memory();
    va_end(arguments);
    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    fprintf(stream, "%s\n", line);
    fflush(stream);
    free(line);
}
