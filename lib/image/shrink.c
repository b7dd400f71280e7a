#include "image/shrink.h"

#include "base/maths.h"

#include <stddef.h>

static void average_block(const uint8_t *first, size_t stride, size_t width, size_t height,
                          const tsr_srgb_tables *srgb, uint8_t mean[4]) {
    uint64_t red = 0, green = 0, blue = 0, alpha = 0;
    for (const uint8_t *row = first; row < first + height * stride; row += stride)
        for (const uint8_t *p = row; p < row + 4 * width; p += 4) {
            const uint64_t weight = p[3];
            red += srgb->linear[p[0]] * weight;
            green += srgb->linear[p[1]] * weight;
            blue += srgb->linear[p[2]] * weight;
            alpha += weight;
        }
    const double scale = 1 / (double)TSR_MAX(alpha, 1);
    mean[0] = srgb->codes[(int)((double)red * scale + 0.5)];
    mean[1] = srgb->codes[(int)((double)green * scale + 0.5)];
    mean[2] = srgb->codes[(int)((double)blue * scale + 0.5)];
    mean[3] = (uint8_t)((double)alpha / (double)(width * height) + 0.5);
}

bool tsr_image_shrink(const tsr_image *image, int factor, const tsr_srgb_tables *srgb, int threads,
                      tsr_image *shrunk, tsr_error *err) {
    if (!tsr_image_reserve(shrunk, tsr_shrunk_side(image->width, factor),
                           tsr_shrunk_side(image->height, factor), err))
        return false;
    const size_t stride = (size_t)image->width * 4;
#pragma omp parallel for num_threads(threads)
    for (int y = 0; y < image->height; y += factor) {
        uint8_t *to = shrunk->pixels + (size_t)(y / factor) * (size_t)shrunk->width * 4;
        for (int x = 0; x < image->width; x += factor, to += 4)
            average_block(image->pixels + (size_t)y * stride + (size_t)x * 4, stride,
                          (size_t)TSR_MIN(factor, image->width - x),
                          (size_t)TSR_MIN(factor, image->height - y), srgb, to);
    }
    return true;
}
