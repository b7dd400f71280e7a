#include "import/text.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, MOST_EXACT_DIGITS = 15 };

tsr_bytes tsr_text_without_byte_order_mark(tsr_bytes text) {
    return text.size >= 3 && !memcmp(text.data, "\xef\xbb\xbf", 3) ? tsr_bytes_after(text, 3) : text;
}

tsr_bytes tsr_text_take_line(tsr_bytes *text) {
    size_t end = 0;
    while (end < text->size && text->data[end] != '\n' && text->data[end] != '\r')
        end++;
    const tsr_bytes line = {text->data, end};
    if (end < text->size && text->data[end] == '\r') end++;
    if (end < text->size && text->data[end] == '\n') end++;
    *text = tsr_bytes_after(*text, end);
    return line;
}

tsr_bytes tsr_text_take_word(tsr_bytes *text) {
    size_t start = 0;
    while (start < text->size && text->data[start] <= ' ')
        start++;
    size_t end = start;
    while (end < text->size && text->data[end] > ' ')
        end++;
    const tsr_bytes word = {text->data + start, end - start};
    *text = tsr_bytes_after(*text, end);
    return word;
}

bool tsr_word_is(tsr_bytes word, const char *lower_case) {
    if (word.size != strlen(lower_case)) return false;
    for (size_t i = 0; i < word.size; i++) {
        const int c = word.data[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != lower_case[i]) return false;
    }
    return true;
}

/* Nearly every number in a model is a short decimal. Its digits and its power of ten are both exact
 * doubles, so one division rounds it correctly (Clinger 1990), several times as fast as strtod. */
static bool short_decimal_to_number(tsr_bytes word, double *number) {
    const bool is_negative = word.data[0] == '-';
    int64_t digits = 0, divisor = 1;
    int digit_count = 0;
    bool in_fraction = false;
    for (size_t i = is_negative; i < word.size; i++) {
        const int c = word.data[i];
        if (c == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (c < '0' || c > '9' || ++digit_count > MOST_EXACT_DIGITS) return false;
        digits = digits * 10 + (c - '0');
        if (in_fraction) divisor *= 10;
    }
    *number = (double)digits / (double)(is_negative ? -divisor : divisor);
    return digit_count > 0;
}

bool tsr_word_to_number(tsr_bytes word, double *number) {
    if (!word.size || word.size > LONGEST_NUMBER) return false;
    if (short_decimal_to_number(word, number)) return true;
    char text[LONGEST_NUMBER + 1], *end;
    memcpy(text, word.data, word.size);
    text[word.size] = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end == text + word.size;
}
