/* Kernel. Turns a tile's visibility into colours. One thread owns a shader. */
#ifndef TSR_SHADE_SHADER_H
#define TSR_SHADE_SHADER_H

#include "shade/batch.h"
#include "shade/colors.h"

enum { MOST_FRAGMENTS = TILE_STAMPS * LANES * TSR_MAX_SAMPLES };

typedef struct tsr_fragment_list {
    int count;
    int32_t *ids, *places; /* a place has the fragment's first sample above PLACE_BITS */
} tsr_fragment_list;

/* A stamp that shows more than one triangle, or only part of one. */
typedef struct tsr_mixed_stamp {
    const vi *ids; /* one vector for each sample */
    int stamp;
    uint32_t first_samples; /* a bit for each sample at which some fragment starts */
} tsr_mixed_stamp;

/* The draws of a tile that can share a batch. */
typedef struct tsr_group {
    const tsr_material *material;
    bool has_vertex_colors;
    int end; /* of its fragments, while they are sorted */
} tsr_group;

typedef struct tsr_shaded_draw {
    tsr_draw_space space;
    uint32_t group;
} tsr_shaded_draw;

typedef struct tsr_shaded_triangle {
    uint32_t group;
    uint32_t slot; /* counted over all the batches of the tile */
} tsr_shaded_triangle;

/* Starts out zeroed up to `batch`. */
typedef struct tsr_shader {
    TSR_LIST(tsr_group) groups;
    TSR_LIST(tsr_shaded_draw) draws;         /* beside the tile's */
    TSR_LIST(tsr_shaded_triangle) triangles; /* beside the tile's */
    const tsr_view_lights *lights;
    uint32_t next_slot;

    tsr_fragment_list whole, loose; /* a whole fragment is a stamp that one triangle fills */
    int mixed_count;

    /* What `batch` was last set up for by the mask test. */
    const tsr_draw *masked_draw;
    uint32_t masked_primitive;
    tsr_draw_space masked_space;

    tsr_batch batch;
    tsr_mixed_stamp mixed[TILE_STAMPS];
    vi mixed_ids[TILE_STAMPS * TSR_MAX_SAMPLES];
    int32_t whole_storage[2][TILE_STAMPS + 1], loose_storage[2][MOST_FRAGMENTS + LANES],
        sorted[2][MOST_FRAGMENTS];
    tsr_color_plane blended[TSR_MAX_SAMPLES];
} tsr_shader;

#define tsr_shader_begin TSR_KERNEL(tsr_shader_begin)
#define tsr_shade_solids TSR_KERNEL(tsr_shade_solids)
#define tsr_shade_layers TSR_KERNEL(tsr_shade_layers)
#define tsr_shader_release TSR_KERNEL(tsr_shader_release)
#define tsr_shade_fragments TSR_KERNEL(tsr_shade_fragments)
#define tsr_store_batch TSR_KERNEL(tsr_store_batch)
#define tsr_spread_mixed TSR_KERNEL(tsr_spread_mixed)
#define tsr_store_shadow_tile TSR_KERNEL(tsr_store_shadow_tile)

/* Call after tsr_tile_begin() and before drawing: it gives the tile its mask test. `lights` may be
 * NULL if nothing is to be shaded. */
void tsr_shader_begin(tsr_shader *shader, tsr_tile *tile, const tsr_view_lights *lights);

/* Sets `colors` from the solid surfaces. Both of these are false when memory runs out. */
bool tsr_shade_solids(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Blends the layers over `colors`, from back to front. */
bool tsr_shade_layers(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Frees the shader's lists. */
void tsr_shader_release(tsr_shader *shader);

/* Copies a tile drawn in TSR_RASTER_SHADOW mode into its place in the map. */
void tsr_store_shadow_tile(const tsr_tile *tile, tsr_shadow_map *map);

/* The rest is private to this folder. */

/* Shades and empties both lists of fragments. */
bool tsr_shade_fragments(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Puts the shaded batch's colours where they belong. */
void tsr_store_batch(tsr_shader *shader, tsr_tile_colors *colors);

/* Hands the loose fragments' colours to all the samples that they cover. */
void tsr_spread_mixed(tsr_shader *shader, int sample_count, bool blends, tsr_tile_colors *colors);

#endif
