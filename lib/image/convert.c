#include "image/convert.h"

#include "base/maths.h"
#include "image/decode.h"

#include <math.h>

/* White stands above black by the image's longer side over DEPTH_DIVISOR, or by LEAST_DEPTH texels. */
enum { DEPTH_DIVISOR = 128, LEAST_DEPTH = 4, WHITE_HEIGHT = 3 * 255 };

static size_t count_pixels(const tsr_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

bool tsr_make_opacity_map(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    if (!tsr_image_decode(texture->file, image, err)) return false;
    const size_t count = count_pixels(image);
    size_t opaque = 0;
    while (opaque < count && image->pixels[4 * opaque + 3] == 255)
        opaque++;
    for (size_t i = 0; opaque < count && i < count; i++)
        image->pixels[4 * i] = image->pixels[4 * i + 3];
    return true;
}

/* Normals point out of the surface, so nearly all have more blue than a grey of their red and green. */
static bool holds_normals(const tsr_image *image) {
    size_t bluish = 0, unlike = 0;
    for (const uint8_t *p = image->pixels; p < image->pixels + 4 * count_pixels(image); p += 4) {
        const int x = 2 * p[0] - 255, y = 2 * p[1] - 255, z = 2 * p[2] - 255, square = x * x + y * y + z * z;
        const bool is_grey = p[0] == p[1] && p[1] == p[2];
        if (is_grey && (p[0] == 0 || p[0] == 255)) continue; /* may be the unused part of an atlas */
        const bool is_normal = !is_grey && z > 0 && square > 200 * 200 && square < 330 * 330;
        bluish += is_normal;
        unlike += !is_normal;
    }
    return bluish > 2 * unlike;
}

static int step(int at, int by, int size, tsr_wrap wrap) {
    return wrap == TSR_WRAP_REPEAT ? (at + by + size) % size : TSR_CLAMP(at + by, 0, size - 1);
}

static bool heights_to_normals(tsr_image *image, const tsr_wrap wrap[2]) {
    const int width = image->width, height = image->height;
    uint16_t *heights = tsr_alloc(count_pixels(image), sizeof *heights);
    if (!heights) return false;
    for (size_t i = 0; i < count_pixels(image); i++)
        heights[i] = (uint16_t)(image->pixels[4 * i] + image->pixels[4 * i + 1] + image->pixels[4 * i + 2]);
    const float depth = TSR_MAX((float)TSR_MAX(width, height) / DEPTH_DIVISOR, LEAST_DEPTH);
    const float scale = depth / (2 * WHITE_HEIGHT);
    uint8_t *out = image->pixels;
    for (int y = 0; y < height; y++) {
        const uint16_t *row = heights + (size_t)y * width;
        const uint16_t *above = heights + (size_t)step(y, -1, height, wrap[1]) * width;
        const uint16_t *below = heights + (size_t)step(y, 1, height, wrap[1]) * width;
        for (int x = 0; x < width; x++, out += 4) {
            const int left = row[step(x, -1, width, wrap[0])], right = row[step(x, 1, width, wrap[0])];
            const float normal[3] = {(float)(left - right) * scale, (float)(below[x] - above[x]) * scale, 1};
            const float to_byte = 127.5f / sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + 1);
            for (int axis = 0; axis < 3; axis++)
                out[axis] = (uint8_t)(normal[axis] * to_byte + 128);
            out[3] = 255;
        }
    }
    tsr_free(heights);
    return true;
}

bool tsr_make_normal_map(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    return tsr_image_decode(texture->file, image, err) &&
           (holds_normals(image) || heights_to_normals(image, texture->sampler.wrap) || tsr_fail_memory(err));
}
