/* The PNGs that renderers and browsers write, 8-bit RGB and RGBA, read several times as fast as
 * libpng reads them: ISA-L inflates a strip at a time, and each row is unfiltered straight into RGBA. */
#include "base/limit.h"
#include "base/maths.h"
#include "image/decode_formats.h"

#include <isa-l/igzip_lib.h>
#include <png.h>
#include <string.h>

enum { STRIP_BYTES = 256 << 10, VECTOR_BYTES = 16 };

/* A pixel is in the first four lanes of these. */
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));

typedef struct decoder {
    struct inflate_state stream;
    tsr_bytes chunks;
    uint8_t strip[STRIP_BYTES + 1]; /* an RGB pixel is loaded with the byte after it */
    uint8_t zeros[TSR_MAX_IMAGE_SIDE * 4];
} decoder;

#define INLINE static inline __attribute__((always_inline))

INLINE bytes load_pixel(const uint8_t *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (bytes)(words){word};
}

INLINE shorts widen(bytes x) {
    return (shorts)__builtin_shufflevector(x, (bytes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7,
                                           23);
}

INLINE uint32_t narrow(shorts x) {
    return ((words)__builtin_shufflevector((bytes)x, (bytes)x, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24,
                                           26, 28, 30))[0];
}

INLINE shorts choose(shorts mask, shorts yes, shorts no) {
    return (mask & yes) | (~mask & no);
}

/* The Paeth predictor without absolute values. If the corner lies beyond both neighbours, the one
 * farther from it wins; between them, the corner wins in the middle third. */
INLINE shorts paeth(shorts left, shorts above, shorts corner) {
    const shorts swap = (left ^ above) & (left > above), low = left ^ swap, high = above ^ swap;
    const shorts pivot = corner + corner + corner - above - left;
    return choose(pivot > low, choose(high > pivot, corner, low), high);
}

INLINE void store_pixel(uint8_t *to, uint32_t pixel, size_t channels) {
    if (channels == 3) pixel |= 0xff000000;
    memcpy(to, &pixel, sizeof pixel);
}

/* None, Sub and Up need only wrapping sums. */
INLINE void add_row(int filter, size_t channels, const uint8_t *from, const uint8_t *above, uint8_t *to,
                    size_t width) {
    bytes pixel = {0};
#pragma GCC unroll 4
    for (size_t x = 0; x < width; x++) {
        if (filter != PNG_FILTER_VALUE_SUB)
            pixel = filter == PNG_FILTER_VALUE_UP ? load_pixel(above + 4 * x) : (bytes){0};
        pixel += load_pixel(from + channels * x);
        store_pixel(to + 4 * x, ((words)pixel)[0], channels);
    }
}

INLINE void predict_row(int filter, size_t channels, const uint8_t *from, const uint8_t *above, uint8_t *to,
                        size_t width) {
    shorts pixel = {0}, corner = {0};
    for (size_t x = 0; x < width; x++) {
        const shorts up = widen(load_pixel(above + 4 * x));
        const shorts guess = filter == PNG_FILTER_VALUE_AVG ? (pixel + up) >> 1 : paeth(pixel, up, corner);
        pixel = (shorts)((bytes)guess + (bytes)widen(load_pixel(from + channels * x)));
        corner = up;
        store_pixel(to + 4 * x, narrow(pixel), channels);
    }
}

INLINE bool unfilter_row(size_t channels, const uint8_t *row, const uint8_t *above, uint8_t *to,
                         size_t width) {
    switch (row[0]) {
    case PNG_FILTER_VALUE_NONE:
        add_row(PNG_FILTER_VALUE_NONE, channels, row + 1, above, to, width);
        return true;
    case PNG_FILTER_VALUE_SUB:
        add_row(PNG_FILTER_VALUE_SUB, channels, row + 1, above, to, width);
        return true;
    case PNG_FILTER_VALUE_UP: add_row(PNG_FILTER_VALUE_UP, channels, row + 1, above, to, width); return true;
    case PNG_FILTER_VALUE_AVG:
        predict_row(PNG_FILTER_VALUE_AVG, channels, row + 1, above, to, width);
        return true;
    case PNG_FILTER_VALUE_PAETH:
        predict_row(PNG_FILTER_VALUE_PAETH, channels, row + 1, above, to, width);
        return true;
    default: return false;
    }
}

static bool take_input(decoder *self) {
    tsr_png_chunk chunk;
    if (!tsr_png_take_chunk(&self->chunks, &chunk) || !tsr_png_chunk_is(chunk, "IDAT")) return false;
    self->stream.next_in = (uint8_t *)chunk.data.data;
    self->stream.avail_in = (uint32_t)chunk.data.size;
    return true;
}

/* Fills `size` bytes of the strip. The last strip has a byte more of room, so that inflating goes
 * on to the checksum, and a stream that is too long shows. */
static bool inflate_strip(decoder *self, size_t size, bool is_last) {
    struct inflate_state *stream = &self->stream;
    stream->next_out = self->strip;
    stream->avail_out = (uint32_t)size + is_last;
    for (;;) {
        if (isal_inflate(stream) != ISAL_DECOMP_OK) return false;
        if (stream->block_state == ISAL_BLOCK_FINISH) return is_last && stream->avail_out == 1;
        if (!stream->avail_out) return !is_last;
        if (stream->avail_in || !take_input(self)) return false;
    }
}

static bool read_rows(decoder *self, size_t channels, tsr_image *image) {
    const size_t width = (size_t)image->width, row_size = 1 + width * channels;
    const uint8_t *above = memset(self->zeros, 0, width * 4);
    uint8_t *to = image->pixels;
    for (size_t left = (size_t)image->height; left;) {
        const size_t rows = TSR_MIN(left, STRIP_BYTES / row_size);
        left -= rows;
        if (!inflate_strip(self, rows * row_size, !left)) return false;
        for (const uint8_t *row = self->strip; row < self->strip + rows * row_size; row += row_size) {
            if (!(channels == 3 ? unfilter_row(3, row, above, to, width)
                                : unfilter_row(4, row, above, to, width)))
                return false;
            above = to;
            to += width * 4;
        }
    }
    return true;
}

bool tsr_decode_plain_png(const tsr_png_outline *outline, tsr_image *image) {
    if (!outline->is_intact || !outline->plain_channels) return false;
    if ((size_t)outline->width * (size_t)outline->height > outline->pixels.size * TSR_DEFLATE_RATIO)
        return false;
    decoder *self = tsr_alloc(1, sizeof *self);
    tsr_error unused;
    bool ok = self && tsr_image_reserve(image, outline->width, outline->height, &unused);
    if (ok) {
        isal_inflate_init(&self->stream);
        self->stream.crc_flag = ISAL_ZLIB;
        self->chunks = outline->pixels;
        ok = take_input(self) && read_rows(self, (size_t)outline->plain_channels, image);
    }
    tsr_free(self);
    return ok;
}
