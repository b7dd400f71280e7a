/* Setting a text in lines, and working out how much of each pixel it covers. */
#ifndef TSR_POST_LETTERING_H
#define TSR_POST_LETTERING_H

#include "base/memory.h"
#include "post/channels.h"
#include "scene/overlays.h"

typedef struct tsr_set_glyph {
    const tsr_glyph *glyph;
    double x; /* in ems, from the left of the block */
    int row;
} tsr_set_glyph;

/* Zeroed, it is empty. Its owner frees the list. Lengths are in ems, from the block's top left and with y
 * down. */
typedef struct tsr_lettering {
    TSR_LIST(tsr_set_glyph) glyphs;
    float stroke_width;
    double size[2];           /* of the block of lines */
    double least[2], most[2]; /* around the block and all its ink */
} tsr_lettering;

/* `alignment` is 0 for lines that start together, and 1 for lines that end together. False when memory runs
 * out. */
bool tsr_set_text(tsr_lettering *lettering, const tsr_text *text, double alignment, int frame,
                  double seconds);

/* Fills one channel. The block's corner lies at this pixel position in it, and an em is so many pixels. */
void tsr_draw_lettering(const tsr_lettering *lettering, const double corner[2], double em,
                        const tsr_channels *coverage);

#endif
