/* The depth of the nearest caster, as one light sees it. Tiles of it may be written at once. */
#ifndef TSR_SHADE_SHADOW_MAP_H
#define TSR_SHADE_SHADOW_MAP_H

#include "base/maths.h"
#include "raster/job.h"
#include "shade/shadow_levels.h"

/* A look-up reads this many texels each way. Casters are fitted this far inside the map's edges,
 * so that a look-up clamped to the map finds nothing outside it. */
enum { TSR_SHADOW_FOOTPRINT = 4 };

/* Bounds on the depths that belong to each texel (i, j) of a block, counted from its corner: none is less
 * than `farthest`, or more than ceiling + dx * i + dy * j. A lit face is itself in the map, so only a ceiling
 * that slopes as it does can show that nothing lies above it. */
typedef struct tsr_depth_bounds {
    _Alignas(16) float farthest;
    float ceiling, dx, dy;
} tsr_depth_bounds;

/* Under any caster, and safe to calculate with. */
static const float TSR_LOWEST_CEILING = -1e35f;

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
    uint64_t *blank_blocks; /* for each tile, those that already hold the empty depth */
    float *tile_nearest;
    size_t bounds_stride;             /* has room for a vector of blocks past the last */
    tsr_depth_bounds *block_bounds;   /* of each block's own texels, with one more row and column */
    tsr_depth_bounds *look_up_bounds; /* of all that a look-up starting at a texel reads */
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
 * Call once every tile is written. */
void tsr_shadow_map_clear_rim(tsr_shadow_map *map);

/* Sets `nearest`, once every tile is written. */
void tsr_shadow_map_find_nearest(tsr_shadow_map *map);

void tsr_shadow_map_free(tsr_shadow_map *map);

#endif
