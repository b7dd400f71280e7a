#include "image/decode_formats.h"

#include <png.h>
#include <string.h>

static void read_bytes(png_structp png, png_bytep out, size_t size) {
    tsr_bytes *unread = png_get_io_ptr(png);
    if (size > unread->size) png_error(png, "the file is cut short");
    memcpy(out, unread->data, size);
    unread->data += size;
    unread->size -= size;
}

/* libpng reports a lack of memory as it does damage, so this notes which it was. */
static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void *block = tsr_alloc(size, 1);
    if (!block) *(bool *)png_get_mem_ptr(png) = true;
    return block;
}

static void release(png_structp png, png_voidp block) {
    (void)png;
    tsr_free(block);
}

static void on_error(png_structp png, png_const_charp message) {
    tsr_error *err = png_get_error_ptr(png);
    if (*(const bool *)png_get_mem_ptr(png))
        (void)tsr_fail_memory(err);
    else
        tsr_error_set(err, TSR_ERR_INVALID, "bad PNG image: %s", message);
    png_longjmp(png, 1);
}

/* libpng warns only of things that leave the pixels whole. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

/* `deep` is NULL unless 16 bits are wanted. */
static bool read_pixels(png_structp png, png_infop info, tsr_image *image, uint16_t **deep, tsr_error *err) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours give the better message */
    /* Skips every chunk that the pixels do not need, so that no text or profile is inflated. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    const tsr_bytes *unread = png_get_io_ptr(png);
    const size_t bits = (size_t)png_get_bit_depth(png, info) * png_get_channels(png, info);
    if (!tsr_decode_reserve(image, png_get_image_width(png, info), png_get_image_height(png, info),
                            unread->size * TSR_DEFLATE_RATIO * 8 / bits, "PNG", err))
        return false;
    const size_t row_size = (size_t)image->width * (deep ? 8 : 4);
    uint8_t *rows = image->pixels;
    if (deep) {
        *deep = tsr_alloc((size_t)image->height, row_size);
        if (!*deep) return tsr_fail_memory(err);
        rows = (uint8_t *)*deep;
        png_set_swap(png);
    } else {
        png_set_scale_16(png);
    }
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, rows + (size_t)y * row_size, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_read_pixels(png_structp png, png_infop info, tsr_image *image, uint16_t **deep,
                            tsr_error *err) {
    if (setjmp(png_jmpbuf(png))) return false;
    return read_pixels(png, info, image, deep, err);
}

static bool decode_any(tsr_bytes file, tsr_image *image, uint16_t **deep, tsr_error *err) {
    bool lacks_memory = false;
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, err, on_error, on_warning,
                                               &lacks_memory, allocate, release);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    const bool ok = info ? try_read_pixels(png, info, image, deep, err) : tsr_fail_memory(err);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

bool tsr_decode_png(tsr_bytes file, tsr_image *image, tsr_error *err) {
    const tsr_png_outline outline = tsr_png_outline_of(file);
    return tsr_decode_plain_png(&outline, image) || decode_any(file, image, NULL, err);
}

bool tsr_image_decode_deep(tsr_bytes file, tsr_image *image, uint16_t **deep, tsr_error *err) {
    *deep = NULL;
    if (!decode_any(file, image, deep, err)) return false;
    const size_t count = (size_t)image->width * (size_t)image->height * 4;
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = (uint8_t)(((*deep)[i] + 128) / 257);
    return true;
}
