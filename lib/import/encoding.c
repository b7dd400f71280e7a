#include "import/encoding.h"

#include "base/maths.h"
#include "import/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

tsr_bytes tsr_text_without_byte_order_mark(tsr_bytes text) {
    return text.size >= 3 && !memcmp(text.data, "\xef\xbb\xbf", 3) ? tsr_bytes_after(text, 3) : text;
}

/* The name of the encoding, or NULL. With no mark, two ASCII characters give it away. */
static const char *find_utf16(tsr_bytes start) {
    const uint8_t *b = start.data;
    if (start.size < 4) return NULL;
    for (size_t i = 0; i + 1 < TSR_MIN(start.size, TSR_SNIFFED_SIZE); i += 2)
        if (!b[i] && !b[i + 1]) return NULL;
    if ((b[0] == 0xff && b[1] == 0xfe) || (!b[1] && !b[3])) return "UTF-16LE";
    return (b[0] == 0xfe && b[1] == 0xff) || (!b[0] && !b[2]) ? "UTF-16BE" : NULL;
}

bool tsr_text_is_utf16(tsr_bytes start) {
    return find_utf16(start);
}

/* The result is followed by a NUL. */
static bool convert(tsr_bytes *text, const char *encoding, tsr_arena *arena, tsr_error *err) {
    size_t unread = text->size, room = 3 * text->size;
    char *start = tsr_arena_adopt(arena, tsr_alloc(room + 1, 1)), *out = start, *in = (char *)text->data;
    if (!start) return tsr_fail_memory(err);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return tsr_fail(err, TSR_ERR_UNSUPPORTED, "cannot convert %s: %s", encoding, strerror(errno));
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    if (unread)
        return tsr_fail(err, TSR_ERR_INVALID, "the text starts as %s, but from byte %zu on it is not",
                        encoding, text->size - unread);
    *out = 0;
    *text = (tsr_bytes){(const uint8_t *)start, (size_t)(out - start)};
    return true;
}

bool tsr_text_decode(tsr_bytes *text, tsr_arena *arena, tsr_error *err) {
    const char *encoding = find_utf16(*text);
    if (encoding && !convert(text, encoding, arena, err)) return false;
    *text = tsr_text_without_byte_order_mark(*text);
    return true;
}

const char *tsr_text_from_windows(const char *name, tsr_arena *arena) {
    tsr_bytes text = {(const uint8_t *)name, strlen(name)};
    tsr_error ignored;
    return convert(&text, "WINDOWS-1252", arena, &ignored) ? (const char *)text.data : NULL;
}

size_t tsr_text_decode_percents(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        const bool is_code =
            in[0] == '%' && in[1] && strspn((char[]){in[1], in[2], 0}, "0123456789abcdefABCDEF") == 2;
        *out++ = (char)(is_code ? strtol((char[]){in[1], in[2], 0}, NULL, 16) : in[0]);
        if (is_code) in += 2;
    }
    *out = 0;
    return (size_t)(out - text);
}
