#include "support/support.h"

#include "image/decode.h"

#include <glob.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

#include <jpeglib.h>

enum { WIDTH = 21, HEIGHT = 13, AREA = WIDTH * HEIGHT, LONGEST_SIGNATURE = 12 };

static tsr_arena arena;
static tsr_image image;
static tsr_error err;
static uint8_t noise[AREA * 4];

static int set_up(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_between(&seed, 1, 256);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    tsr_image_free(&image);
    tsr_arena_free(&arena);
    return 0;
}

static tsr_bytes keep(const void *data, size_t size) {
    return (tsr_bytes){memcpy(tsr_arena_adopt(&arena, tsr_alloc(size, 1)), data, size), size};
}

static tsr_bytes make_png(uint32_t width, uint32_t height, uint32_t format, const uint8_t *pixels) {
    png_image png = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format};
    uint8_t file[4096];
    png_alloc_size_t size = sizeof file;
    assert_true(png_image_write_to_memory(&png, file, &size, 0, pixels, 0, NULL));
    return keep(file, size);
}

static tsr_bytes make_jpeg(J_COLOR_SPACE space, int channels, bool progressive, uint8_t *pixels) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t room[4096], *file = room;
    unsigned long size = sizeof room;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file, &size);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.in_color_space = space;
    jpeg.input_components = channels;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (ptrdiff_t y = 0; y < HEIGHT; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){pixels + y * WIDTH * channels}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return keep(file, size);
}

static tsr_bytes make_webp(void) {
    uint8_t *data;
    const size_t size = WebPEncodeLosslessRGBA(noise, WIDTH, HEIGHT, WIDTH * 4, &data);
    const tsr_bytes file = keep(data, size);
    WebPFree(data);
    return file;
}

static void decode(tsr_bytes file) {
    assert_true(tsr_image_decode(file, &image, &err));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
}

static void lossless_formats_give_the_pixels_back(void **state) {
    (void)state;
    decode(make_png(WIDTH, HEIGHT, PNG_FORMAT_RGBA, noise));
    assert_memory_equal(image.pixels, noise, sizeof noise);
    decode(make_png(WIDTH, HEIGHT, PNG_FORMAT_GRAY, noise));
    assert_memory_equal(image.pixels + 4, ((uint8_t[]){noise[1], noise[1], noise[1], 255}), 4);
    decode(make_webp());
    assert_memory_equal(image.pixels, noise, sizeof noise);
}

static void each_kind_of_jpeg_gives_its_colour(void **state) {
    (void)state;
    static const struct {
        J_COLOR_SPACE space;
        int channels;
        uint8_t stored[4], expected[4];
    } CASES[] = {
        {JCS_RGB, 3, {200, 100, 50}, {200, 100, 50, 255}},
        {JCS_GRAYSCALE, 1, {77}, {77, 77, 77, 255}},
        {JCS_CMYK, 4, {255, 100, 0, 51}, {51, 20, 0, 255}},
    };
    for (size_t c = 0; c < TSR_COUNT_OF(CASES); c++) {
        uint8_t pixels[AREA * 4];
        for (int i = 0; i < AREA * 4; i++)
            pixels[i] = CASES[c].stored[i % CASES[c].channels];
        decode(make_jpeg(CASES[c].space, CASES[c].channels, c == 0, pixels));
        for (int i = 0; i < AREA * 4; i++)
            assert_near(image.pixels[i], CASES[c].expected[i % 4], 1);
    }
}

/* The expected hash is that of libjpeg-turbo's plain C, which JSIMD_FORCENONE=1 selects. */
static void jpeg_pixels_are_the_same_everywhere(void **state) {
    (void)state;
    for (int progressive = 0; progressive < 2; progressive++) {
        decode(make_jpeg(JCS_RGB, 3, progressive, noise));
        uint32_t hash = 0;
        for (int i = 0; i < AREA * 4; i++)
            hash = hash * 31 + image.pixels[i];
        assert_int_equal(hash, 0x481ae8c7);
    }
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
    (void)state;
    const tsr_bytes files[] = {make_png(WIDTH, HEIGHT, PNG_FORMAT_RGB, noise), make_webp(),
                               make_jpeg(JCS_RGB, 3, false, noise), make_jpeg(JCS_RGB, 3, true, noise)};
    for (size_t i = 0; i < TSR_COUNT_OF(files); i++) {
        for (size_t size = 0; size < files[i].size; size++) {
            assert_false(tsr_image_decode(keep(files[i].data, size), &image, &err));
            if (size >= LONGEST_SIGNATURE) assert_contains(err.message, "the file is cut short");
        }
    }
}

static void oversized_and_unknown_images_are_refused(void **state) {
    (void)state;
    assert_false(tsr_image_decode(make_png(16385, 1, PNG_FORMAT_GRAY, (uint8_t[16385]){0}), &image, &err));
    assert_int_equal(err.status, TSR_ERR_LIMIT);
    assert_string_equal(err.message, "the image is 16385 x 1, but a side may be at most 16384 pixels");
    assert_false(tsr_image_decode(keep("GIF89a", 6), &image, &err));
    assert_string_equal(err.message, "not a PNG, JPEG, WebP, BMP or TGA image");
}

static void pngsuite_decodes_to_its_published_pixels(void **state) {
    (void)state;
    glob_t answers;
    assert_int_equal(glob(corpus_path("png/rgba8/*.rgba"), 0, NULL, &answers), 0);
    for (size_t n = 0; n < answers.gl_pathc; n++) {
        const char *name = tsr_path_name(answers.gl_pathv[n]);
        tsr_bytes file, expected;
        assert_true(tsr_file_read(answers.gl_pathv[n], &arena, &expected, &err));
        assert_true(
            tsr_file_read(corpus_path(tsr_arena_format(&arena, "png/%.8s.png", name)), &arena, &file, &err));
        assert_true(tsr_image_decode(file, &image, &err));
        assert_int_equal(image.width * image.height * 4, expected.size);
        const int tolerance = strstr(name, "16.") ? 1 : 0;
        for (size_t i = 0; i < expected.size; i++)
            if (i % 4 == 3 || expected.data[i | 3]) assert_near(image.pixels[i], expected.data[i], tolerance);
    }
    globfree(&answers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_give_the_pixels_back),
        cmocka_unit_test(each_kind_of_jpeg_gives_its_colour),
        cmocka_unit_test(jpeg_pixels_are_the_same_everywhere),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(oversized_and_unknown_images_are_refused),
        cmocka_unit_test(pngsuite_decodes_to_its_published_pixels),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
