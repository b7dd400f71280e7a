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

/* The draws of a tile that can share a batch. */
typedef struct tsr_group {
    int32_t first_draw, last_draw;
    int end; /* of its sorted fragments */
} tsr_group;

typedef struct tsr_shaded_draw {
    tsr_draw_space space;
    int32_t next; /* in its group, or TSR_NONE */
} tsr_shaded_draw;

/* Starts out zeroed up to `batch`. */
typedef struct tsr_shader {
    TSR_LIST(tsr_group) groups;
    TSR_LIST(tsr_shaded_draw) draws;    /* beside the tile's */
    TSR_LIST(uint32_t) tallies;         /* beside the tile's triangles; zero between sorts */
    TSR_LIST(tsr_shown_triangle) shown; /* in sorted order */
    const tsr_view_lights *lights;

    tsr_fragment_list whole, loose; /* a whole fragment is a stamp that one triangle fills */
    int mixed_count;

    /* What `batch` was last set up for by the mask test. */
    const tsr_draw *masked_draw;
    uint32_t masked_primitive;
    tsr_draw_space masked_space;

    tsr_batch batch;
    int32_t mixed[TILE_STAMPS];                  /* the stamps that show several triangles, or part of one */
    vi mixed_ids[TILE_STAMPS * TSR_MAX_SAMPLES]; /* for each of those, one vector for each sample */
    int32_t whole_storage[2][TILE_STAMPS + LANES], loose_storage[2][MOST_FRAGMENTS + LANES];
    int32_t shown_ids[MOST_FRAGMENTS + LANES];
    uint32_t sorted[MOST_FRAGMENTS + LANES];
    tsr_color_plane blended[TSR_MAX_SAMPLES];
} tsr_shader;

#define tsr_shader_begin TSR_KERNEL(tsr_shader_begin)
#define tsr_shade_solids TSR_KERNEL(tsr_shade_solids)
#define tsr_shade_layers TSR_KERNEL(tsr_shade_layers)
#define tsr_shade_ground TSR_KERNEL(tsr_shade_ground)
#define tsr_shade_sky TSR_KERNEL(tsr_shade_sky)
#define tsr_shader_release TSR_KERNEL(tsr_shader_release)
#define tsr_group_draws TSR_KERNEL(tsr_group_draws)
#define tsr_shade_fragments TSR_KERNEL(tsr_shade_fragments)
#define tsr_store_batch TSR_KERNEL(tsr_store_batch)
#define tsr_spread_mixed TSR_KERNEL(tsr_spread_mixed)

/* Call after tsr_tile_begin() and before drawing: it gives the tile its mask test. With no `lights`,
 * surfaces are shaded with their normals. */
void tsr_shader_begin(tsr_shader *shader, tsr_tile *tile, const tsr_view_lights *lights);

/* Sets `colors` from the solid surfaces. Both of these are false when memory runs out. */
bool tsr_shade_solids(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Blends the layers over `colors`, from back to front. */
bool tsr_shade_layers(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Puts the shadows on the ground behind the surfaces. */
void tsr_shade_ground(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Fills what the surfaces leave uncovered with the sky or a visible environment, if there is one. */
void tsr_shade_sky(const tsr_tile *tile, const tsr_view_lights *lights, tsr_tile_colors *colors);

/* Frees the shader's lists. */
void tsr_shader_release(tsr_shader *shader);

/* The rest is private to this folder. */

/* Calls a function with the sample count as its last argument: as a constant in the common cases. */
#define WITH_SAMPLE_COUNT(count, function, ...)                                                              \
    ((count) == 4   ? function(__VA_ARGS__, 4)                                                               \
     : (count) == 1 ? function(__VA_ARGS__, 1)                                                               \
                    : function(__VA_ARGS__, count))

/* Prepares to shade the blended draws, or the others. False when memory runs out. */
bool tsr_group_draws(tsr_shader *shader, const tsr_tile *tile, bool blended);

/* Shades and empties both lists of fragments. */
void tsr_shade_fragments(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors);

/* Puts the shaded batch's colours where they belong. */
void tsr_store_batch(tsr_shader *shader, tsr_tile_colors *colors);

/* Hands the loose fragments' colours to all the samples that they cover. */
void tsr_spread_mixed(tsr_shader *shader, int sample_count, bool blends, tsr_tile_colors *colors);

#endif
