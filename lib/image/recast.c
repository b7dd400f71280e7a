#include "image/recast.h"

#include "base/maths.h"
#include "image/decode.h"
#include "image/srgb_tables.h"

static size_t neighbour(int at, int side, tsr_wrap wrap) {
    return (size_t)(wrap == TSR_WRAP_REPEAT ? (at + side) % side : TSR_CLAMP(at, 0, side - 1));
}

static uint8_t slope_code(int from, int to) {
    return (uint8_t)(TSR_LEVEL_SLOPE + TSR_CLAMP(to - from, 1 - TSR_LEVEL_SLOPE, TSR_LEVEL_SLOPE - 1));
}

bool tsr_make_slope_map(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    if (!tsr_image_decode(texture->file, image, err)) return false;
    const tsr_wrap *wrap = texture->sampler.wrap;
    const size_t stride = 4 * (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = image->pixels + (size_t)y * stride;
        const uint8_t *above = image->pixels + neighbour(y - 1, image->height, wrap[1]) * stride,
                      *below = image->pixels + neighbour(y + 1, image->height, wrap[1]) * stride;
        for (int x = 0; x < image->width; x++) {
            const size_t at = 4 * (size_t)x;
            row[at + 1] = slope_code(row[4 * neighbour(x - 1, image->width, wrap[0])],
                                     row[4 * neighbour(x + 1, image->width, wrap[0])]);
            row[at + 2] = slope_code(above[at], below[at]);
        }
    }
    return true;
}

bool tsr_make_premultiplied(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    if (!tsr_image_decode(texture->file, image, err)) return false;
    tsr_srgb_tables tables;
    tsr_srgb_tables_fill(&tables);
    const uint8_t *end = image->pixels + 4 * (size_t)image->width * (size_t)image->height;
    for (uint8_t *texel = image->pixels; texel < end; texel += 4)
        for (int c = 0; c < 3 && texel[3] < 255; c++)
            texel[c] = tables.codes[(tables.linear[texel[c]] * texel[3] + 127) / 255];
    return true;
}
