/* The diff command. */
#include "support/shell.h"

#include <png.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 100, HEIGHT = 50 };

#define GREY 0x808080ffu
#define MAGENTA 0xff00ffffu
#define CYAN 0x00ffffffu

typedef struct patch {
    int x, y, width, height;
    uint32_t color; /* 0xRRGGBBAA */
} patch;

static void write_png(const char *path, int width, uint32_t format, const void *pixels) {
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = (uint32_t)width, .height = HEIGHT, .format = format};
    assert_true(png_image_write_to_file(&png, path, false, pixels, 0, NULL));
}

/* An RGBA picture of one colour, with patches over it. */
#define paint(path, ground, ...) paint_patches(path, ground, (const patch[]){__VA_ARGS__, {0}})

static void paint_patches(const char *path, uint32_t ground, const patch *patches) {
    uint32_t pixels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            uint32_t color = ground;
            for (const patch *p = patches; p->width; p++)
                if (x >= p->x && x < p->x + p->width && y >= p->y && y < p->y + p->height) color = p->color;
            pixels[y][x] = __builtin_bswap32(color);
        }
    write_png(path, WIDTH, PNG_FORMAT_RGBA, pixels);
}

/* b.png differs from a.png by 2 in 40 pixels, and by 30 in 10. */
static void paint_pair(void) {
    paint("a.png", GREY, {0});
    paint("b.png", GREY, {10, 10, 10, 4, 0x828080ff}, {95, 48, 5, 2, 0x808062ff});
}

static size_t count_color(const tsr_image *image, uint32_t color) {
    size_t count = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            count += pixel_at(image, x, y) == color;
    return count;
}

static void one_level_of_any_channel_differs(void **state) {
    (void)state;
    paint("a.png", GREY, {0});
    assert_string_equal(run(0, "tessera diff a.png a.png").out, "same: no pixel differs\n");
    for (int shift = 0; shift < 32; shift += 8) {
        paint("b.png", GREY, {99, 49, 1, 1, GREY - (1u << shift)});
        assert_contains(run(1, "tessera diff a.png b.png").out, "different: 1 pixel differs, by up to 1/255");
    }
}

static void color_under_alpha_0_is_ignored(void **state) {
    (void)state;
    paint("a.png", GREY, {0, 0, 9, 9, 0xff000000}, {50, 0, 1, 1, 0xff000001});
    paint("b.png", GREY, {0, 0, 9, 9, 0x00ff0000}, {50, 0, 1, 1, 0xff000001});
    paint("c.png", GREY, {0, 0, 9, 9, 0xff000000}, {50, 0, 1, 1, 0x00ff0001});
    run(0, "tessera diff a.png b.png");
    assert_contains(run(1, "tessera diff a.png c.png").out, "1 pixel differs");
}

static void only_the_pixels_count(void **state) {
    (void)state;
    paint("a.png", GREY, {8, 8, 8, 8, 0xffffffff});
    run(0,
        "for format in rgb24 gray ya8; do"
        " ffmpeg -v error -y -i a.png -sws_flags accurate_rnd+bitexact -pix_fmt $format b.png; tessera diff a.png b.png; done;"
        "ffmpeg -v error -i a.png -lossless 1 b.webp; tessera diff a.png b.webp;"
        "ffmpeg -v error -i a.png -q:v 1 b.jpg; mv b.jpg misnamed.png; tessera diff a.png misnamed.png --max-difference 1");
}

static void deep_files_are_compared_at_16_bits(void **state) {
    (void)state;
    uint16_t pixels[HEIGHT * WIDTH];
    memset(pixels, 0x80, sizeof pixels);
    write_png("a.png", WIDTH, PNG_FORMAT_LINEAR_Y, pixels);
    pixels[7]++;
    write_png("b.png", WIDTH, PNG_FORMAT_LINEAR_Y, pixels);
    assert_string_equal(run(1, "tessera diff a.png b.png").out,
                        "different: 1 pixel differs, by up to 1/255; PSNR 133.32 dB; at 16 bits\n");
    paint("shallow.png", GREY, {0});
    run(0, "tessera diff shallow.png b.png");
}

static void pngsuite_is_read_at_its_depth(void **state) {
    (void)state;
    char command[1024];
    snprintf(
        command, sizeof command,
        "ln -s '%s' png; for name in basi0g16 basi4a16; do tessera diff png/$name.png png/${name/i/n}.png; done;"
        "tessera diff png/ png/ --ignore-rect 0,0,1,1",
        corpus_path("png"));
    assert_contains(run(0, command).out, "same: no pixel differs; at 16 bits\n");
}

static void json_has_the_numbers(void **state) {
    (void)state;
    paint_pair();
    /* 10 log10(255^2 * 15000 / (40 * 2^2 + 10 * 30^2)) is 50.2728. */
    assert_string_equal(run(1, "tessera diff a.png b.png --json | jq -c '[.status, .differing_pixels,"
                               " .max_difference, (.psnr * 1000 | floor), has(\"flip_mean\")]'")
                            .out,
                        "[\"different\",50,30,50272,false]\n");
    assert_string_equal(run(0, "tessera diff a.png a.png --json --metric flip --metric ssim |"
                               " jq -c '[.status, .differing_pixels, .psnr, .ssim, .flip_mean]'")
                            .out,
                        "[\"same\",0,null,1,0]\n");
}

static void tolerances_hold_up_to_their_limits(void **state) {
    (void)state;
    static const struct {
        const char *passes, *fails;
    } CASES[] = {
        {"--max-difference 30", "--max-difference 29"},
        {"--max-pixels 50", "--max-pixels 49"},
        {"--max-percent 1", "--max-percent 0.99%"},
        {"--max-difference 2 --max-pixels 10", "--max-difference 1 --max-pixels 10"},
        {"--min-psnr 50.27", "--min-psnr 50.28"},
        {"--min-ssim 0.99", "--min-ssim 0.99999"},
        {"--max-flip 0.01", "--max-flip 0.0001"},
        {"--min-psnr 40 --max-pixels 50", "--min-psnr 60 --max-pixels 50"},
        {"--min-psnr 40 --max-difference 30", "--min-psnr 40 --max-difference 2"},
        {"--ignore-rect 10,10,10,4 --ignore-rect 95,48,99,99",
         "--ignore-rect 10,10,9,4 --ignore-rect 95,48,5,2"},
        {"--ignore-mask mask.png --max-difference 2", "--ignore-mask mask.png"},
    };
    paint_pair();
    paint("mask.png", 0x000000ff, {95, 48, 5, 2, 0xffffffff}, {10, 10, 10, 4, 0xffffff00});
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        for (int status = 0; status < 2; status++) {
            char command[128];
            snprintf(command, sizeof command, "tessera diff a.png b.png %s",
                     status ? CASES[i].fails : CASES[i].passes);
            run(status, command);
        }
}

static void smoothed_edges_can_be_ignored_but_not_moved_ones(void **state) {
    (void)state;
    const patch white = {50, 0, 50, HEIGHT, 0xffffffff};
    paint("a.png", 0x000000ff, white);
    paint("smooth.png", 0x000000ff, white, {49, 0, 1, HEIGHT, GREY});
    paint("moved.png", 0x000000ff, white, {48, 0, 2, HEIGHT, 0xffffffff});
    paint("speck.png", 0x000000ff, white, {20, 20, 1, 1, GREY});
    run(1, "tessera diff a.png smooth.png");
    assert_contains(run(0, "tessera diff a.png smooth.png --ignore-antialiasing").out, "50 anti-aliased");
    assert_contains(run(1, "tessera diff a.png moved.png --ignore-antialiasing").out, "100 pixels differ");
    assert_contains(run(1, "tessera diff a.png speck.png --ignore-antialiasing").out, "1 pixel differs");
}

static void different_sizes_never_pass(void **state) {
    (void)state;
    run(0, "tessera render still.json -o a.png; tessera render still.json --size 16x32 -o b.png");
    assert_string_equal(run(1, "tessera diff a.png b.png --max-percent 100 --metric flip -o d.png").out,
                        "different: the sizes are 32x16 and 16x32\n");
    assert_int_equal(read_picture("d.png")->width, 32);
    assert_int_equal(read_picture("d.png")->height, 32);
    assert_string_equal(run(1, "tessera diff a.png b.png --json | jq -c '[.size_a, .size_b]'").out,
                        "[[32,16],[16,32]]\n");
}

static void image_shows_a_lone_pixel_and_a_faint_shift(void **state) {
    (void)state;
    paint("a.png", GREY, {0});
    paint("one.png", GREY, {50, 25, 1, 1, 0x818080ff});
    paint("faint.png", 0x818181ff, {0});
    paint("both.png", 0x818181ff, {50, 25, 1, 1, 0x000000ff});
    run(0, "for name in one faint both; do tessera diff a.png $name.png -o d-$name.png || true; done");
    const tsr_image *one = read_picture("d-one.png");
    assert_int_equal(count_color(one, MAGENTA), 1);
    assert_int_equal(pixel_at(one, 50, 25), MAGENTA);
    const size_t outline = count_color(one, CYAN);
    assert_in_range(outline, 40, 60);
    assert_int_equal(count_color(read_picture("d-faint.png"), MAGENTA), WIDTH * HEIGHT);
    assert_int_equal(count_color(read_picture("d-both.png"), CYAN), outline);
}

static void folders_are_paired_by_name(void **state) {
    (void)state;
    paint_pair();
    run(0,
        "mkdir -p x/sub y/sub; for name in x/{same,sub/changed,old,.hidden} y/{same,new}; do cp a.png $name.png; done;"
        "cp b.png y/sub/changed.png; touch x/notes.txt");
    assert_string_equal(run(1, "tessera diff x y -o diffs").out,
                        "new.png: only in y\n"
                        "old.png: only in x\n"
                        "sub/changed.png: different: 50 pixels differ, by up to 30/255; PSNR 50.27 dB\n"
                        "1 same, 1 different, 1 only in x, 1 only in y\n");
    assert_files("diffs", "sub/changed.png ");
    assert_string_equal(run(1, "tessera diff x y --json | jq -c '[.files[].status]'").out,
                        "[\"only_in_b\",\"only_in_a\",\"same\",\"different\"]\n");
    run(0, "rm x/old.png y/new.png; tessera diff x y --max-pixels 50");
}

static void damaged_file_fails_alone_even_if_both_have_it(void **state) {
    (void)state;
    paint_pair();
    const outcome result =
        run(2, "mkdir x; head -c 90 a.png > x/cut.png; cp a.png x; cp -r x y; tessera diff x y");
    assert_contains(result.err, "x/cut.png: bad PNG image: the file is cut short");
    assert_contains(result.out, "1 same, 1 not compared");
}

static void mistakes_are_named_and_change_nothing(void **state) {
    (void)state;
    static const struct {
        const char *words, *message;
    } CASES[] = {
        {"a.png", "needs two images or two folders"},
        {"a.png b.png d.png", "a diff image is named with -o"},
        {"a.png gone.png", "gone.png: cannot read"},
        {"a.png still.json", "still.json: not a PNG, JPEG, WebP, BMP or TGA image"},
        {"a.png lfs.png", "lfs.png: a Git LFS pointer"},
        {"a.png x", "x is a folder, but a.png is not"},
        {"empty empty", "nothing to compare"},
        {"a.png b.png -o ./b.png", "will not overwrite ./b.png"},
        {"a.png b.png --ignore-mask x/a.png -o x/a.png", "will not overwrite x/a.png"},
        {"a.png b.png -o d.jpg", "cannot end in .jpg"},
        {"x x -o x/diffs", "cannot go in a folder that is compared"},
        {"a.png b.png --ignore-mask still.png", "the mask is 32x16, but the pictures are 100x50"},
        {"a.png b.png --max-difference 0.1", "expected a whole number from 0 to 255"},
        {"a.png b.png --max-pixels 1%", "use --max-percent"},
        {"a.png b.png --min-ssim nan", "expected a number from 0 to 1"},
        {"a.png b.png --ignore-rect 1,2,3", "expected X,Y,WIDTH,HEIGHT"},
    };
    paint_pair();
    run(0, "mkdir x empty; cp a.png x; echo 'version https://git-lfs.github.com/spec/v1' > lfs.png;"
           "tessera render still.json -o .; cksum *.* x/* > .sums");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char command[128];
        snprintf(command, sizeof command, "tessera diff %s", CASES[i].words);
        assert_contains(run(2, command).err, CASES[i].message);
    }
    run(0, "cksum *.* x/* | cmp .sums");
}

static void images_may_come_from_pipes(void **state) {
    (void)state;
    paint_pair();
    assert_contains(run(1, "cat a.png | tessera diff - <(sleep 0.1; cat b.png)").out, "50 pixels differ");
    assert_contains(run(2, "tessera diff - b.png -o a.png < a.png").err, "will not overwrite a.png");
    assert_contains(run(2, "mkfifo idle; tessera diff idle a.png").err, "idle: the image file is empty");
}

static void folders_do_not_pass_on_formats_that_cannot_be_read(void **state) {
    (void)state;
    run(0, "tessera render still.json -o x/; tessera render spin.json -o x/a.gif; cp -r x y");
    assert_string_equal(run(0, "tessera diff x y").out, "2 same\n");
    assert_contains(run(2, "tessera render spin.json --msaa 1 -o y/a.gif; tessera diff x y").err,
                    "x/a.gif and y/a.gif are not the same file");
    run(1, "rm y/a.gif; tessera diff x y");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(one_level_of_any_channel_differs),
        shell_test(color_under_alpha_0_is_ignored),
        shell_test(only_the_pixels_count),
        shell_test(deep_files_are_compared_at_16_bits),
        shell_test(pngsuite_is_read_at_its_depth),
        shell_test(json_has_the_numbers),
        shell_test(tolerances_hold_up_to_their_limits),
        shell_test(smoothed_edges_can_be_ignored_but_not_moved_ones),
        shell_test(different_sizes_never_pass),
        shell_test(image_shows_a_lone_pixel_and_a_faint_shift),
        shell_test(folders_are_paired_by_name),
        shell_test(damaged_file_fails_alone_even_if_both_have_it),
        shell_test(mistakes_are_named_and_change_nothing),
        shell_test(images_may_come_from_pipes),
        shell_test(folders_do_not_pass_on_formats_that_cannot_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
