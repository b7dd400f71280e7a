/* The diff image. Every differing pixel has a strong colour, however small its change, and a line
 * is drawn around each group of them, so that a lone pixel shows in a thumbnail. */
#include "base/maths.h"

#include <tessera/compare.h>

enum { CELLS_ACROSS = 96, MIN_CELL_SIDE = 4, CELL_SIDE_PER_LINE_WIDTH = 6, STRIPE_WIDTH = 8 };

typedef struct color {
    uint8_t r, g, b, a;
} color;

static const color OUTLINE = {0, 255, 255, 255}, ANTIALIASED = {0, 150, 70, 255},
                   TOLERATED = {40, 80, 190, 255}, OUTSIDE[2] = {{255, 140, 0, 255}, {150, 80, 0, 255}};

/* The picture cut into squares, each holding the largest change of a pixel that differs. */
typedef struct grid {
    int side, columns, rows;
    uint8_t largest[CELLS_ACROSS][CELLS_ACROSS];
    int threshold; /* the least change that is outlined */
} grid;

/* Magenta at 1, red at 16 and yellow at 255, by the logarithm. */
static color color_of_change(int difference) {
    const int position = (int)(tsr_log2(difference) * 64);
    return (color){255, (uint8_t)TSR_MAX(position - 256, 0), (uint8_t)TSR_MAX(255 - position, 0), 255};
}

static color dimmed(const tsr_image *backdrop, int x, int y, int floor) {
    const uint8_t *p = backdrop->pixels + ((size_t)y * (size_t)backdrop->width + (size_t)x) * 4;
    const uint8_t grey = (uint8_t)(floor + ((77 * p[0] + 150 * p[1] + 29 * p[2]) * p[3] * 5 >> 20));
    return (color){grey, grey, grey, 255};
}

static color color_of_other(tsr_pixel_state state, const tsr_image *backdrop, int x, int y) {
    const int stripe = (x + y) / STRIPE_WIDTH % 2;
    switch (state) {
    case TSR_PIXEL_TOLERATED: return TOLERATED;
    case TSR_PIXEL_ANTIALIASED: return ANTIALIASED;
    case TSR_PIXEL_OUTSIDE: return OUTSIDE[stripe];
    case TSR_PIXEL_IGNORED: return dimmed(backdrop, x, y, stripe ? 16 : 56);
    default: return dimmed(backdrop, x, y, 16);
    }
}

static void paint_pixels(const tsr_pixel_map *map, const tsr_image *backdrop, color *pixels, grid *cells) {
    color ramp[256];
    for (int difference = 0; difference < 256; difference++)
        ramp[difference] = color_of_change(TSR_MAX(difference, 1));
    size_t i = 0;
    for (int y = 0; y < map->height; y++) {
        uint8_t *cell_row = cells->largest[y / cells->side];
        for (int x = 0; x < map->width; x++, i++) {
            if (map->states[i] != TSR_PIXEL_DIFFERENT) {
                pixels[i] = color_of_other(map->states[i], backdrop, x, y);
                continue;
            }
            const uint8_t difference = map->differences[i];
            pixels[i] = ramp[difference];
            cell_row[x / cells->side] = TSR_MAX(cell_row[x / cells->side], difference);
        }
    }
}

/* Where most of the picture differs, a line around it all would say nothing: it goes around the
 * strongest changes instead. */
static int choose_threshold(const grid *cells) {
    int changed = 0, largest = 0;
    for (int row = 0; row < cells->rows; row++)
        for (int column = 0; column < cells->columns; column++) {
            changed += cells->largest[row][column] > 0;
            largest = TSR_MAX(largest, cells->largest[row][column]);
        }
    return 2 * changed > cells->rows * cells->columns ? largest / 2 + 1 : 1;
}

/* Whether the cell, or one next to it, has a change to outline. */
static bool is_enclosed(const grid *cells, int column, int row) {
    for (int y = TSR_MAX(row - 1, 0); y <= TSR_MIN(row + 1, cells->rows - 1); y++)
        for (int x = TSR_MAX(column - 1, 0); x <= TSR_MIN(column + 1, cells->columns - 1); x++)
            if (cells->largest[y][x] >= cells->threshold) return true;
    return false;
}

static void paint_line(tsr_image *drawing, tsr_region line) {
    for (int y = line.y; y < TSR_MIN(line.y + line.height, drawing->height); y++)
        for (int x = line.x; x < TSR_MIN(line.x + line.width, drawing->width); x++)
            ((color *)drawing->pixels)[(size_t)y * (size_t)drawing->width + (size_t)x] = OUTLINE;
}

static void paint_outlines(const grid *cells, tsr_image *drawing) {
    const int side = cells->side, width = TSR_MAX(side / CELL_SIDE_PER_LINE_WIDTH, 1);
    for (int row = 0; row < cells->rows; row++)
        for (int column = 0; column < cells->columns; column++) {
            const bool inside = is_enclosed(cells, column, row);
            const int x = column * side, y = row * side;
            if (inside != is_enclosed(cells, column - 1, row))
                paint_line(drawing, (tsr_region){x, y, width, side + width});
            if (inside != is_enclosed(cells, column, row - 1))
                paint_line(drawing, (tsr_region){x, y, side + width, width});
        }
}

bool tsr_draw_differences(const tsr_pixel_map *map, const tsr_image *backdrop, tsr_image *drawing,
                          tsr_error *err) {
    if (!tsr_image_reserve(drawing, map->width, map->height, err)) return false;
    const int side = TSR_MAX((TSR_MAX(map->width, map->height) - 1) / CELLS_ACROSS + 1, MIN_CELL_SIDE);
    grid cells = {side, (map->width - 1) / side + 1, (map->height - 1) / side + 1};
    paint_pixels(map, backdrop, (color *)drawing->pixels, &cells);
    cells.threshold = choose_threshold(&cells);
    paint_outlines(&cells, drawing);
    return true;
}
