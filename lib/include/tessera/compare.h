/* Comparing two pictures. Alpha counts, but colour under alpha 0 does not. The results are the
 * same for any thread count and instruction set. Safe to call from several threads. */
#ifndef TESSERA_COMPARE_H
#define TESSERA_COMPARE_H

#include <tessera/render.h>
#include <tessera/tolerance.h>

typedef struct tsr_compare_options {
    tsr_tolerance tolerance;
    bool wants_ssim, wants_flip; /* each is also measured if the tolerance limits it */
    tsr_render_options work;
} tsr_compare_options;

/* Exact, on every core. */
tsr_compare_options tsr_compare_defaults(void);

/* Why a comparison fails. */
enum {
    TSR_FAILS_SIZE = 1 << 0,
    TSR_FAILS_PIXELS = 1 << 1, /* too many differ */
    TSR_FAILS_PSNR = 1 << 2,
    TSR_FAILS_SSIM = 1 << 3,
    TSR_FAILS_FLIP = 1 << 4,
    TSR_FAILS_LENGTH = 1 << 5, /* of an animation */
};

/* Pictures of different sizes are laid with their top left corners together, and a pixel that
 * only one of them has differs. */
typedef struct tsr_comparison {
    unsigned failures; /* TSR_FAILS_ flags; 0 if the picture passes */
    int width, height, expected_width, expected_height;
    int bits;               /* per channel, as compared: 8 or 16 */
    size_t compared_pixels; /* all but the ignored */
    size_t differing_pixels, tolerated_pixels, antialiased_pixels, ignored_pixels;
    int max_difference; /* in one channel, from 0 to 255; at 16 bits, rounded up */
    /* NaN if not measured, as when the sizes differ. PSNR is infinite if nothing has changed. */
    double psnr, ssim, flip_mean;
    /* All 0 unless a file is animated. The measures above are then those of the worst frame. */
    int frames, expected_frames, bad_frames, first_bad_frame, worst_frame;
} tsr_comparison;

typedef enum tsr_pixel_state {
    TSR_PIXEL_SAME,
    TSR_PIXEL_TOLERATED, /* changed by no more than max_difference */
    TSR_PIXEL_DIFFERENT,
    TSR_PIXEL_ANTIALIASED,
    TSR_PIXEL_IGNORED,
    TSR_PIXEL_OUTSIDE, /* of at least one of the pictures */
} tsr_pixel_state;

/* What became of each pixel, in rows from the top, over the larger width and the larger height.
 * A map owns its arrays and keeps them from one comparison to the next. Zeroed, it is ready. */
typedef struct tsr_pixel_map {
    int width, height;
    uint8_t *states;      /* tsr_pixel_state */
    uint8_t *differences; /* as max_difference; 0 unless tolerated or different */
} tsr_pixel_map;

void tsr_pixel_map_free(tsr_pixel_map *map);

/* `map` may be NULL, which is faster for pictures that are the same. A difference is a result; the
 * call fails if the mask has another size than both pictures, or memory runs out. */
bool tsr_compare(const tsr_image *image, const tsr_image *expected, const tsr_compare_options *options,
                 tsr_comparison *result, tsr_pixel_map *map, tsr_error *err);

/* Draws the map in colour over a dim grey copy of `backdrop`, either of the pictures compared.
 * Resizes `drawing` as tsr_image_reserve() does. */
bool tsr_draw_differences(const tsr_pixel_map *map, const tsr_image *backdrop, tsr_image *drawing,
                          tsr_error *err);

#endif
