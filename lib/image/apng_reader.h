/* Playing an animated PNG frame by frame. One thread at a time may use a reader. */
#ifndef TSR_IMAGE_APNG_READER_H
#define TSR_IMAGE_APNG_READER_H

#include "image/png_encode.h"

typedef struct tsr_apng_region {
    uint32_t x, y, width, height;
    uint8_t disposal, blending; /* as in the fcTL chunk */
} tsr_apng_region;

typedef struct tsr_apng_reader {
    int frame_count;
    tsr_image canvas; /* the latest frame, as a viewer shows it */

    tsr_bytes file, unread;
    tsr_bytes palette, transparency; /* the data of those chunks, or empty */
    tsr_apng_region region;          /* of the latest frame */
    tsr_image patch, beneath;        /* what that put there, and what was there before */
    tsr_png_encoder still;
} tsr_apng_reader;

/* Reads the first frame. Any other image has just that, and the picture that an APNG holds for viewers
 * that cannot animate always counts as a frame. `file` must outlive the reader, which the caller closes
 * also after a failure. Messages do not name the file. */
bool tsr_apng_open(tsr_apng_reader *reader, tsr_bytes file, tsr_error *err);

/* Call it at most frame_count - 1 times. */
bool tsr_apng_read_next(tsr_apng_reader *reader, tsr_error *err);

void tsr_apng_close(tsr_apng_reader *reader);

#endif
