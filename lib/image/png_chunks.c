#include "image/png_chunks.h"

#include "base/limit.h"

#include <isa-l/crc.h>
#include <png.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, WORD = 4, CHUNK_OVERHEAD = 3 * WORD, HEADER_BYTES = 13, ANCILLARY_BIT = 0x20 };

bool tsr_png_take_chunk(tsr_bytes *rest, tsr_png_chunk *chunk) {
    if (rest->size < CHUNK_OVERHEAD) return false;
    const size_t size = png_get_uint_32(rest->data);
    if (size > rest->size - CHUNK_OVERHEAD) return false;
    *chunk = (tsr_png_chunk){rest->data + WORD, {rest->data + WORD + WORD, size}};
    *rest = (tsr_bytes){rest->data + size + CHUNK_OVERHEAD, rest->size - size - CHUNK_OVERHEAD};
    return true;
}

bool tsr_png_chunk_is(tsr_png_chunk chunk, const char *type) {
    return memcmp(chunk.type, type, WORD) == 0;
}

static bool has_right_crc(tsr_png_chunk chunk) {
    const uint8_t *stored = chunk.data.data + chunk.data.size;
    return crc32_gzip_refl(0, chunk.type, chunk.data.size + WORD) == png_get_uint_32(stored);
}

static bool read_header(tsr_png_chunk chunk, tsr_png_outline *outline) {
    if (!tsr_png_chunk_is(chunk, "IHDR") || chunk.data.size != HEADER_BYTES || !has_right_crc(chunk))
        return false;
    const uint8_t *fields = chunk.data.data;
    const uint32_t width = png_get_uint_32(fields), height = png_get_uint_32(fields + WORD);
    if (!width || !height || width > TSR_MAX_IMAGE_SIDE || height > TSR_MAX_IMAGE_SIDE) return false;
    *outline = (tsr_png_outline){(int)width, (int)height, fields[8]};
    const int color_type = fields[9];
    const bool has_plain_methods = !fields[10] && !fields[11] && !fields[12];
    if (outline->bits == 8 && has_plain_methods)
        outline->plain_channels = color_type == PNG_COLOR_TYPE_RGB    ? 3
                                  : color_type == PNG_COLOR_TYPE_RGBA ? 4
                                                                      : 0;
    return true;
}

tsr_png_outline tsr_png_outline_of(tsr_bytes file) {
    tsr_png_outline outline = {0};
    if (file.size < SIGNATURE_BYTES || png_sig_cmp(file.data, 0, SIGNATURE_BYTES)) return outline;
    tsr_bytes rest = {file.data + SIGNATURE_BYTES, file.size - SIGNATURE_BYTES};
    tsr_png_chunk chunk;
    if (!tsr_png_take_chunk(&rest, &chunk) || !read_header(chunk, &outline)) return outline;
    for (tsr_bytes here = rest; tsr_png_take_chunk(&rest, &chunk) && has_right_crc(chunk); here = rest) {
        if (tsr_png_chunk_is(chunk, "IDAT")) {
            if (!outline.pixels.data) outline.pixels = here;
        } else if (tsr_png_chunk_is(chunk, "tRNS")) {
            outline.plain_channels = 0;
        } else if (tsr_png_chunk_is(chunk, "acTL")) {
            outline.is_animated = true;
        } else if (!(chunk.type[0] & ANCILLARY_BIT) && !tsr_png_chunk_is(chunk, "PLTE")) {
            outline.is_intact = tsr_png_chunk_is(chunk, "IEND") && outline.pixels.data;
            break;
        }
    }
    return outline;
}
