/* Rendering scenes written in a test, where ' stands for ". All that these functions return lasts
 * until the program ends. */
#ifndef TESTS_SUPPORT_FRAMES_H
#define TESTS_SUPPORT_FRAMES_H

#include "render/renderer.h"
#include "support/loading.h"

#include <stdlib.h>

/* Every target of one pass. All but `pixels` are larger than the picture when it is supersampled. */
typedef struct frame {
    int width, height;
    size_t pixel_count, point_count;
    uint8_t (*pixels)[4];
    float (*hdr)[4];
    float *distances;
    int *nodes; /* counted from 0 in the order of the scene; TSR_NONE for the background */
} frame;

#define FOR_EACH_PIXEL(x, y, picture)                                                                        \
    for (int(y) = 0; (y) < (picture).height; (y)++)                                                          \
        for (int(x) = 0; (x) < (picture).width; (x)++)

/* The item for one pixel in one of a frame's buffers. */
#define AT(picture, buffer, x, y) ((picture).buffer[(y) * (picture).width + (x)])

#define assert_pixel(actual, ...) assert_memory_equal(actual, ((uint8_t[4]){__VA_ARGS__}), 4)

/* Linear red, green and blue, each within `tolerance` times the greater of 1 and its expected value. */
#define assert_color(actual, expected, tolerance) check_color(actual, expected, tolerance, __FILE__, __LINE__)
void check_color(const float actual[3], tsr_vec3 expected, double tolerance, const char *file, int line);

/* Meshes for most scenes: "card" is the square from (0, 0) to (1, -1), facing +Z, with an upright image. */
#define SHAPES                                                                                               \
    "'plane': {'shape': 'plane'}, 'box': {'shape': 'box'}, 'ball': {'shape': 'sphere'},"                     \
    "'card': {'positions': [[0, 0, 0], [0, -1, 0], [1, 0, 0], [1, -1, 0]], 'topology': 'strip',"             \
    "         'uvs': [[0, 0], [0, 1], [1, 0], [1, 1]]}"

/* Formats as printf does. */
const char *text(const char *format, ...) TSR_PRINTF(1);

/* `list` and `item` with a comma between them, unless `list` is empty. */
const char *append(const char *list, const char *item);

const char *vector(tsr_vec3 v);

/* "output" and "cameras" that show the point (x, -y, 0) at pixel position (x, y), from z = 100. */
const char *pixel_view(int width, int height, const char *more_output);

/* A node that shows "card" on a rectangle of such a view. */
const char *card(const char *material, double x, double y, double width, double height, double z);

/* Writes an image in the folder where scenes find their files. */
void write_texture(const char *name, int width, int height, const void *rgba);

/* The first frame of a scene, given without its outer braces. */
frame render(const char *format, ...) TSR_PRINTF(1);

/* For tests that choose the frame or the options, or that change a pass before it runs. */
tsr_renderer *open_scene(const char *members, const tsr_render_options *options);
tsr_pass begin_frame(tsr_renderer *renderer, int number);
frame run_pass(tsr_renderer *renderer, tsr_pass pass);
frame render_frame(tsr_renderer *renderer, int number);
void close_scene(tsr_renderer *renderer);

/* The greatest difference between two pictures in any channel of any pixel. */
int code_difference(frame a, frame b);

/* IEC 61966-2-1, worked out with libm rather than with the library. */
double linear_from_code(double code);
double code_from_linear(double linear);

/* A perspective camera with +Y up, and where it looks, from the scene format's own definitions. */
typedef struct eye {
    tsr_vec3 position, target;
    double fov;
} eye;

const char *camera_at(eye from);

/* The ray through a pixel's centre, scaled to advance 1 along the line of sight. */
tsr_vec3 ray_through(eye from, frame picture, int x, int y);

/* Where that ray meets the plane y = 0. */
tsr_vec3 ground_point(eye from, frame picture, int x, int y);

#endif
