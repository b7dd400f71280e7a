#include "shade/shadow_map.h"

enum { WIDEST_VECTOR = 16 };

/* What lies past the last block bounds nothing. */
static void fill_apron(tsr_shadow_map *map) {
    const size_t blocks = (size_t)map->blocks_across;
    const tsr_depth_bounds nothing = {INFINITY, TSR_LOWEST_CEILING};
    for (size_t y = 0; y <= blocks; y++) {
        for (size_t x = y < blocks ? blocks : 0; x < map->bounds_stride; x++) {
            map->block_bounds[y * map->bounds_stride + x] = nothing;
            if (y < blocks) map->look_up_bounds[y * map->bounds_stride + x] = nothing;
        }
    }
}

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
        map->tile_nearest = tsr_alloc(tiles * tiles, sizeof(float));
        map->bounds_stride = (blocks + 2 * WIDEST_VECTOR - 1) / WIDEST_VECTOR * WIDEST_VECTOR + 4;
        map->block_bounds = tsr_alloc(map->bounds_stride * (blocks + 1), sizeof(tsr_depth_bounds));
        map->look_up_bounds = tsr_alloc(map->bounds_stride * blocks, sizeof(tsr_depth_bounds));
        if (!map->depth || !map->blank_blocks || !map->tile_nearest || !map->block_bounds ||
            !map->look_up_bounds) {
            tsr_shadow_map_free(map);
            return false;
        }
        fill_apron(map);
    }
    map->view = *view;
    return !has_levels || map->levels.cells || tsr_shadow_levels_init(&map->levels, view->width);
}

static void clear_texel(tsr_shadow_map *map, size_t x, size_t y) {
    map->depth[y * map->stride + x] = -INFINITY;
    map->block_bounds[y / TSR_BLOCK_SIZE * map->bounds_stride + x / TSR_BLOCK_SIZE].farthest = -INFINITY;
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

void tsr_shadow_map_find_nearest(tsr_shadow_map *map) {
    map->nearest = TSR_NO_CASTER;
    for (int tile = 0; tile < map->tiles_across * map->tiles_across; tile++)
        map->nearest = TSR_MAX(map->tile_nearest[tile], map->nearest);
}

void tsr_shadow_map_free(tsr_shadow_map *map) {
    tsr_shadow_levels_free(&map->levels);
    tsr_free(map->depth);
    tsr_free(map->blank_blocks);
    tsr_free(map->tile_nearest);
    tsr_free(map->block_bounds);
    tsr_free(map->look_up_bounds);
    *map = (tsr_shadow_map){0};
}
