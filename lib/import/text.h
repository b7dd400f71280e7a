/* Lines, words and numbers of text files, whatever the locale. Safe to call from any thread. */
#ifndef TSR_IMPORT_TEXT_H
#define TSR_IMPORT_TEXT_H

#include "base/file.h"

#include <endian.h>
#include <string.h>

/* The arguments of a "%.*s" that quotes a word in a message. */
#define TSR_QUOTED_WORD(word) (int)((word).size < 40 ? (word).size : 40), (const char *)(word).data

static inline tsr_bytes tsr_bytes_after(tsr_bytes bytes, size_t count) {
    return (tsr_bytes){bytes.data + count, bytes.size - count};
}

/* Spaces and control characters separate words. */
static inline tsr_bytes tsr_text_skip_spaces(tsr_bytes text) {
    size_t start = 0;
    while (start < text.size && text.data[start] <= ' ')
        start++;
    return tsr_bytes_after(text, start);
}

static inline tsr_bytes tsr_text_trim(tsr_bytes text) {
    while (text.size && text.data[text.size - 1] <= ' ')
        text.size--;
    return tsr_text_skip_spaces(text);
}

/* The rest of a line as one name: trimmed, and without quotes around it or a "# comment" after it. */
tsr_bytes tsr_text_as_name(tsr_bytes text);

/* Takes a last backslash off a line, if a space or nothing is before it: a name may end in that of a folder.
 */
bool tsr_text_take_continuation(tsr_bytes *line);

/* A copy that ends in a NUL, or NULL when memory runs out. */
char *tsr_text_keep(tsr_arena *arena, tsr_bytes text);

/* The place of the first byte from `at` on that is at most `highest`, an ASCII code; or else the size. */
static inline size_t tsr_text_find_low(tsr_bytes text, size_t at, unsigned highest) {
    const uint64_t ones = 0x0101010101010101u;
    for (uint64_t bytes; at + sizeof bytes <= text.size; at += sizeof bytes) {
        memcpy(&bytes, text.data + at, sizeof bytes);
        bytes = le64toh(bytes);
        const uint64_t low = (bytes - ones * (highest + 1)) & ~bytes & ones * 0x80;
        if (low) return at + (size_t)__builtin_ctzll(low) / 8;
    }
    while (at < text.size && text.data[at] > highest)
        at++;
    return at;
}

/* Each takes its result off the front of `text`. A line ends in LF, CR LF or CR, which is left out.
 * With no word left the word is empty. */
tsr_bytes tsr_text_take_line(tsr_bytes *text);

static inline tsr_bytes tsr_text_take_word(tsr_bytes *text) {
    const tsr_bytes rest = tsr_text_skip_spaces(*text);
    size_t end = 0;
    while (end < rest.size && rest.data[end] > ' ')
        end++;
    *text = tsr_bytes_after(rest, end);
    return (tsr_bytes){rest.data, end};
}

/* Takes nothing, and is false, unless the whole next word is a number, which may be NaN or infinite. It
 * is correctly rounded up to 15 digits, and beyond that within the last two bits of a double. */
bool tsr_text_take_number(tsr_bytes *text, double *number);

static inline bool tsr_word_to_number(tsr_bytes word, double *number) {
    return tsr_text_take_number(&word, number);
}

/* Refuses a no-break space, which would hide a keyword from its reader. */
bool tsr_text_check_spaces(tsr_bytes text, tsr_error *err);

/* Says what stands at the front of `text` in place of a finite number, and is false. */
bool tsr_text_fail_number(tsr_bytes text, tsr_error *err);

/* Compares without regard to the case of ASCII letters. */
static inline bool tsr_word_is(tsr_bytes word, const char *lower_case) {
    if (word.size != strlen(lower_case)) return false;
    for (size_t i = 0; i < word.size; i++) {
        const int c = word.data[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != lower_case[i]) return false;
    }
    return true;
}

#endif
