/* Kernel. From a drawn tile to its part of the film. */
#ifndef TSR_POST_FILM_TILE_H
#define TSR_POST_FILM_TILE_H

#include "post/film.h"
#include "shade/colors.h"
#include "shade/lights.h"

/* What is kept of each shaded point. */
enum {
    POINT_LIGHT = 0,
    POINT_SHOWN = 4,
    POINT_DEPTH = 7,
    POINT_BEHIND = 8,
    POINT_STREAK = 9,
    POINT_FLOATS = 11
};

/* One thread's working memory. */
typedef struct tsr_film_tile {
    vrgba solids[TILE_STAMPS];
    vi shows_layers[TILE_STAMPS];
    _Alignas(vf) float points[POINT_FLOATS][TSR_TILE_SIZE * TSR_TILE_SIZE + LANES];
} tsr_film_tile;

#define tsr_note_solids TSR_KERNEL(tsr_note_solids)
#define tsr_note_layers TSR_KERNEL(tsr_note_layers)
#define tsr_find_depths TSR_KERNEL(tsr_find_depths)
#define tsr_store_film_tile TSR_KERNEL(tsr_store_film_tile)

/* Called before and after the blended layers are shaded. A pixel is as near as they are only where they
 * change it, so that the clear part of a sprite leaves what is behind it alone. */
void tsr_note_solids(tsr_film_tile *work, const tsr_tile *tile, const tsr_tile_colors *colors);
void tsr_note_layers(tsr_film_tile *work, const tsr_tile *tile, const tsr_tile_colors *colors);

void tsr_store_film_tile(tsr_film_tile *work, tsr_tile *tile, const tsr_tile_colors *colors,
                         const tsr_view_lights *lights, const tsr_output *output, const tsr_film *film);

/* Private to this folder. Gives the points their depths, and their streaks if the film has those. */
void tsr_find_depths(tsr_film_tile *work, tsr_tile *tile, const tsr_view_lights *lights,
                     const tsr_film *film);

TSR_INLINE void store_points(tsr_film_tile *work, ptrdiff_t what, int x, int y, vf stamp) {
    vi_store_rows(&work->points[what][y * TSR_TILE_SIZE + x], TSR_TILE_SIZE, (vi)stamp);
}

#endif
