/* Making and printing text. Safe to call from any thread. */
#ifndef CMD_TEXT_H
#define CMD_TEXT_H

#include <stdio.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Zeroed memory and formatted text that last until the program ends. They end it if memory runs out. */
void *lasting_memory(size_t count, size_t item_size);
const char *lasting_text(const char *format, ...) PRINTF_LIKE(1);

_Noreturn void run_out_of_memory(void);

/* Both work in place. The first turns what is not UTF-8 into '?', and the second control characters too. */
void make_valid(char *text);
void make_printable(char *text);

/* The word as a shell must be given it, in printable characters. */
const char *shell_word(const char *word);

/* Control characters become '?', so that a file's name cannot drive a terminal or forge a line. */
void print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* A line on standard error, after the program's name. */
#define print_error(...) print_line(stderr, "tessera: " __VA_ARGS__)

#endif
