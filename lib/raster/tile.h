/* Kernel. The visibility of one tile: which triangle each sample sees. One thread owns a tile.
 *
 * A tile is 8 x 8 blocks of 8 x 8 pixels. Samples are stored by stamp: the 4 x (LANES / 4) pixels
 * that one vector covers. The result does not depend on the order of drawing, since nearer wins and
 * equal depth goes to the earlier triangle of the scene. */
#ifndef TSR_RASTER_TILE_H
#define TSR_RASTER_TILE_H

#include "base/lanes.h"
#include "base/limit.h"
#include "raster/draw_tree.h"
#include "raster/job.h"

enum {
    STAMP_WIDTH = 4,
    STAMP_HEIGHT = LANES / STAMP_WIDTH,
    STAMPS_ACROSS = TSR_TILE_SIZE / STAMP_WIDTH,
    TILE_STAMPS = TSR_TILE_SIZE * TSR_TILE_SIZE / LANES,
    BLOCKS_ACROSS = TSR_TILE_SIZE / TSR_BLOCK_SIZE,
    TILE_BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS,
    BLOCK_STAMPS = TILE_STAMPS / TILE_BLOCKS,
};

/* The id of a sample that sees nothing. Any other id is an index into tsr_tile.triangles. */
enum { NO_TRIANGLE = 0 };

typedef enum tsr_raster_mode {
    TSR_RASTER_SOLID,  /* keeps the nearest triangle of each sample */
    TSR_RASTER_SHADOW, /* keeps depth alone, with one sample, of the draws that cast shadows */
    TSR_RASTER_LAYERS, /* keeps all triangles that the solid ones do not hide, in order */
} tsr_raster_mode;

typedef struct tsr_tile_triangle {
    uint32_t draw;           /* index into tsr_tile.draws */
    uint32_t primitive : 31; /* within the draw's geometry */
    uint32_t shows_back : 1;
} tsr_tile_triangle;

/* z + dx * (x - x0) + dy * (y - y0) at the centre of the tile's pixel (x, y), and at most `nearest`. */
typedef struct tsr_depth_plane {
    float z, dx, dy, nearest;
    int x0, y0;
} tsr_depth_plane;

/* One sample of every pixel of a stamp. */
typedef struct tsr_samples {
    vf depth;
    vi id;
} tsr_samples;

typedef struct tsr_tile tsr_tile;

/* Which pixels of a stamp a masked triangle keeps. */
typedef vi tsr_mask_test(void *context, const tsr_tile *tile, tsr_tile_triangle triangle, int stamp);

struct tsr_tile {
    const tsr_raster_job *job;
    tsr_rect rect;
    int sample_count;
    float empty_depth;
    bool out_of_memory; /* if set, the tile's contents are incomplete */

    tsr_mask_test *mask_test;
    void *mask_context;

    TSR_LIST(const tsr_draw *) draws;
    TSR_LIST(tsr_tile_triangle) triangles;

    /* Until a triangle covers only part of it, a block is just one triangle's id and plane. */
    uint64_t expanded_blocks;
    uint32_t block_ids[TILE_BLOCKS];
    tsr_depth_plane block_planes[TILE_BLOCKS];
    _Alignas(vf) float block_nearest[TILE_BLOCKS];  /* no sample is nearer, unless it is expanded */
    _Alignas(vf) float block_farthest[TILE_BLOCKS]; /* no sample is farther */
    uint64_t stale_blocks;                          /* block_farthest may be farther than needed */

    /* Blended surfaces. A slab is one layer of one stamp: `sample_count` items of slab_samples. */
    TSR_LIST(tsr_samples) slab_samples;
    TSR_LIST(int32_t) slab_in_front;    /* for each slab the next nearer one, or TSR_NONE */
    int32_t farthest_slab[TILE_STAMPS]; /* or TSR_NONE */

    /* Offsets of the samples from a pixel's corner in sixteenths, and the span of both in subpixels. */
    _Alignas(vf) int32_t sample_x[TSR_MAX_SAMPLES], sample_y[TSR_MAX_SAMPLES];
    int first_sample_offset, last_sample_offset;

    tsr_samples samples[TILE_STAMPS * TSR_MAX_SAMPLES]; /* by stamp, then sample; of expanded blocks */
};

#define tsr_tile_begin TSR_KERNEL(tsr_tile_begin)
#define tsr_tile_draw TSR_KERNEL(tsr_tile_draw)
#define tsr_tile_expand TSR_KERNEL(tsr_tile_expand)
#define tsr_tile_read_back TSR_KERNEL(tsr_tile_read_back)
#define tsr_tile_release TSR_KERNEL(tsr_tile_release)

/* Empties a tile, which starts out zeroed up to `samples`. The job must outlive its use. */
void tsr_tile_begin(tsr_tile *tile, const tsr_raster_job *job, tsr_rect rect);

/* Draws all of the tree but `omitted`, which may be NULL. Layers come after the solid draws. */
void tsr_tile_draw(tsr_tile *tile, const tsr_draw_tree *tree, tsr_raster_mode mode, const tsr_draw *omitted);

/* Writes out the samples of these blocks, where they are not written yet. */
void tsr_tile_expand(tsr_tile *tile, uint64_t blocks);

/* Writes the tile's part of whole-frame buffers, either of which may be NULL: for each pixel, the
 * distance in world units and the draw of its nearest sample, or INFINITY and NULL. */
void tsr_tile_read_back(tsr_tile *tile, float *distances, const tsr_draw **draws);

/* Frees the tile's lists. */
void tsr_tile_release(tsr_tile *tile);

TSR_INLINE int stamp_at(int x, int y) {
    return (int)((unsigned)y / STAMP_HEIGHT * STAMPS_ACROSS + (unsigned)x / STAMP_WIDTH);
}
TSR_INLINE int stamp_x(int stamp) {
    return (int)((unsigned)stamp % STAMPS_ACROSS * STAMP_WIDTH);
}
TSR_INLINE int stamp_y(int stamp) {
    return (int)((unsigned)stamp / STAMPS_ACROSS * STAMP_HEIGHT);
}
TSR_INLINE int block_x(int block) {
    return (int)((unsigned)block % BLOCKS_ACROSS * TSR_BLOCK_SIZE);
}
TSR_INLINE int block_y(int block) {
    return (int)((unsigned)block / BLOCKS_ACROSS * TSR_BLOCK_SIZE);
}
/* Stamp number i, from 0 to BLOCK_STAMPS - 1, of a block. */
TSR_INLINE int block_stamp(int block, int i) {
    return stamp_at(block_x(block), block_y(block)) + i / 2 * STAMPS_ACROSS + i % 2;
}

#define FOR_EACH_STAMP(x, y, rect)                                                                           \
    for (int y = 0; y < (rect).height; y += STAMP_HEIGHT)                                                    \
        for (int x = 0; x < (rect).width; x += STAMP_WIDTH)

/* A lane's index in a whole-frame buffer `width` pixels wide, or -1 if it is outside the tile. */
TSR_INLINE ptrdiff_t frame_pixel(tsr_rect rect, int width, int stamp, int lane) {
    const int x = stamp_x(stamp) + lane % STAMP_WIDTH, y = stamp_y(stamp) + lane / STAMP_WIDTH;
    return x < rect.width && y < rect.height ? (ptrdiff_t)(rect.y + y) * width + rect.x + x : -1;
}

TSR_INLINE tsr_samples *slab_samples(const tsr_tile *tile, int32_t slab) {
    return tile->slab_samples.items + (size_t)slab * (size_t)tile->sample_count;
}

/* Each lane's pixel within a stamp. */
TSR_INLINE vi lane_x(void) {
    return vi_lane_numbers() & (STAMP_WIDTH - 1);
}
TSR_INLINE vi lane_y(void) {
    return vi_lane_numbers() >> 2;
}

/* The blocks that hold the pixels from (x0, y0) to (x1, y1), both included. */
TSR_INLINE uint64_t blocks_between(unsigned x0, unsigned y0, unsigned x1, unsigned y1) {
    const uint64_t columns = (2u << x1 / TSR_BLOCK_SIZE) - (1u << x0 / TSR_BLOCK_SIZE);
    const uint64_t first_of_rows = 0x0101010101010101u;
    return columns * (first_of_rows << (y0 & 56) & first_of_rows >> (56 - (y1 & 56)));
}

/* The blocks inside the picture. */
TSR_INLINE uint64_t blocks_in_use(const tsr_tile *tile) {
    return blocks_between(0, 0, (unsigned)tile->rect.width - 1, (unsigned)tile->rect.height - 1);
}

/* Depth is always worked out by these three steps, in this order, so that it has the same bits
 * whichever way a sample is reached. */
TSR_INLINE vf depth_at_centers(const tsr_depth_plane *plane, int x, int y) {
    const vf across = vf_from_int(lane_x() + (x - plane->x0)), down = vf_from_int(lane_y() + (y - plane->y0));
    return (plane->z + plane->dy * down) + plane->dx * across;
}
TSR_INLINE void depth_sample_offsets(const tsr_tile *tile, const tsr_depth_plane *plane, int count,
                                     float *offsets) {
    for (int first = 0; first < count; first += LANES) {
        const vf x = vf_from_int(vi_load(tile->sample_x + first) - 8),
                 y = vf_from_int(vi_load(tile->sample_y + first) - 8);
        *(vf *)(offsets + first) = (x * plane->dx + y * plane->dy) * (1.0f / 16);
    }
}
TSR_INLINE vf depth_at_sample(const tsr_depth_plane *plane, vf at_centers, float offset) {
    return vf_min(at_centers + offset, vf_splat(plane->nearest));
}

/* Whether triangle `a` comes before triangle `b` in the scene. */
TSR_INLINE bool is_earlier(const tsr_tile *tile, tsr_tile_triangle a, tsr_tile_triangle b) {
    const tsr_draw *draw_a = tile->draws.items[a.draw], *draw_b = tile->draws.items[b.draw];
    return draw_a != draw_b ? draw_a < draw_b : a.primitive < b.primitive;
}

#endif
