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
} tsr_png_encoder;

/* Gives an 8-bit PNG marked with sRGB and the render revision, with no alpha channel if the image is
 * opaque. The bytes do not depend on `threads`, and last until the encoder is used again. */
bool tsr_png_encode(tsr_png_encoder *encoder, const tsr_image *image, int threads, tsr_bytes *file,
                    tsr_error *err);

/* Releases what the encoder holds, not the struct. */
void tsr_png_encoder_free(tsr_png_encoder *encoder);

#endif
