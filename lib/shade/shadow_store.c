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
        const vf depth = tile->samples[block_stamp(block, i)].depth;
        store_stamp(corner, stride, i, depth);
        farthest = vf_min(farthest, depth);
        nearest = vf_max(nearest, depth);
    }
    return (tsr_depth_range){vf_least(farthest), vf_greatest(nearest)};
}

static void store_plane(const tsr_tile *tile, int block, float *corner, size_t stride) {
    const bool is_empty = tile->block_ids[block] == NO_TRIANGLE;
    const tsr_depth_plane plane =
        is_empty ? (tsr_depth_plane){.z = tile->empty_depth} : tile->block_planes[block];
    TSR_UNROLL
    for (int i = 0; i < BLOCK_STAMPS; i++) {
        const int stamp = block_stamp(block, i);
        store_stamp(corner, stride, i,
                    depth_at_sample(&plane, depth_at_centers(&plane, stamp_x(stamp), stamp_y(stamp)), 0));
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
    for (uint64_t blocks = blocks_in_use(tile) & ~(empty & *blank); blocks;) {
        const int block = take_lowest_bit(&blocks), x = tile->rect.x + block_x(block),
                  y = tile->rect.y + block_y(block);
        float *corner = map->depth + (size_t)y * map->stride + x;
        tsr_depth_range range = {tile->block_farthest[block], tile->block_nearest[block]};
        if (tile->expanded_blocks >> block & 1)
            range = store_samples(tile, block, corner, map->stride);
        else
            store_plane(tile, block, corner, map->stride);
        map->block_ranges[y / TSR_BLOCK_SIZE * map->blocks_across + x / TSR_BLOCK_SIZE] = range;
    }
    *blank = empty;
}
