/* From a tile's blocks to the rows of a shadow map. */
#include "shade/shader.h"

TSR_INLINE void store_stamp(float *corner, size_t stride, int i, vf depth) {
    vi_store_rows(corner + (size_t)(i / 2 * STAMP_HEIGHT) * stride + (size_t)(i % 2 * STAMP_WIDTH), stride,
                  (vi)depth);
}

static tsr_depth_range store_samples(const tsr_tile *tile, int block, float *corner, size_t stride) {
    vf farthest = vf_splat(INFINITY), nearest = -farthest;
    TSR_UNROLL
    for (int i = 0; i < BLOCK_STAMPS; i++) {
        const vf depth = solid_samples(tile, block_stamp(block, i), 1).first->depth;
        store_stamp(corner, stride, i, depth);
        farthest = vf_min(farthest, depth);
        nearest = vf_max(nearest, depth);
    }
    const quad least = vf_least_of_each((vf[]){farthest, -nearest, farthest, -nearest});
    return (tsr_depth_range){least[0], -least[1]};
}

static void store_plane(const tsr_tile *tile, int block, float *corner, size_t stride) {
    const bool is_empty = tile->block_ids[block] == NO_TRIANGLE;
    const tsr_depth_plane blank = {.z = tile->empty_depth, .nearest = tile->empty_depth};
    tsr_depth_walk walk = start_depth_walk_at(is_empty ? &blank : &tile->block_planes[block],
                                              tile->lane_samples, block_x(block), block_y(block), 1);
    TSR_UNROLL
    for (int i = 0; i < BLOCK_STAMPS; i += 2) {
        const vf depth = next_depth_row(&walk);
        store_stamp(corner, stride, i, vf_min(depth, walk.nearest));
        store_stamp(corner, stride, i + 1, vf_min(depth + walk.step_across, walk.nearest));
    }
}

void tsr_store_shadow_tile(const tsr_tile *tile, tsr_shadow_map *map) {
    uint64_t *blank =
        &map->blank_blocks[tile->rect.y / TSR_TILE_SIZE * map->tiles_across + tile->rect.x / TSR_TILE_SIZE];
    uint64_t empty = 0;
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        empty |= (uint64_t)vi_signs(vi_load((const int32_t *)tile->block_ids + block) == NO_TRIANGLE)
                 << block;
    empty &= ~tile->expanded_blocks;
    const uint64_t written = blocks_in_use(tile) & ~(empty & *blank);
    FOR_EACH_BIT (bit, written) {
        const int block = (int)bit, x = tile->rect.x + block_x(block), y = tile->rect.y + block_y(block);
        float *corner = map->depth + (size_t)y * map->stride + x;
        for (size_t row = 0; written >> bit >> BLOCKS_ACROSS & 1 && row < TSR_BLOCK_SIZE; row++)
            __builtin_prefetch(corner + (TSR_BLOCK_SIZE + row) * map->stride, 1);
        tsr_depth_range range = {tile->block_farthest[block], tile->block_nearest[block]};
        if (tile->expanded_blocks >> block & 1)
            range = store_samples(tile, block, corner, map->stride);
        else
            store_plane(tile, block, corner, map->stride);
        map->block_ranges[y / TSR_BLOCK_SIZE * map->blocks_across + x / TSR_BLOCK_SIZE] = range;
    }
    *blank = empty;
}
