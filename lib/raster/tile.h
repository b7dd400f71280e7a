/* Kernel. The visibility of one tile: which triangle each sample sees. One thread owns a tile.
 *
 * A tile is 8 x 8 blocks of 8 x 8 pixels, and a block is made of stamps: the 4 x (LANES / 4) pixels that
 * one vector shades. The result does not depend on the order of drawing, since nearer wins and equal
 * depth goes to the earlier triangle of the scene.
 *
 * With four samples or more, a vector of samples holds four samples each of one column of a stamp,
 * which wastes few lanes on a small triangle. With fewer, it holds one sample of each pixel of a
 * stamp. Further samples are further passes over the same triangle. */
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
    /* One spare stamp keeps rows of samples out of each other's cache sets. */
    SAMPLE_ROW_STAMPS = STAMPS_ACROSS + 1,
    PASS_STAMPS = TILE_STAMPS / STAMPS_ACROSS * SAMPLE_ROW_STAMPS,
    MOST_PASSES = TSR_MAX_SAMPLES / 4,
};

/* The id of a sample that sees nothing. Any other id is an index into tsr_tile.triangles. */
enum { NO_TRIANGLE = 0 };

typedef enum tsr_raster_mode {
    TSR_RASTER_SOLID,  /* keeps the nearest triangle of each sample */
    TSR_RASTER_SHADOW, /* keeps depth alone, with one sample, of the draws that cast shadows */
    TSR_RASTER_LAYERS, /* keeps all triangles that the solid ones do not hide, in order */
    TSR_RASTER_GLASS,  /* the same, of glass alone */
} tsr_raster_mode;

typedef struct tsr_tile_draw {
    const tsr_draw *draw;
    uint32_t first_id, end_id; /* of its triangles */
} tsr_tile_draw;

typedef struct tsr_tile_triangle {
    uint32_t draw;           /* index into tsr_tile.draws */
    uint32_t primitive : 31; /* within the draw's geometry */
    uint32_t shows_back : 1;
} tsr_tile_triangle;

/* The tile's pixels from (x0, y0) to (x1, y1), both included. */
typedef struct tsr_span {
    int x0, y0, x1, y1;
} tsr_span;

/* z + dx * (x - x0) + dy * (y - y0) at the point (x, y) of the tile, and at most `nearest`. */
typedef struct tsr_depth_plane {
    float z, dx, dy, nearest;
    int x0, y0;
} tsr_depth_plane;

typedef struct tsr_samples {
    vf depth;
    vi id;
} tsr_samples;

/* Where each lane's sample lies, in x and y from the corner of its vector's first pixel. */
typedef struct tsr_lane_samples {
    vi sixteenths[2];
    vf pixels[2];
} tsr_lane_samples;

/* A stamp's vectors of one layer: `samples_across` in a row for each pass. */
typedef struct tsr_stamp_samples {
    const tsr_samples *first;
    size_t pass_stride;
} tsr_stamp_samples;

typedef struct tsr_tile tsr_tile;

/* What share of the samples in each pixel of a stamp a masked triangle keeps. It need not be clamped. */
typedef vf tsr_mask_test(void *context, const tsr_tile *tile, tsr_tile_triangle triangle, int stamp);

struct tsr_tile {
    const tsr_raster_job *job;
    tsr_rect rect;
    int sample_count, pass_count;
    int samples_across; /* how many samples of a pixel one vector holds: 1 or 4 */
    float empty_depth;
    bool out_of_memory; /* if set, the tile's contents are incomplete */

    tsr_mask_test *mask_test;
    void *mask_context;

    TSR_LIST(tsr_tile_draw) draws;
    TSR_LIST(tsr_tile_triangle) triangles;

    /* Until a triangle covers only part of it, a block is just one triangle's id and plane. */
    uint64_t expanded_blocks;
    uint32_t block_ids[TILE_BLOCKS];
    tsr_depth_plane block_planes[TILE_BLOCKS];
    _Alignas(vf) float block_nearest[TILE_BLOCKS];  /* no sample is nearer, unless it is expanded */
    _Alignas(vf) float block_farthest[TILE_BLOCKS]; /* no sample is farther */

    /* Blended surfaces. A slab is one layer of one stamp: `sample_count` items of slab_samples. */
    TSR_LIST(tsr_samples) slab_samples;
    TSR_LIST(int32_t) slab_in_front;    /* for each slab the next nearer one, or TSR_NONE */
    int32_t farthest_slab[TILE_STAMPS]; /* or TSR_NONE; set once layers are drawn */
    bool is_jumbled[TILE_STAMPS];       /* while they are being drawn */
    TSR_LIST(tsr_samples) sorting_room;
    TSR_LIST(uint32_t) scene_order; /* the ids in that order, and then each one's rank */

    int first_sample_offset; /* in subpixels; from there, columns and rows of samples are evenly spaced */
    tsr_lane_samples lane_samples[MOST_PASSES];

    tsr_samples samples[PASS_STAMPS * TSR_MAX_SAMPLES]; /* of expanded blocks */
};

#define tsr_tile_begin TSR_KERNEL(tsr_tile_begin)
#define tsr_tile_draw_tree TSR_KERNEL(tsr_tile_draw_tree)
#define tsr_tile_peel_glass TSR_KERNEL(tsr_tile_peel_glass)
#define tsr_tile_expand TSR_KERNEL(tsr_tile_expand)
#define tsr_tile_read_back TSR_KERNEL(tsr_tile_read_back)
#define tsr_tile_store_depths TSR_KERNEL(tsr_tile_store_depths)
#define tsr_tile_release TSR_KERNEL(tsr_tile_release)

/* Empties a tile, which starts out zeroed up to `samples`. The job must outlive its use. */
void tsr_tile_begin(tsr_tile *tile, const tsr_raster_job *job, tsr_rect rect);

/* Draws all of the tree but `omitted`, which may be NULL. Layers come after the solid draws. */
void tsr_tile_draw_tree(tsr_tile *tile, const tsr_draw_tree *tree, tsr_raster_mode mode,
                        const tsr_draw *omitted);

/* Call once the tree is drawn without its glass. Makes the job's `glass_layer` solid, and returns the most
 * layers of glass that any sample has. */
int tsr_tile_peel_glass(tsr_tile *tile, const tsr_draw_tree *tree);

/* Writes out the samples of these blocks, where they are not written yet. */
void tsr_tile_expand(tsr_tile *tile, uint64_t blocks);

/* Writes the tile's part of whole-frame buffers, either of which may be NULL: for each pixel, the
 * distance in world units and the draw of its nearest sample, or INFINITY and NULL. */
void tsr_tile_read_back(tsr_tile *tile, float *distances, const tsr_draw **draws);

/* Writes a tile of one sample into a whole-frame buffer that has room for whole tiles. */
void tsr_tile_store_depths(tsr_tile *tile, float *depths, size_t stride);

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

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name. */
#define FOR_EACH_STAMP(x, y, rect)                                                                           \
    for (int y = 0; y < (rect).height; y += STAMP_HEIGHT)                                                    \
        for (int x = 0; x < (rect).width; x += STAMP_WIDTH)
/* NOLINTEND(bugprone-macro-parentheses) */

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

TSR_INLINE uint64_t blocks_between(tsr_span span) {
    const uint64_t columns =
        (2u << (unsigned)span.x1 / TSR_BLOCK_SIZE) - (1u << (unsigned)span.x0 / TSR_BLOCK_SIZE);
    const uint64_t first_of_rows = 0x0101010101010101u;
    return columns * (first_of_rows << (span.y0 & 56) & first_of_rows >> (56 - (span.y1 & 56)));
}

/* The blocks inside the picture. */
TSR_INLINE uint64_t blocks_in_use(const tsr_tile *tile) {
    return blocks_between((tsr_span){0, 0, tile->rect.width - 1, tile->rect.height - 1});
}

TSR_INLINE size_t sample_index(int pass, int x, int y, int samples_across) {
    const size_t row = (size_t)pass * PASS_STAMPS + (unsigned)y / STAMP_HEIGHT * SAMPLE_ROW_STAMPS;
    return samples_across == 4 ? 4 * row + (unsigned)x : row + (unsigned)x / STAMP_WIDTH;
}

/* The vector that holds pixel (x, y). */
TSR_INLINE tsr_samples *samples_at(tsr_tile *tile, int pass, int x, int y, int samples_across) {
    return tile->samples + sample_index(pass, x, y, samples_across);
}

TSR_INLINE tsr_stamp_samples solid_samples(const tsr_tile *tile, int stamp, int samples_across) {
    const size_t index = (unsigned)stamp + (unsigned)stamp / STAMPS_ACROSS;
    return (tsr_stamp_samples){tile->samples + index * (size_t)samples_across,
                               PASS_STAMPS * (size_t)samples_across};
}

TSR_INLINE tsr_stamp_samples layer_samples(const tsr_tile *tile, int32_t slab) {
    return (tsr_stamp_samples){slab_samples(tile, slab), (size_t)tile->samples_across};
}

/* Gives one vector for each sample, with the stamp's pixels in its lanes: of depths, or else of ids. */
TSR_INLINE void load_by_sample(tsr_stamp_samples stamp, int sample_count, bool depths, vi *by_sample) {
    const tsr_samples *pass = stamp.first;
    for (int s = 0; sample_count < 4 && s < sample_count; s++, pass += stamp.pass_stride)
        by_sample[s] = depths ? (vi)pass->depth : pass->id;
    for (int s = 0; s + 4 <= sample_count; s += 4, pass += stamp.pass_stride) {
        vf words[4];
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = depths ? pass[i].depth : (vf)pass[i].id;
        vf_transpose_groups(words, words);
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            by_sample[s + i] = (vi)words[i];
    }
}

TSR_INLINE tsr_samples select_samples(vi mask, tsr_samples a, tsr_samples b) {
    return (tsr_samples){vf_select(mask, a.depth, b.depth), vi_select(mask, a.id, b.id)};
}

/* Each row's first depth comes from the plane, and the rest by adding step_across. Walks start in the
 * same columns and take the same steps on every instruction set, so depth has the same bits. */
typedef struct tsr_depth_walk {
    vf at_top, dy, y, step_across, nearest;
} tsr_depth_walk;

/* x and y are those of the first vector's samples, from the plane's origin. */
TSR_INLINE tsr_depth_walk start_depth_walk(const tsr_depth_plane *plane, vf x, vf y, int samples_across) {
    const vf dx = vf_splat(plane->dx);
    return (tsr_depth_walk){plane->z + dx * x, vf_splat(plane->dy), y,
                            samples_across == 4 ? dx : dx * STAMP_WIDTH, vf_splat(plane->nearest)};
}

TSR_INLINE tsr_depth_walk start_depth_walk_at(const tsr_depth_plane *plane, const tsr_lane_samples *lanes,
                                              int x, int y, int samples_across) {
    return start_depth_walk(plane, lanes->pixels[0] + (float)(x - plane->x0),
                            lanes->pixels[1] + (float)(y - plane->y0), samples_across);
}

TSR_INLINE vf next_depth_row(tsr_depth_walk *walk) {
    const vf depth = walk->at_top + walk->dy * walk->y;
    walk->y += STAMP_HEIGHT;
    return depth;
}

#endif
