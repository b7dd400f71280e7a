/* From a tile's blocks to the rows of a shadow map, and the bounds that settle most look-ups. */
#include "shade/shadow_store.h"

TSR_INLINE void store_stamp(float *corner, size_t stride, int i, vf depth) {
    vi_store_rows(corner + (size_t)(i / 2 * STAMP_HEIGHT) * stride + (size_t)(i % 2 * STAMP_WIDTH), stride,
                  (vi)depth);
}

/* The bounds are `bounds` if its slope suits the samples, and else level. Returns the nearest depth. */
static float store_samples(const tsr_tile *tile, int block, float *corner, size_t stride,
                           tsr_depth_bounds *bounds) {
    const vf slope = bounds->dx * vf_from_int(lane_x()) + bounds->dy * vf_from_int(lane_y());
    vf farthest = vf_splat(INFINITY), nearest = -farthest, ceiling = nearest;
    TSR_UNROLL
    for (int i = 0; i < BLOCK_STAMPS; i++) {
        const vf depth = solid_samples(tile, block_stamp(block, i), 1).first->depth;
        const int x = i % 2 * STAMP_WIDTH, y = i / 2 * STAMP_HEIGHT;
        store_stamp(corner, stride, i, depth);
        farthest = vf_min(farthest, depth);
        nearest = vf_max(nearest, depth);
        ceiling = vf_max(ceiling, depth - (slope + (bounds->dx * (float)x + bounds->dy * (float)y)));
    }
    const quad least = vf_least_of_each((vf[]){farthest, -nearest, -ceiling, farthest});
    const float lowest = (TSR_MIN(bounds->dx, 0) + TSR_MIN(bounds->dy, 0)) * (TSR_BLOCK_SIZE - 1) - least[2];
    const bool slopes = lowest < -least[1];
    *bounds = slopes ? (tsr_depth_bounds){least[0], -least[2], bounds->dx, bounds->dy}
                     : (tsr_depth_bounds){least[0], -least[1]};
    return -least[1];
}

/* Those of the block's triangle. If it is expanded, that is only the last one to reach it. */
static tsr_depth_bounds bounds_of_plane(const tsr_tile *tile, int block) {
    if (tile->block_ids[block] == NO_TRIANGLE)
        return (tsr_depth_bounds){tile->empty_depth, tile->empty_depth};
    const tsr_depth_plane *plane = &tile->block_planes[block];
    const float across = plane->dx * ((float)(block_x(block) - plane->x0) + 0.5f),
                down = plane->dy * ((float)(block_y(block) - plane->y0) + 0.5f);
    const float rounding = 0x1p-21f * (fabsf(plane->z) + fabsf(across) + fabsf(down));
    return (tsr_depth_bounds){tile->block_farthest[block], plane->z + across + down + rounding, plane->dx,
                              plane->dy};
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
    const int number = tile->rect.y / TSR_TILE_SIZE * map->tiles_across + tile->rect.x / TSR_TILE_SIZE;
    uint64_t empty = 0;
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        empty |= (uint64_t)vi_signs(vi_load((const int32_t *)tile->block_ids + block) == NO_TRIANGLE)
                 << block;
    empty &= ~tile->expanded_blocks;
    const uint64_t written = blocks_in_use(tile) & ~(empty & map->blank_blocks[number]);
    float nearest = empty & blocks_in_use(tile) ? tile->empty_depth : -INFINITY;
    FOR_EACH_BIT (bit, written) {
        const int block = (int)bit, x = tile->rect.x + block_x(block), y = tile->rect.y + block_y(block);
        float *corner = map->depth + (size_t)y * map->stride + x;
        for (size_t row = 0; written >> bit >> BLOCKS_ACROSS & 1 && row < TSR_BLOCK_SIZE; row++)
            __builtin_prefetch(corner + (TSR_BLOCK_SIZE + row) * map->stride, 1);
        tsr_depth_bounds bounds = bounds_of_plane(tile, block);
        float block_nearest = tile->block_nearest[block];
        if (tile->expanded_blocks >> block & 1)
            block_nearest = store_samples(tile, block, corner, map->stride, &bounds);
        else
            store_plane(tile, block, corner, map->stride);
        nearest = TSR_MAX(block_nearest, nearest);
        map->block_bounds[(size_t)(y / TSR_BLOCK_SIZE) * map->bounds_stride + (size_t)(x / TSR_BLOCK_SIZE)] =
            bounds;
    }
    map->blank_blocks[number] = empty;
    map->tile_nearest[number] = nearest;
}

/* Its lanes are out of order, which storing them puts right. */
TSR_INLINE vbounds load_run(const tsr_depth_bounds *first) {
    const float *floats = &first->farthest;
    return transpose_bounds((vf[]){vf_load(floats), vf_load(floats + LANES), vf_load(floats + 2 * LANES),
                                   vf_load(floats + 3 * LANES)});
}

void tsr_fill_look_up_bounds(tsr_shadow_map *map, int row) {
    enum { OVERLAP = TSR_SHADOW_FOOTPRINT - 1 };
    const size_t stride = map->bounds_stride, first = (size_t)row * stride;
    for (size_t i = first; i < first + (size_t)map->blocks_across; i += LANES) {
        vbounds blocks[4];
        TSR_UNROLL
        for (size_t n = 0; n < 4; n++)
            blocks[n] = load_run(map->block_bounds + i + n / 2 * stride + n % 2);
        /* An empty block takes its slope from a neighbour. */
        vbounds all = {blocks[3].farthest, vf_splat(TSR_LOWEST_CEILING), blocks[3].dx, blocks[3].dy};
        TSR_UNROLL
        for (int n = 2; n >= 0; n--) {
            const vi slopes = (blocks[n].dx != 0) | (blocks[n].dy != 0);
            all.dx = vf_select(slopes, blocks[n].dx, all.dx);
            all.dy = vf_select(slopes, blocks[n].dy, all.dy);
            all.farthest = vf_min(all.farthest, blocks[n].farthest);
        }
        TSR_UNROLL
        for (int n = 0; n < 4; n++) {
            const vf shift = (n % 2 ? all.dx : vf_splat(0)) + (n / 2 ? all.dy : vf_splat(0));
            all.ceiling =
                vf_max(all.ceiling, height_above(blocks[n], all.dx, all.dy, n % 2 ? OVERLAP : TSR_BLOCK_SIZE,
                                                 n / 2 ? OVERLAP : TSR_BLOCK_SIZE) -
                                        shift * TSR_BLOCK_SIZE);
        }
        const vf ceiling = all.ceiling + OVERLAP * (vf_at_least(all.dx, 0) + vf_at_least(all.dy, 0));
        const vf rounding =
            0x1p-20f * (vf_abs(ceiling) + 4 * TSR_BLOCK_SIZE * (vf_abs(all.dx) + vf_abs(all.dy)));
        vf run[4];
        vf_transpose_groups((vf[]){all.farthest, ceiling + rounding, all.dx, all.dy}, run);
        memcpy(map->look_up_bounds + i, run, sizeof run);
    }
}
