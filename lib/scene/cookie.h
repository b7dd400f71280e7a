/* The image that a light projects. Plain data. */
#ifndef TSR_SCENE_COOKIE_H
#define TSR_SCENE_COOKIE_H

#include "image/texture.h"

typedef struct tsr_cookie {
    tsr_texture *const *images; /* premultiplied colour, shown in turn */
    size_t image_count;         /* 0 for no cookie */
    double fps;
    double scale[2];  /* of one image: in scene units for a directional light, or else in whole beams */
    double offset[2]; /* in images */
    double scroll[2]; /* in images a second */
} tsr_cookie;

/* Leaves only the image of this moment, unless that is missing, and adds the scrolling to `offset`. */
void tsr_cookie_hold(tsr_cookie *cookie, double seconds);

#endif
