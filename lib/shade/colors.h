/* Kernel. The linear colour of each sample of a tile, premultiplied by its alpha. */
#ifndef TSR_SHADE_COLORS_H
#define TSR_SHADE_COLORS_H

#include "base/lane_maths.h"
#include "raster/tile.h"

typedef struct vrgba {
    vf channel[4];
} vrgba;

TSR_INLINE vf3 rgb_of(const vrgba *color) {
    return (vf3){color->channel[0], color->channel[1], color->channel[2]};
}

typedef enum tsr_stamp_state {
    STAMP_EMPTY,   /* all zero; nothing is stored */
    STAMP_UNIFORM, /* each pixel's samples are alike; only the first is stored */
    STAMP_SPLIT,
} tsr_stamp_state;

/* The padding keeps a stamp's samples out of each other's cache sets. */
typedef vrgba tsr_color_plane[TILE_STAMPS + 1];

typedef struct tsr_tile_colors {
    uint8_t states[TILE_STAMPS];
    tsr_color_plane samples[TSR_MAX_SAMPLES];
} tsr_tile_colors;

#endif
