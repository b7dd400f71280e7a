/* Kernel. The inner loop of the rasterizer: steps a triangle's edge functions (Pineda 1988, "A Parallel
 * Algorithm for Polygon Rasterization") and depth over a rectangle of vectors. Private to this folder. */
#ifndef TSR_RASTER_WALK_H
#define TSR_RASTER_WALK_H

#include "raster/layers.h"

typedef struct tsr_walk {
    vi edges[3]; /* in the first vector; a sample is inside where none is negative */
    vi step_across[3], step_down[3];
    tsr_depth_walk depth;
    vi id;
    int pass;
    int x, y, columns, rows; /* the first vector's pixel, and how many vectors to visit */
    int skipped_columns;     /* between where `depth` starts and the first vector */
} tsr_walk;

/* For the edge from (x, y) to (x + b, y - a), with the inside on its right: 1 if a sample exactly on
 * it is outside. So a sample on a shared edge belongs to the triangle whose top or left edge it is.
 * Serves integers and vectors. */
#define FILL_RULE_BIAS(a, b) (1 & (2 * (a) + (1 & ((b) > 0)) <= 0))

typedef struct mask_cache {
    int stamp;
    vi kept[4];
} mask_cache;

/* The lanes of a vector that a masked triangle keeps. Its stamp's vectors share one test. */
TSR_INLINE vi kept_by_mask(tsr_tile *tile, const tsr_walk *walk, int x, int y, mask_cache *cache) {
    if (cache->stamp != stamp_at(x, y)) {
        cache->stamp = stamp_at(x, y);
        const vf pixels =
            tile->mask_test(tile->mask_context, tile, tile->triangles.items[walk->id[0]], cache->stamp);
        vf spread[4] = {pixels, pixels, pixels, pixels};
        if (tile->samples_across == 4) vf_spread_lanes(pixels, spread);
        const vi sample =
            (vi_lane_numbers() & (tile->samples_across - 1)) + walk->pass * tile->samples_across;
        const vf threshold = (vf_from_int(sample) + 0.5f) * (1.0f / (float)tile->sample_count);
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            cache->kept[i] = spread[i] >= threshold;
    }
    return cache->kept[(unsigned)x % STAMP_WIDTH];
}

/* `depth` is -INFINITY in the lanes that the triangle misses. */
TSR_INLINE void keep_nearer(const tsr_tile *tile, tsr_samples *samples, vf depth, vi id, tsr_fate fate) {
    const vf old = samples->depth;
    samples->depth = vf_max(depth, old);
    if (fate == KEEP_DEPTH) return;
    samples->id = vi_select(depth > old, id, samples->id);
    const unsigned tied = vf_equal_bits(depth, old);
    if (__builtin_expect(tied, 0))
        samples->id = vi_select(earlier_lanes(tile, (uint32_t)id[0], &samples->id, tied), id, samples->id);
}

TSR_INLINE void visit_vector(tsr_tile *tile, const tsr_walk *walk, tsr_samples *samples, vf depth, int x,
                             int y, tsr_fate fate, mask_cache *cache) {
    if (fate != KEEP_NEAREST && fate != KEEP_DEPTH) {
        vi shows = depth >= samples->depth;
        if (!vi_any(shows)) return;
        if (fate == KEEP_UNMASKED_LAYERS) shows &= kept_by_mask(tile, walk, x, y, cache);
        if (fate != KEEP_UNMASKED) {
            const int index = walk->pass * tile->samples_across + (x & (STAMP_WIDTH - 1));
            insert_layer(tile, stamp_at(x, y), index, shows, (tsr_samples){depth, walk->id});
            return;
        }
        depth = vf_select(kept_by_mask(tile, walk, x, y, cache), depth, vf_splat(-INFINITY));
    }
    keep_nearer(tile, samples, depth, walk->id, fate);
}

/* The blocks that it visits must be expanded. `samples_across` is the tile's samples_across. */
TSR_INLINE void walk_vectors(tsr_tile *tile, tsr_walk walk, tsr_fate fate, int samples_across) {
    const int pixel_step = STAMP_WIDTH / samples_across;
    tsr_samples *row = samples_at(tile, walk.pass, walk.x, walk.y, samples_across);
    mask_cache cache = {.stamp = TSR_NONE};
    for (int y = walk.y; walk.rows > 0;
         walk.rows--, y += STAMP_HEIGHT, row += SAMPLE_ROW_STAMPS * samples_across) {
        vi edges[3] = {walk.edges[0], walk.edges[1], walk.edges[2]};
        vf depth = next_depth_row(&walk.depth);
        for (int i = 0; i < walk.skipped_columns; i++)
            depth += walk.depth.step_across;
        tsr_samples *samples = row;
        int x = walk.x;
        do {
            const vi clamped = (vi)vf_min(depth, walk.depth.nearest);
            visit_vector(
                tile, &walk, samples,
                (vf)vi_select_by_sign(edges[0] | edges[1] | edges[2], (vi)vf_splat(-INFINITY), clamped), x, y,
                fate, &cache);
            depth += walk.depth.step_across;
            x += pixel_step;
            TSR_UNROLL
            for (int i = 0; i < 3; i++)
                edges[i] += walk.step_across[i];
        } while (++samples < row + walk.columns);
        TSR_UNROLL
        for (int i = 0; i < 3; i++)
            walk.edges[i] += walk.step_down[i];
    }
}

/* Calls a function with the drawing's fate and samples_across as its last arguments: as constants
 * in the common cases, so that each gets a tight loop of its own. */
#define WITH_FATE(drawing, function, ...)                                                                    \
    do {                                                                                                     \
        const bool has_four = (drawing)->tile->samples_across == 4;                                          \
        if ((drawing)->fate == KEEP_DEPTH)                                                                   \
            function(__VA_ARGS__, KEEP_DEPTH, 1);                                                            \
        else if ((drawing)->fate == KEEP_NEAREST && has_four)                                                \
            function(__VA_ARGS__, KEEP_NEAREST, 4);                                                          \
        else if ((drawing)->fate == KEEP_NEAREST)                                                            \
            function(__VA_ARGS__, KEEP_NEAREST, 1);                                                          \
        else if ((drawing)->fate == KEEP_LAYERS && has_four)                                                 \
            function(__VA_ARGS__, KEEP_LAYERS, 4);                                                           \
        else if ((drawing)->fate == KEEP_LAYERS)                                                             \
            function(__VA_ARGS__, KEEP_LAYERS, 1);                                                           \
        else                                                                                                 \
            function(__VA_ARGS__, (drawing)->fate == KEEP_UNMASKED ? KEEP_UNMASKED : KEEP_UNMASKED_LAYERS,   \
                     has_four ? 4 : 1);                                                                      \
    } while (0)

#endif
