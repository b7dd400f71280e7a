/* Cookies and decals, brought into the space and units of one view. Read from every thread. */
#ifndef TSR_SHADE_PROJECTORS_H
#define TSR_SHADE_PROJECTORS_H

#include "raster/job.h"

typedef struct tsr_view_cookie {
    tsr_texture *texture;    /* NULL for none */
    float from_view[3][4];   /* to the light's right, down and forward */
    float gain[2], shift[2]; /* from its lens to the image */
} tsr_view_cookie;

typedef struct tsr_view_decal {
    const tsr_posed_decal *posed;
    float from_view[3][4];         /* to its box */
    float up[3];                   /* the normal of a surface that faces it */
    float fade_scale, fade_offset; /* turn the cosine to that into the fade */
    float low[2], high[2];         /* the pixels that it may touch */
} tsr_view_decal;

/* Of a light of a pose. */
tsr_view_cookie tsr_cookie_in_view(const tsr_light *light, const tsr_view *view);

/* It points to `posed`. */
tsr_view_decal tsr_decal_in_view(const tsr_posed_decal *posed, const tsr_view *view);

#endif
