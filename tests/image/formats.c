/* Each output format, read back by another program. */
#include "support/shell.h"

#include <string.h>

#define DECODE "ffmpeg -v error -xerror -y -i "
#define TO_RGBA " -vsync passthrough -f rawvideo -pix_fmt rgba "
#define SHADED SOURCE_FOLDER "/scenes/materials.json --supersample 1 --size 240x136 "
#define TURNING "--set animation.frames=9 --set animation.turntable.degrees=30 "
#define PROBE(entries) "ffprobe -v error -of csv=p=0 -show_entries " entries " "

/* Lays `count` frames of bare RGBA one below another. */
#define STACK(size, count)                                                                                   \
    "ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s " size " -i - -vf tile=1x" count " "

static void assert_pixel_near(uint32_t actual, uint32_t expected, int levels) {
    for (int shift = 0; shift < 32; shift += 8)
        assert_near(actual >> shift & 0xff, expected >> shift & 0xff, levels);
}

static void apng_is_lossless(void **state) {
    (void)state;
    /* Large enough for several strips. */
    run(0, "for background in '#204060' transparent; do for out in a.apng a.raw; do"
           " tessera render spin.json --size 401x303 --frames 1:7:2 --background $background -o $out; done;"
           "pngcheck a.apng;" DECODE "a.apng" TO_RGBA "- | cmp - a.raw; done");
    run(0,
        "tessera render still.json -o a.apng; tessera render still.json -o a.png; tessera diff a.apng a.png");
}

static void apng_loops_at_the_scene_s_rate(void **state) {
    (void)state;
    run(0, "tessera render spin.json --set animation.fps=12.5 --frames 0:11:4 -o a.apng");
    assert_string_equal(run(0, PROBE("packet=duration_time") "a.apng").out, "0.320000\n0.320000\n0.320000\n");
    assert_string_equal(run(0, DECODE "a.apng" TO_RGBA "- | wc -c").out, "6144\n");
    assert_string_equal(
        run(0, "ffmpeg -v error -ignore_loop 0 -i a.apng -frames:v 10" TO_RGBA "- | wc -c").out, "20480\n");
}

static void gif_keeps_a_few_colors_exactly(void **state) {
    (void)state;
    run(0,
        "for more in '' '--frames 3:4' '--frames 5' '--size 1x1' '--size 33x17' '--background transparent'; do"
        " for out in gif/ png/; do tessera render spin.json --msaa 1 $more --format ${out%/} -o $out; done;"
        " set -- png/spin/*; first=$(basename $1 .png); mkdir gif/spin;" DECODE
        "gif/spin.gif -vsync passthrough -start_number $first gif/spin/%04d.png;"
        " tessera diff gif/spin png/spin; rm -r gif png; done");
}

static void gif_is_near_a_shaded_scene(void **state) {
    (void)state;
    run(0,
        "tessera render " SHADED TURNING "-o a.gif;" DECODE "a.gif" TO_RGBA
        "- |" STACK("240x136", "9") "gif.png;"
                                    "tessera render " SHADED TURNING "--format raw -o - |" STACK(
                                        "240x136",
                                        "9") "true.png;"
                                             "tessera diff gif.png true.png --min-psnr 38 --max-flip 0.035");
    assert_null(strstr(run(0, "gifsicle --info a.gif").out, "local color table"));
}

static void gif_does_not_flicker(void **state) {
    (void)state;
    run(0, "tessera render " SHADED "--set animation.frames=3 -o a.gif;" DECODE
           "a.gif -vsync passthrough %d.png;"
           "tessera diff 1.png 2.png; tessera diff 1.png 3.png");
}

static void gif_loops_and_keeps_time(void **state) {
    (void)state;
    const char *delays = "gifsicle --info a.gif | grep -o 'delay.*' | tr -d 'delays\\n'";
    assert_contains(run(0, "tessera render spin.json --frames 0:5 -o a.gif; gifsicle --info a.gif").out,
                    "loop forever");
    assert_string_equal(run(0, delays).out, " 0.03 0.04 0.03 0.03 0.04 0.03");
    run(0, "tessera render spin.json --frames 0:2 --set animation.fps=120 -o a.gif");
    assert_string_equal(run(0, delays).out, " 0.02 0.02 0.02");
}

/* The box's green side faces the camera in the frames that are not previewed. */
static void gif_frame_with_unforeseen_colors_gets_them(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json --set 'materials.green={\"type\": \"unlit\", \"color\": \"#10e020\"}'"
        " --set 'nodes[0].children=[{\"mesh\": \"box\", \"material\": \"green\", \"scale\": 0.5,"
        " \"translation\": [0, 0, -0.5]}]' --set animation.frames=16 --set animation.turntable.degrees=2880"
        " -o a.gif;" DECODE "a.gif -vsync passthrough %d.png");
    assert_int_equal(pixel_at(read_picture("14.png"), 16, 8), 0x10e020ff);
    assert_int_equal(pixel_at(read_picture("14.png"), 0, 0), 0x204060ff);
    assert_int_equal(pixel_at(read_picture("15.png"), 16, 8), 0xff0000ff);
}

static void gif_may_show_nothing(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json --background transparent --set 'nodes[0].translation=[99, 0, 0]' -o a.gif;" DECODE
        "a.gif -vsync passthrough %d.png");
    assert_int_equal(pixel_at(read_picture("12.png"), 0, 0) & 0xff, 0);
}

static void y4m_has_its_tags(void **state) {
    (void)state;
    const char *tags = "tessera render spin.json --set animation.fps=29.97003 --format y4m -o - > a.y4m;" PROBE(
        "stream=width,height,pix_fmt,color_range,chroma_location,r_frame_rate,nb_read_frames") "-count_frames a.y4m";
    assert_string_equal(run(0, tags).out, "32,16,yuv420p,tv,center,30000/1001,12\n");
}

static void y4m_has_the_standard_s_values(void **state) {
    (void)state;
    const char *values =
        "for color in 000000 ffffff ff0000 00ff00 0000ff; do tessera render still.json --size 1x1"
        " --set materials.red.color=#$color --set nodes[0].scale=3 --format y4m -o - | tail -c 3;"
        " done | od -An -tu1 | tr -s ' '";
    assert_string_equal(run(0, values).out, " 16 128 128 235 128 128 81 90 240 145 54 34 41 240 110\n");
}

static void y4m_becomes_a_video_at_any_size(void **state) {
    (void)state;
    run(0, "for size in 64x32 65x32 64x33; do"
           " tessera render spin.json --size $size --format y4m -o - |" DECODE "- $size.mp4;" DECODE
           "$size.mp4 -frames:v 1 -pix_fmt rgb24 $size.png; done");
    const char *names[] = {"64x32.png", "65x32.png", "64x33.png"};
    for (size_t i = 0; i < 3; i++) {
        const tsr_image *picture = read_picture(names[i]);
        assert_pixel_near(pixel_at(picture, 2, 2), 0x204060ff, 5);
        assert_pixel_near(pixel_at(picture, 32, 16), 0xff0000ff, 5);
    }
}

static void y4m_is_near_a_shaded_scene(void **state) {
    (void)state;
    run(0, "near() { for out in a.y4m a.png; do tessera render " SHADED "--size $1 -o $out; done;" DECODE
           "a.y4m -sws_flags accurate_rnd+full_chroma_int b.png; tessera diff a.png b.png $2; };"
           "near 239x135 --max-difference=2; near 240x136 --min-psnr=35");
}

static void y4m_lays_transparency_over_black(void **state) {
    (void)state;
    run(0, "for background in transparent '#000000'; do mkdir $background;"
           " tessera render spin.json --background $background --format y4m -o - |" DECODE
           "- $background/%d.png;"
           " done; tessera diff transparent '#000000' --max-difference 2");
}

static void inputs_share_a_stream_only_if_it_stays_valid(void **state) {
    (void)state;
    assert_string_equal(
        run(0, "tessera render spin.json still.json --format y4m -o - |" DECODE "-" TO_RGBA "- | wc -c").out,
        "26624\n");
    assert_contains(
        run(2, "echo {} > big.json; tessera render still.json big.json --format y4m -o - > a").err,
        "big.json: its size or frame rate is not that of the input before it");
    const outcome refusal = run(2, "tessera render spin.json still.json --format gif -o -");
    assert_contains(refusal.err, "2 inputs cannot share one gif stream");
    assert_string_equal(refusal.out, "");
}

static void sheet_holds_the_frames_in_a_grid(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json --frames 0:9 --format sheet -o a.png; pngcheck a.png;"
        "tessera render spin.json --frames 0:9 -o a.apng;" DECODE "a.apng -vf tile=4x3:color=#204060 b.png;"
        "tessera diff a.png b.png");
    run(0,
        "tessera render spin.json --frames 0:9 --background transparent --format sheet; pngcheck out/spin.png");
    assert_int_equal(pixel_at(read_picture("out/spin.png"), 112, 40), 0);
    assert_int_equal(pixel_at(read_picture("out/spin.png"), 48, 40), 0xff0000ff);
}

/* The square covers columns 2103 to 2110: half of a pixel at each side, once the size is halved. */
static void large_sheet_shrinks_in_linear_light(void **state) {
    (void)state;
    run(0, "tessera render still.json --size 4214x16 --background '#000000' --format sheet -o black.png;"
           "tessera render still.json --size 4214x16 --background transparent --format sheet -o clear.png;"
           "tessera render still.json --size 4215x17 --format sheet -o odd.png");
    assert_int_equal(pixel_at(read_picture("black.png"), 1051, 4), 0xbc0000ff);
    assert_int_equal(pixel_at(read_picture("clear.png"), 1051, 4), 0xff000080);
    const tsr_image *odd = read_picture("odd.png");
    assert_int_equal(odd->width, 2108);
    assert_int_equal(odd->height, 9);
    assert_int_equal(pixel_at(odd, 2107, 8), 0x204060ff);
}

static void sheet_has_a_limit(void **state) {
    (void)state;
    assert_contains(run(2, "tessera render spin.json --set animation.frames=10001 --format sheet").err,
                    "a contact sheet holds at most 10000 frames");
    assert_files("out", "");
}

static void names_and_formats_go_together(void **state) {
    (void)state;
    run(0,
        "tessera render spin.json still.json --format gif; tessera render spin.json -o out/A.APNG;"
        "tessera render spin.json --frames 4:5 -o 'out/{frame}.gif'; tessera render spin.json --frames 5 -o 5.gif;"
        "cmp 5.gif out/0005.gif");
    assert_files("out", "0004.gif 0005.gif A.APNG spin.gif still.gif ");
    assert_contains(run(2, "tessera render spin.json --format gif -o a.png").err, "the output format is gif");
    run(0, "tessera render spin.json --format apng -o a.png; cmp a.png out/A.APNG");
}

static void bytes_do_not_depend_on_the_machine(void **state) {
    (void)state;
    run(0, "for format in apng gif y4m sheet; do for machine in '1 --isa generic' 2 7; do"
           " tessera render " SHADED TURNING "--size 96x54 --format $format --threads $machine -o - | cksum;"
           " done | uniq | [[ $(wc -l) == 1 ]]; done");
}

static void failed_write_leaves_the_old_file(void **state) {
    (void)state;
    run(0, "mkdir out; for name in spin.{apng,gif,y4m,png}; do echo old > out/$name; done");
    run(0,
        "ulimit -f 1; for format in apng gif y4m sheet; do"
        " tessera render spin.json --size 400x400 --format $format || echo $?; done | uniq -c | grep '4 2'");
    assert_string_equal(run(0, "cat out/*").out, "old\nold\nold\nold\n");
    assert_files("out", "spin.apng spin.gif spin.png spin.y4m ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(apng_is_lossless),
        shell_test(apng_loops_at_the_scene_s_rate),
        shell_test(gif_keeps_a_few_colors_exactly),
        shell_test(gif_is_near_a_shaded_scene),
        shell_test(gif_does_not_flicker),
        shell_test(gif_loops_and_keeps_time),
        shell_test(gif_frame_with_unforeseen_colors_gets_them),
        shell_test(gif_may_show_nothing),
        shell_test(y4m_has_its_tags),
        shell_test(y4m_has_the_standard_s_values),
        shell_test(y4m_becomes_a_video_at_any_size),
        shell_test(y4m_is_near_a_shaded_scene),
        shell_test(y4m_lays_transparency_over_black),
        shell_test(inputs_share_a_stream_only_if_it_stays_valid),
        shell_test(sheet_holds_the_frames_in_a_grid),
        shell_test(large_sheet_shrinks_in_linear_light),
        shell_test(sheet_has_a_limit),
        shell_test(names_and_formats_go_together),
        shell_test(bytes_do_not_depend_on_the_machine),
        shell_test(failed_write_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
