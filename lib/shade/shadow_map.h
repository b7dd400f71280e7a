/* The depth of the nearest caster, as one light sees it. Tiles of it may be written at once. */
#ifndef TSR_SHADE_SHADOW_MAP_H
#define TSR_SHADE_SHADOW_MAP_H

#include "base/maths.h"
#include "raster/job.h"
#include "shade/shadow_levels.h"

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
    tsr_shadow_levels levels; /* for a light with a size */
    tsr_view view;            /* square; its width is the map's size */
    /* Between these shares of the way from its middle to its edge, the light's later maps take over. Both are
     * 0 for a map that holds every caster. */
    float fade_start, fade_end;
    float nearest; /* of its depths, if it has levels */

    int tiles_across, blocks_across;
    size_t stride; /* floats from one row of `depth` to the next */
    float *depth;
    uint64_t *blank_blocks;          /* for each tile, those that already hold the empty depth */
    tsr_depth_range *block_ranges;   /* of each block's own texels */
    tsr_depth_range *look_up_ranges; /* of all that a look-up starting in the block can read */
} tsr_shadow_map;

/* The maps of one light. A point is served by the first that holds it. */
typedef struct tsr_light_maps {
    tsr_shadow_map *items;
    int count;
    bool has_casters; /* if not, the maps are unset */
} tsr_light_maps;

/* Sets the view, and makes room for it and perhaps for levels. False when memory runs out. */
bool tsr_shadow_map_aim(tsr_shadow_map *map, const tsr_view *view, bool has_levels);

/* Empties the texels that a clamped look-up reads, for a map in which something ran past the edges.
 * Call before tsr_shadow_map_finish(). */
void tsr_shadow_map_clear_rim(tsr_shadow_map *map);

/* Call once every tile is written. */
void tsr_shadow_map_finish(tsr_shadow_map *map, int threads);

void tsr_shadow_map_free(tsr_shadow_map *map);

#endif
