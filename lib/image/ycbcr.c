#include "image/ycbcr.h"

/* BT.601's weights times 2^16, and times 219/255 for luma or 224/255 for chroma. */
enum { SHIFT = 16, BLACK = 16, NO_CHROMA = 128 };
static const int LUMA[3] = {16829, 33039, 6416},
                 CHROMA[2][3] = {{-9714, -19070, 28784}, {28784, -24103, -4681}};

/* r, g and b are sums over 2^log2_count pixels. */
static inline uint8_t weigh(const int weights[3], int offset, int r, int g, int b, int log2_count) {
    const int shift = SHIFT + log2_count;
    return (uint8_t)((weights[0] * r + weights[1] * g + weights[2] * b + ((2 * offset + 1) << (shift - 1))) >>
                     shift);
}

static inline void convert_row(const uint8_t *restrict from, size_t width, const int weights[3], int offset,
                               uint8_t *restrict to) {
    for (size_t x = 0; x < width; x++)
        to[x] = weigh(weights, offset, from[4 * x], from[4 * x + 1], from[4 * x + 2], 0);
}

static void subsample_rows(const uint8_t *restrict above, size_t width, uint8_t *restrict cb,
                           uint8_t *restrict cr) {
    const uint8_t *below = above + 4 * width;
    for (size_t x = 0; x < width / 2; x++) {
        int sums[3];
        for (size_t c = 0; c < 3; c++)
            sums[c] = above[8 * x + c] + above[8 * x + 4 + c] + below[8 * x + c] + below[8 * x + 4 + c];
        cb[x] = weigh(CHROMA[0], NO_CHROMA, sums[0], sums[1], sums[2], 2);
        cr[x] = weigh(CHROMA[1], NO_CHROMA, sums[0], sums[1], sums[2], 2);
    }
}

void tsr_ycbcr_convert(const tsr_image *image, int threads, uint8_t *planes) {
    const size_t width = (size_t)image->width, height = (size_t)image->height, area = width * height;
    const bool is_subsampled = tsr_ycbcr_is_subsampled(image->width, image->height);
    uint8_t *cb = planes + area, *cr = cb + (is_subsampled ? area / 4 : area);
#pragma omp parallel for num_threads(threads)
    for (size_t y = 0; y < height; y++) {
        const size_t first = y * width;
        const uint8_t *row = image->pixels + 4 * first;
        convert_row(row, width, LUMA, BLACK, planes + first);
        if (!is_subsampled) {
            convert_row(row, width, CHROMA[0], NO_CHROMA, cb + first);
            convert_row(row, width, CHROMA[1], NO_CHROMA, cr + first);
        } else if (y % 2 == 0) {
            subsample_rows(row, width, cb + first / 4, cr + first / 4);
        }
    }
}

bool tsr_image_over_black(const tsr_image *image, const tsr_srgb_tables *srgb, int threads, tsr_image *opaque,
                          tsr_error *err) {
    if (!tsr_image_reserve(opaque, image->width, image->height, err)) return false;
    const size_t size = (size_t)image->width * (size_t)image->height * 4;
    const uint8_t *from = image->pixels;
    uint8_t *to = opaque->pixels;
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < size; i += 4) {
        const unsigned alpha = from[i + 3];
        for (size_t c = 0; c < 3; c++)
            to[i + c] = alpha ? srgb->codes[(srgb->linear[from[i + c]] * alpha + 127) / 255] : 0;
        to[i + 3] = 255;
    }
    return true;
}
