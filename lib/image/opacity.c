#include "image/opacity.h"

#include <endian.h>
#include <string.h>

static bool is_row_opaque(const uint8_t *row, size_t width) {
    uint32_t common = UINT32_MAX;
    for (size_t x = 0; x < width; x++) {
        uint32_t pixel;
        memcpy(&pixel, row + 4 * x, sizeof pixel);
        common &= pixel;
    }
    return le32toh(common) >> 24 == 0xff;
}

bool tsr_image_is_opaque(const tsr_image *image, int threads) {
    const size_t width = (size_t)image->width;
    bool opaque = true;
#pragma omp parallel for num_threads(threads) reduction(&& : opaque)
    for (int y = 0; y < image->height; y++)
        opaque = opaque && is_row_opaque(image->pixels + 4 * width * (size_t)y, width);
    return opaque;
}
