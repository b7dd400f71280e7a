/* The depth of the nearest caster, as one light sees it. Tiles of it may be written at once. */
#ifndef TSR_SHADE_SHADOW_MAP_H
#define TSR_SHADE_SHADOW_MAP_H

#include "base/maths.h"
#include "raster/job.h"

/* A look-up reads this many texels each way. Casters are fitted this far inside the map's edges,
 * so that a look-up clamped to the map finds nothing outside it. */
enum { TSR_SHADOW_FOOTPRINT = 4 };

typedef struct tsr_depth_range {
    float farthest, nearest;
} tsr_depth_range;

static inline tsr_depth_range tsr_join_depth_ranges(tsr_depth_range a, tsr_depth_range b) {
    return (tsr_depth_range){TSR_MIN(a.farthest, b.farthest), TSR_MAX(a.nearest, b.nearest)};
}

/* Zeroed, a map is empty. */
typedef struct tsr_shadow_map {
    tsr_view view; /* square; its width is the map's size */
    bool has_casters;

    int tiles_across, blocks_across;
    size_t stride; /* floats from one row of `depth` to the next */
    float *depth;
    uint64_t *blank_blocks;          /* for each tile, those that already hold the empty depth */
    tsr_depth_range *block_ranges;   /* of each block's own texels */
    tsr_depth_range *look_up_ranges; /* of all that a look-up starting in the block can read */
} tsr_shadow_map;

/* Sets the view, and makes room for it. False when memory runs out. */
bool tsr_shadow_map_aim(tsr_shadow_map *map, const tsr_view *view);

/* Empties the texels that a clamped look-up reads, for a map in which something ran past the edges.
 * Call before tsr_shadow_map_finish(). */
void tsr_shadow_map_clear_rim(tsr_shadow_map *map);

/* Call once every tile is written. */
void tsr_shadow_map_finish(tsr_shadow_map *map, int threads);

void tsr_shadow_map_free(tsr_shadow_map *map);

#endif
