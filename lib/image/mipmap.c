#include "image/mipmap.h"

#include "base/limit.h"
#include "base/maths.h"
#include "base/quad.h"
#include "image/opacity.h"

#include <string.h>

enum { ROWS_PER_TASK = 128, LONGEST_ROW = TSR_MAX_IMAGE_SIDE + 2 + TSR_STRIP_ROW };

/* Linear R, G, B and A from 0 to TSR_TEXEL_ONE, 16 bits each. Levels are made from these, so that
 * rounding does not add up. */
typedef uint64_t wide_texel;
static const wide_texel EACH_CHANNEL = 0x0001000100010001;

typedef uint16_t four_texels __attribute__((vector_size(4 * sizeof(wide_texel))));

typedef struct mip_level {
    int width, height;
    size_t offset;
    wide_texel *wide; /* NULL in the first level, which is the image */
} mip_level;

typedef struct mip_builder {
    const tsr_image *image;
    const tsr_sampler *sampler;
    bool is_color;
    tsr_mipmap *mipmap;
    mip_level levels[TSR_MIP_LEVELS];
    wide_texel border;
    wide_texel wide_from_code[4][256]; /* for each channel */
    uint32_t packed_from_srgb[3][256];
} mip_builder;

static quad floats_of(wide_texel texel) {
    const quad_int words = (quad_int)(wide_texel __attribute__((vector_size(16)))){texel};
    const quad_int fields =
        QUAD_SHUFFLE(words, words, 0, 0, 1, 1) & (quad_int){0x7fff, 0x7fff0000, 0x7fff, 0x7fff0000};
    return __builtin_convertvector(fields, quad) * (quad){1, 0x1p-16f, 1, 0x1p-16f};
}

static uint32_t pack_color(wide_texel texel) {
    const quad_int root = __builtin_convertvector(quad_sqrt(floats_of(texel) * 32) + 0.5f, quad_int);
    const int low_bits = (1 << TSR_ROOT_SHIFT) - 1;
    return (uint32_t)((root[0] | root[1] << 16) << TSR_ROOT_SHIFT | (root[2] & low_bits) |
                      root[2] >> TSR_ROOT_SHIFT << 16);
}

static uint32_t pack_data(wide_texel texel) {
    const uint64_t bytes =
        (texel + (EACH_CHANNEL << (TSR_DATA_TEXEL_SHIFT - 1))) >> TSR_DATA_TEXEL_SHIFT & 255 * EACH_CHANNEL;
    const uint64_t pairs = bytes | bytes >> 8;
    return (uint32_t)((pairs & 0xffff) | (pairs >> 16 & 0xffff0000));
}

static const uint8_t *image_row(const mip_builder *b, int y) {
    return b->image->pixels + 4 * (size_t)b->image->width * (size_t)y;
}

/* Up to `count` texels of a row, from `x` on: in the level itself, or else widened into `spare`. */
static const wide_texel *wide_run(const mip_builder *b, const mip_level *level, int x, int y, int count,
                                  wide_texel *spare) {

    if (level->wide) return level->wide + (size_t)y * (size_t)level->width + x;
    const uint8_t *from = image_row(b, y) + 4 * (size_t)x;
    count = TSR_MIN(count, level->width - x);
    int i = 0;
    for (; !b->is_color && i + 4 <= count; i += 4, from += 16) {
        uint8_t __attribute__((vector_size(16))) bytes;
        memcpy(&bytes, from, sizeof bytes);
        const four_texels four = __builtin_convertvector(bytes, four_texels) << TSR_DATA_TEXEL_SHIFT;
        memcpy(spare + i, &four, sizeof four);
    }
    const wide_texel(*wide)[256] = b->wide_from_code;
    for (; i < count; i++, from += 4)
        spare[i] = wide[0][from[0]] | wide[1][from[1]] | wide[2][from[2]] | wide[3][from[3]];
    return spare;
}

/* The rounded means of 2 x 2 texels, all channels at once. Two of them just fit a field. */
static void halve(wide_texel *to, const wide_texel *const rows[3], int count) {
    const wide_texel fields = 0x7fff * EACH_CHANNEL;
    for (size_t x = 0; x < (size_t)count; x++) {
        const wide_texel above = (rows[0][2 * x] + rows[0][2 * x + 1]) >> 1 & fields;
        const wide_texel below = (rows[1][2 * x] + rows[1][2 * x + 1] + EACH_CHANNEL) >> 1 & fields;
        to[x] = (above + below + EACH_CHANNEL) >> 1 & fields;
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

static wide_texel weighted_mean(const wide_texel *const rows[3], int x, const float across[3],
                                const float down[3]) {
    typedef uint16_t channels __attribute__((vector_size(sizeof(wide_texel))));
    quad sum = {0.5f, 0.5f, 0.5f, 0.5f};
    for (int row = 0; row < 3 && down[row] > 0; row++)
        for (int column = 0; column < 3 && across[column] > 0; column++)
            sum += down[row] * across[column] * floats_of(rows[row][x + column]);
    return (wide_texel) __builtin_convertvector(__builtin_convertvector(sum, quad_int), channels);
}

static void shrink_row(const mip_builder *b, const mip_level *level, int y) {
    enum { RUN = 128 };
    const mip_level *source = level - 1;
    const bool is_even = source->width % 2 == 0 && source->height % 2 == 0;
    float down[3], across[3];
    box_weights(source->height, y, down);
    wide_texel spare[3][2 * RUN + 1] = {0};
    for (int first = 0; first < level->width; first += RUN) {
        wide_texel *to = level->wide + (size_t)y * (size_t)level->width + first;
        const wide_texel *rows[3] = {spare[0], spare[1], spare[2]};
        for (int row = 0; row < 3 && down[row] > 0; row++)
            rows[row] = wide_run(b, source, 2 * first, 2 * y + row, 2 * RUN + 1, spare[row]);
        const int count = TSR_MIN(level->width - first, RUN);
        if (is_even) halve(to, rows, count);
        for (int x = 0; !is_even && x < count; x++) {
            box_weights(source->width, first + x, across);
            to[x] = weighted_mean(rows, 2 * x, across, down);
        }
    }
}

static void pack_row(const mip_builder *b, const mip_level *level, int y, bool as_color, uint32_t *row) {
    const size_t width = (size_t)level->width;
    if (level->wide) {
        const wide_texel *from = level->wide + (size_t)y * width;
        for (size_t x = 0; x < width; x++)
            row[x] = as_color ? pack_color(from[x]) : pack_data(from[x]);
    } else if (as_color) {
        const uint8_t *from = image_row(b, y);
        for (size_t x = 0; x < width; x++, from += 4)
            row[x] = b->packed_from_srgb[0][from[0]] | b->packed_from_srgb[1][from[1]] |
                     b->packed_from_srgb[2][from[2]];
    } else {
        memcpy(row, image_row(b, y), width * sizeof *row);
    }
}

/* Counts the far apron's neighbour too: a look-up there reads it, with no weight. */
static size_t strip_count(int width) {
    return (size_t)(width + 1) / TSR_STRIP_WIDTH + 1;
}

/* `row` starts in the apron, and `y` counts from there. */
static void store_row(uint32_t *plane, const mip_level *level, int y, const uint32_t *row) {
    uint32_t *to = plane + level->offset + (size_t)y * TSR_STRIP_ROW;
    const size_t strips = strip_count(level->width), stride = (size_t)(level->height + 2) * TSR_STRIP_ROW;
    for (size_t strip = 0; strip < strips; strip++, to += stride) {
        /* The strips are more streams than a CPU follows by itself. */
        __builtin_prefetch(to + TSR_STRIP_ROW * 4, 1, 2);
        memcpy(to, row + strip * TSR_STRIP_WIDTH, TSR_STRIP_ROW * sizeof *row);
    }
}

/* The texel that an apron repeats: the one before the first, or else the one after the last. */
static int wrapped(tsr_wrap wrap, bool is_before, int side) {
    return is_before == (wrap == TSR_WRAP_REPEAT) ? side - 1 : 0;
}

/* `y` may be -1 or the height, for the apron. */
static void fill_row(const mip_builder *b, const mip_level *level, int y, uint32_t *plane, bool as_color) {
    const tsr_wrap *wrap = b->sampler->wrap;
    const uint32_t border = as_color ? pack_color(b->border) : pack_data(b->border);
    const bool is_apron = y < 0 || y == level->height;
    uint32_t row[LONGEST_ROW], *inside = row + 1;
    if (is_apron && wrap[1] == TSR_WRAP_BORDER) {
        for (int x = 0; x < level->width; x++)
            inside[x] = border;
    } else {
        pack_row(b, level, is_apron ? wrapped(wrap[1], y < 0, level->height) : y, as_color, inside);
    }
    memset(inside + level->width + 1, 0, TSR_STRIP_ROW * sizeof *row);
    row[0] = wrap[0] == TSR_WRAP_BORDER ? border : inside[wrapped(wrap[0], true, level->width)];
    inside[level->width] =
        wrap[0] == TSR_WRAP_BORDER ? border : inside[wrapped(wrap[0], false, level->width)];
    store_row(plane, level, y + 1, row);
}

static void fill_planes(const mip_builder *b, const mip_level *level, int y) {
    fill_row(b, level, y, b->mipmap->texels, b->is_color);
    if (b->mipmap->alpha) fill_row(b, level, y, b->mipmap->alpha, false);
}

static void fill_level(const mip_builder *b, const mip_level *level) {
#pragma omp taskloop grainsize(ROWS_PER_TASK)
    for (size_t y = 0; y < (size_t)level->height; y++) {
        if (level->wide) shrink_row(b, level, (int)y);
        fill_planes(b, level, (int)y);
    }
    fill_planes(b, level, -1);
    fill_planes(b, level, level->height);
}

static bool has_alpha(const tsr_image *image, const tsr_sampler *sampler) {
    if ((sampler->wrap[0] == TSR_WRAP_BORDER || sampler->wrap[1] == TSR_WRAP_BORDER) &&
        sampler->border[3] < 1)
        return true;
    return !tsr_image_is_opaque(image, 1);
}

/* Also returns the room for the wide levels, which the caller frees. */
static wide_texel *allocate(mip_builder *b) {
    tsr_mipmap head = {.width = b->image->width, .height = b->image->height};
    int width = head.width, height = head.height;
    size_t end = 0, wide_count = 0;
    for (bool more = true; more; width = TSR_MAX(width / 2, 1), height = TSR_MAX(height / 2, 1)) {
        if (head.level_count) wide_count += (size_t)width * (size_t)height;
        b->levels[head.level_count] = (mip_level){width, height, end};
        head.offsets[head.level_count++] = (int32_t)end;
        end += strip_count(width) * (size_t)(height + 2) * TSR_STRIP_ROW;
        more = b->sampler->mip != TSR_MIP_NONE && (width > 1 || height > 1);
    }
    /* A look-up on the bottom apron also reads the row below it, with no weight. */
    const size_t plane = end + TSR_STRIP_ROW,
                 planes = 1 + (size_t)(b->is_color && has_alpha(b->image, b->sampler));
    b->mipmap = tsr_alloc(sizeof head + planes * plane * sizeof(uint32_t), 1);
    wide_texel *wide = b->mipmap ? tsr_alloc(wide_count, sizeof *wide) : NULL;
    if (!wide) return NULL;
    *b->mipmap = head;
    if (planes > 1) b->mipmap->alpha = b->mipmap->texels + plane;
    for (size_t i = 0; i < planes; i++)
        memset(b->mipmap->texels + i * plane + end, 0, TSR_STRIP_ROW * sizeof(uint32_t));
    wide_texel *next = wide;
    for (mip_level *level = b->levels + 1; level < b->levels + head.level_count; level++) {
        level->wide = next;
        next += (size_t)level->width * (size_t)level->height;
    }
    return wide;
}

tsr_mipmap *tsr_mipmap_build(const tsr_image *image, bool is_color, const tsr_sampler *sampler) {
    mip_builder b = {.image = image, .sampler = sampler, .is_color = is_color};
    wide_texel *wide = allocate(&b);
    if (!wide) {
        tsr_free(b.mipmap);
        return NULL;
    }
    for (int code = 0; code < 256; code++) {
        const wide_texel plain = (wide_texel)code << TSR_DATA_TEXEL_SHIFT;
        const wide_texel value =
            is_color ? (wide_texel)(tsr_srgb_to_linear(code / 255.0) * TSR_TEXEL_ONE + 0.5) : plain;
        b.wide_from_code[3][code] = plain << 48;
        for (int channel = 0; channel < 3; channel++) {
            b.wide_from_code[channel][code] = value << 16 * channel;
            b.packed_from_srgb[channel][code] = pack_color(value << 16 * channel);
        }
    }
    for (int channel = 0; channel < 4; channel++)
        b.border |= (wide_texel)(TSR_CLAMP(sampler->border[channel], 0.0, 1.0) * TSR_TEXEL_ONE + 0.5)
                    << 16 * channel;
    for (int index = 0; index < b.mipmap->level_count; index++)
        fill_level(&b, &b.levels[index]);
    tsr_free(wide);
    return b.mipmap;
}

static float channel_of(uint32_t texel, bool is_color, int channel) {
    if (!is_color) return (float)(texel >> 8 * channel & 255) / 255;
    const uint32_t low_bits = (1 << TSR_ROOT_SHIFT) - 1;
    const uint32_t root = channel < 2 ? (texel >> 16 * channel & 0xffff) >> TSR_ROOT_SHIFT
                                      : (texel & low_bits) | (texel >> 16 & low_bits) << TSR_ROOT_SHIFT;
    return (float)(root * root) / (TSR_ROOT_ONE * TSR_ROOT_ONE);
}

void tsr_mipmap_mean(const tsr_mipmap *mipmap, bool is_color, float mean[3]) {
    const int level = mipmap->level_count - 1, most = 16;
    const int width = TSR_MAX(mipmap->width >> level, 1), height = TSR_MAX(mipmap->height >> level, 1);
    const int across = TSR_MIN(width, most), down = TSR_MIN(height, most);
    mean[0] = mean[1] = mean[2] = 0;
    for (int i = 0; i < across * down; i++) {
        const int x = 1 + i % across * width / across, y = 1 + i / across * height / down;
        const int place = (x / TSR_STRIP_WIDTH * (height + 2) + y) * TSR_STRIP_ROW + x % TSR_STRIP_WIDTH;
        for (int c = 0; c < 3; c++)
            mean[c] += channel_of(mipmap->texels[mipmap->offsets[level] + place], is_color, c) /
                       (float)(across * down);
    }
}
