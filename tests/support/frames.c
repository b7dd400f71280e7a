#include "support/frames.h"

#include "base/maths.h"
#include "image/png_encode.h"

#include <stdio.h>

static tsr_arena kept;

void check_color(const float actual[3], tsr_vec3 expected, double tolerance, const char *file, int line) {
    for (int c = 0; c < 3; c++)
        check_near(actual[c], expected.at[c], tolerance * fmax(expected.at[c], 1), file, line);
}

static __attribute__((format(printf, 1, 0))) const char *text_from(const char *format, va_list arguments) {
    char *formatted;
    assert_true(vasprintf(&formatted, format, arguments) >= 0);
    const char *result = tsr_arena_text(&kept, formatted);
    free(formatted);
    return result;
}

const char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *result = text_from(format, arguments);
    va_end(arguments);
    return result;
}

const char *append(const char *list, const char *item) {
    return *list ? text("%s, %s", list, item) : item;
}

const char *vector(tsr_vec3 v) {
    return text("[%.17g, %.17g, %.17g]", v.x, v.y, v.z);
}

const char *pixel_view(int width, int height, const char *more_output) {
    return text("'output': {'width': %d, 'height': %d, %s},"
                "'cameras': {'main': {'type': 'orthographic', 'height': %d, 'position': %s, 'target': %s}}",
                width, height, more_output, height, vector(tsr_v3(width / 2.0, -height / 2.0, 100)),
                vector(tsr_v3(width / 2.0, -height / 2.0, 0)));
}

const char *card(const char *material, double x, double y, double width, double height, double z) {
    return text("{'mesh': 'card', 'material': '%s', 'translation': %s, 'scale': %s}", material,
                vector(tsr_v3(x, -y, z)), vector(tsr_v3(width, height, 1)));
}

void write_texture(const char *name, int width, int height, const void *rgba) {
    tsr_png_encoder encoder = {0};
    tsr_bytes file;
    tsr_error err;
    assert_true(tsr_png_encode(&encoder, &(tsr_image){width, height, (uint8_t *)rgba}, 1, &file, &err));
    scratch_file(name, file.data, file.size);
    tsr_png_encoder_free(&encoder);
}

tsr_renderer *open_scene(const char *members, const tsr_render_options *options) {
    /* Test programs run side by side, and their pictures are small. */
    const tsr_render_options usual = {.threads = 1, .isa = tsr_render_defaults().isa};
    tsr_error err;
    tsr_renderer *renderer =
        tsr_renderer_create(good_scene(text("{%s}", members)), options ? options : &usual, &err);
    if (!renderer) fail_msg("%s", err.message);
    return renderer;
}

void close_scene(tsr_renderer *renderer) {
    tsr_scene *scene = (tsr_scene *)renderer->scene;
    tsr_renderer_free(renderer);
    tsr_scene_free(scene);
}

tsr_pass begin_frame(tsr_renderer *renderer, int number) {
    tsr_pass pass;
    tsr_error err;
    if (!tsr_renderer_begin_frame(renderer, number, &pass, &err)) fail_msg("%s", err.message);
    return pass;
}

/* A block of its own, so that a sanitizer sees a write past its end. */
static void *buffer(size_t count, size_t item_size) {
    void *items = tsr_arena_adopt(&kept, tsr_alloc(count, item_size));
    assert_non_null(items);
    return memset(items, 0xA5, count * item_size);
}

frame run_pass(tsr_renderer *renderer, tsr_pass pass) {
    frame result = {.width = pass.output->width, .height = pass.output->height};
    result.pixel_count = (size_t)result.width * (size_t)result.height;
    result.point_count = (size_t)pass.raster.view.width * (size_t)pass.raster.view.height;
    result.pixels = buffer(result.pixel_count, sizeof *result.pixels);
    result.hdr = buffer(result.point_count, sizeof *result.hdr);
    result.distances = buffer(result.point_count, sizeof *result.distances);
    result.nodes = buffer(result.point_count, sizeof *result.nodes);
    const tsr_draw **draws = tsr_alloc_zeroed(result.point_count, sizeof *draws);
    pass.target = (tsr_target){result.distances, draws, result.hdr, (uint8_t *)result.pixels};
    tsr_error err;
    if (!tsr_pass_run(&pass, renderer->workers, &err)) fail_msg("%s", err.message);
    for (size_t i = 0; i < result.point_count; i++)
        result.nodes[i] = draws[i] ? draws[i]->node : TSR_NONE;
    tsr_free((void *)draws);
    return result;
}

frame render_frame(tsr_renderer *renderer, int number) {
    return run_pass(renderer, begin_frame(renderer, number));
}

frame render(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tsr_renderer *renderer = open_scene(text_from(format, arguments), NULL);
    va_end(arguments);
    const frame result = render_frame(renderer, 0);
    close_scene(renderer);
    return result;
}

int code_difference(frame a, frame b) {
    assert_int_equal(a.pixel_count, b.pixel_count);
    int greatest = 0;
    for (size_t i = 0; i < a.pixel_count; i++)
        for (int c = 0; c < 4; c++)
            greatest = TSR_MAX(abs(a.pixels[i][c] - b.pixels[i][c]), greatest);
    return greatest;
}

double linear_from_code(double code) {
    const double encoded = code / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double code_from_linear(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

const char *camera_at(eye from) {
    return text("'cameras': {'main': {'position': %s, 'target': %s, 'fov': %g}}", vector(from.position),
                vector(from.target), from.fov);
}

tsr_vec3 ray_through(eye from, frame picture, int x, int y) {
    const tsr_vec3 forward = tsr_v3_unit(tsr_v3_sub(from.target, from.position));
    const tsr_vec3 right = tsr_v3_unit(tsr_v3_cross(forward, tsr_v3(0, 1, 0)));
    const tsr_vec3 down = tsr_v3_cross(forward, right);
    const double per_pixel = 2 * tan(from.fov * TSR_PI / 360) / picture.height;
    return tsr_v3_add(forward, tsr_v3_add(tsr_v3_scale(right, (x + 0.5 - picture.width / 2.0) * per_pixel),
                                          tsr_v3_scale(down, (y + 0.5 - picture.height / 2.0) * per_pixel)));
}

tsr_vec3 ground_point(eye from, frame picture, int x, int y) {
    const tsr_vec3 ray = ray_through(from, picture, x, y);
    return tsr_v3_add(from.position, tsr_v3_scale(ray, -from.position.y / ray.y));
}
