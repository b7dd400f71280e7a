#include "import/font/font.h"

#include "base/maths.h"

#include <math.h>
#include <stdio.h>

/* A curve's lines stray from it by about this much of an em. */
static const double FLATNESS = 2e-4;
enum { MOST_CURVE_LINES = 24 };

static bool draw_line(tsr_font *font, double x, double y) {
    const tsr_glyph_line line = {{(float)font->pen[0], (float)font->pen[1]}, {(float)x, (float)y}};
    font->pen[0] = x;
    font->pen[1] = y;
    return TSR_LIST_PUSH(&font->lines, line);
}

bool tsr_font_draw(tsr_font *font, int count, double (*points)[2], double weight) {
    double weighted[4][3] = {{font->pen[0], font->pen[1], 1}}, bend = 0;
    for (int i = 1; i <= count; i++) {
        const double *before = i > 1 ? points[i - 2] : font->pen, *point = points[i - 1],
                     share = i < count ? weight : 1;
        memcpy(weighted[i], (double[]){point[0] * share, point[1] * share, share}, sizeof weighted[i]);
        for (int axis = 0; i < count && axis < 2; axis++)
            bend += fabs(before[axis] - 2 * point[axis] + points[i][axis]);
    }
    const int lines = (int)TSR_MIN(sqrt(bend / (4 * FLATNESS)) + 1, MOST_CURVE_LINES);
    for (int step = 1; step < lines; step++) {
        double mixed[4][3];
        memcpy(mixed, weighted, sizeof mixed);
        for (int left = count; left > 0; left--)
            for (int i = 0; i < left; i++)
                for (int c = 0; c < 3; c++)
                    mixed[i][c] += (mixed[i + 1][c] - mixed[i][c]) * step / lines;
        if (!draw_line(font, mixed[0][0] / mixed[0][2], mixed[0][1] / mixed[0][2])) return false;
    }
    return draw_line(font, points[count - 1][0], points[count - 1][1]);
}

static bool check_character(const tsr_font *font, uint32_t character, tsr_error *err) {
    if (font->truetype)
        return tsr_truetype_has(font->truetype, character) ||
               tsr_fail(err, TSR_ERR_UNSUPPORTED, "%s has no glyph for it",
                        tsr_truetype_path(font->truetype));
    return (character >= ' ' && character <= '~') ||
           tsr_fail(err, TSR_ERR_UNSUPPORTED,
                    "the built-in font has only printable ASCII; name a TrueType file with \"font\"");
}

bool tsr_font_glyph(tsr_font *font, uint32_t character, const tsr_glyph **glyph, tsr_error *err) {
    char key[12];
    snprintf(key, sizeof key, "%x", character);
    const tsr_name *known = tsr_names_find(&font->glyphs, key);
    *glyph = known ? known->item : NULL;
    if (*glyph) return true;
    float advance;
    font->lines.count = 0;
    if (!check_character(font, character, err) ||
        !(font->truetype ? tsr_draw_truetype : tsr_draw_built_in)(font, character, &advance, err))
        return false;
    const char *kept_key = tsr_arena_text(&font->glyphs.arena, key);
    tsr_name *entry = kept_key ? tsr_names_enter(&font->glyphs, kept_key) : NULL;
    tsr_glyph *made = tsr_arena_alloc(font->arena, 1, sizeof *made);
    tsr_glyph_line *lines = tsr_arena_alloc(font->arena, font->lines.count + 1, sizeof *lines);
    if (!entry || !made || !lines) return tsr_fail_memory(err);
    if (font->lines.count) memcpy(lines, font->lines.items, font->lines.count * sizeof *lines);
    *made = (tsr_glyph){advance, lines, font->lines.count};
    *glyph = entry->item = made;
    return true;
}

void tsr_font_close(tsr_font *font) {
    tsr_truetype_free(font->truetype);
    tsr_names_free(&font->glyphs);
    tsr_free(font->lines.items);
}
