#include "image/heights.h"

#include "base/maths.h"
#include "image/decode.h"
#include "image/png_chunks.h"

#include <math.h>

bool tsr_heights_decode(tsr_bytes file, tsr_heights *heights, tsr_error *err) {
    tsr_image image = {0};
    uint16_t *deep = NULL;
    const bool ok = tsr_png_outline_of(file).bits == 16 ? tsr_image_decode_deep(file, &image, &deep, err)
                                                        : tsr_image_decode(file, &image, err);
    const size_t count = (size_t)image.width * (size_t)image.height;
    *heights = (tsr_heights){image.width, image.height, ok ? tsr_alloc(count, sizeof(uint16_t)) : NULL};
    for (size_t i = 0; heights->values && i < count; i++)
        heights->values[i] = deep ? deep[4 * i] : (uint16_t)(257 * image.pixels[4 * i]);
    tsr_free(deep);
    tsr_image_free(&image);
    return ok && (heights->values || tsr_fail_memory(err));
}

/* Gives the texels on both sides, and returns the second's weight. */
static double locate(double at, int side, bool repeats, size_t texels[2]) {
    if (repeats) at -= side * floor(at / side);
    at = TSR_CLAMP(at, 0, repeats ? side : side - 1);
    const int first = TSR_MIN((int)at, side - 1);
    texels[0] = (size_t)first;
    texels[1] = (size_t)(first + 1 < side ? first + 1 : repeats ? 0 : first);
    return at - first;
}

double tsr_heights_at(const tsr_heights *heights, double x, double y, const bool repeats[2]) {
    size_t columns[2], rows[2];
    const double across = locate(x, heights->width, repeats[0], columns),
                 down = locate(y, heights->height, repeats[1], rows);
    double along[2];
    for (int i = 0; i < 2; i++) {
        const uint16_t *row = heights->values + rows[i] * (size_t)heights->width;
        along[i] = row[columns[0]] + across * (row[columns[1]] - row[columns[0]]);
    }
    return (along[0] + down * (along[1] - along[0])) / UINT16_MAX;
}
