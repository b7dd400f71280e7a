/* Outlines as the font's file has them, unscaled and unhinted, so that FreeType's version cannot change a
 * pixel. Linking with it would slow down every start of the program. */
#include "base/limit.h"
#include "base/module.h"
#include "import/font/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H

/* clang-format off */
#define FREETYPE_FUNCTIONS(each) \
    each(FT_Init_FreeType) each(FT_Done_FreeType) each(FT_New_Memory_Face) each(FT_Get_Char_Index) \
    each(FT_Load_Glyph) each(FT_Outline_Decompose) each(FT_Get_Kerning) each(FT_Load_Sfnt_Table)
/* clang-format on */

/* Glyphs that are larger than so many ems are damaged. */
enum { LARGEST_GLYPH = 64 };

typedef struct tsr_truetype {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name. */
#define DECLARE(name) __typeof__(&name) name;
    FREETYPE_FUNCTIONS(DECLARE)
    const char *path;
    tsr_arena arena;
    FT_Library library;
    FT_Face face;
    bool has_kerning;
} tsr_truetype;

static bool start_freetype(tsr_truetype *self, tsr_error *err) {
    bool ok = true;
#define FIND(name)                                                                                           \
    ok = ok && (self->name = (__typeof__(self->name))tsr_module_find("libfreetype.so.6", #name, err));
    FREETYPE_FUNCTIONS(FIND)
    if (!ok) return tsr_fail_in(err, "%s: a font needs FreeType", self->path);
    return !self->FT_Init_FreeType(&self->library) || tsr_fail_memory(err);
}

bool tsr_font_open(tsr_font *font, const char *path, tsr_error *err) {
    tsr_truetype *self = font->truetype = tsr_alloc_zeroed(1, sizeof *self);
    if (!self) return tsr_fail_memory(err);
    self->path = path;
    tsr_bytes file;
    if (!tsr_file_read(path, &self->arena, &file, err) || !start_freetype(self, err)) return false;
    if (self->FT_New_Memory_Face(self->library, file.data, (FT_Long)file.size, 0, &self->face) ||
        !FT_IS_SFNT(self->face))
        return tsr_fail(err, TSR_ERR_INVALID, "%s: not a TrueType or OpenType font, or a damaged one", path);
    if (!FT_IS_SCALABLE(self->face) || !self->face->units_per_EM)
        return tsr_fail(err, TSR_ERR_UNSUPPORTED,
                        "%s: the font has no outlines: it holds only bitmaps, or is cut short", path);
    /* Only some builds of FreeType read the kerning in other tables. */
    FT_ULong length = 0;
    self->has_kerning =
        !self->FT_Load_Sfnt_Table(self->face, FT_MAKE_TAG('k', 'e', 'r', 'n'), 0, NULL, &length);
    return true;
}

void tsr_truetype_free(tsr_truetype *truetype) {
    if (!truetype) return;
    if (truetype->library) truetype->FT_Done_FreeType(truetype->library);
    tsr_arena_free(&truetype->arena);
    tsr_free(truetype);
}

bool tsr_truetype_has(const tsr_truetype *truetype, uint32_t character) {
    return truetype->FT_Get_Char_Index(truetype->face, character) != 0;
}

const char *tsr_truetype_path(const tsr_truetype *truetype) {
    return truetype->path;
}

float tsr_truetype_kerning(const tsr_truetype *truetype, uint32_t left, uint32_t right) {
    FT_Face face = truetype->face;
    FT_Vector kerning;
    if (!truetype->has_kerning ||
        truetype->FT_Get_Kerning(face, truetype->FT_Get_Char_Index(face, left),
                                 truetype->FT_Get_Char_Index(face, right), FT_KERNING_UNSCALED, &kerning))
        return 0;
    return (float)kerning.x / (float)face->units_per_EM;
}

/* Points come doubled, so that those halfway between two others are whole. */
static void to_ems(const tsr_font *font, const FT_Vector *point, double ems[2]) {
    const double units = 2.0 * font->truetype->face->units_per_EM;
    ems[0] = (double)point->x / units;
    ems[1] = (double)point->y / units;
}

static int draw_through(tsr_font *font, int count, const FT_Vector *const *points) {
    double ems[3][2];
    for (int i = 0; i < count; i++)
        to_ems(font, points[i], ems[i]);
    return tsr_font_draw(font, count, ems, 1) ? FT_Err_Ok : FT_Err_Out_Of_Memory;
}

static int move_to(const FT_Vector *end, void *font) {
    to_ems(font, end, ((tsr_font *)font)->pen);
    return FT_Err_Ok;
}

static int line_to(const FT_Vector *end, void *font) {
    return draw_through(font, 1, &end);
}

static int conic_to(const FT_Vector *control, const FT_Vector *end, void *font) {
    return draw_through(font, 2, (const FT_Vector *[]){control, end});
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *end, void *font) {
    return draw_through(font, 3, (const FT_Vector *[]){first, second, end});
}

bool tsr_draw_truetype(tsr_font *font, uint32_t character, float *advance, tsr_error *err) {
    static const FT_Outline_Funcs STEPS = {move_to, line_to, conic_to, cubic_to, .shift = 1};
    const tsr_truetype *self = font->truetype;
    FT_GlyphSlot glyph = self->face->glyph;
    const FT_Pos largest = (FT_Pos)LARGEST_GLYPH * self->face->units_per_EM;
    FT_Error fault =
        self->FT_Load_Glyph(self->face, self->FT_Get_Char_Index(self->face, character), FT_LOAD_NO_SCALE);
    if (!fault && (glyph->format != FT_GLYPH_FORMAT_OUTLINE || glyph->metrics.width > largest ||
                   glyph->metrics.height > largest))
        fault = FT_Err_Invalid_Outline;
    if (!fault && glyph->outline.n_points > TSR_MAX_GLYPH_POINTS)
        return tsr_fail(err, TSR_ERR_LIMIT, "%s: its glyph has more than %d points", self->path,
                        TSR_MAX_GLYPH_POINTS);
    if (!fault) fault = self->FT_Outline_Decompose(&glyph->outline, &STEPS, font);
    if (fault == FT_Err_Out_Of_Memory) return tsr_fail_memory(err);
    *advance = (float)glyph->metrics.horiAdvance / (float)self->face->units_per_EM;
    return !fault || tsr_fail(err, TSR_ERR_INVALID, "%s: its glyph is damaged", self->path);
}
