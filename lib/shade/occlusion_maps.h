/* How far the scene reaches along each of a fixed set of axes, both ways. A point sees the surroundings in
 * a direction if nothing in that direction's map lies beyond it. Read from every thread. */
#ifndef TSR_SHADE_OCCLUSION_MAPS_H
#define TSR_SHADE_OCCLUSION_MAPS_H

#include "base/linear.h"

#include <stddef.h>
#include <stdint.h>

enum { TSR_MOST_OCCLUSION_AXES = 64, TSR_TOP_HEIGHT = 0x7fff };

/* A map holds heights toward its own end of the axis, from 1 to TSR_TOP_HEIGHT, or 0 for nothing. A word has
 * its texel's in the high half and that of the texel below in the low half, so one load gives 2 x 2. */
typedef struct tsr_occlusion_axis {
    tsr_affine from_subject; /* to texels across and down, and the height; centres are whole numbers */
    int width, height;
    float heights_per_texel;
    int slabs;         /* parts of the range of heights, each with a map for either way */
    size_t first_word; /* slab by slab, with the map toward the greater heights first */

    float from_view[3][4], direction[3]; /* of the frame in hand */
} tsr_occlusion_axis;

typedef struct tsr_occlusion_maps {
    int32_t *words;
    int axis_count;
    bool are_inner; /* for a camera among the occluders; only these have several slabs */
    tsr_occlusion_axis axes[TSR_MOST_OCCLUSION_AXES];
    double texel;      /* its side, in world units */
    float view_texel;  /* and in view units */
    float widest_step; /* the half width, in texels, of the steps that the few directions leave */
} tsr_occlusion_maps;

#endif
