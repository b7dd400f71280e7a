/* stb_image_write makes a small PNG of each strip, of which only the IDAT chunk is kept. Those
 * chunks can follow one another in one file, because the Sub filter never looks at the row above
 * and the deflate hook ends each strip on a byte boundary. */
#include "image/png_strip.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

enum {
    FILTER_SUB = 1,
    BYTES_BEFORE_IDAT = 8 + 25, /* the signature and IHDR */
    BYTES_AFTER_IDAT = 12,      /* IEND */
    LEAD_IN_BYTES = 12,
    BUFFER_BYTES = TSR_PNG_STRIP_BYTES * 5 / 4, /* with room for rows that deflate makes longer */
};

struct tsr_png_workspace {
    uint8_t rgb[BUFFER_BYTES];
    uint8_t deflated[BUFFER_BYTES];
    uint8_t heap[3 * BUFFER_BYTES]; /* stb asks for the filtered rows, one more row, and its PNG */
    uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
    struct isal_zstream stream;
    size_t heap_used;
    const tsr_png_strip *strip;
    tsr_png_piece *piece;
};

/* stb's hooks have no argument to carry this. */
static _Thread_local tsr_png_workspace *active;

static void *take_from_heap(size_t size) {
    if (size > sizeof active->heap - active->heap_used) return NULL;
    uint8_t *block = active->heap + active->heap_used;
    active->heap_used += size;
    return block;
}

/* Ends on a byte boundary. */
static bool deflate_more(struct isal_zstream *stream, int size, bool is_last) {
    stream->avail_in = (uint32_t)size;
    stream->flush = SYNC_FLUSH;
    stream->end_of_stream = is_last;
    return isal_deflate(stream) == COMP_OK && stream->avail_out > 0;
}

static uint8_t *deflate_rows(uint8_t *rows, int size, int *deflated_size) {
    static const uint8_t zlib_header[] = {0x78, 0x01}; /* RFC 1950: deflate, 32 KiB window, fastest */
    const size_t header_size = active->strip->is_first ? sizeof zlib_header : 0;
    memcpy(active->deflated, zlib_header, header_size);

    struct isal_zstream *stream = &active->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = active->level_buffer;
    stream->level_buf_size = sizeof active->level_buffer;
    stream->next_in = rows;
    stream->next_out = active->deflated + header_size;
    stream->avail_out = (uint32_t)(sizeof active->deflated - header_size);
    /* When ISA-L 2.30's main loop starts a stream, it hashes the stream's address in place of the
     * third byte, so its output varies from run to run. A start too short for that loop avoids it. */
    if (size > LEAD_IN_BYTES && !deflate_more(stream, LEAD_IN_BYTES, false)) return NULL;
    if (!deflate_more(stream, size - (int)stream->total_in, active->strip->is_last)) return NULL;

    active->piece->adler = isal_adler32(1, rows, (uint64_t)size);
    active->piece->filtered_size = (size_t)size;
    *deflated_size = (int)(stream->next_out - active->deflated);
    return active->deflated;
}

#define STBIW_MALLOC(size) take_from_heap(size)
#define STBIW_REALLOC(block, size) NULL
#define STBIW_ASSERT(condition) ((void)0)
#define STBIW_FREE(block) ((void)(block))
#define STBIW_ZLIB_COMPRESS(rows, size, deflated_size, level) deflate_rows(rows, size, deflated_size)
#define STBIW_CRC32(bytes, size) crc32_gzip_refl(0, bytes, size)
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

/* The setting is a variable private to this file; setting it at start-up leaves threads no race. */
__attribute__((constructor)) static void choose_filter(void) {
    stbi_write_force_png_filter = FILTER_SUB;
}

/* Each copy takes the whole pixel along, and the next one overwrites what is not wanted. */
static const uint8_t *keep_channels(const uint8_t *restrict rgba, size_t count, size_t channels,
                                    uint8_t *restrict rgb) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        memcpy(rgb + channels * i, rgba + 4 * i, 4);
    return rgb;
}

tsr_png_workspace *tsr_png_workspace_create(void) {
    return tsr_alloc(1, sizeof(tsr_png_workspace));
}

bool tsr_png_compress_strip(tsr_png_workspace *workspace, const tsr_png_strip *strip, tsr_png_piece *piece) {
    const size_t count = (size_t)strip->width * (size_t)strip->rows;
    const uint8_t *pixels = strip->channels < 4
                                ? keep_channels(strip->pixels, count, (size_t)strip->channels, workspace->rgb)
                                : strip->pixels;
    workspace->heap_used = 0;
    workspace->strip = strip;
    workspace->piece = piece;
    active = workspace;
    int size;
    const uint8_t *png = stbi_write_png_to_mem(pixels, 0, strip->width, strip->rows, strip->channels, &size);
    if (!png) return false;
    piece->chunk = (tsr_bytes){png + BYTES_BEFORE_IDAT, (size_t)size - BYTES_BEFORE_IDAT - BYTES_AFTER_IDAT};
    return true;
}
