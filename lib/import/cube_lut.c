#include "import/cube_lut.h"

#include "base/limit.h"
#include "import/encoding.h"
#include "import/text.h"

#include <math.h>

/* "0 0 0" and a line end. */
enum { LEAST_ROW_BYTES = 6 };
static const double LARGEST_VALUE = 1e9;

typedef struct parser {
    tsr_lut *lut;
    tsr_arena *arena;
    tsr_error *err;
    size_t file_size;
    tsr_lut_table domain; /* for its bounds, which are those of the first table */
    bool has_domain, is_video_in, is_video_out;
    quad *entries; /* of the curves and then of the cube; NULL before the first row */
    size_t count, expected;
} parser;

static bool read_numbers(parser *self, tsr_bytes line, int count, float *numbers) {
    for (int i = 0; i < count; i++) {
        tsr_bytes rest = line;
        double number;
        if (!tsr_text_skip_spaces(line).size)
            return tsr_fail(self->err, TSR_ERR_INVALID, "expected %d number%s, not %d", count,
                            count > 1 ? "s" : "", i);
        if (!tsr_text_take_number(&rest, &number) || !isfinite(number))
            return tsr_text_fail_number(line, self->err);
        if (fabs(number) > LARGEST_VALUE)
            return tsr_fail(self->err, TSR_ERR_LIMIT, "%g is too large; the limit is %g", number,
                            LARGEST_VALUE);
        numbers[i] = (float)number;
        line = rest;
    }
    const tsr_bytes more = tsr_text_take_word(&line);
    return !more.size || tsr_fail(self->err, TSR_ERR_INVALID, "expected the end of the line, not \"%.*s\"",
                                  TSR_QUOTED_WORD(more));
}

static bool read_size(parser *self, tsr_bytes line, tsr_lut_table *table, int limit) {
    float size = 0;
    if (!read_numbers(self, line, 1, &size)) return false;
    if (table->size) return tsr_fail(self->err, TSR_ERR_INVALID, "the size is given twice");
    if (size < 2 || size > (float)limit || size != floorf(size))
        return tsr_fail(self->err, size > (float)limit ? TSR_ERR_LIMIT : TSR_ERR_INVALID,
                        "expected a whole size from 2 to %d, not %g", limit, size);
    table->size = (int)size;
    return true;
}

static bool read_range(parser *self, tsr_bytes line, tsr_lut_table *table) {
    float range[2];
    if (!read_numbers(self, line, 2, range)) return false;
    for (int c = 0; c < 3; c++) {
        table->low[c] = range[0];
        table->high[c] = range[1];
    }
    return true;
}

static bool read_keyword(parser *self, tsr_bytes word, tsr_bytes line) {
    tsr_lut *lut = self->lut;
    if (tsr_word_is(word, "title")) return true;
    if (tsr_word_is(word, "lut_in_video_range")) return self->is_video_in = true;
    if (tsr_word_is(word, "lut_out_video_range")) return self->is_video_out = true;
    if (tsr_word_is(word, "lut_1d_size")) return read_size(self, line, &lut->curves, TSR_MAX_LUT_ENTRIES);
    if (tsr_word_is(word, "lut_3d_size")) return read_size(self, line, &lut->cube, TSR_MAX_LUT_SIDE);
    if (tsr_word_is(word, "lut_1d_input_range")) return read_range(self, line, &lut->curves);
    if (tsr_word_is(word, "lut_3d_input_range")) return read_range(self, line, &lut->cube);
    const bool is_min = tsr_word_is(word, "domain_min");
    if (!is_min && !tsr_word_is(word, "domain_max"))
        return tsr_fail(self->err, TSR_ERR_INVALID,
                        "expected three numbers or a keyword such as LUT_3D_SIZE, not \"%.*s\"",
                        TSR_QUOTED_WORD(word));
    self->has_domain = true;
    return read_numbers(self, line, 3, is_min ? self->domain.low : self->domain.high);
}

static size_t rows_needed(const tsr_lut *lut) {
    const size_t side = (size_t)lut->cube.size;
    return (size_t)lut->curves.size + side * side * side;
}

static bool read_row(parser *self, tsr_bytes line) {
    if (!self->entries) {
        self->expected = rows_needed(self->lut);
        if (!self->expected)
            return tsr_fail(self->err, TSR_ERR_INVALID,
                            "expected LUT_3D_SIZE or LUT_1D_SIZE before the table");
        const size_t possible = self->file_size / LEAST_ROW_BYTES + 1;
        self->entries =
            tsr_arena_alloc(self->arena, self->expected < possible ? self->expected : possible, sizeof(quad));
        if (!self->entries) return tsr_fail_memory(self->err);
    }
    float rgb[3];
    if (!read_numbers(self, line, 3, rgb)) return false;
    if (self->count == self->expected)
        return tsr_fail(self->err, TSR_ERR_INVALID,
                        "the table has more than the %zu rows that its size needs", self->expected);
    self->entries[self->count++] = (quad){rgb[0], rgb[1], rgb[2]};
    return true;
}

static bool read_line(parser *self, tsr_bytes line) {
    const uint8_t *comment = memchr(line.data, '#', line.size);
    if (comment) line.size = (size_t)(comment - line.data);
    tsr_bytes rest = line;
    const tsr_bytes word = tsr_text_take_word(&rest);
    if (!word.size) return true;
    if (strchr("0123456789+-.", word.data[0])) return read_row(self, line);
    if (read_keyword(self, word, rest)) return true;
    tsr_text_check_spaces(line, self->err);
    return false;
}

/* Video levels put black at 64 and white at 940, of 1023. */
static void undo_video_levels(parser *self, tsr_lut_table *first) {
    const float black = 64.0f / 1023, span = (940.0f - 64) / 1023;
    for (int c = 0; self->is_video_in && c < 3; c++) {
        first->low[c] = (first->low[c] - black) / span;
        first->high[c] = (first->high[c] - black) / span;
    }
    for (size_t i = self->lut->cube.size ? (size_t)self->lut->curves.size : 0;
         self->is_video_out && i < self->count; i++)
        self->entries[i] = (self->entries[i] - black) / span;
}

static bool finish(parser *self) {
    tsr_lut *lut = self->lut;
    if (!rows_needed(lut))
        return tsr_fail(self->err, TSR_ERR_INVALID, "expected LUT_3D_SIZE or LUT_1D_SIZE in a .cube file");
    if (self->count != rows_needed(lut))
        return tsr_fail(self->err, TSR_ERR_INVALID, "the table has %zu rows, but its size needs %zu",
                        self->count, rows_needed(lut));
    lut->curves.entries = self->entries;
    lut->cube.entries = self->entries + lut->curves.size;
    tsr_lut_table *first = lut->curves.size ? &lut->curves : &lut->cube;
    for (int c = 0; c < 3; c++) {
        if (self->has_domain) {
            first->low[c] = self->domain.low[c];
            first->high[c] = self->domain.high[c];
        }
        if (lut->curves.high[c] - lut->curves.low[c] < 1e-9f || lut->cube.high[c] - lut->cube.low[c] < 1e-9f)
            return tsr_fail(self->err, TSR_ERR_INVALID,
                            "expected the domain's minimum to be below its maximum");
    }
    undo_video_levels(self, first);
    return true;
}

static bool parse(const char *path, tsr_bytes text, parser *self) {
    self->file_size = text.size;
    for (size_t number = 1; text.size; number++)
        if (!read_line(self, tsr_text_take_line(&text)))
            return tsr_fail_in(self->err, "%s:%zu", path, number);
    return finish(self) || tsr_fail_in(self->err, "%s", path);
}

bool tsr_cube_lut_load(const char *path, tsr_arena *arena, tsr_lut *lut, tsr_error *err) {
    const tsr_lut_table unit = {.high = {1, 1, 1}};
    *lut = (tsr_lut){unit, unit};
    tsr_arena scratch = {0};
    tsr_bytes text;
    const bool ok = tsr_file_read(path, &scratch, &text, err) &&
                    (tsr_text_decode(&text, &scratch, err) || tsr_fail_in(err, "%s", path)) &&
                    parse(path, text, &(parser){lut, arena, err, .domain = unit});
    tsr_arena_free(&scratch);
    return ok;
}
