/* Lines, words and numbers of text files, whatever the locale. Safe to call from any thread. */
#ifndef TSR_IMPORT_TEXT_H
#define TSR_IMPORT_TEXT_H

#include "base/file.h"

/* The arguments of a "%.*s" that quotes a word in a message. */
#define TSR_QUOTED_WORD(word) (int)((word).size < 40 ? (word).size : 40), (const char *)(word).data

static inline tsr_bytes tsr_bytes_after(tsr_bytes bytes, size_t count) {
    return (tsr_bytes){bytes.data + count, bytes.size - count};
}

tsr_bytes tsr_text_without_byte_order_mark(tsr_bytes text);

/* Each takes its result off the front of `text`. A line ends in LF, CR LF or CR, which is left out.
 * Words are separated by spaces and control characters; with none left the word is empty. */
tsr_bytes tsr_text_take_line(tsr_bytes *text);
tsr_bytes tsr_text_take_word(tsr_bytes *text);

/* Compares without regard to the case of ASCII letters. */
bool tsr_word_is(tsr_bytes word, const char *lower_case);

/* False unless the whole word is a number. The result is correctly rounded, and may be NaN or infinite. */
bool tsr_word_to_number(tsr_bytes word, double *number);

#endif
