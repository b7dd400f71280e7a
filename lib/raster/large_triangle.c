/* Draws one triangle block by block. A block that it wholly wins takes no work for each sample.
 *
 * The guard band keeps an edge's steps a and b under 2^23.1 subpixels. Its value at the middle of
 * the tile needs 48 bits. Whole pixels change it by multiples of 256, so each sample position can
 * drop the low 8 bits without changing a sign; it then varies by under 2^29.2 across the tile, and
 * may be clamped to 2^30. All that follows is exact in 32 bits. */
#include "raster/walk.h"

#include "base/maths.h"

#include <stdlib.h>

enum { MIDDLE = TSR_TILE_SIZE / 2, EDGE_LIMIT = 1 << 30 };
enum { QUARTER = TSR_BLOCK_SIZE / 2, SLIVER_WIDTH = 4 }; /* in pixels */

/* At the corner of pixel (x, y) it is at_middle + a * (x - MIDDLE) + b * (y - MIDDLE) + sixteenths / 16. */
typedef struct edge {
    int32_t a, b, at_middle, sixteenths;
} edge;

typedef struct triangle {
    edge edges[3];
    tsr_depth_plane plane;
    tsr_span span; /* the pixels that it may cover */
    uint32_t id;
} triangle;

static edge edge_between(const tsr_screen_vertex *from, const tsr_screen_vertex *to, int32_t sign) {
    const int32_t a = (from->y - to->y) * sign, b = (to->x - from->x) * sign;
    const int64_t value = (int64_t)a * (MIDDLE * TSR_SUBPIXELS - from->x) +
                          (int64_t)b * (MIDDLE * TSR_SUBPIXELS - from->y) - FILL_RULE_BIAS(a, b);
    return (edge){a, b, (int32_t)TSR_CLAMP(value >> TSR_SUBPIXEL_BITS, -EDGE_LIMIT, EDGE_LIMIT),
                  (int32_t)(value >> 4 & 15)};
}

/* In doubles: a triangle cut by the near plane has depths of very different sizes. */
static tsr_depth_plane plane_through(const tsr_screen_vertex *a, const tsr_screen_vertex *b,
                                     const tsr_screen_vertex *c, int64_t area, tsr_span span) {
    const double to_b = (double)b->depth - a->depth, to_c = (double)c->depth - a->depth,
                 per_area = 1 / (double)area;
    const double dx = (to_b * (c->y - a->y) - to_c * (b->y - a->y)) * per_area;
    const double dy = (to_c * (b->x - a->x) - to_b * (c->x - a->x)) * per_area;
    const double z = a->depth + dx * (span.x0 * TSR_SUBPIXELS - a->x) + dy * (span.y0 * TSR_SUBPIXELS - a->y);
    const float nearest = TSR_MAX(a->depth, TSR_MAX(b->depth, c->depth));
    return (tsr_depth_plane){
        (float)z, (float)(dx * TSR_SUBPIXELS), (float)(dy * TSR_SUBPIXELS), nearest, span.x0, span.y0};
}

static int first_pixel(int a, int b, int c) {
    return TSR_MAX(TSR_MIN(a, TSR_MIN(b, c)), 0) >> TSR_SUBPIXEL_BITS;
}

static int last_pixel(int a, int b, int c, int pixels) {
    return TSR_MIN(TSR_MAX(a, TSR_MAX(b, c)) >> TSR_SUBPIXEL_BITS, pixels - 1);
}

typedef struct block_survey {
    uint64_t touched;  /* may show some of the triangle */
    uint64_t covered;  /* wholly inside its edges */
    uint64_t in_front; /* where the triangle is nearer than block_nearest */
    _Alignas(vf) float nearest[TILE_BLOCKS], farthest[TILE_BLOCKS];
} block_survey;

/* The corners of LANES blocks, from number `first` on. */
TSR_INLINE vi corner_x(int first) {
    return ((vi_lane_numbers() + first) & (BLOCKS_ACROSS - 1)) * TSR_BLOCK_SIZE;
}
TSR_INLINE vi corner_y(int first) {
    return (vi_lane_numbers() + first) & -BLOCKS_ACROSS;
}

TSR_INLINE vi at_block_corners(const edge *e, int first) {
    return e->at_middle + e->a * (corner_x(first) - MIDDLE) + e->b * (corner_y(first) - MIDDLE);
}

static void survey_blocks(const tsr_tile *tile, const triangle *t, block_survey *survey) {
    const tsr_depth_plane *plane = &t->plane;
    const float slope = fabsf(plane->dx) + fabsf(plane->dy), half = TSR_BLOCK_SIZE / 2.0f;
    const float spread = slope * half + 0x1p-19f * (fabsf(plane->z) + slope * TSR_TILE_SIZE);
    uint64_t missed = 0, crossed = 0, in_front = 0;
    for (int first = t->span.y0 / TSR_BLOCK_SIZE * BLOCKS_ACROSS & -LANES; block_y(first) <= t->span.y1;
         first += LANES) {
        const vi x = corner_x(first), y = corner_y(first);
        vi best = {0}, worst = {0};
        TSR_UNROLL
        for (int i = 0; i < 3; i++) {
            const edge *e = &t->edges[i];
            const vi at_corner = at_block_corners(e, first);
            best |= at_corner + (TSR_MAX(e->a, 0) + TSR_MAX(e->b, 0)) * TSR_BLOCK_SIZE;
            worst |= at_corner + (TSR_MIN(e->a, 0) + TSR_MIN(e->b, 0)) * TSR_BLOCK_SIZE;
        }
        const vf middle = plane->z + plane->dx * (vf_from_int(x - plane->x0) + half) +
                          plane->dy * (vf_from_int(y - plane->y0) + half);
        const vf nearest = vf_min(middle + spread, vf_splat(plane->nearest)),
                 farthest = vf_min(middle - spread, nearest);
        *(vf *)(survey->nearest + first) = nearest;
        *(vf *)(survey->farthest + first) = farthest;
        missed |= (uint64_t)vi_signs(best | (nearest < *(vf *)(tile->block_farthest + first))) << first;
        crossed |= (uint64_t)vi_signs(worst) << first;
        in_front |= (uint64_t)vi_signs(farthest > *(vf *)(tile->block_nearest + first)) << first;
    }
    survey->touched = blocks_between(t->span) & ~missed;
    survey->covered = survey->touched & ~crossed;
    survey->in_front = in_front;
}

/* Gives the triangle the blocks that it wholly wins, and returns those whose samples need a walk. */
static uint64_t claim_blocks(tsr_tile *tile, const triangle *t, const block_survey *survey, tsr_fate fate) {
    const uint64_t walked = survey->touched & ~(survey->covered & survey->in_front & ~tile->expanded_blocks);
    expand_blocks(tile, walked);
    FOR_EACH_BIT (block, survey->covered) {
        tile->block_farthest[block] = TSR_MAX(survey->farthest[block], tile->block_farthest[block]);
        tile->block_nearest[block] = survey->nearest[block];
    }
    /* A shadow map takes an expanded block's plane as a guess at its slope. */
    FOR_EACH_BIT (block, fate == KEEP_DEPTH ? survey->touched : survey->covered) {
        tile->block_ids[block] = t->id;
        tile->block_planes[block] = t->plane;
    }
    return walked;
}

/* Sets the walk's steps, and gives the edges' values in a vector at the middle of the tile. */
TSR_INLINE void start_edges(const triangle *t, const tsr_lane_samples *lanes, int pixel_step, tsr_walk *walk,
                            vi at_middle[3]) {
    TSR_UNROLL
    for (int i = 0; i < 3; i++) {
        const edge *e = &t->edges[i];
        at_middle[i] =
            e->at_middle + ((e->sixteenths + e->a * lanes->sixteenths[0] + e->b * lanes->sixteenths[1]) >> 4);
        walk->step_across[i] = vi_splat(e->a * pixel_step);
        walk->step_down[i] = vi_splat(e->b * STAMP_HEIGHT);
    }
}

TSR_INLINE void move_edges(const triangle *t, const vi at_middle[3], tsr_walk *walk) {
    TSR_UNROLL
    for (int i = 0; i < 3; i++)
        walk->edges[i] =
            at_middle[i] + (t->edges[i].a * (walk->x - MIDDLE) + t->edges[i].b * (walk->y - MIDDLE));
}

TSR_INLINE void walk_blocks(tsr_tile *tile, const triangle *t, uint64_t blocks, tsr_fate fate,
                            int samples_across) {
    const int pixel_step = STAMP_WIDTH / samples_across;
    for (int pass = 0; pass < tile->pass_count; pass++) {
        const tsr_lane_samples *lanes = &tile->lane_samples[pass];
        tsr_walk walk = {
            .id = vi_splat((int32_t)t->id), .pass = pass, .columns = TSR_BLOCK_SIZE / pixel_step};
        vi at_middle[3];
        start_edges(t, lanes, pixel_step, &walk, at_middle);
        FOR_EACH_BIT (block, blocks) {
            walk.x = block_x((int)block);
            walk.y = TSR_MAX(block_y((int)block), t->span.y0 & -STAMP_HEIGHT);
            walk.rows = (int)((unsigned)(TSR_MIN(walk.y | (TSR_BLOCK_SIZE - 1), t->span.y1) - walk.y) /
                              STAMP_HEIGHT) +
                        1;
            move_edges(t, at_middle, &walk);
            walk.depth = start_depth_walk_at(&t->plane, lanes, walk.x, walk.y, samples_across);
            walk_vectors(tile, walk, fate, samples_across);
        }
    }
}

/* One row of a block's stamps. `solid` is NULL if nothing solid can hide the triangle there. */
TSR_INLINE void layer_row(tsr_tile *tile, tsr_walk *walk, const tsr_samples *solid, bool is_covered) {
    vf depth = next_depth_row(&walk->depth);
    vi edges[3] = {walk->edges[0], walk->edges[1], walk->edges[2]};
    for (int x = 0; x < TSR_BLOCK_SIZE; x += STAMP_WIDTH) {
        vf depths[4];
        vi shows[4];
        TSR_UNROLL
        for (int i = 0; i < 4; i++, depth += walk->depth.step_across) {
            depths[i] = vf_min(depth, walk->depth.nearest);
            shows[i] = is_covered ? vi_splat(-1) : (edges[0] | edges[1] | edges[2]) >= 0;
            if (solid) shows[i] &= depths[i] >= solid[x + i].depth;
            TSR_UNROLL
            for (int e = 0; e < 3; e++)
                edges[e] += walk->step_across[e];
        }
        const int stamp = stamp_at(walk->x + x, walk->y);
        if (!vi_any(shows[0] | shows[1] | shows[2] | shows[3]) ||
            append_layer(tile, stamp, depths, shows, walk->id))
            continue;
        for (int i = 0; i < 4; i++)
            if (vi_any(shows[i])) insert_layer(tile, stamp, i, shows[i], (tsr_samples){depths[i], walk->id});
    }
}

/* For a blended triangle with just four samples: a stamp at a time. */
static void walk_layers(tsr_tile *tile, const triangle *t, const block_survey *survey) {
    const uint64_t unhidden = survey->in_front & ~tile->expanded_blocks;
    expand_blocks(tile, survey->touched & ~unhidden);
    tsr_walk walk = {.id = vi_splat((int32_t)t->id)};
    vi at_middle[3];
    start_edges(t, tile->lane_samples, 1, &walk, at_middle);
    FOR_EACH_BIT (block, survey->touched) {
        walk.x = block_x((int)block);
        walk.y = TSR_MAX(block_y((int)block), t->span.y0 & -STAMP_HEIGHT);
        walk.depth = start_depth_walk_at(&t->plane, tile->lane_samples, walk.x, walk.y, 4);
        for (const int last = TSR_MIN(walk.y | (TSR_BLOCK_SIZE - 1), t->span.y1); walk.y <= last;
             walk.y += STAMP_HEIGHT) {
            if ((unhidden & survey->covered) >> block & 1) {
                layer_row(tile, &walk, NULL, true);
            } else {
                move_edges(t, at_middle, &walk);
                layer_row(tile, &walk, unhidden >> block & 1 ? NULL : samples_at(tile, 0, walk.x, walk.y, 4),
                          false);
            }
        }
    }
}

/* For each quarter of a block, row by row, the blocks in which the triangle may touch it. */
TSR_INLINE void survey_quarters(const triangle *t, uint64_t blocks, uint64_t touched[4]) {
    for (int quarter = 0; quarter < 4; quarter++)
        touched[quarter] = blocks;
    for (int first = __builtin_ctzll(blocks) & -LANES; first < TILE_BLOCKS && blocks >> first;
         first += LANES) {
        vi best[4] = {0};
        TSR_UNROLL
        for (int i = 0; i < 3; i++) {
            const edge *e = &t->edges[i];
            const vi in_first = at_block_corners(e, first) + (TSR_MAX(e->a, 0) + TSR_MAX(e->b, 0)) * QUARTER;
            TSR_UNROLL
            for (int quarter = 0; quarter < 4; quarter++)
                best[quarter] |= in_first + (quarter % 2 * e->a + quarter / 2 * e->b) * QUARTER;
        }
        TSR_UNROLL
        for (int quarter = 0; quarter < 4; quarter++)
            touched[quarter] &= ~((uint64_t)vi_signs(best[quarter]) << first);
    }
}

/* A sliver misses half of the quarters of its blocks. For solid triangles with four samples or more. */
static void walk_quarters(tsr_tile *tile, const triangle *t, uint64_t blocks) {
    uint64_t touched[4];
    survey_quarters(t, blocks, touched);
    for (int pass = 0; pass < tile->pass_count; pass++) {
        const tsr_lane_samples *lanes = &tile->lane_samples[pass];
        tsr_walk walk = {
            .id = vi_splat((int32_t)t->id), .pass = pass, .columns = QUARTER, .rows = QUARTER / STAMP_HEIGHT};
        vi at_middle[3];
        start_edges(t, lanes, 1, &walk, at_middle);
        TSR_UNROLL
        for (int quarter = 0; quarter < 4; quarter++) {
            walk.skipped_columns = quarter % 2 * QUARTER;
            FOR_EACH_BIT (block, touched[quarter]) {
                walk.x = block_x((int)block) + walk.skipped_columns;
                walk.y = block_y((int)block) + quarter / 2 * QUARTER;
                move_edges(t, at_middle, &walk);
                walk.depth = start_depth_walk_at(&t->plane, lanes, block_x((int)block), walk.y, 4);
                walk_vectors(tile, walk, KEEP_NEAREST, 4);
            }
        }
    }
}

static bool is_sliver(const triangle *t, int64_t doubled_area) {
    const edge *e = t->edges;
    const int64_t length = TSR_MAX(abs(e[0].a) + abs(e[0].b), abs(e[1].a) + abs(e[1].b));
    return doubled_area < length * SLIVER_WIDTH * TSR_SUBPIXELS;
}

void tsr_draw_large_triangle(const tsr_drawing *drawing, const tsr_screen_vertex *a,
                             const tsr_screen_vertex *b, const tsr_screen_vertex *c, uint32_t primitive) {
    tsr_tile *tile = drawing->tile;
    /* Twice the area, and positive if clockwise on screen. */
    const int64_t area = (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
    const bool shows_back = (area > 0) != drawing->mirrored;
    const tsr_span span = {first_pixel(a->x, b->x, c->x), first_pixel(a->y, b->y, c->y),
                           last_pixel(a->x, b->x, c->x, tile->rect.width),
                           last_pixel(a->y, b->y, c->y, tile->rect.height)};
    if (area == 0 || (shows_back && drawing->culls_back) || span.x0 > span.x1 || span.y0 > span.y1) return;
    const int32_t sign = area > 0 ? 1 : -1;
    const triangle t = {{edge_between(a, b, sign), edge_between(b, c, sign), edge_between(c, a, sign)},
                        plane_through(a, b, c, area, span),
                        span,
                        (uint32_t)tile->triangles.count};
    block_survey survey;
    survey_blocks(tile, &t, &survey);
    if (!survey.touched) return;
    add_triangle(drawing, primitive, shows_back);
    if (drawing->fate == KEEP_LAYERS && tile->sample_count == 4 && !tile->job->draws_all) {
        walk_layers(tile, &t, &survey);
        return;
    }
    const bool is_solid = drawing->fate == KEEP_NEAREST || drawing->fate == KEEP_DEPTH;
    const uint64_t blocks = is_solid ? claim_blocks(tile, &t, &survey, drawing->fate) : survey.touched;
    expand_blocks(tile, blocks);
    if (!blocks) return;
    if (drawing->fate == KEEP_NEAREST && tile->samples_across == 4 && is_sliver(&t, area * sign) &&
        !tile->job->draws_all)
        walk_quarters(tile, &t, blocks);
    else
        WITH_FATE(drawing, walk_blocks, tile, &t, blocks);
}
