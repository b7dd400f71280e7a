/* Pictures in memory. */
#ifndef TESSERA_IMAGE_H
#define TESSERA_IMAGE_H

#include <stdint.h>
#include <tessera/error.h>

/* 8-bit sRGB with straight alpha: R, G, B, A, rows from the top with no gap between them.
 * An image owns its pixels. A zeroed struct is a valid empty image. */
typedef struct tsr_image {
    int width, height;
    uint8_t *pixels;
} tsr_image;

/* Gives the image this size, keeping its buffer if it has that size already. The pixels are
 * unspecified afterwards. On failure the image is empty. */
bool tsr_image_reserve(tsr_image *image, int width, int height, tsr_error *err);

/* Reads a PNG, JPEG, WebP, BMP or TGA file, resizing `image` as above. The message names the file. */
bool tsr_image_read(const char *path, tsr_image *image, tsr_error *err);

/* Releases the pixels and leaves an empty image. */
void tsr_image_free(tsr_image *image);

#endif
