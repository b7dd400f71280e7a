/* A photographer's studio around the camera: a grey room that is lighter above, and four soft boxes. */
#include "baked/makers.h"
#include "base/maths.h"
#include "image/panorama.h"

enum { WIDTH = 256, HEIGHT = WIDTH / 2 };

/* Half sizes are tangents, as seen from the subject. */
static const struct soft_box {
    tsr_vec3 toward;
    double half_width, half_height, radiance;
} BOXES[] = {
    {{{-0.6, 0.6, 0.6}}, 0.42, 0.32, 2.6},  /* around the key light */
    {{{0.9, 0.05, 0.45}}, 0.16, 0.55, 1.2}, /* fill */
    {{{0.5, 0.55, -0.7}}, 0.55, 0.2, 2.6},  /* rim */
    {{{-0.9, 0.1, -0.5}}, 0.1, 0.5, 2},
};

static double smooth_step(double from, double to, double x) {
    const double t = TSR_CLAMP((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static double box_radiance(const struct soft_box *box, tsr_vec3 direction) {
    const double feather = 0.05;
    const tsr_vec3 forward = tsr_v3_unit(box->toward),
                   right = tsr_v3_unit(tsr_v3_cross(forward, tsr_v3(0, 1, 0)));
    const double depth = tsr_v3_dot(direction, forward);
    if (depth <= 0) return 0;
    const double x = fabs(tsr_v3_dot(direction, right)) / depth,
                 y = fabs(tsr_v3_dot(direction, tsr_v3_cross(right, forward))) / depth;
    return box->radiance * smooth_step(feather, -feather, x - box->half_width) *
           smooth_step(feather, -feather, y - box->half_height);
}

/* The glow behind the camera is what a flat metal face that looks at it shows. */
static double room_radiance(tsr_vec3 direction) {
    return 0.06 + 0.05 * smooth_step(-0.45, -0.15, direction.y) + 0.12 * smooth_step(-0.2, 1, direction.y) +
           0.15 * smooth_step(0.4, 1, direction.z);
}

tsr_hdr_levels *tsr_make_studio_panorama(void) {
    tsr_hdr_levels *panorama = tsr_panorama_create(WIDTH, HEIGHT);
    for (int i = 0; panorama && i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const tsr_vec3 direction = tsr_panorama_direction((x + 0.5) / WIDTH, (y + 0.5) / HEIGHT);
        double radiance = room_radiance(direction);
        for (size_t box = 0; box < TSR_COUNT_OF(BOXES); box++)
            radiance += box_radiance(&BOXES[box], direction);
        panorama->texels[tsr_hdr_row(panorama, 0, y) + (size_t)x] =
            (quad){(float)radiance, (float)radiance, (float)radiance, 1};
    }
    if (!panorama || tsr_panorama_blur(panorama)) return panorama;
    tsr_free(panorama);
    return NULL;
}
