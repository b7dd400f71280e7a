#include "image/mipmap.h"

#include "base/maths.h"

#include <string.h>

enum { ROWS_PER_TASK = 128 };

typedef struct mip_level {
    int32_t width, height, offset;
} mip_level;

typedef struct mip_builder {
    mip_level levels[TSR_MIP_LEVELS];
    tsr_mipmap *mipmap;
    const tsr_sampler *sampler;
    size_t texel_size;
    uint16_t linear_from_srgb[256];
    uint8_t border[8];
} mip_builder;

/* x and y may be -1, or the width and height, for the apron. */
static uint8_t *texel_at(const mip_builder *b, const mip_level *level, int x, int y) {
    return b->mipmap->texels + b->texel_size * (size_t)(level->offset + (y + 1) * (level->width + 2) + x + 1);
}

static unsigned read_channel(const mip_builder *b, const uint8_t *texel, int channel) {
    return b->texel_size == 8 ? ((const uint16_t *)texel)[channel] : texel[channel];
}

static void write_channel(const mip_builder *b, uint8_t *texel, int channel, double value) {
    if (b->texel_size == 8)
        ((uint16_t *)texel)[channel] = (uint16_t)(value + 0.5);
    else
        texel[channel] = (uint8_t)(value + 0.5);
}

static void convert_row(const mip_builder *b, const tsr_image *image, int y) {
    const size_t width = (size_t)image->width;
    const uint8_t *from = image->pixels + 4 * width * (size_t)y;
    uint8_t *to = texel_at(b, b->levels, 0, y);
    if (b->texel_size == 4) {
        memcpy(to, from, 4 * width);
        return;
    }
    const uint16_t *linear = b->linear_from_srgb;
    for (size_t x = 0; x < width; x++, from += 4, to += 8) {
        const uint64_t texel = linear[from[0]] | (uint64_t)linear[from[1]] << 16 |
                               (uint64_t)linear[from[2]] << 32 |
                               (uint64_t)from[3] << (48 + TSR_DATA_TEXEL_SHIFT);
        memcpy(to, &texel, sizeof texel);
    }
}

/* The rounded mean of 2 x 2 texels, all channels at once: alternate channels move to fields of twice
 * their width, where the sum has room. */
static inline __attribute__((always_inline)) void
halve_texels(uint8_t *to, const uint8_t *above, const uint8_t *below, int count, size_t texel_size) {
    const int bits = 2 * (int)texel_size;
    const uint64_t ones = 1 | (uint64_t)1 << 2 * bits, alternate = ones * ((1u << bits) - 1);
    for (int x = 0; x < count; x++, to += texel_size, above += 2 * texel_size, below += 2 * texel_size) {
        const uint8_t *sources[4] = {above, above + texel_size, below, below + texel_size};
        uint64_t even = 2 * ones, odd = 2 * ones;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            uint64_t texel = 0;
            memcpy(&texel, sources[i], texel_size);
            even += texel & alternate;
            odd += texel >> bits & alternate;
        }
        const uint64_t mean = (even >> 2 & alternate) | (odd >> 2 & alternate) << bits;
        memcpy(to, &mean, texel_size);
    }
}

/* The share that texels 2i, 2i + 1 and 2i + 2 of a side have in texel i of the next level. */
static void box_weights(int side, int i, float weights[3]) {
    const int half = side / 2;
    const bool odd = side % 2;
    weights[0] = side == 1 ? 1 : odd ? (float)(half - i) / (float)side : 0.5f;
    weights[1] = (float)half / (float)side;
    weights[2] = odd && side > 1 ? (float)(i + 1) / (float)side : 0;
}

static void shrink_odd_row(const mip_builder *b, const mip_level *level, int y) {
    const mip_level *source = level - 1;
    float down[3], across[3];
    box_weights(source->height, y, down);
    for (int x = 0; x < level->width; x++) {
        box_weights(source->width, x, across);
        float sum[4] = {0};
        for (int row = 0; row < 3 && down[row] > 0; row++) {
            for (int column = 0; column < 3 && across[column] > 0; column++) {
                const uint8_t *texel = texel_at(b, source, 2 * x + column, 2 * y + row);
                for (int channel = 0; channel < 4; channel++)
                    sum[channel] += down[row] * across[column] * (float)read_channel(b, texel, channel);
            }
        }
        for (int channel = 0; channel < 4; channel++)
            write_channel(b, texel_at(b, level, x, y), channel, sum[channel]);
    }
}

static void shrink_row(const mip_builder *b, const mip_level *level, int y) {
    const mip_level *source = level - 1;
    const uint8_t *above = texel_at(b, source, 0, 2 * y), *below = texel_at(b, source, 0, 2 * y + 1);
    if (source->width % 2 || source->height % 2)
        shrink_odd_row(b, level, y);
    else if (b->texel_size == 8)
        halve_texels(texel_at(b, level, 0, y), above, below, level->width, 8);
    else
        halve_texels(texel_at(b, level, 0, y), above, below, level->width, 4);
}

static void fill_apron_texel(const mip_builder *b, const mip_level *level, int x, int y) {
    int at[2] = {x, y};
    const int sides[2] = {level->width, level->height};
    bool on_border = false;
    for (int axis = 0; axis < 2; axis++) {
        if (at[axis] >= 0 && at[axis] < sides[axis]) continue;
        const tsr_wrap wrap = b->sampler->wrap[axis];
        on_border |= wrap == TSR_WRAP_BORDER;
        at[axis] = (at[axis] < 0) == (wrap == TSR_WRAP_REPEAT) ? sides[axis] - 1 : 0;
    }
    memcpy(texel_at(b, level, x, y), on_border ? b->border : texel_at(b, level, at[0], at[1]), b->texel_size);
}

static void fill_level(const mip_builder *b, const tsr_image *image, int index) {
    const mip_level *level = &b->levels[index];
#pragma omp taskloop grainsize(ROWS_PER_TASK)
    for (int y = 0; y < level->height; y++) {
        if (index == 0)
            convert_row(b, image, y);
        else
            shrink_row(b, level, y);
        fill_apron_texel(b, level, -1, y);
        fill_apron_texel(b, level, level->width, y);
    }
    for (int x = -1; x <= level->width; x++) {
        fill_apron_texel(b, level, x, -1);
        fill_apron_texel(b, level, x, level->height);
    }
}

static tsr_mipmap *allocate(mip_builder *b, const tsr_image *image) {
    tsr_mipmap head = {.width = image->width, .height = image->height};
    int32_t width = image->width, height = image->height, end = 0;
    for (bool more = true; more; width = TSR_MAX(width / 2, 1), height = TSR_MAX(height / 2, 1)) {
        b->levels[head.level_count] = (mip_level){width, height, end};
        head.offsets[head.level_count++] = end;
        end += (width + 2) * (height + 2);
        more = b->sampler->mip != TSR_MIP_NONE && (width > 1 || height > 1);
    }
    /* A look-up on the far apron also reads the texels beyond it, with no weight. */
    const size_t used = b->texel_size * (size_t)end, padding = b->texel_size * ((size_t)image->width + 4);
    tsr_mipmap *mipmap = tsr_alloc(sizeof head + used + padding, 1);
    if (!mipmap) return NULL;
    *mipmap = head;
    memset(mipmap->texels + used, 0, padding);
    return mipmap;
}

tsr_mipmap *tsr_mipmap_build(const tsr_image *image, bool is_color, const tsr_sampler *sampler) {
    mip_builder b = {.sampler = sampler, .texel_size = is_color ? 8 : 4};
    b.mipmap = allocate(&b, image);
    if (!b.mipmap) return NULL;
    for (int code = 0; is_color && code < 256; code++)
        b.linear_from_srgb[code] = (uint16_t)(tsr_srgb_to_linear(code / 255.0) * TSR_TEXEL_ONE + 0.5);
    for (int channel = 0; channel < 4; channel++)
        write_channel(&b, b.border, channel,
                      TSR_CLAMP(sampler->border[channel], 0.0, 1.0) * (is_color ? TSR_TEXEL_ONE : 255));
    for (int index = 0; index < b.mipmap->level_count; index++)
        fill_level(&b, image, index);
    return b.mipmap;
}
