/* BMP and TGA. The header is compiled here, with only these formats and with our allocator. */
#include "image/decode_formats.h"

#include "base/maths.h"

#include <limits.h>
#include <string.h>

#define STBI_MALLOC(size) allocate(size)
#define STBI_REALLOC(block, size) NULL /* neither format needs it */
#define STBI_FREE tsr_free
#define STBI_ASSERT(condition) ((void)0)
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* stb's hooks have no argument to carry this. */
static _Thread_local bool lacks_memory;

static void *allocate(size_t size) {
    void *block = tsr_alloc_zeroed(size, 1);
    lacks_memory |= !block;
    return block;
}

#include <stb_image.h>

/* stb_image reads zeros past the end of a file. Through callbacks, we can see that it tried. */
typedef struct input {
    tsr_bytes unread;
    bool ran_out;
    const char *look_ahead; /* the buffer of the first read, and of all that may ask for too much */
} input;

static void skip_bytes(void *context, int count) {
    input *in = context;
    const size_t size = TSR_MIN((size_t)count, in->unread.size);
    in->unread = (tsr_bytes){in->unread.data + size, in->unread.size - size};
}

static int read_bytes(void *context, char *out, int wanted) {
    input *in = context;
    const int count = (int)TSR_MIN((size_t)wanted, in->unread.size);
    if (!in->look_ahead) in->look_ahead = out;
    in->ran_out |= count < wanted && (count == 0 || out != in->look_ahead);
    memcpy(out, in->unread.data, (size_t)count);
    skip_bytes(in, count);
    return count;
}

static int is_at_end(void *context) {
    return !((const input *)context)->unread.size;
}

bool tsr_is_bmp_or_tga(tsr_bytes file) {
    int width, height, channels;
    return file.size <= INT_MAX &&
           stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels);
}

bool tsr_decode_bmp_or_tga(tsr_bytes file, tsr_image *image, tsr_error *err) {
    static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, is_at_end};
    enum { MOST_PIXELS_PER_BYTE = 64 }; /* a TGA run of one-byte pixels */
    const char *format = file.data[0] == 'B' && file.data[1] == 'M' ? "BMP" : "TGA";
    int width = 0, height = 0, channels;
    stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels);
    const uint32_t rows =
        height < 0 ? 0u - (uint32_t)height : (uint32_t)height; /* negative if stored from the top */
    if (!tsr_decode_reserve(image, (uint32_t)width, rows, MOST_PIXELS_PER_BYTE * file.size, format, err))
        return false;

    const size_t count = (size_t)image->width * (size_t)image->height;
    input in = {file};
    lacks_memory = false;
    uint8_t *pixels = stbi_load_from_callbacks(&CALLBACKS, &in, &width, &height, &channels, 4);
    if (!pixels && lacks_memory) return tsr_fail_memory(err);
    const bool ok = pixels && !in.ran_out && width == image->width && height == image->height;
    if (ok) memcpy(image->pixels, pixels, 4 * count);
    tsr_free(pixels);
    return ok ||
           tsr_fail(err, TSR_ERR_INVALID, "bad %s image: %s", format,
                    in.ran_out ? "the file is cut short" : "it is damaged, or compressed in an unknown way");
}
