/* libpng reads only the first frame, so each later one is wrapped as a PNG file of its own. */
#include "image/apng_reader.h"

#include "base/limit.h"
#include "image/decode.h"
#include "image/png_chunks.h"

#include <png.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, WORD = 4, HEADER_BYTES = 13, CONTROL_BYTES = 26 };
enum { DISPOSE_NONE, DISPOSE_TO_CLEAR, DISPOSE_TO_PREVIOUS };
enum { BLEND_REPLACE, BLEND_OVER };

static bool fail_as_bad(tsr_error *err, const char *why) {
    return tsr_fail(err, TSR_ERR_INVALID, "bad APNG image: %s", why);
}

static bool read_control(tsr_apng_reader *self, tsr_png_chunk chunk, tsr_error *err) {
    if (chunk.data.size != CONTROL_BYTES) return fail_as_bad(err, "an fcTL chunk has the wrong length");
    const uint8_t *fields = chunk.data.data;
    const tsr_apng_region region = {.width = png_get_uint_32(fields + 4),
                                    .height = png_get_uint_32(fields + 8),
                                    .x = png_get_uint_32(fields + 12),
                                    .y = png_get_uint_32(fields + 16),
                                    .disposal = fields[24],
                                    .blending = fields[25]};
    if ((uint64_t)region.x + region.width > (uint64_t)self->canvas.width ||
        (uint64_t)region.y + region.height > (uint64_t)self->canvas.height)
        return fail_as_bad(err, "a frame lies outside the picture");
    if (region.disposal > DISPOSE_TO_PREVIOUS || region.blending > BLEND_OVER)
        return fail_as_bad(err, "a frame has an unknown way of disposal or blending");
    self->region = region;
    return true;
}

/* The first frame replaces a clear canvas, so going back to that clears it. */
static bool read_head(tsr_apng_reader *self, const tsr_png_outline *outline, tsr_error *err) {
    const uint8_t *start = self->file.data + SIGNATURE_BYTES;
    tsr_bytes head = {start, (size_t)(outline->pixels.data - start)};
    self->region =
        (tsr_apng_region){0, 0, (uint32_t)outline->width, (uint32_t)outline->height, DISPOSE_TO_CLEAR};
    for (tsr_png_chunk chunk; tsr_png_take_chunk(&head, &chunk);) {
        if (tsr_png_chunk_is(chunk, "PLTE")) self->palette = chunk.data;
        if (tsr_png_chunk_is(chunk, "tRNS")) self->transparency = chunk.data;
        if (tsr_png_chunk_is(chunk, "fcTL") && !read_control(self, chunk, err)) return false;
    }
    if (self->region.disposal == DISPOSE_TO_PREVIOUS) self->region.disposal = DISPOSE_TO_CLEAR;
    return true;
}

/* Moves past the next fcTL chunk. */
static bool take_control(tsr_bytes *rest, tsr_png_chunk *chunk) {
    while (tsr_png_take_chunk(rest, chunk) && !tsr_png_chunk_is(*chunk, "IEND"))
        if (tsr_png_chunk_is(*chunk, "fcTL")) return true;
    return false;
}

/* Each chunk has its own checksum, so only these numbers show one that is lost or out of place. */
static bool check_numbers(tsr_bytes file, tsr_error *err) {
    tsr_bytes rest = {file.data + SIGNATURE_BYTES, file.size - SIGNATURE_BYTES};
    uint32_t stated = 0, frames = 0, next = 0;
    for (tsr_png_chunk chunk; tsr_png_take_chunk(&rest, &chunk) && !tsr_png_chunk_is(chunk, "IEND");) {
        const uint32_t number = chunk.data.size < WORD ? UINT32_MAX : png_get_uint_32(chunk.data.data);
        const bool is_control = tsr_png_chunk_is(chunk, "fcTL");
        if (tsr_png_chunk_is(chunk, "acTL")) stated = number;
        frames += is_control;
        if ((is_control || tsr_png_chunk_is(chunk, "fdAT")) && number != next++)
            return fail_as_bad(err, "a chunk is missing or out of order");
    }
    return frames == stated ||
           tsr_fail(err, TSR_ERR_INVALID, "bad APNG image: it has %u of %u frames", frames, stated);
}

bool tsr_apng_open(tsr_apng_reader *reader, tsr_bytes file, tsr_error *err) {
    *reader = (tsr_apng_reader){.frame_count = 1, .file = file};
    if (!tsr_image_decode(file, &reader->canvas, err)) return false;
    const tsr_png_outline outline = tsr_png_outline_of(file);
    if (!outline.is_animated) return true;
    if (!outline.is_intact) return fail_as_bad(err, "a chunk is damaged");
    reader->unread = outline.pixels;
    tsr_png_chunk chunk;
    for (tsr_bytes rest = outline.pixels;
         reader->frame_count <= TSR_MAX_FRAMES && take_control(&rest, &chunk);)
        reader->frame_count++;
    if (reader->frame_count > TSR_MAX_FRAMES ||
        1e-6 * reader->frame_count * outline.width * outline.height > TSR_MAX_APNG_MEGAPIXELS)
        return tsr_fail(err, TSR_ERR_LIMIT,
                        "an APNG may have at most %d frames, and %d million pixels in all", TSR_MAX_FRAMES,
                        TSR_MAX_APNG_MEGAPIXELS);
    return check_numbers(file, err) && read_head(reader, &outline, err);
}

/* These two are false when memory runs out. */
static bool add_if_any(tsr_png_encoder *png, const char *type, tsr_bytes data) {
    return !data.size || tsr_png_add_chunk(png, type, data.data, data.size);
}

static bool wrap_frame(tsr_apng_reader *self) {
    tsr_png_encoder *png = &self->still;
    uint8_t header[HEADER_BYTES];
    memcpy(header, self->file.data + SIGNATURE_BYTES + WORD + WORD, sizeof header);
    png_save_uint_32(header, self->region.width);
    png_save_uint_32(header + WORD, self->region.height);
    bool ok = tsr_png_add_header(png, header) && add_if_any(png, "PLTE", self->palette) &&
              add_if_any(png, "tRNS", self->transparency);
    tsr_bytes rest = self->unread;
    for (tsr_png_chunk chunk; ok && tsr_png_take_chunk(&rest, &chunk) && !tsr_png_chunk_is(chunk, "fcTL");)
        if (tsr_png_chunk_is(chunk, "fdAT") && chunk.data.size > WORD)
            ok = tsr_png_add_chunk(png, "IDAT", chunk.data.data + WORD, chunk.data.size - WORD);
    return ok && tsr_png_add_chunk(png, "IEND", "", 0);
}

static uint8_t *canvas_row(const tsr_apng_reader *self, size_t y) {
    return self->canvas.pixels + 4 * ((self->region.y + y) * (size_t)self->canvas.width + self->region.x);
}

static void dispose(const tsr_apng_reader *self) {
    const size_t row_size = 4 * (size_t)self->region.width;
    for (size_t y = 0; y < self->region.height; y++) {
        if (self->region.disposal == DISPOSE_TO_CLEAR) memset(canvas_row(self, y), 0, row_size);
        if (self->region.disposal == DISPOSE_TO_PREVIOUS)
            memcpy(canvas_row(self, y), self->beneath.pixels + y * row_size, row_size);
    }
}

/* On the stored values, with straight alpha. */
static void lay_over(const uint8_t *top, uint8_t *under) {
    if (!top[3]) return;
    const unsigned of_top = top[3] * 255u, of_under = (255u - top[3]) * under[3], whole = of_top + of_under;
    for (int channel = 0; channel < 3; channel++)
        under[channel] = (uint8_t)((top[channel] * of_top + under[channel] * of_under + whole / 2) / whole);
    under[3] = (uint8_t)((whole + 127) / 255);
}

static bool draw_patch(tsr_apng_reader *self, tsr_error *err) {
    const bool is_undone = self->region.disposal == DISPOSE_TO_PREVIOUS;
    if (is_undone && !tsr_image_reserve(&self->beneath, self->patch.width, self->patch.height, err))
        return false;
    const size_t row_size = 4 * (size_t)self->region.width;
    for (size_t y = 0; y < self->region.height; y++) {
        uint8_t *row = canvas_row(self, y);
        const uint8_t *patch = self->patch.pixels + y * row_size;
        if (is_undone) memcpy(self->beneath.pixels + y * row_size, row, row_size);
        if (self->region.blending == BLEND_REPLACE) memcpy(row, patch, row_size);
        for (size_t x = 0; self->region.blending == BLEND_OVER && x < row_size; x += 4)
            lay_over(patch + x, row + x);
    }
    return true;
}

bool tsr_apng_read_next(tsr_apng_reader *reader, tsr_error *err) {
    dispose(reader);
    tsr_png_chunk control;
    if (!take_control(&reader->unread, &control)) return fail_as_bad(err, "it has no more frames");
    return read_control(reader, control, err) && (wrap_frame(reader) || tsr_fail_memory(err)) &&
           tsr_image_decode(tsr_png_take_bytes(&reader->still), &reader->patch, err) &&
           draw_patch(reader, err);
}

void tsr_apng_close(tsr_apng_reader *reader) {
    tsr_image_free(&reader->canvas);
    tsr_image_free(&reader->patch);
    tsr_image_free(&reader->beneath);
    tsr_png_encoder_free(&reader->still);
}
