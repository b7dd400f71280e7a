/* Turning pixels into the bytes of a PNG file. */
#ifndef TSR_IMAGE_PNG_ENCODE_H
#define TSR_IMAGE_PNG_ENCODE_H

#include "base/file.h"

#include <tessera/image.h>

/* Keeps its memory from one picture to the next. Zeroed, it is ready. One thread at a time may
 * call an encoder. */
typedef struct tsr_png_encoder {
    TSR_LIST(uint8_t) file;
    TSR_LIST(struct tsr_png_workspace *) workspaces;
    TSR_LIST(struct tsr_png_kept_piece) pieces;
    uint32_t adler; /* of the bands so far */
} tsr_png_encoder;

/* Gives an 8-bit PNG marked with sRGB and the render revision, with no alpha channel if the image is
 * opaque. The bytes do not depend on `threads`, and last until the encoder is used again. */
bool tsr_png_encode(tsr_png_encoder *encoder, const tsr_image *image, int threads, tsr_bytes *file,
                    tsr_error *err);

/* The same with 3 channels or 4, for a caller that knows whether the image is opaque. */
bool tsr_png_encode_as(tsr_png_encoder *encoder, const tsr_image *image, int channels, int threads,
                       tsr_bytes *file, tsr_error *err);

/* As `channels`: red and green are the high and low bytes of one 16-bit grey. */
enum { TSR_PNG_DEEP_GREY = 2 };

/* Some rows of a picture, or all. */
typedef struct tsr_png_band {
    const tsr_image *image;
    int channels; /* 3 drops alpha */
    bool is_first, is_last;
} tsr_png_band;

/* The steps of tsr_png_encode(), for a file that is made in parts. Each is false when memory runs out. */
bool tsr_png_add_head(tsr_png_encoder *encoder, int width, int height, int channels);
bool tsr_png_add_data_head(tsr_png_encoder *encoder, int width, int height, int channels); /* unmarked */
bool tsr_png_add_header(tsr_png_encoder *encoder, const uint8_t header[13]); /* the signature and IHDR */
bool tsr_png_add_chunk(tsr_png_encoder *encoder, const char type[4], const void *data, size_t size);
bool tsr_png_add_band(tsr_png_encoder *encoder, tsr_png_band band, int threads);
#define TSR_PNG_TAIL "\0\0\0\0IEND\xae\x42\x60\x82"

/* What the steps have added since the last call. It lasts until the next step. */
tsr_bytes tsr_png_take_bytes(tsr_png_encoder *encoder);

/* Releases what the encoder holds, not the struct. */
void tsr_png_encoder_free(tsr_png_encoder *encoder);

#endif
