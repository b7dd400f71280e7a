/* What the tiles of one pass share. Plain data, read from every thread. */
#ifndef TSR_RASTER_JOB_H
#define TSR_RASTER_JOB_H

#include "raster/clip.h"

/* Pixels along a side of a tile, and of the blocks that a tile is made of. */
enum { TSR_TILE_SIZE = 64, TSR_BLOCK_SIZE = 8 };

/* In pixels. */
typedef struct tsr_rect {
    int x, y, width, height;
} tsr_rect;

typedef struct tsr_raster_job {
    tsr_view view;
    tsr_clip_space clip;
    int samples;        /* 1, 2, 4, 8 or 16 */
    float pixel_size;   /* how many of the view's pixels make one of the output, along a side */
    int texture_probes; /* the most that an anisotropic look-up takes; 0 or 1 for one */
    bool smooths_masks, smooths_highlights;
    bool omits_glass;
    int glass_layer; /* unless 0, what shows of it after all: the layer with this many in front of it */
    bool omits_water;
    bool draws_backs; /* of one-sided materials too */
    bool draws_all;   /* turns culling by bounds off, to show that it changes no pixel */
} tsr_raster_job;

#endif
