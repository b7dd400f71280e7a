/* A picture is cut into strips that threads compress independently, and their chunks are joined.
 * Where the cuts fall depends on the picture alone. */
#include "image/png_encode.h"

#include "base/limit.h"
#include "image/opacity.h"
#include "image/png_revision.h"
#include "image/png_strip.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

_Static_assert(1 + 4 * TSR_MAX_IMAGE_SIDE <= TSR_PNG_STRIP_BYTES, "a strip must hold the widest row");

typedef struct tsr_png_kept_piece {
    tsr_png_piece piece;
    TSR_LIST(uint8_t) room; /* for its chunk */
} kept_piece;

static const uint8_t *row_of(const tsr_image *image, int y) {
    return image->pixels + (size_t)y * (size_t)image->width * 4;
}

/* The Adler-32 (RFC 1950) of two runs of bytes, one after the other. The low half is 1 plus the
 * sum of the bytes, and the high half adds up the low half as it stood after each byte. */
static uint32_t join_adler(uint32_t first, uint32_t second, size_t second_size) {
    const uint64_t modulus = 65521, first_sum = (first & 0xffff) + modulus - 1;
    const uint64_t low = (first_sum + (second & 0xffff)) % modulus;
    const uint64_t high = ((first >> 16) + (second >> 16) + first_sum * second_size) % modulus;
    return (uint32_t)(high << 16 | low);
}

static void store_big_endian(uint8_t *place, uint32_t value) {
    const uint32_t swapped = htobe32(value);
    memcpy(place, &swapped, sizeof swapped);
}

static bool append(tsr_png_encoder *encoder, const void *data, size_t size) {
    if (!TSR_LIST_RESERVE(&encoder->file, encoder->file.count + size)) return false;
    memcpy(encoder->file.items + encoder->file.count, data, size);
    encoder->file.count += size;
    return true;
}

bool tsr_png_add_chunk(tsr_png_encoder *encoder, const char type[4], const void *data, size_t size) {
    uint8_t length[4], crc[4];
    store_big_endian(length, (uint32_t)size);
    store_big_endian(crc, crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, size));
    return append(encoder, length, 4) && append(encoder, type, 4) && append(encoder, data, size) &&
           append(encoder, crc, 4);
}

bool tsr_png_add_header(tsr_png_encoder *encoder, const uint8_t header[13]) {
    return append(encoder, "\x89PNG\r\n\x1a\n", 8) && tsr_png_add_chunk(encoder, "IHDR", header, 13);
}

bool tsr_png_add_data_head(tsr_png_encoder *encoder, int width, int height, int channels) {
    static const uint8_t COLOR_TYPES[] = {[TSR_PNG_DEEP_GREY] = 0, [3] = 2, [4] = 6};
    uint8_t header[13] = {[8] = channels == TSR_PNG_DEEP_GREY ? 16 : 8, [9] = COLOR_TYPES[channels]};
    store_big_endian(header, (uint32_t)width);
    store_big_endian(header + 4, (uint32_t)height);
    return tsr_png_add_header(encoder, header);
}

bool tsr_png_add_head(tsr_png_encoder *encoder, int width, int height, int channels) {
    const uint8_t perceptual_intent = 0;
    char text[sizeof TSR_REVISION_KEYWORD + 10];
    const int text_size = sprintf(text, TSR_REVISION_KEYWORD "%c%d", 0, TSR_RENDER_REVISION);
    return tsr_png_add_data_head(encoder, width, height, channels) &&
           tsr_png_add_chunk(encoder, "sRGB", &perceptual_intent, 1) &&
           tsr_png_add_chunk(encoder, "tEXt", text, (size_t)text_size);
}

static bool reserve_workspaces(tsr_png_encoder *encoder, size_t count) {
    if (!TSR_LIST_RESERVE(&encoder->workspaces, count)) return false;
    while (encoder->workspaces.count < count) {
        tsr_png_workspace *workspace = tsr_png_workspace_create();
        if (!workspace) return false;
        encoder->workspaces.items[encoder->workspaces.count++] = workspace;
    }
    return true;
}

static bool reserve_kept_pieces(tsr_png_encoder *encoder, size_t count) {
    while (encoder->pieces.count < count)
        if (!TSR_LIST_PUSH(&encoder->pieces, (kept_piece){0})) return false;
    return true;
}

static bool compress_and_keep(tsr_png_workspace *workspace, const tsr_png_strip *strip, kept_piece *kept) {
    tsr_png_piece *piece = &kept->piece;
    if (!tsr_png_compress_strip(workspace, strip, piece) || !TSR_LIST_RESERVE(&kept->room, piece->chunk.size))
        return false;
    piece->chunk.data = memcpy(kept->room.items, piece->chunk.data, piece->chunk.size);
    return true;
}

bool tsr_png_add_band(tsr_png_encoder *encoder, tsr_png_band band, int threads) {
    const tsr_image *image = band.image;
    const int rows = TSR_PNG_STRIP_BYTES / (1 + image->width * band.channels);
    const int strips = (image->height + rows - 1) / rows;
    if (threads > strips) threads = strips;
    if (!reserve_workspaces(encoder, (size_t)threads) || !reserve_kept_pieces(encoder, (size_t)strips))
        return false;
    bool ok = true;
    /* Each thread has a workspace, and each strip a piece, so no thread waits for another. */
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < strips; i++) {
        const bool is_last = i == strips - 1;
        const tsr_png_strip strip = {
            .pixels = row_of(image, i * rows),
            .width = image->width,
            .rows = is_last ? image->height - i * rows : rows,
            .channels = band.channels,
            .is_first = band.is_first && i == 0,
            .is_last = band.is_last && is_last,
        };
        ok = ok && compress_and_keep(encoder->workspaces.items[omp_get_thread_num()], &strip,
                                     &encoder->pieces.items[i]);
    }
    if (band.is_first) encoder->adler = 1;
    for (int i = 0; ok && i < strips; i++) {
        const tsr_png_piece *piece = &encoder->pieces.items[i].piece;
        ok = append(encoder, piece->chunk.data, piece->chunk.size);
        encoder->adler = join_adler(encoder->adler, piece->adler, piece->filtered_size);
    }
    uint8_t trailer[4];
    store_big_endian(trailer, encoder->adler);
    return ok && (!band.is_last || tsr_png_add_chunk(encoder, "IDAT", trailer, sizeof trailer));
}

tsr_bytes tsr_png_take_bytes(tsr_png_encoder *encoder) {
    const tsr_bytes bytes = {encoder->file.items, encoder->file.count};
    encoder->file.count = 0;
    return bytes;
}

bool tsr_png_encode_as(tsr_png_encoder *encoder, const tsr_image *image, int channels, int threads,
                       tsr_bytes *file, tsr_error *err) {
    if (image->width < 1 || image->height < 1 || image->width > TSR_MAX_IMAGE_SIDE)
        return tsr_fail(err, TSR_ERR_LIMIT, "cannot make a PNG of %d x %d pixels", image->width,
                        image->height);

    encoder->file.count = 0;
    if (!tsr_png_add_head(encoder, image->width, image->height, channels) ||
        !tsr_png_add_band(encoder, (tsr_png_band){image, channels, .is_first = true, .is_last = true},
                          threads) ||
        !append(encoder, TSR_PNG_TAIL, sizeof TSR_PNG_TAIL - 1))
        return tsr_fail_memory(err);
    *file = tsr_png_take_bytes(encoder);
    return true;
}

bool tsr_png_encode(tsr_png_encoder *encoder, const tsr_image *image, int threads, tsr_bytes *file,
                    tsr_error *err) {
    return tsr_png_encode_as(encoder, image, tsr_image_is_opaque(image, threads) ? 3 : 4, threads, file, err);
}

void tsr_png_encoder_free(tsr_png_encoder *encoder) {
    for (size_t i = 0; i < encoder->workspaces.count; i++)
        tsr_free(encoder->workspaces.items[i]);
    tsr_free(encoder->workspaces.items);
    for (size_t i = 0; i < encoder->pieces.count; i++)
        tsr_free(encoder->pieces.items[i].room.items);
    tsr_free(encoder->pieces.items);
    tsr_free(encoder->file.items);
    *encoder = (tsr_png_encoder){0};
}
