/* Fonts, and the texts that are made of their glyphs. One thread at a time may use a font. */
#ifndef TSR_IMPORT_FONT_FONT_H
#define TSR_IMPORT_FONT_FONT_H

#include "base/file.h"
#include "base/names.h"
#include "scene/overlays.h"

/* Zeroed but for its arena, it is the built-in font. */
typedef struct tsr_font {
    tsr_arena *arena;               /* gets the glyphs, which outlive the font */
    struct tsr_truetype *truetype;  /* NULL for the built-in font */
    tsr_names glyphs;               /* by their characters */
    TSR_LIST(tsr_glyph_line) lines; /* of the glyph that is being made */
    double pen[2];
} tsr_font;

/* Makes it a TrueType or OpenType font. `path` must outlive it. The message names the file. */
bool tsr_font_open(tsr_font *font, const char *path, tsr_error *err);

void tsr_font_close(tsr_font *font);

/* Fails if the font has no such character. */
bool tsr_font_glyph(tsr_font *font, uint32_t character, const tsr_glyph **glyph, tsr_error *err);

/* From UTF-8 with placeholders. *uses_name is set if {name} is among them. */
bool tsr_font_compose(tsr_font *font, const char *words, const char *name, tsr_text *text, bool *uses_name,
                      tsr_error *err);

/* The rest is private to this folder. */

/* Draws from the pen through the points, in ems: a line for one, and otherwise a Bezier curve, whose inner
 * points have this weight. False when memory runs out. */
bool tsr_font_draw(tsr_font *font, int count, double (*points)[2], double weight);

#define TSR_BUILT_IN_STROKE_WIDTH 0.085f

/* Each draws a character that its font has, and gives the advance. */
bool tsr_draw_built_in(tsr_font *font, uint32_t character, float *advance, tsr_error *err);
bool tsr_draw_truetype(tsr_font *font, uint32_t character, float *advance, tsr_error *err);

bool tsr_truetype_has(const struct tsr_truetype *truetype, uint32_t character);
const char *tsr_truetype_path(const struct tsr_truetype *truetype);
float tsr_truetype_kerning(const struct tsr_truetype *truetype, uint32_t left, uint32_t right);
void tsr_truetype_free(struct tsr_truetype *truetype);

#endif
