#include "shade/shadow_map.h"

bool tsr_shadow_map_aim(tsr_shadow_map *map, const tsr_view *view, bool has_levels) {
    if (map->view.width != view->width || map->view.orthographic != view->orthographic) {
        tsr_shadow_map_free(map);
        map->tiles_across = (view->width + TSR_TILE_SIZE - 1) / TSR_TILE_SIZE;
        map->blocks_across = (view->width + TSR_BLOCK_SIZE - 1) / TSR_BLOCK_SIZE;
        const size_t tiles = (size_t)map->tiles_across, blocks = (size_t)map->blocks_across;
        /* One more cache line keeps the rows of a look-up out of each other's cache sets. */
        map->stride = tiles * TSR_TILE_SIZE + TSR_ALIGNMENT / sizeof(float);
        map->depth = tsr_alloc(map->stride * tiles * TSR_TILE_SIZE, sizeof(float));
        map->blank_blocks = tsr_alloc_zeroed(tiles * tiles, sizeof(uint64_t));
        map->block_ranges = tsr_alloc(blocks * blocks, sizeof(tsr_depth_range));
        map->look_up_ranges = tsr_alloc(blocks * blocks, sizeof(tsr_depth_range));
        if (!map->depth || !map->blank_blocks || !map->block_ranges || !map->look_up_ranges) {
            tsr_shadow_map_free(map);
            return false;
        }
    }
    map->view = *view;
    return !has_levels || map->levels.cells || tsr_shadow_levels_init(&map->levels, view->width);
}

static void clear_texel(tsr_shadow_map *map, size_t x, size_t y) {
    map->depth[y * map->stride + x] = -INFINITY;
    map->block_ranges[y / TSR_BLOCK_SIZE * (size_t)map->blocks_across + x / TSR_BLOCK_SIZE].farthest =
        -INFINITY;
}

void tsr_shadow_map_clear_rim(tsr_shadow_map *map) {
    const size_t size = (size_t)map->view.width;
    for (size_t along = 0; along < size; along++) {
        for (size_t in = 0; in < TSR_SHADOW_FOOTPRINT; in++) {
            clear_texel(map, in, along);
            clear_texel(map, size - 1 - in, along);
            clear_texel(map, along, in);
            clear_texel(map, along, size - 1 - in);
        }
    }
}

void tsr_shadow_map_finish(tsr_shadow_map *map, int threads) {
    const size_t across = (size_t)map->blocks_across;
    float nearest = TSR_NO_CASTER;
    /* Each row is written by one thread, from ranges that no longer change. */
#pragma omp parallel for num_threads(threads) reduction(max : nearest)
    for (size_t y = 0; y < across; y++) {
        const tsr_depth_range *row = map->block_ranges + y * across,
                              *below = y + 1 < across ? row + across : row;
        tsr_depth_range right = tsr_join_depth_ranges(row[across - 1], below[across - 1]);
        for (size_t x = across; x-- > 0;) {
            const tsr_depth_range column = tsr_join_depth_ranges(row[x], below[x]);
            map->look_up_ranges[y * across + x] = tsr_join_depth_ranges(column, right);
            right = column;
        }
        for (size_t x = 0; map->levels.cells && x < across; x++)
            nearest = TSR_MAX(row[x].nearest, nearest);
    }
    map->nearest = nearest;
}

void tsr_shadow_map_free(tsr_shadow_map *map) {
    tsr_shadow_levels_free(&map->levels);
    tsr_free(map->depth);
    tsr_free(map->blank_blocks);
    tsr_free(map->block_ranges);
    tsr_free(map->look_up_ranges);
    *map = (tsr_shadow_map){0};
}
