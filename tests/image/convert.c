/* BMP and TGA files, and the maps that are made from images. */
#include "support/support.h"

#include "image/convert.h"
#include "image/decode.h"

#include <string.h>

static tsr_image image;
static tsr_error err;

/* A TGA file of RGBA pixels, from the top. It lasts until the next call. */
static tsr_texture tga(int width, int height, const uint8_t (*pixels)[4]) {
    static uint8_t file[18 + 4 * 64] = {[2] = 2, [16] = 32, 0x28};
    file[12] = (uint8_t)width, file[14] = (uint8_t)height;
    const size_t count = (size_t)width * (size_t)height;
    for (size_t i = 0; i < count; i++)
        memcpy(file + 18 + 4 * i, (uint8_t[]){pixels[i][2], pixels[i][1], pixels[i][0], pixels[i][3]}, 4);
    return (tsr_texture){.file = {file, 18 + 4 * count}};
}

static void assert_only_whole(tsr_bytes file, size_t padding) {
    for (size_t size = 0; size < file.size - padding; size++)
        assert_false(tsr_image_decode((tsr_bytes){file.data, size}, &image, &err));
    assert_contains(err.message, "cut short");
    assert_true(tsr_image_decode(file, &image, &err));
}

static void bmp_and_tga_are_read_only_when_whole(void **state) {
    (void)state;
    static const uint8_t PIXELS[64][4] = {{255, 0, 0, 255}, {1, 2, 3, 255}};
    static const uint8_t BMP[62] = {'B',      'M',      62,        [10] = 54, [14] = 40, [18] = 1,
                                    [22] = 2, [26] = 1, [28] = 24, [54] = 3,  2,         1,
                                    0,        0,        0,         255};
    static const uint8_t PACKED[] = {[2] = 10, [12] = 1, [14] = 2, [16] = 24, 0, 0x80, 3, 2, 1, 0, 0, 0, 255};
    assert_only_whole((tsr_bytes){BMP, sizeof BMP}, 1);
    assert_memory_equal(image.pixels, PIXELS, 8);
    assert_only_whole((tsr_bytes){PACKED, sizeof PACKED}, 0);
    assert_memory_equal(image.pixels, PIXELS, 8);
    for (int width = 16; width <= 64; width *= 2) {
        assert_only_whole(tga(width, 64 / width, PIXELS).file, 0);
        assert_memory_equal(image.pixels, PIXELS, sizeof PIXELS);
    }
}

/* White is 4 texels high, so a step of 255 / 4 over two texels is a slope of 1/2. */
static void normals_lean_away_from_high_ground(void **state) {
    (void)state;
    static const uint8_t RAMP[3][4] = {{0, 0, 0, 255}, {32, 32, 32, 255}, {64, 64, 64, 255}};
    tsr_texture texture = tga(3, 1, RAMP);
    assert_true(tsr_make_normal_map(&texture, &image, &err));
    assert_memory_equal(image.pixels + 4, ((uint8_t[]){70, 128, 241}), 3);
    assert_true(image.pixels[0] > 128); /* it wraps around */
    texture = tga(1, 3, RAMP);
    texture.sampler.wrap[1] = TSR_WRAP_CLAMP;
    assert_true(tsr_make_normal_map(&texture, &image, &err));
    assert_memory_equal(image.pixels + 4, ((uint8_t[]){128, 185, 241}), 3);
    assert_true(image.pixels[1] > 128);
}

static void a_normal_map_stays_as_it_is(void **state) {
    (void)state;
    static const uint8_t NORMALS[3][4] = {{128, 128, 255, 255}, {200, 128, 230, 255}, {0, 0, 0, 255}};
    const tsr_texture texture = tga(3, 1, NORMALS);
    assert_true(tsr_make_normal_map(&texture, &image, &err));
    assert_memory_equal(image.pixels, NORMALS, sizeof NORMALS);
}

static void opacity_is_alpha_if_there_is_any(void **state) {
    (void)state;
    static const uint8_t PIXELS[3][4] = {{10, 10, 10, 255}, {20, 20, 20, 255}, {30, 30, 30, 7}};
    tsr_texture texture = tga(2, 1, PIXELS);
    assert_true(tsr_make_opacity_map(&texture, &image, &err) && image.pixels[0] == 10);
    texture = tga(3, 1, PIXELS);
    assert_true(tsr_make_opacity_map(&texture, &image, &err) && image.pixels[0] == 255 &&
                image.pixels[8] == 7);
}

static int free_image(void **state) {
    (void)state;
    tsr_image_free(&image);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bmp_and_tga_are_read_only_when_whole),
        cmocka_unit_test(normals_lean_away_from_high_ground),
        cmocka_unit_test(a_normal_map_stays_as_it_is),
        cmocka_unit_test(opacity_is_alpha_if_there_is_any),
    };
    return cmocka_run_group_tests(tests, NULL, free_image);
}
