/* A drawn frame at the output's size, before it is exposed and encoded. Whole-frame effects work on it.
 *
 * The resolve tone-maps each sample before it averages them, which keeps a bright edge smooth. A blur needs
 * the light itself. So the film has both the mean light, and what the resolve would add to the result of
 * that. */
#ifndef TSR_POST_FILM_H
#define TSR_POST_FILM_H

#include "post/channels.h"
#include "raster/view.h"

/* Where a draw is a moment after the frame. */
typedef struct tsr_moved_draw {
    tsr_affine to_world;
    const float *positions; /* NULL if it stands still */
} tsr_moved_draw;

/* How the scene has moved by then. */
typedef struct tsr_frame_motion {
    const tsr_draw *draws;       /* of the frame's pose */
    const tsr_moved_draw *moved; /* for each of those */
    size_t count;
    double seconds;           /* of that moment */
    tsr_affine later_view;    /* from the world, in the units of the frame's view */
    float camera_shift[3][4]; /* from a point that stands still to how far it moves, both in view space */
    float later_zoom[2];
    bool camera_moves;
    float gain; /* from the view's pixels in that moment to half of a streak in the output's */
} tsr_frame_motion;

/* Depths that differ by more than this share are of different surfaces. */
#define TSR_DEPTH_GAP 0.01f

/* All but `light` may be empty, and are then neither written nor read. */
typedef struct tsr_film {
    tsr_channels light;     /* red, green, blue and alpha: linear and premultiplied, with no background */
    tsr_channels edges;     /* red, green and blue of that addition */
    tsr_channels sharpness; /* the share of `edges` that the blurs have left */
    tsr_channels depth;     /* of the nearest sample (larger is nearer), and the share of samples behind it */
    tsr_channels streaks;   /* x and y, in pixels, from a pixel to one end of its streak */
    tsr_channels spare;     /* like `light`, for a blur to write to */
    tsr_channels written;   /* a quarter as wide: for each vector of pixels, whether `spare` has it */
    float exposure;
    tsr_frame_motion motion; /* needed for `streaks` */
} tsr_film;

#endif
