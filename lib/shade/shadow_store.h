/* Kernel. Writing a shadow map, and its bounds a vector at a time. */
#ifndef TSR_SHADE_SHADOW_STORE_H
#define TSR_SHADE_SHADOW_STORE_H

#include "raster/tile.h"
#include "shade/shadow_map.h"

#define tsr_store_shadow_tile TSR_KERNEL(tsr_store_shadow_tile)
#define tsr_fill_look_up_bounds TSR_KERNEL(tsr_fill_look_up_bounds)

/* Copies a tile drawn in TSR_RASTER_SHADOW mode into its place in the map. */
void tsr_store_shadow_tile(const tsr_tile *tile, tsr_shadow_map *map);

/* For one row of blocks, once every tile is stored. Rows may be filled at once. */
void tsr_fill_look_up_bounds(tsr_shadow_map *map, int row);

/* A tsr_depth_bounds in each lane. */
typedef struct vbounds {
    vf farthest, ceiling, dx, dy;
} vbounds;

/* From four vectors that each hold whole structs. */
TSR_INLINE vbounds transpose_bounds(const vf structs[4]) {
    vf words[4];
    vf_transpose_groups(structs, words);
    return (vbounds){words[0], words[1], words[2], words[3]};
}

/* How far the ceiling rises above the plane dx * i + dy * j, in the first columns and rows of its block. */
TSR_INLINE vf height_above(vbounds bounds, vf dx, vf dy, int columns, int rows) {
    return bounds.ceiling + (vf_at_least(bounds.dx - dx, 0) * (float)(columns - 1) +
                             vf_at_least(bounds.dy - dy, 0) * (float)(rows - 1));
}

#endif
