/* Turning pictures into the parts of a GIF file. Each frame is encoded by itself, so that several
 * encoders can work on one file. */
#ifndef TSR_IMAGE_GIF_ENCODE_H
#define TSR_IMAGE_GIF_ENCODE_H

#include "base/file.h"
#include "image/dither.h"

#include <tessera/image.h>

/* What the frames of a file share. Encoders only read it. */
typedef struct tsr_gif {
    int width, height;
    bool loops, is_transparent;
    tsr_palette palette;
    /* Empty, or the first frame of an opaque file. The others then hold only what differs from it. */
    tsr_image first_frame;
} tsr_gif;

/* Zeroed, an encoder is ready for one tsr_gif. One thread at a time may call it. */
typedef struct tsr_gif_encoder {
    TSR_LIST(uint8_t) file, indices;
    TSR_LIST(uint32_t) row;
    tsr_ditherer *ditherer;
} tsr_gif_encoder;

#define TSR_GIF_TAIL ";"

/* The bytes last until the encoder is used again. `delay` is in hundredths of a second. A frame with
 * colours that the palette is far from gets a palette of its own. */
bool tsr_gif_encode_head(tsr_gif_encoder *encoder, const tsr_gif *gif, tsr_bytes *bytes, tsr_error *err);
bool tsr_gif_encode_frame(tsr_gif_encoder *encoder, const tsr_gif *gif, const tsr_image *image, bool is_first,
                          int delay, tsr_bytes *bytes, tsr_error *err);

/* Releases what the encoder holds, not the struct. */
void tsr_gif_encoder_free(tsr_gif_encoder *encoder);

#endif
