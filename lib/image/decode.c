#include "base/limit.h"
#include "image/decode_formats.h"

#include <string.h>

static const struct {
    size_t offset;
    const char *signature;
    bool (*decode)(tsr_bytes file, tsr_image *image, tsr_error *err);
} FORMATS[] = {
    {0, "\x89PNG", tsr_decode_png},
    {0, "\xff\xd8\xff", tsr_decode_jpeg},
    {8, "WEBP", tsr_decode_webp},
};

bool tsr_decode_reserve(tsr_image *image, uint32_t width, uint32_t height, size_t most_pixels,
                        const char *format, tsr_error *err) {
    if (width > TSR_MAX_IMAGE_SIDE || height > TSR_MAX_IMAGE_SIDE)
        return tsr_fail(err, TSR_ERR_LIMIT, "the image is %u x %u, but a side may be at most %d pixels",
                        width, height, TSR_MAX_IMAGE_SIDE);
    if ((size_t)width * height > most_pixels)
        return tsr_fail(err, TSR_ERR_INVALID, "bad %s image: the file is cut short", format);
    return tsr_image_reserve(image, (int)width, (int)height, err);
}

static bool has_text_at(tsr_bytes file, size_t offset, const char *text) {
    return file.size >= offset + strlen(text) && memcmp(file.data + offset, text, strlen(text)) == 0;
}

bool tsr_image_decode(tsr_bytes file, tsr_image *image, tsr_error *err) {
    if (!file.size) return tsr_fail(err, TSR_ERR_INVALID, "the image file is empty");
    for (size_t i = 0; i < TSR_COUNT_OF(FORMATS); i++)
        if (has_text_at(file, FORMATS[i].offset, FORMATS[i].signature))
            return FORMATS[i].decode(file, image, err);
    if (has_text_at(file, 0, "version https://git-lfs"))
        return tsr_fail(err, TSR_ERR_INVALID, "a Git LFS pointer, not a picture; run git lfs pull");
    if (tsr_is_bmp_or_tga(file)) return tsr_decode_bmp_or_tga(file, image, err);
    return tsr_fail(err, TSR_ERR_UNSUPPORTED, "not a PNG, JPEG, WebP, BMP or TGA image");
}

bool tsr_image_read(const char *path, tsr_image *image, tsr_error *err) {
    tsr_arena arena = {0};
    tsr_bytes file;
    const bool ok = tsr_file_read(path, &arena, &file, err) &&
                    (tsr_image_decode(file, image, err) || tsr_fail_in(err, "%s", path));
    tsr_arena_free(&arena);
    return ok;
}
