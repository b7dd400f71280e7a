#include "post/lettering.h"

#include "base/maths.h"

#include <math.h>
#include <stdio.h>

/* The same for every font, since libraries disagree on which of a font's own figures to use. */
static const double LINE_HEIGHT = 1.25, BASELINE = 0.97;

typedef struct pen {
    tsr_lettering *lettering;
    double alignment, x;
    int row;
    size_t row_start;
} pen;

static bool add_glyph(pen *self, const tsr_glyph *glyph) {
    const double x = self->x;
    self->x += glyph->advance;
    return TSR_LIST_PUSH(&self->lettering->glyphs, (tsr_set_glyph){glyph, x, self->row});
}

static bool add_number(pen *self, const tsr_text *text, tsr_letter_kind kind, int frame, double seconds) {
    const long long hundredths = llround(TSR_MIN(seconds * 100, 1e18));
    char number[32];
    if (kind == TSR_LETTER_FRAME)
        snprintf(number, sizeof number, "%04d", frame);
    else
        snprintf(number, sizeof number, "%lld.%02lld", hundredths / 100, hundredths % 100);
    for (const char *c = number; *c; c++)
        if (!add_glyph(self, text->numerals[*c == '.' ? 10 : *c - '0'])) return false;
    return true;
}

static void end_row(pen *self) {
    tsr_lettering *lettering = self->lettering;
    for (; self->row_start < lettering->glyphs.count; self->row_start++)
        lettering->glyphs.items[self->row_start].x -= self->x * self->alignment;
    lettering->size[0] = TSR_MAX(self->x, lettering->size[0]);
    lettering->size[1] = ++self->row * LINE_HEIGHT;
    self->x = 0;
}

static void measure_ink(tsr_lettering *lettering, const tsr_set_glyph *set) {
    for (size_t i = 0; i < 2 * set->glyph->line_count; i++) {
        const float *end = i % 2 ? set->glyph->lines[i / 2].to : set->glyph->lines[i / 2].from;
        const double point[2] = {set->x + end[0], set->row * LINE_HEIGHT + BASELINE - end[1]};
        for (int axis = 0; axis < 2; axis++) {
            lettering->least[axis] = TSR_MIN(point[axis] - lettering->stroke_width, lettering->least[axis]);
            lettering->most[axis] = TSR_MAX(point[axis] + lettering->stroke_width, lettering->most[axis]);
        }
    }
}

bool tsr_set_text(tsr_lettering *lettering, const tsr_text *text, double alignment, int frame,
                  double seconds) {
    *lettering = (tsr_lettering){lettering->glyphs, text->stroke_width};
    lettering->glyphs.count = 0;
    pen self = {lettering, alignment};
    for (const tsr_letter *letter = text->letters; letter < text->letters + text->letter_count; letter++) {
        self.x += letter->kerning;
        if (letter->kind == TSR_LETTER_BREAK)
            end_row(&self);
        else if (!(letter->glyph ? add_glyph(&self, letter->glyph)
                                 : add_number(&self, text, letter->kind, frame, seconds)))
            return false;
    }
    end_row(&self);
    memcpy(lettering->most, lettering->size, sizeof lettering->most);
    for (size_t i = 0; i < lettering->glyphs.count; i++) {
        lettering->glyphs.items[i].x += lettering->size[0] * alignment;
        measure_ink(lettering, &lettering->glyphs.items[i]);
    }
    return true;
}

/* In pixels. */
typedef struct line {
    double x, y, across, down;
} line;

/* The first pixel that lies past this place, even in part. */
static int pixel_at(double place, int count) {
    return (int)TSR_CLAMP(place, 0, count);
}

static void draw_stroke(line at, double width, const tsr_channels *coverage) {
    const double reach = width / 2 + 0.5, square = at.across * at.across + at.down * at.down,
                 per_square = square > 0 ? 1 / square : 0;
    const int left = pixel_at(at.x + TSR_MIN(at.across, 0) - reach, coverage->width),
              right = pixel_at(at.x + TSR_MAX(at.across, 0) + reach + 1, coverage->width),
              bottom = pixel_at(at.y + TSR_MAX(at.down, 0) + reach + 1, coverage->height);
    for (int y = pixel_at(at.y + TSR_MIN(at.down, 0) - reach, coverage->height); y < bottom; y++) {
        float *row = tsr_channels_at(coverage, 0, y);
        for (int x = left; x < right; x++) {
            const double from_x = x + 0.5 - at.x, from_y = y + 0.5 - at.y,
                         along = TSR_CLAMP((from_x * at.across + from_y * at.down) * per_square, 0, 1),
                         off_x = from_x - along * at.across, off_y = from_y - along * at.down;
            const float cover =
                (float)TSR_MIN(reach - sqrt(off_x * off_x + off_y * off_y), TSR_MIN(width, 1));
            row[x] = TSR_MAX(cover, row[x]);
        }
    }
}

/* The integral of a ramp from 0 to 1 that is level on both sides. */
static double ramp_area(double x) {
    return x <= 0 ? 0 : x < 1 ? x * x / 2 : x - 0.5;
}

/* Adds to each pixel how much more of it than of its left neighbour lies to the right of the edge. */
static void add_edge(line at, const tsr_channels *coverage) {
    const double top = at.y + TSR_MIN(at.down, 0), bottom = at.y + TSR_MAX(at.down, 0);
    for (int y = pixel_at(top, coverage->height); at.down != 0 && y < coverage->height && y < bottom; y++) {
        const double enters = TSR_MAX(top, y), leaves = TSR_MIN(bottom, y + 1),
                     height = at.down < 0 ? enters - leaves : leaves - enters;
        const double first = at.x + (enters - at.y) / at.down * at.across,
                     last = at.x + (leaves - at.y) / at.down * at.across, left = TSR_MIN(first, last),
                     right = TSR_MAX(TSR_MAX(first, last), left + 1e-6);
        float *row = tsr_channels_at(coverage, 0, y);
        double before = 0;
        for (int x = pixel_at(left, coverage->width); x < coverage->width && (x == 0 || x < right + 1); x++) {
            const double share = (ramp_area(x + 1 - left) - ramp_area(x + 1 - right)) / (right - left);
            row[x] += (float)((share - before) * height);
            before = share;
        }
    }
}

static void fill_between_edges(const tsr_channels *coverage) {
    for (int y = 0; y < coverage->height; y++) {
        float *row = tsr_channels_at(coverage, 0, y), sum = 0;
        for (int x = 0; x < coverage->width; x++) {
            sum += row[x];
            /* Rounding leaves a trace to the right of a glyph. */
            row[x] = fabsf(sum) < 1e-4f ? 0 : TSR_MIN(fabsf(sum), 1);
        }
    }
}

void tsr_draw_lettering(const tsr_lettering *lettering, const double corner[2], double em,
                        const tsr_channels *coverage) {
    for (int y = 0; y < coverage->height; y++)
        memset(tsr_channels_at(coverage, 0, y), 0, (size_t)coverage->width * sizeof(float));
    for (size_t i = 0; i < lettering->glyphs.count; i++) {
        const tsr_set_glyph *set = &lettering->glyphs.items[i];
        /* A baseline between two rows of pixels is sharp. */
        const double x = corner[0] + set->x * em,
                     y = corner[1] + round((set->row * LINE_HEIGHT + BASELINE) * em);
        for (const tsr_glyph_line *own = set->glyph->lines; own < set->glyph->lines + set->glyph->line_count;
             own++) {
            const line at = {x + own->from[0] * em, y - own->from[1] * em,
                             ((double)own->to[0] - own->from[0]) * em,
                             ((double)own->from[1] - own->to[1]) * em};
            if (lettering->stroke_width > 0)
                draw_stroke(at, lettering->stroke_width * em, coverage);
            else
                add_edge(at, coverage);
        }
    }
    if (lettering->stroke_width == 0) fill_between_edges(coverage);
}
