/* A picture cut into blocks, row by row, for threads to share. */
#ifndef TSR_POST_BLOCKS_H
#define TSR_POST_BLOCKS_H

#include "base/maths.h"
#include "post/channels.h"
#include "raster/job.h"

typedef struct tsr_blocks {
    tsr_rect picture;
    int width, height; /* of a whole block */
    int across, count;
} tsr_blocks;

static inline tsr_blocks tsr_blocks_of(const tsr_channels *picture, int width, int height) {
    const int across = (picture->width + width - 1) / width;
    return (tsr_blocks){{0, 0, picture->width, picture->height},
                        width,
                        height,
                        across,
                        across * ((picture->height + height - 1) / height)};
}

static inline tsr_rect tsr_block_at(const tsr_blocks *blocks, int index) {
    const int x = index % blocks->across * blocks->width, y = index / blocks->across * blocks->height;
    return (tsr_rect){x, y, TSR_MIN(blocks->picture.width - x, blocks->width),
                      TSR_MIN(blocks->picture.height - y, blocks->height)};
}

#endif
