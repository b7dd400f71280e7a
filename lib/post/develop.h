/* From the film to the picture: exposure, the tone map, the background, the glow and the grade. */
#ifndef TSR_POST_DEVELOP_H
#define TSR_POST_DEVELOP_H

#include "post/film.h"
#include "scene/effects.h"

/* One of the two is NULL. Each has the output's size. */
typedef struct tsr_print {
    uint8_t *pixels;   /* as in a tsr_image */
    float (*light)[3]; /* linear and over the background, with no tone map, look-up table or limit */
} tsr_print;

typedef struct tsr_development {
    const tsr_film *film;
    const tsr_output *output;
    const tsr_channels *glow; /* at half the size; NULL for none */
    const tsr_grade *grade;   /* NULL for none */
    tsr_print print;
} tsr_development;

#endif
