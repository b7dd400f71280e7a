#include "image/png_encode.h"
#include "image/decode.h"
#include "support/support.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

enum { COLOR_TYPE_OFFSET = 25, RGB = 2, RGBA = 6 };

/* `noise` of 256 cannot be compressed; less gives runs and repeats. */
static tsr_image make_image(int width, int height, int noise, bool opaque) {
    tsr_image image = {0};
    tsr_error err;
    assert_true(tsr_image_reserve(&image, width, height, &err));
    uint64_t seed = 7;
    for (size_t i = 0; i < (size_t)width * (size_t)height * 4; i++)
        image.pixels[i] =
            opaque && i % 4 == 3 ? 255 : (uint8_t)(i / 999 + (size_t)random_between(&seed, 0, noise));
    return image;
}

static tsr_bytes encode(tsr_png_encoder *encoder, const tsr_image *image, int threads) {
    tsr_bytes file;
    tsr_error err;
    assert_true(tsr_png_encode(encoder, image, threads, &file, &err));
    return file;
}

static size_t chunk_size(const uint8_t *chunk) {
    return (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
}

/* An image decoder may stop at the last row; this reads on to the stream's end and its checksum. */
static void assert_whole_zlib_stream(tsr_bytes file, size_t filtered_size) {
    uint8_t *joined = test_malloc(file.size), *filtered = test_malloc(filtered_size);
    size_t size = 0;
    for (const uint8_t *chunk = file.data + 8; chunk < file.data + file.size;
         chunk += 12 + chunk_size(chunk)) {
        if (memcmp(chunk + 4, "IDAT", 4) != 0) continue;
        memcpy(joined + size, chunk + 8, chunk_size(chunk));
        size += chunk_size(chunk);
    }
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = joined;
    state.avail_in = (uint32_t)size;
    state.next_out = filtered;
    state.avail_out = (uint32_t)filtered_size;
    assert_int_equal(isal_inflate(&state), ISAL_DECOMP_OK);
    assert_int_equal(state.block_state, ISAL_BLOCK_FINISH);
    assert_int_equal(state.total_out, filtered_size);
    test_free(joined);
    test_free(filtered);
}

static void assert_round_trip(tsr_png_encoder *encoder, const tsr_image *image, int color_type) {
    const tsr_bytes file = encode(encoder, image, 2);
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    assert_int_equal(file.data[COLOR_TYPE_OFFSET], color_type);
    assert_whole_zlib_stream(file, height * (1 + width * (color_type == RGB ? 3 : 4)));
    tsr_image decoded = {0};
    tsr_error err;
    assert_true(tsr_image_decode(file, &decoded, &err));
    assert_int_equal(decoded.width, width);
    assert_int_equal(decoded.height, height);
    assert_memory_equal(decoded.pixels, image->pixels, width * height * 4);
    tsr_image_free(&decoded);
}

static void pixels_survive_at_any_size(void **state) {
    (void)state;
    /* 85 x 768 as RGB fills one strip exactly. */
    const int sizes[][2] = {{1, 1}, {3, 2}, {85, 768}, {85, 769}, {1, 16384}, {16384, 7}, {641, 359}};
    const int noises[] = {0, 3, 256};
    tsr_png_encoder encoder = {0};
    for (size_t i = 0; i < TSR_COUNT_OF(sizes); i++)
        for (size_t j = 0; j < 2 * TSR_COUNT_OF(noises); j++) {
            const bool opaque = j % 2;
            tsr_image image = make_image(sizes[i][0], sizes[i][1], noises[j / 2], opaque);
            assert_round_trip(&encoder, &image, opaque ? RGB : RGBA);
            tsr_image_free(&image);
        }
    tsr_png_encoder_free(&encoder);
}

static void one_clear_pixel_keeps_the_alpha_channel(void **state) {
    (void)state;
    tsr_png_encoder encoder = {0};
    tsr_image image = make_image(301, 300, 3, true);
    image.pixels[301 * 300 * 4 - 1] = 254;
    assert_round_trip(&encoder, &image, RGBA);
    tsr_image_free(&image);
    tsr_png_encoder_free(&encoder);
}

static void file_is_marked_srgb_and_holds_nothing_else(void **state) {
    (void)state;
    tsr_png_encoder encoder = {0};
    tsr_image image = make_image(4, 4, 3, true);
    const tsr_bytes file = encode(&encoder, &image, 1);
    const char *const types[] = {"IHDR", "sRGB", "tEXt", "IDAT", "IDAT", "IEND"};
    const uint8_t *chunk = file.data + 8;
    for (size_t i = 0; i < TSR_COUNT_OF(types); i++, chunk += 12 + chunk_size(chunk))
        assert_memory_equal(chunk + 4, types[i], 4);
    assert_ptr_equal(chunk, file.data + file.size);
    tsr_image_free(&image);
    tsr_png_encoder_free(&encoder);
}

static void bytes_do_not_depend_on_threads(void **state) {
    (void)state;
    tsr_png_encoder first = {0}, second = {0};
    for (int noise = 1; noise <= 4; noise++) {
        tsr_image image = make_image(1280, 720, noise, noise % 2);
        const tsr_bytes expected = encode(&first, &image, 1);
        for (int threads = 2; threads <= 7; threads += 5) {
            const tsr_bytes actual = encode(&second, &image, threads);
            assert_int_equal(actual.size, expected.size);
            assert_memory_equal(actual.data, expected.data, expected.size);
        }
        tsr_image_free(&image);
    }
    tsr_png_encoder_free(&first);
    tsr_png_encoder_free(&second);
}

static void empty_image_is_refused(void **state) {
    (void)state;
    tsr_bytes file;
    tsr_error err;
    assert_false(tsr_png_encode(&(tsr_png_encoder){0}, &(tsr_image){0}, 1, &file, &err));
    assert_string_equal(err.message, "cannot make a PNG of 0 x 0 pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_survive_at_any_size),
        cmocka_unit_test(one_clear_pixel_keeps_the_alpha_channel),
        cmocka_unit_test(file_is_marked_srgb_and_holds_nothing_else),
        cmocka_unit_test(bytes_do_not_depend_on_threads),
        cmocka_unit_test(empty_image_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
