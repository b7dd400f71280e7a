/* Texture look-ups, against a plain sampler in doubles. */
#include "base/maths.h"
#include "support/frames.h"

enum { LARGEST = 32 };

/* One level of a texture's red channel, in linear light. */
typedef struct level {
    int width, height;
    double at[LARGEST][LARGEST];
} level;

static const double BORDER = 0.25;
/* How far the ten-bit root of a stored colour may put it off. */
static const double STORAGE = 1.05e-3;

static level write_noise(int width, int height) {
    level image = {width, height};
    uint8_t texels[LARGEST * LARGEST][4] = {0};
    uint64_t seed = 5;
    for (int i = 0; i < width * height; i++) {
        texels[i][0] = (uint8_t)random_between(&seed, 0, 256);
        image.at[i / width][i % width] = linear_from_code(texels[i][0]);
    }
    write_texture("noise.png", width, height, texels);
    return image;
}

/* How much of the `to`-th of `parts` equal parts of a side lies in texel `from`. */
static double share(int from, int side, int to, int parts) {
    const double size = (double)side / parts;
    return fmax(fmin(from + 1, (to + 1) * size) - fmax(from, to * size), 0) / size;
}

static level halve(const level *image) {
    level half = {TSR_MAX(image->width / 2, 1), TSR_MAX(image->height / 2, 1)};
    FOR_EACH_PIXEL (to_x, to_y, half)
        FOR_EACH_PIXEL (x, y, *image)
            half.at[to_y][to_x] += image->at[y][x] * share(x, image->width, to_x, half.width) *
                                   share(y, image->height, to_y, half.height);
    return half;
}

/* -1 for the border. */
static int wrapped(int i, int side, const char *mode) {
    const int in_two = (i % (2 * side) + 2 * side) % (2 * side);
    if (!strcmp(mode, "repeat")) return in_two % side;
    if (!strcmp(mode, "mirror")) return in_two < side ? in_two : 2 * side - 1 - in_two;
    if (!strcmp(mode, "clamp")) return TSR_CLAMP(i, 0, side - 1);
    return i >= 0 && i < side ? i : -1;
}

static double texel(const level *image, const char *const wrap[2], double x, double y) {
    const int column = wrapped((int)floor(x), image->width, wrap[0]);
    const int row = wrapped((int)floor(y), image->height, wrap[1]);
    return column < 0 || row < 0 ? BORDER : image->at[row][column];
}

static double bilinear(const level *image, const char *const wrap[2], double u, double v) {
    const double x = u * image->width - 0.5, y = v * image->height - 0.5;
    const double right = x - floor(x), down = y - floor(y);
    return (1 - down) * ((1 - right) * texel(image, wrap, x, y) + right * texel(image, wrap, x + 1, y)) +
           down * ((1 - right) * texel(image, wrap, x, y + 1) + right * texel(image, wrap, x + 1, y + 1));
}

static const char *const REPEAT[2] = {"repeat", "repeat"};

/* A picture of 32 x 32 whose texture coordinates run from -1 to 1, times `u_scale` and `v_scale`. */
static frame render_square(const char *filter, const char *const wrap[2], double u_scale, double v_scale) {
    return render("%s, 'nodes': [{'mesh': 'square', 'material': 'it', 'scale': 32}],"
                  "'meshes': {'square': {'positions': [[0, 0, 0], [0, -1, 0], [1, 0, 0], [1, -1, 0]],"
                  "                      'uvs': [[-1, -1], [-1, 1], [1, -1], [1, 1]], 'topology': 'strip'}},"
                  "'materials': {'it': {'type': 'unlit', 'uv_scale': [%.17g, %.17g], 'texture':"
                  "  {'file': 'noise.png', 'filter': '%s', 'wrap': ['%s', '%s'], 'border': [%g, 0, 0]}}}",
                  pixel_view(32, 32, "'msaa': 4"), u_scale, v_scale, filter, wrap[0], wrap[1], BORDER);
}

static double coordinate(int pixel, double scale) {
    return ((pixel + 0.5) / 16 - 1) * scale;
}

static void each_filter_works_with_each_pair_of_wrap_modes(void **state) {
    (void)state;
    static const char *const MODES[] = {"repeat", "clamp", "mirror", "border"};
    const level image = write_noise(5, 3);
    for (int pair = 0; pair < 16; pair++) {
        const char *const wrap[2] = {MODES[pair / 4], MODES[pair % 4]};
        const frame nearest = render_square("nearest", wrap, 2.7, 3.1);
        const frame smooth = render_square("bilinear", wrap, 2.7, 3.1);
        const frame magnified = render_square("trilinear", wrap, 2.7, 3.1);
        FOR_EACH_PIXEL (x, y, nearest) {
            const double u = coordinate(x, 2.7), v = coordinate(y, 3.1);
            assert_near(AT(nearest, hdr, x, y)[0], texel(&image, wrap, 5 * u, 3 * v), STORAGE);
            assert_near(AT(smooth, hdr, x, y)[0], bilinear(&image, wrap, u, v), STORAGE + 5e-4);
            assert_near(AT(magnified, hdr, x, y)[0], bilinear(&image, wrap, u, v), STORAGE + 5e-4);
        }
    }
}

static void each_mip_level_is_the_mean_of_what_it_covers(void **state) {
    (void)state;
    static const int SIZES[][2] = {{32, 32}, {32, 4}, {31, 21}, {5, 24}, {1, 7}};
    for (size_t i = 0; i < TSR_COUNT_OF(SIZES); i++) {
        level image = write_noise(SIZES[i][0], SIZES[i][1]);
        /* At level n, a step of one pixel crosses 2^n texels of the image. The last levels lie past the
         * chain. */
        for (int n = 0; n < 8; n++, image = halve(&image)) {
            const double u_scale = ldexp(16, n) / SIZES[i][0], v_scale = 0.7 * ldexp(16, n) / SIZES[i][1];
            const frame picture = render_square("trilinear", REPEAT, u_scale, v_scale);
            FOR_EACH_PIXEL (x, y, picture)
                assert_near(AT(picture, hdr, x, y)[0],
                            bilinear(&image, REPEAT, coordinate(x, u_scale), coordinate(y, v_scale)),
                            STORAGE + 5e-4);
        }
    }
}

static void only_trilinear_mixes_in_smaller_levels(void **state) {
    (void)state;
    const level image = write_noise(32, 32), half = halve(&image), quarter = halve(&half);
    for (int tenths = 1; tenths < 10; tenths++) {
        const double scale = exp2(1 + tenths / 10.0) / 2;
        const frame mixed = render_square("trilinear", REPEAT, 0.3, scale);
        const frame sharp = render_square("bilinear", REPEAT, 0.3, scale);
        FOR_EACH_PIXEL (x, y, mixed) {
            const double u = coordinate(x, 0.3), v = coordinate(y, scale);
            const double finer = bilinear(&half, REPEAT, u, v),
                         change = bilinear(&quarter, REPEAT, u, v) - finer;
            /* As in Vulkan, the level of detail is approximate: here to 0.05 of a level. */
            assert_near(AT(mixed, hdr, x, y)[0], finer + change * tenths / 10,
                        0.05 * fabs(change) + STORAGE + 5e-4);
            assert_near(AT(sharp, hdr, x, y)[0], bilinear(&image, REPEAT, u, v), STORAGE + 5e-4);
        }
    }
}

static frame render_ground(eye from, const char *material) {
    return render("'output': {'width': 70, 'height': 40}, %s, 'meshes': {'plane': {'shape': 'plane'}},"
                  "'materials': {'it': {'type': 'unlit', %s}},"
                  "'nodes': [{'mesh': 'plane', 'material': 'it', 'scale': 40}]",
                  camera_at(from), material);
}

static void coordinates_are_interpolated_in_perspective(void **state) {
    (void)state;
    const level image = write_noise(8, 8);
    const eye from = {tsr_v3(1, 2, 3), tsr_v3(0, 0, 0), 40};
    const frame picture =
        render_ground(from, "'texture': {'file': 'noise.png', 'filter': 'bilinear'}, 'uv_scale': 8");
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 point = ground_point(from, picture, x, y);
        assert_near(AT(picture, hdr, x, y)[0], bilinear(&image, REPEAT, point.x / 5, point.z / 5),
                    STORAGE + 1e-3);
    }
}

static void a_distant_chequerboard_is_half_as_bright_in_linear_light(void **state) {
    (void)state;
    write_texture("chequer.png", 2, 2, (uint32_t[]){0xffffffff, 0, 0, 0xffffffff});
    const frame picture = render_ground((eye){tsr_v3(1, 2, 3), tsr_v3(0, 0, 0), 40},
                                        "'texture': 'chequer.png', 'uv_scale': 2000");
    /* The black texels are transparent too, which an opaque material ignores. */
    FOR_EACH_PIXEL (x, y, picture)
        assert_pixel(AT(picture, pixels, x, y), 188, 188, 188, 255);
}

static void every_code_of_every_channel_comes_back(void **state) {
    (void)state;
    uint8_t texels[256][4];
    for (int i = 0; i < 256; i++)
        memcpy(texels[i], (uint8_t[]){(uint8_t)i, (uint8_t)(7 * i + 3), (uint8_t)(255 - i), 255}, 4);
    write_texture("codes.png", 32, 8, texels);
    const frame picture = render("%s, 'meshes': {" SHAPES "}, 'nodes': [%s],"
                                 "'materials': {'it': {'type': 'unlit', 'texture': 'codes.png'}}",
                                 pixel_view(32, 8, "'msaa': 1"), card("it", 0, 0, 32, 8, 0));
    assert_memory_equal(picture.pixels, texels, sizeof texels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_works_with_each_pair_of_wrap_modes),
        cmocka_unit_test(each_mip_level_is_the_mean_of_what_it_covers),
        cmocka_unit_test(every_code_of_every_channel_comes_back),
        cmocka_unit_test(only_trilinear_mixes_in_smaller_levels),
        cmocka_unit_test(coordinates_are_interpolated_in_perspective),
        cmocka_unit_test(a_distant_chequerboard_is_half_as_bright_in_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
