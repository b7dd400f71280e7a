/* Kernel. The steps from a tree of draws down to samples; private to this folder. */
#ifndef TSR_RASTER_DRAWING_H
#define TSR_RASTER_DRAWING_H

#include "geometry/clusters.h"
#include "raster/tile.h"

/* What becomes of a covered sample. */
typedef enum tsr_fate { KEEP_NEAREST, KEEP_DEPTH, KEEP_UNMASKED, KEEP_LAYERS, KEEP_UNMASKED_LAYERS } tsr_fate;

/* One draw on its way into one tile. */
typedef struct tsr_drawing {
    tsr_tile *tile;
    tsr_fate fate;
    const tsr_draw *draw;
    uint32_t draw_number; /* in tsr_tile.draws */
    float to_clip[3][4];
    bool mirrored; /* front faces run clockwise on screen */
    bool culls_back;
} tsr_drawing;

/* In subpixels from the tile's corner. Loaded as one row. */
typedef struct tsr_screen_vertex {
    _Alignas(16) int32_t x;
    int32_t y;
    float depth;
    uint32_t outside; /* a bit for each clip plane that cuts it off; if any, the rest means nothing */
} tsr_screen_vertex;

/* A cluster, projected into a tile. */
typedef struct tsr_cluster_view {
    int count;
    const uint32_t *primitives;
    const float *coordinates;
    size_t vertex_count;
    _Alignas(vi) int32_t corners[3][TSR_CLUSTER_PRIMITIVES]; /* twice the index, to suit address scaling */
    tsr_screen_vertex screen[TSR_CLUSTER_VERTICES];
} tsr_cluster_view;

#define tsr_tile_hides TSR_KERNEL(tsr_tile_hides)
#define tsr_tile_add_slab TSR_KERNEL(tsr_tile_add_slab)
#define tsr_tile_sort_layers TSR_KERNEL(tsr_tile_sort_layers)
#define tsr_draw_cluster TSR_KERNEL(tsr_draw_cluster)
#define tsr_draw_triangles TSR_KERNEL(tsr_draw_triangles)
#define tsr_draw_strokes TSR_KERNEL(tsr_draw_strokes)
#define tsr_clip_stroke TSR_KERNEL(tsr_clip_stroke)
#define tsr_draw_alone TSR_KERNEL(tsr_draw_alone)
#define tsr_draw_large_triangle TSR_KERNEL(tsr_draw_large_triangle)

/* Whether every sample of these pixels is known to be nearer than `depth`. */
bool tsr_tile_hides(tsr_tile *tile, tsr_span span, float depth);

/* Gives a stamp an empty layer at the far end. False when memory runs out. */
bool tsr_tile_add_slab(tsr_tile *tile, int stamp);

/* Puts the layers of jumbled stamps in order. */
void tsr_tile_sort_layers(tsr_tile *tile);

void tsr_draw_cluster(const tsr_drawing *drawing, uint32_t number);
void tsr_draw_triangles(const tsr_drawing *drawing, const tsr_cluster_view *cluster);

void tsr_draw_strokes(const tsr_drawing *drawing, const tsr_cluster_view *cluster);

/* Replaces the ends of a line that needs clipping. False if nothing is left. */
bool tsr_clip_stroke(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int line,
                     tsr_screen_vertex ends[2]);

/* Draws one triangle that is large or needs clipping. */
void tsr_draw_alone(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int triangle);

/* Its corners must be within the guard band. */
void tsr_draw_large_triangle(const tsr_drawing *drawing, const tsr_screen_vertex *a,
                             const tsr_screen_vertex *b, const tsr_screen_vertex *c, uint32_t primitive);

/* tsr_draw_cluster() has made room. */
TSR_INLINE void add_triangle(const tsr_drawing *drawing, uint32_t primitive, bool shows_back) {
    tsr_tile *tile = drawing->tile;
    tile->triangles.items[tile->triangles.count++] =
        (tsr_tile_triangle){drawing->draw_number, primitive & INT32_MAX, shows_back};
}

TSR_INLINE void expand_blocks(tsr_tile *tile, uint64_t blocks) {
    if (blocks & ~tile->expanded_blocks) tsr_tile_expand(tile, blocks);
}

#endif
