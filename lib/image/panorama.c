/* Each texel sums the whole sphere, taking far and dim parts in large cells, as Barnes and Hut 1986 sum
 * gravity. Unlike random sampling, that leaves no specks around a sun. */
#include "image/panorama.h"

#include "base/maths.h"

enum { GRID_WIDTH = 512, GRID_LEVELS = 6, BLOCK = 4 };
/* A cell is split while it is wider than this share of its distance, or of the lobe's width. */
static const float COARSENESS = 0.55f;

typedef struct cell {
    quad light;  /* times the solid angle, which is the fourth element */
    quad center; /* the unit direction of most of the light */
} cell;

/* Each level of cells has half the sides of the one before. */
typedef struct grid {
    cell *levels[GRID_LEVELS];
} grid;

tsr_vec3 tsr_panorama_direction(double u, double v) {
    const double radius = tsr_sin_degrees(180 * v), longitude = 360 * u - 180;
    return tsr_v3(radius * tsr_cos_degrees(longitude), tsr_cos_degrees(180 * v),
                  radius * tsr_sin_degrees(longitude));
}

/* Directions are products of a row's part and a column's, so that sines are few. */
static quad row_part(int y, int height) {
    const double degrees = 180 * (y + 0.5) / height;
    return (quad){(float)tsr_sin_degrees(degrees), (float)tsr_cos_degrees(degrees),
                  (float)tsr_sin_degrees(degrees), 0};
}

static void find_column_parts(quad *parts, int width) {
    for (int x = 0; x < width; x++) {
        const tsr_vec3 direction = tsr_panorama_direction((x + 0.5) / width, 0.5);
        parts[x] = (quad){(float)direction.x, 1, (float)direction.z, 0};
    }
}

static float dot(quad a, quad b) {
    const quad products = a * b;
    return products[0] + products[1] + products[2];
}

tsr_hdr_levels *tsr_panorama_create(int width, int height) {
    int widths[TSR_ROUGHEST_LEVEL + 1] = {width, GRID_WIDTH, 256, 128, 128, 64, 64, 64, 64},
                                    heights[TSR_ROUGHEST_LEVEL + 1] = {height};
    for (int level = 1; level <= TSR_ROUGHEST_LEVEL; level++) {
        while (widths[level] > 64 && widths[level] > width)
            widths[level] /= 2;
        heights[level] = widths[level] / 2;
    }
    return tsr_hdr_levels_create(TSR_ROUGHEST_LEVEL + 1, widths, heights);
}

/* How much of cell `index` of `cells` lies in texel `texel` of `texels`, along one side. */
static float overlap(int index, int cells, int texel, int texels) {
    return (float)(TSR_MIN((index + 1) * texels, (texel + 1) * cells) -
                   TSR_MAX(index * texels, texel * cells)) /
           (float)texels;
}

static void fill_finest_row(const tsr_hdr_levels *panorama, const quad *columns, int y, cell *row) {
    const int width = panorama->widths[0], height = panorama->heights[0], rows = GRID_WIDTH / 2;
    const quad part = row_part(y, rows);
    for (int x = 0; x < GRID_WIDTH; x++) {
        quad mean = {0};
        for (int j = y * height / rows; j * rows < (y + 1) * height; j++)
            for (int i = x * width / GRID_WIDTH; i * GRID_WIDTH < (x + 1) * width; i++)
                mean += panorama->texels[tsr_hdr_row(panorama, 0, j) + (size_t)i] *
                        (overlap(y, rows, j, height) * overlap(x, GRID_WIDTH, i, width));
        mean[3] = 1;
        row[x] = (cell){mean * part[0], part * columns[x]};
    }
}

static cell merge(const cell *first, size_t stride) {
    const cell *parts[4] = {first, first + 1, first + stride, first + stride + 1};
    cell sum = {0};
    for (int i = 0; i < 4; i++)
        sum.light += parts[i]->light;
    const quad ones = {1, 1, 1, 0};
    const float total = dot(sum.light, ones);
    for (int i = 0; i < 4; i++)
        sum.center += parts[i]->center * (total > 0 ? dot(parts[i]->light, ones) / total : 1);
    sum.center /= sqrtf(dot(sum.center, sum.center));
    return sum;
}

/* `cells` has room for all levels. */
static grid build_grid(const tsr_hdr_levels *panorama, cell *cells) {
    grid made = {{cells}};
    quad columns[GRID_WIDTH];
    find_column_parts(columns, GRID_WIDTH);
#pragma omp taskloop grainsize(16) shared(columns)
    for (int y = 0; y < GRID_WIDTH / 2; y++)
        fill_finest_row(panorama, columns, y, cells + (size_t)y * GRID_WIDTH);
    for (int level = 1; level < GRID_LEVELS; level++) {
        const size_t width = GRID_WIDTH >> level;
        made.levels[level] = made.levels[level - 1] + 2 * width * width;
        for (size_t i = 0; i < width * width / 2; i++)
            made.levels[level][i] =
                merge(made.levels[level - 1] + i / width * 4 * width + i % width * 2, 2 * width);
    }
    return made;
}

/* BLOCK x BLOCK texels, a row to a quad. */
typedef struct block {
    const grid *source;
    float alpha, radius;
    quad middle;
    quad directions[BLOCK][3], sums[BLOCK][4];
} block;

/* GGX with the eye along the normal: D(H) N.L, without the factors that cancel. */
static void add_cell(block *b, const cell *c) {
    const float alpha_squared = b->alpha * b->alpha, slope = 0.5f * (1 - alpha_squared);
    for (int row = 0; row < BLOCK; row++) {
        const quad *direction = b->directions[row];
        const quad cosine =
            direction[0] * c->center[0] + direction[1] * c->center[1] + direction[2] * c->center[2];
        const quad spread = (1 - cosine) * slope + alpha_squared;
        const quad weight = quad_min(-cosine, (quad){0}) / -(spread * spread);
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++)
            b->sums[row][channel] += weight * c->light[channel];
    }
}

static void gather(block *b, int level, int x, int y) {
    const int width = GRID_WIDTH >> level;
    const cell *c = &b->source->levels[level][y * width + x];
    const float size = (float)(2 * TSR_PI) / (float)width, cosine = dot(c->center, b->middle);
    if (cosine < -(b->radius + size)) return;
    const float far_enough = size / COARSENESS + b->radius;
    if (level == 0 || size <= COARSENESS * TSR_MIN(2 * b->alpha, 0.4f) ||
        2 - 2 * cosine >= far_enough * far_enough) {
        add_cell(b, c);
        return;
    }
    for (int i = 0; i < 4; i++)
        gather(b, level - 1, 2 * x + i % 2, 2 * y + i / 2);
}

static void blur_block_row(tsr_hdr_levels *panorama, int level, const grid *source, const quad *columns,
                           int top) {
    const int width = panorama->widths[level], coarsest = GRID_WIDTH >> (GRID_LEVELS - 1);
    const float roughness = (float)level / TSR_ROUGHEST_LEVEL;
    quad rows[BLOCK];
    for (int y = 0; y < BLOCK; y++)
        rows[y] = row_part(top + y, width / 2);
    for (int left = 0; left < width; left += BLOCK) {
        block b = {source, roughness * roughness, (float)(TSR_PI * 1.42 * (BLOCK - 1) / width)};
        for (int i = 0; i < BLOCK * BLOCK; i++) {
            const quad direction = rows[i / BLOCK] * columns[left + i % BLOCK];
            b.middle += direction;
            for (int axis = 0; axis < 3; axis++)
                b.directions[i / BLOCK][axis][i % BLOCK] = direction[axis];
        }
        b.middle /= sqrtf(dot(b.middle, b.middle));
        for (int i = 0; i < coarsest * coarsest / 2; i++)
            gather(&b, GRID_LEVELS - 1, i % coarsest, i / coarsest);
        for (int y = 0; y < BLOCK; y++) {
            quad_transpose(b.sums[y]);
            for (int x = 0; x < BLOCK; x++)
                panorama->texels[tsr_hdr_row(panorama, level, top + y) + (size_t)(left + x)] =
                    b.sums[y][x] / b.sums[y][x][3];
        }
    }
}

bool tsr_panorama_blur(tsr_hdr_levels *panorama) {
    cell *cells = tsr_alloc((size_t)GRID_WIDTH * GRID_WIDTH * 2 / 3, sizeof *cells);
    if (!cells) return false;
    const grid source = build_grid(panorama, cells);
    tsr_hdr_fill_apron(panorama, 0, true);
    for (int level = 1; level <= TSR_ROUGHEST_LEVEL; level++) {
        quad columns[GRID_WIDTH];
        find_column_parts(columns, panorama->widths[level]);
#pragma omp taskloop grainsize(1) shared(source, columns)
        for (int top = 0; top < panorama->heights[level]; top += BLOCK)
            blur_block_row(panorama, level, &source, columns, top);
        tsr_hdr_fill_apron(panorama, level, true);
    }
    tsr_free(cells);
    return true;
}
