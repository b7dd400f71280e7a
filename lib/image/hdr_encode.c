#include "image/hdr_encode.h"

#include "base/maths.h"

#include <math.h>

/* The writer does not check its one allocation, a row. */
static _Thread_local uint8_t *row_room;

#define STBIW_MALLOC(size) (void *)row_room
#define STBIW_REALLOC(block, size) NULL
#define STBIW_FREE(block) ((void)(block))
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum { MOST_HEAD_BYTES = 256 };

static void append(void *context, void *bytes, int size) {
    tsr_hdr_file *file = context;
    memcpy(file->items + file->count, bytes, (size_t)size);
    file->count += (size_t)size;
}

/* The writer truncates, and its quotient can fall just short of a whole number. So each channel is rounded
 * here, and put in the middle of its step. */
static void round_pixel(float rgb[3]) {
    for (int c = 0; c < 3; c++)
        rgb[c] = TSR_CLAMP(rgb[c], 0, 1e37f);
    int exponent;
    const float greatest = TSR_MAX(rgb[0], TSR_MAX(rgb[1], rgb[2]));
    if (greatest < 1e-30f) {
        memset(rgb, 0, 3 * sizeof *rgb);
        return;
    }
    if (frexpf(greatest, &exponent) >= 255.5f / 256) exponent++;
    const float step = ldexpf(1, exponent - 8);
    for (int c = 0; c < 3; c++)
        rgb[c] = (floorf(rgb[c] / step + 0.5f) + 0.5f) * step;
}

bool tsr_hdr_encode(float *rgb, int width, int height, tsr_hdr_file *file, tsr_error *err) {
    /* At worst a count goes with every two bytes of a row. */
    const size_t row = 4 * (size_t)width, most = MOST_HEAD_BYTES + (size_t)height * (row + row / 2 + 16);
    if (!TSR_LIST_RESERVE(file, most + row)) return tsr_fail_memory(err);
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        round_pixel(rgb + 3 * i);
    file->count = 0;
    row_room = file->items + most;
    return stbi_write_hdr_to_func(append, file, width, height, 3, rgb) || tsr_fail_memory(err);
}
