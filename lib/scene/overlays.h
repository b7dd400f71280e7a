/* Text and images that are laid over the finished picture. Plain data, in the scene's arena. */
#ifndef TSR_SCENE_OVERLAYS_H
#define TSR_SCENE_OVERLAYS_H

#include "scene/track.h"

#include <tessera/image.h>

/* In ems, from where the pen stands on the baseline, with y up. */
typedef struct tsr_glyph_line {
    float from[2], to[2];
} tsr_glyph_line;

typedef struct tsr_glyph {
    float advance;
    const tsr_glyph_line *lines; /* closed outlines, or the middles of strokes */
    size_t line_count;
} tsr_glyph;

typedef enum tsr_letter_kind {
    TSR_LETTER_GLYPH,
    TSR_LETTER_BREAK,
    TSR_LETTER_FRAME,
    TSR_LETTER_TIME
} tsr_letter_kind;

typedef struct tsr_letter {
    tsr_letter_kind kind;
    float kerning; /* ems that the pen moves before it */
    const tsr_glyph *glyph;
} tsr_letter;

/* What a frame's number and time are written with. */
#define TSR_NUMERALS "0123456789."

typedef struct tsr_text {
    const tsr_letter *letters;
    size_t letter_count;
    float stroke_width; /* in ems; 0 where glyphs are outlines */
    bool has_numbers;
    const tsr_glyph *numerals[sizeof TSR_NUMERALS - 1];
} tsr_text;

/* Row by row, so that the column is anchor % 3. */
typedef enum tsr_anchor {
    TSR_ANCHOR_TOP_LEFT,
    TSR_ANCHOR_TOP,
    TSR_ANCHOR_TOP_RIGHT,
    TSR_ANCHOR_LEFT,
    TSR_ANCHOR_CENTER,
    TSR_ANCHOR_RIGHT,
    TSR_ANCHOR_BOTTOM_LEFT,
    TSR_ANCHOR_BOTTOM,
    TSR_ANCHOR_BOTTOM_RIGHT,
} tsr_anchor;

typedef struct tsr_overlay {
    const tsr_text *text; /* NULL for an image */
    tsr_image image;
    tsr_anchor anchor;
    double position[2]; /* as shares of the picture, from its top left; NAN for near the anchor's own place */
    double size; /* of an em or of the image's height, as a share of the picture's height; NAN for its own */
    float color[3], opacity;
    float background[4], background_opacity;
    const tsr_track *tracks;
} tsr_overlay;

typedef struct tsr_overlays {
    const tsr_overlay *items; /* from back to front */
    size_t count;
    const char *name; /* what {name} stood for, or NULL if no text has it */
} tsr_overlays;

#endif
