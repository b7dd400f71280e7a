/* One drawing of a posed scene from one view. The camera and every shadow map are passes.
 *
 * A pass has four stages: visibility, solid shading, blending and resolve. They run fused, tile by
 * tile, as far as the target asks. So an effect that needs neighbouring pixels stops one pass at a
 * whole-frame buffer and gives that to the next, and a frame without effects has no such buffer. */
#ifndef TSR_RENDER_PASS_H
#define TSR_RENDER_PASS_H

#include "raster/draw_tree.h"
#include "shade/lights.h"

#include <tessera/render.h>

/* Each buffer may be NULL. All but `pixels` and `film` have an item for each pixel of the view, row by row.
 */
typedef struct tsr_target {
    float *distances;       /* to a pixel's nearest sample along the view, in world units; or INFINITY */
    const tsr_draw **draws; /* what that sample sees, or NULL */
    float (*hdr)[4];        /* linear and premultiplied, with no background and no limit */

    uint8_t *pixels;             /* as in a tsr_image of the output's size */
    const struct tsr_film *film; /* for whole-frame effects; needs `output` */
    tsr_shadow_map *shadow_map;  /* aimed at the pass's view; excludes the others */
    int hdr_stride;              /* items from one row of `hdr` to the next; 0 for the width */

    float *depths; /* of what casts shadows, with one sample, in whole tiles; excludes the others */
    size_t depth_stride;
} tsr_target;

typedef struct tsr_pass {
    tsr_raster_job raster;
    const tsr_draw_tree *solid, *blended; /* `blended` may be NULL, to stop before blending */
    const tsr_view_lights *lights;        /* if NULL, `hdr` gets the nearest surface's normal in view space */
    const tsr_output *output;             /* needed for `pixels` */
    const float (*hdr_source)[4];         /* if set, only the resolve runs, from this */

    const tsr_draw *ground; /* if set, it is drawn only in the tiles that touch `ground_rect` */
    tsr_rect ground_rect;

    /* If set, the most layers of glass in each tile, row by row. A pass with no `raster.glass_layer` fills
     * it, and any other draws only the tiles which have that layer. */
    int *glass_layers;

    tsr_target target;
} tsr_pass;

/* The kernels of one instruction set, and working memory for each thread. One pass at a time may use them. */
typedef struct tsr_workers tsr_workers;

tsr_workers *tsr_workers_create(const tsr_render_options *options, tsr_error *err);

/* Accepts NULL. */
void tsr_workers_free(tsr_workers *workers);

/* For every map once it is drawn; and then, for one that has room for levels. */
void tsr_fill_shadow_bounds(tsr_shadow_map *map, const tsr_workers *workers);
void tsr_fill_shadow_levels(tsr_shadow_map *map, const tsr_workers *workers);

tsr_raster_job tsr_raster_job_for(const tsr_view *view, int samples);

int tsr_pass_tile_count(const tsr_pass *pass);
tsr_rect tsr_pass_tile(const tsr_pass *pass, int tile);

/* Fails only when memory runs out. */
bool tsr_pass_run(const tsr_pass *pass, tsr_workers *workers, tsr_error *err);

/* For each thread of a team of at most tsr_workers_threads() to run passes of its own. */
bool tsr_pass_run_alone(const tsr_pass *pass, tsr_workers *workers);
int tsr_workers_threads(const tsr_workers *workers);

const struct tsr_kernels *tsr_workers_kernels(const tsr_workers *workers);

#endif
