/* The decoders behind tsr_image_decode(), each with its contract. */
#ifndef TSR_IMAGE_DECODE_FORMATS_H
#define TSR_IMAGE_DECODE_FORMATS_H

#include "image/decode.h"
#include "image/png_chunks.h"

bool tsr_decode_png(tsr_bytes file, tsr_image *image, tsr_error *err);
bool tsr_decode_jpeg(tsr_bytes file, tsr_image *image, tsr_error *err);
bool tsr_decode_webp(tsr_bytes file, tsr_image *image, tsr_error *err);

/* TGA has no signature, so ask this last. The decoder takes only files that pass it. */
bool tsr_is_bmp_or_tga(tsr_bytes file);
bool tsr_decode_bmp_or_tga(tsr_bytes file, tsr_image *image, tsr_error *err);

/* The most bytes that one byte of deflated data can stand for. */
enum { TSR_DEFLATE_RATIO = 1032 };

/* A faster way for the commonest PNGs. False for any other, or on any fault, which libpng then names. */
bool tsr_decode_plain_png(const tsr_png_outline *outline, tsr_image *image);

/* tsr_image_reserve() for a size that a file claims: it checks the limits first, and that there are
 * at most as many pixels as a file of this length could hold. */
bool tsr_decode_reserve(tsr_image *image, uint32_t width, uint32_t height, size_t most_pixels,
                        const char *format, tsr_error *err);

#endif
