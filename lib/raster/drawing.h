/* Kernel. The steps from a tree of draws down to samples; private to this folder. */
#ifndef TSR_RASTER_DRAWING_H
#define TSR_RASTER_DRAWING_H

#include "raster/tile.h"

/* One draw on its way into one tile. */
typedef struct tsr_drawing {
    tsr_tile *tile;
    tsr_raster_mode mode;
    const tsr_draw *draw;
    uint32_t draw_number; /* in tsr_tile.draws */
    float to_clip[3][4];
    bool mirrored; /* front faces run clockwise on screen */
    bool culls_back, masked;
} tsr_drawing;

/* In subpixels from the tile's corner. Loaded as one row. */
typedef struct tsr_screen_vertex {
    _Alignas(16) int32_t x;
    int32_t y;
    float depth;
    uint32_t outside; /* a bit for each clip plane that cuts it off; if any, the rest means nothing */
} tsr_screen_vertex;

#define tsr_tile_hides TSR_KERNEL(tsr_tile_hides)
#define tsr_draw_cluster TSR_KERNEL(tsr_draw_cluster)
#define tsr_triangle_drawer_for TSR_KERNEL(tsr_triangle_drawer_for)
#define tsr_keep_earlier TSR_KERNEL(tsr_keep_earlier)
#define tsr_insert_layer TSR_KERNEL(tsr_insert_layer)

/* Whether every sample of these blocks is nearer than `depth`. */
bool tsr_tile_hides(tsr_tile *tile, uint64_t blocks, float depth);

void tsr_draw_cluster(const tsr_drawing *drawing, uint32_t cluster);

/* Draws a triangle within the guard band. tile->triangles must have room for one more. */
typedef void tsr_triangle_drawer(const tsr_drawing *drawing, const tsr_screen_vertex *a,
                                 const tsr_screen_vertex *b, const tsr_screen_vertex *c, uint32_t primitive);

/* The build of it that suits the drawing's mode and sample count. */
tsr_triangle_drawer *tsr_triangle_drawer_for(const tsr_drawing *drawing);

/* Of the `tied` lanes, those in which triangle `id` is earlier than the one in `others`. */
vi tsr_keep_earlier(const tsr_tile *tile, uint32_t id, vi others, vi tied);

/* Sorts triangle `id` into a stamp's layers. Each array has one item for each sample. */
void tsr_insert_layer(tsr_tile *tile, int stamp, uint32_t id, const vi *covered, const vf *depths);

#endif
