/* Compressing a few rows of a PNG by themselves, with stb_image_write and ISA-L. */
#ifndef TSR_IMAGE_PNG_STRIP_H
#define TSR_IMAGE_PNG_STRIP_H

#include "base/file.h"

/* The most filtered bytes in a strip: few enough that every copy of them stays in a core's cache. */
enum { TSR_PNG_STRIP_BYTES = 192 << 10 };

typedef struct tsr_png_strip {
    const uint8_t *pixels; /* RGBA */
    int width, rows;
    int channels;           /* the first so many of each pixel */
    bool is_first, is_last; /* these start the zlib stream and end its deflate data */
} tsr_png_strip;

typedef struct tsr_png_piece {
    tsr_bytes chunk; /* a whole IDAT chunk, valid until the workspace is used again */
    uint32_t adler;  /* the Adler-32 of the filtered rows */
    size_t filtered_size;
} tsr_png_piece;

/* All the memory that compressing a strip needs. One thread at a time may use it. */
typedef struct tsr_png_workspace tsr_png_workspace;

/* NULL when memory runs out. The caller passes it to tsr_free(). */
tsr_png_workspace *tsr_png_workspace_create(void);

/* Needs rows * (1 + width * channels) <= TSR_PNG_STRIP_BYTES. False if ISA-L refuses. */
bool tsr_png_compress_strip(tsr_png_workspace *workspace, const tsr_png_strip *strip, tsr_png_piece *piece);

#endif
