/* Prints the share of a frame's work that only one of two threads can do: serial code, and waiting for
 * the last tile. Run it on a quiet machine, with OMP_WAIT_POLICY=passive so that waiting uses no CPU time. */
#include <stdio.h>
#include <tessera/render.h>
#include <time.h>

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Frame 0 only fills caches. */
static bool print_share(tsr_renderer *renderer, int frames, tsr_image *image, tsr_error *err) {
    if (!tsr_render_frame(renderer, 0, image, err)) return false;
    double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int frame = 1; frame < frames; frame++)
        if (!tsr_render_frame(renderer, frame, image, err)) return false;
    cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
    wall = seconds(CLOCK_MONOTONIC) - wall;
    printf("%f\n", (2 * wall - cpu) / cpu);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: serial_share SCENE\n", stderr);
        return 2;
    }
    const tsr_load_options loading = tsr_load_defaults();
    const tsr_render_options options = {2, tsr_render_defaults().isa};
    tsr_error err;
    tsr_image image = {0};
    tsr_scene *scene = tsr_scene_load(argv[1], &loading, &err);
    tsr_renderer *renderer = scene ? tsr_renderer_create(scene, &options, &err) : NULL;
    const bool ok = renderer && print_share(renderer, tsr_scene_frame_count(scene), &image, &err);
    if (!ok) fprintf(stderr, "%s\n", err.message);
    tsr_image_free(&image);
    tsr_renderer_free(renderer);
    tsr_scene_free(scene);
    return ok ? 0 : 2;
}
