#include "import/text.h"

#include <locale.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400, MOST_DIGITS = 19, LARGEST_EXACT_POWER = 22 };

tsr_bytes tsr_text_as_name(tsr_bytes text) {
    /* 3ds Max has names such as "Material #25". */
    for (size_t i = 1; i + 1 < text.size; i++)
        if (text.data[i] == '#' && text.data[i - 1] <= ' ' && text.data[i + 1] <= ' ') text.size = i;
    text = tsr_text_trim(text);
    const bool is_quoted = text.size >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                           memchr(text.data + 1, text.data[0], text.size - 1) == text.data + text.size - 1;
    return is_quoted ? (tsr_bytes){text.data + 1, text.size - 2} : text;
}

bool tsr_text_take_continuation(tsr_bytes *line) {
    const tsr_bytes words = tsr_text_trim(*line);
    if (!words.size || words.data[words.size - 1] != '\\' ||
        (words.size > 1 && words.data[words.size - 2] > ' '))
        return false;
    line->size = (size_t)(words.data - line->data) + words.size - 1;
    return true;
}

char *tsr_text_keep(tsr_arena *arena, tsr_bytes text) {
    char *copy = tsr_arena_alloc(arena, text.size + 1, 1);
    return copy && text.size ? memcpy(copy, text.data, text.size) : copy;
}

tsr_bytes tsr_text_take_line(tsr_bytes *text) {
    size_t end = tsr_text_find_low(*text, 0, '\r');
    while (end < text->size && text->data[end] != '\n' && text->data[end] != '\r')
        end = tsr_text_find_low(*text, end + 1, '\r');
    const tsr_bytes line = {text->data, end};
    if (end < text->size && text->data[end] == '\r') end++;
    if (end < text->size && text->data[end] == '\n') end++;
    *text = tsr_bytes_after(*text, end);
    return line;
}

static inline const uint8_t *add_digits(const uint8_t *at, const uint8_t *end, uint64_t *digits) {
    uint64_t sum = *digits;
    for (unsigned digit; at < end && (digit = *at - (unsigned)'0') < 10; at++)
        sum = sum * 10 + digit;
    *digits = sum;
    return at;
}

/* Nearly every number in a model has digits and a power of ten that are both exact doubles, so one
 * operation rounds it correctly (Clinger 1990), many times as fast as strtod. Returns its end, or NULL. */
static const uint8_t *read_short_decimal(const uint8_t *at, const uint8_t *end, double *number) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static const double SIGNS[] = {1, -1};
    const bool is_negative = *at == '-';
    const uint8_t *first = at + is_negative;
    uint64_t digits = 0;
    at = add_digits(first, end, &digits);
    ptrdiff_t count = at - first, power = 0;
    if (at < end && *at == '.') {
        first = at + 1;
        at = add_digits(first, end, &digits);
        power = first - at;
        count -= power;
    }
    if (count == 0 || count > MOST_DIGITS) return NULL;
    if (end - at >= 2 && (*at | ' ') == 'e') {
        uint64_t exponent = 0;
        const bool is_small = at[1] == '-';
        first = at + 1 + (is_small || at[1] == '+');
        at = add_digits(first, end, &exponent);
        if (at == first || at - first > 3) return NULL;
        power += is_small ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    }
    if ((at<end && * at> ' ') || power < -LARGEST_EXACT_POWER || power > LARGEST_EXACT_POWER) return NULL;
    const double whole = (double)digits * SIGNS[is_negative];
    *number = power < 0 ? whole / POWERS[-power] : whole * POWERS[power];
    return at;
}

__attribute__((noinline)) static bool take_any_number(tsr_bytes *text, double *number) {
    tsr_bytes rest = *text;
    const tsr_bytes word = tsr_text_take_word(&rest);
    if (word.size > LONGEST_NUMBER) return false;
    char copy[LONGEST_NUMBER + 1], *end;
    memcpy(copy, word.data, word.size);
    copy[word.size] = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    const double value = strtod_l(copy, &end, plain);
    freelocale(plain);
    if (end != copy + word.size) return false;
    *number = value;
    *text = rest;
    return true;
}

bool tsr_text_take_number(tsr_bytes *text, double *number) {
    const tsr_bytes rest = tsr_text_skip_spaces(*text);
    if (!rest.size) return false;
    const uint8_t *end = read_short_decimal(rest.data, rest.data + rest.size, number);
    if (!end) return take_any_number(text, number);
    *text = tsr_bytes_after(rest, (size_t)(end - rest.data));
    return true;
}

bool tsr_text_check_spaces(tsr_bytes text, tsr_error *err) {
    return !memmem(text.data, text.size, "\u00a0", 2) ||
           tsr_fail(err, TSR_ERR_INVALID, "a no-break space; use a plain one");
}

bool tsr_text_fail_number(tsr_bytes text, tsr_error *err) {
    const tsr_bytes word = tsr_text_take_word(&text);
    if (!word.size) return tsr_fail(err, TSR_ERR_INVALID, "the line has too few numbers");
    if (!tsr_text_check_spaces(word, err)) return false;
    return tsr_fail(
        err, TSR_ERR_INVALID, "expected a number, found \"%.*s\"%s", TSR_QUOTED_WORD(word),
        memchr(word.data, ',', word.size) ? "; numbers take a decimal point, and spaces between them" : "");
}
