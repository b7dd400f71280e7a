/* Learning about a PNG file without inflating it. Safe to call from any thread. */
#ifndef TSR_IMAGE_PNG_CHUNKS_H
#define TSR_IMAGE_PNG_CHUNKS_H

#include "base/file.h"

typedef struct tsr_png_chunk {
    const uint8_t *type; /* four letters */
    tsr_bytes data;
} tsr_png_chunk;

/* Moves past the chunk at the start of `rest`. False if there is no whole chunk. */
bool tsr_png_take_chunk(tsr_bytes *rest, tsr_png_chunk *chunk);

bool tsr_png_chunk_is(tsr_png_chunk chunk, const char *type);

typedef struct tsr_png_outline {
    int width, height, bits; /* 0 unless the file starts as a PNG within the limits does */
    int plain_channels;      /* 3 or 4 for 8-bit RGB or RGBA, not interlaced and with no colour key; else 0 */
    bool is_animated;
    bool is_intact;   /* the chunks run to IEND and hold pixels; each is understood and has the right CRC */
    tsr_bytes pixels; /* the file from its first IDAT chunk on */
} tsr_png_outline;

/* Accepts any bytes. */
tsr_png_outline tsr_png_outline_of(tsr_bytes file);

#endif
