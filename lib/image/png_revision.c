#include "image/png_revision.h"

#include "image/png_chunks.h"

#include <string.h>

enum { SIGNATURE_SIZE = 8, MAX_DIGITS = 9 };

static int read_number(const uint8_t *digits, size_t count) {
    int number = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == MAX_DIGITS || digits[i] < '0' || digits[i] > '9') return TSR_NO_REVISION;
        number = 10 * number + digits[i] - '0';
    }
    return number;
}

int tsr_png_revision(tsr_bytes file) {
    if (file.size < SIGNATURE_SIZE || memcmp(file.data, "\x89PNG", 4) != 0) return TSR_NO_REVISION;
    const size_t keyword_size = sizeof TSR_REVISION_KEYWORD;
    tsr_bytes rest = {file.data + SIGNATURE_SIZE, file.size - SIGNATURE_SIZE};
    for (tsr_png_chunk chunk; tsr_png_take_chunk(&rest, &chunk);) {
        const tsr_bytes text = chunk.data;
        if (tsr_png_chunk_is(chunk, "tEXt") && text.size > keyword_size &&
            !memcmp(text.data, TSR_REVISION_KEYWORD, keyword_size))
            return read_number(text.data + keyword_size, text.size - keyword_size);
    }
    return TSR_NO_REVISION;
}
