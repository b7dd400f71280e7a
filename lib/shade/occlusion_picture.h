/* Ambient occlusion at a coarse grid of one view's pixels. Read from every thread, once it is smooth. */
#ifndef TSR_SHADE_OCCLUSION_PICTURE_H
#define TSR_SHADE_OCCLUSION_PICTURE_H

#include <stdbool.h>

typedef struct tsr_occlusion_picture {
    float (*samples)[4]; /* row by row; see occlusion_samples.h */
    int width, height;   /* each at least 2 */
    bool orthographic;
    float zoom[2], center[2]; /* as in a tsr_view, with samples at whole numbers */
    float texel;              /* of the maps, in view units */
    float widest_reach;       /* of smoothing, in texels */
} tsr_occlusion_picture;

/* One smoothing of all rows or all columns. Its strips of lines may run side by side. */
typedef struct tsr_sweep {
    bool is_down;
    enum {
        TSR_SWEEP_EDGES,  /* makes `detail` */
        TSR_SWEEP_DETAIL, /* smooths it further */
        TSR_SWEEP_SEEN_LIGHTLY,
        TSR_SWEEP_SEEN,
    } what;
} tsr_sweep;

/* A strip's lines, and the working memory that it needs for each step along them. */
enum { TSR_STRIP_LINES = 16, TSR_STRIP_STEP_SIZE = 9 * sizeof(float[TSR_STRIP_LINES]) };

#endif
