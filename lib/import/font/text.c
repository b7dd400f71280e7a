/* From a user's words to letters. */
#include "import/font/font.h"

typedef struct composer {
    tsr_font *font;
    tsr_text *text;
    tsr_error *err;
    TSR_LIST(tsr_letter) letters;
    uint32_t previous; /* the character before, or 0 */
} composer;

/* Returns its length in bytes, or 0 if it is not UTF-8. */
static int decode_character(const char *text, uint32_t *character) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    const int length = __builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4) return 0;
    *character &= 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        *character = *character << 6 | (bytes[i] & 0x3fu);
    }
    return *character >= LEAST[length] && *character <= 0x10ffff ? length : 0;
}

static bool add_mark(composer *self, tsr_letter_kind kind) {
    self->previous = 0;
    return TSR_LIST_PUSH(&self->letters, (tsr_letter){kind}) || tsr_fail_memory(self->err);
}

/* Takes one off the front of *words. */
static bool add_character(composer *self, const char **words) {
    const char *start = *words;
    uint32_t character;
    const int length = decode_character(start, &character);
    if (!length)
        return tsr_fail(self->err, TSR_ERR_INVALID, "expected UTF-8, not the byte 0x%02x", (uint8_t)*start);
    *words += length;
    if (character == '\r' && **words == '\n') return true;
    if (character == '\n' || character == '\r') return add_mark(self, TSR_LETTER_BREAK);
    if (character == '\t' || character == 0xa0) character = ' ';
    tsr_letter letter = {TSR_LETTER_GLYPH};
    if (!tsr_font_glyph(self->font, character, &letter.glyph, self->err))
        return tsr_fail_in(self->err, "cannot draw \"%.*s\" (U+%04X)", length, start, character);
    if (self->font->truetype && self->previous)
        letter.kerning = tsr_truetype_kerning(self->font->truetype, self->previous, character);
    self->previous = character;
    return TSR_LIST_PUSH(&self->letters, letter) || tsr_fail_memory(self->err);
}

static bool add_number(composer *self, tsr_letter_kind kind) {
    self->text->has_numbers = true;
    for (size_t i = 0; i < TSR_COUNT_OF(self->text->numerals); i++)
        if (!tsr_font_glyph(self->font, (uint32_t)TSR_NUMERALS[i], &self->text->numerals[i], self->err))
            return tsr_fail_in(self->err, "cannot draw \"%c\", which a frame or a time needs",
                               TSR_NUMERALS[i]);
    return add_mark(self, kind);
}

static bool add_name(composer *self, const char *name) {
    for (const char *rest = name; *rest;)
        if (!add_character(self, &rest)) return tsr_fail_in(self->err, "{name} is \"%.100s\"", name);
    return true;
}

/* Of a word in braces at the front, or 0. */
static size_t placeholder_length(const char *words) {
    const size_t letters =
        *words == '{' ? strspn(words + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_") : 0;
    return letters && words[1 + letters] == '}' ? letters + 2 : 0;
}

static bool add_words(composer *self, const char *words, const char *name, bool *uses_name) {
    for (bool ok = true; *words;) {
        const size_t length = placeholder_length(words);
        if (!length) {
            words += (*words == '{' || *words == '}') && words[1] == *words;
            ok = add_character(self, &words);
        } else if (!strncmp(words, "{name}", length)) {
            *uses_name = true;
            ok = add_name(self, name);
        } else if (!strncmp(words, "{frame}", length) || !strncmp(words, "{time}", length)) {
            ok = add_number(self, words[1] == 'f' ? TSR_LETTER_FRAME : TSR_LETTER_TIME);
        } else {
            ok = tsr_fail(self->err, TSR_ERR_INVALID,
                          "expected {name}, {frame} or {time}, not %.*s; write {{ and }} for braces",
                          (int)length, words);
        }
        if (!ok) return false;
        words += length;
    }
    return true;
}

bool tsr_font_compose(tsr_font *font, const char *words, const char *name, tsr_text *text, bool *uses_name,
                      tsr_error *err) {
    *text = (tsr_text){.stroke_width = font->truetype ? 0 : TSR_BUILT_IN_STROKE_WIDTH};
    composer self = {font, text, err};
    bool ok = add_words(&self, words, name, uses_name) &&
              (TSR_LIST_RESERVE(&self.letters, 1) || tsr_fail_memory(err));
    if (ok) {
        text->letter_count = self.letters.count;
        text->letters = TSR_LIST_GIVE(&self.letters, font->arena);
        ok = text->letters || tsr_fail_memory(err);
    }
    tsr_free(self.letters.items);
    return ok;
}
