#include "text.h"

#include "command.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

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

_Noreturn void run_out_of_memory(void) {
    fputs("tessera: out of memory\n", stderr);
    exit(STATUS_TROUBLE);
}

void *lasting_memory(size_t count, size_t item_size) {
    block *fresh = calloc(1, sizeof *fresh + count * item_size);
    if (!fresh) run_out_of_memory();
#pragma omp critical(lasting)
    {
        if (!latest) atexit(free_blocks);
        fresh->previous = latest;
        latest = fresh;
    }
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

static void keep_only(char *text, int (*is_kept)(wint_t)) {
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t character;
        const ptrdiff_t length = (ptrdiff_t)mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        if (length > 0 && is_kept((wint_t)character))
            text += length;
        else
            *text++ = '?';
    }
}

static int is_unicode(wint_t character) {
    return character <= 0x10ffff;
}

void make_valid(char *text) {
    keep_only(text, is_unicode);
}

void make_printable(char *text) {
    keep_only(text, iswprint);
}

/* In $'...', which bash, zsh, ksh and POSIX since 2024 have, any byte can be written in ASCII. */
static const char *escaped_word(const char *word) {
    char *escaped = lasting_memory(strlen(word) + 1, 4), *end = escaped;
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        end +=
            *c < ' ' || *c > '~' || strchr("\\'", *c) ? sprintf(end, "\\%03o", *c) : sprintf(end, "%c", *c);
    return lasting_text("$'%s'", escaped);
}

const char *shell_word(const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./";
    if (word[0] && word[0] != '=' && !word[strspn(word, PLAIN)]) return word;
    char *quoted = lasting_memory(strlen(word) + 1, 4), *end = quoted;
    for (const char *c = word; *c; c++)
        end = *c == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, c, 1);
    const char *intended = lasting_text("'%s'", quoted);
    make_printable(quoted);
    return strncmp(quoted, intended + 1, strlen(quoted)) == 0 ? intended : escaped_word(word);
}

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line;
    if (vasprintf(&line, format, arguments) < 0) run_out_of_memory();
    va_end(arguments);
    make_printable(line);
    fprintf(stream, "%s\n", line);
    fflush(stream);
    free(line);
}
