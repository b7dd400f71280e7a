/* Clip space, and cutting triangles to it. Everything here is pure.
 *
 * A clip-space point is (X, Y, D, 1), where D is the distance along the view. X and Y are in
 * subpixels from the middle of the picture, with Y down; in perspective they are multiplied by D. */
#ifndef TSR_RASTER_CLIP_H
#define TSR_RASTER_CLIP_H

#include "raster/view.h"

enum {
    TSR_FRUSTUM_PLANES = 5, /* the near plane and the guard band; the depth test does the far plane */
    TSR_ALL_CLIP_PLANES = TSR_FRUSTUM_PLANES + TSR_MAX_CLIP_PLANES,
    TSR_MAX_POLYGON = 3 + TSR_ALL_CLIP_PLANES,
};

typedef struct tsr_clip_space {
    tsr_affine from_world;
    bool mirrored;
    int plane_count;
    float planes[TSR_ALL_CLIP_PLANES][4]; /* each keeps plane . point >= 0 */
} tsr_clip_space;

tsr_clip_space tsr_clip_space_of(const tsr_view *view);

/* Cuts the triangle in polygon[0..2] by each plane whose bit is set, and returns how many corners
 * remain. Triangles that share an edge get the same points on it. */
int tsr_clip_triangle(const tsr_clip_space *space, unsigned planes, tsr_vec3 polygon[TSR_MAX_POLYGON]);

/* Cuts a line by every plane. False if nothing remains. */
bool tsr_clip_line(const tsr_clip_space *space, tsr_vec3 ends[2]);

#endif
