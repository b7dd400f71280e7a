#include "effects/prints.h"

#include "render/darkroom.h"

#include <stdio.h>

static tsr_arena kept;

frame print_frame(tsr_renderer *renderer, int number) {
    tsr_image image = {0};
    tsr_error err;
    if (!tsr_render_frame(renderer, number, &image, &err)) fail_msg("%s", err.message);
    const size_t count = (size_t)image.width * (size_t)image.height;
    const frame picture = {image.width,
                           image.height,
                           count,
                           count,
                           tsr_arena_adopt(&kept, image.pixels),
                           tsr_arena_alloc(&kept, count, sizeof *picture.hdr)};
    const tsr_print print = {.light = tsr_alloc(count, sizeof *print.light)};
    assert_true(tsr_print_frame(renderer, number, begin_frame(renderer, number), print, &err));
    for (size_t i = 0; i < count; i++)
        memcpy(picture.hdr[i], print.light[i], sizeof *print.light);
    tsr_free(print.light);
    return picture;
}

frame print_scene(int number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *members;
    const int length = vasprintf(&members, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    tsr_renderer *renderer = open_scene(members, NULL);
    free(members);
    const frame picture = print_frame(renderer, number);
    close_scene(renderer);
    return picture;
}

double total_light(frame picture, int channel) {
    double sum = 0;
    for (size_t i = 0; i < picture.pixel_count; i++)
        sum += picture.hdr[i][channel];
    return sum;
}

const char *refusal(const char *members) {
    tsr_error err;
    assert_null(try_scene(text("{%s}", members), NULL, &err));
    return text("%s", err.message);
}
