/* Draws one triangle block by block. A block that it wholly wins takes no work for each sample.
 *
 * The guard band keeps an edge's steps a and b under 2^23.1 subpixels. Its value at the middle of
 * the tile needs 48 bits. Whole pixels change it by multiples of 256, so each sample position can
 * drop the low 8 bits without changing a sign; it then varies by under 2^29.2 across the tile, and
 * may be clamped to 2^30. All that follows is exact in 32 bits. */
#include "raster/walk.h"

#include "base/maths.h"

enum { MIDDLE = TSR_TILE_SIZE / 2, EDGE_LIMIT = 1 << 30 };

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

static void survey_blocks(const tsr_tile *tile, const triangle *t, block_survey *survey) {
    const tsr_depth_plane *plane = &t->plane;
    const float slope = fabsf(plane->dx) + fabsf(plane->dy), half = TSR_BLOCK_SIZE / 2.0f;
    const float spread = slope * half + 0x1p-19f * (fabsf(plane->z) + slope * TSR_TILE_SIZE);
    uint64_t missed = 0, crossed = 0, in_front = 0;
    for (int first = t->span.y0 / TSR_BLOCK_SIZE * BLOCKS_ACROSS & -LANES; block_y(first) <= t->span.y1;
         first += LANES) {
        const vi block = vi_lane_numbers() + first;
        const vi x = (block & (BLOCKS_ACROSS - 1)) * TSR_BLOCK_SIZE, y = block & -BLOCKS_ACROSS;
        vi best = {0}, worst = {0};
        TSR_UNROLL
        for (int i = 0; i < 3; i++) {
            const edge *e = &t->edges[i];
            const vi at_corner = e->at_middle + e->a * (x - MIDDLE) + e->b * (y - MIDDLE);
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
static uint64_t claim_blocks(tsr_tile *tile, const triangle *t, const block_survey *survey) {
    const uint64_t walked = survey->touched & ~(survey->covered & survey->in_front & ~tile->expanded_blocks);
    expand_blocks(tile, walked);
    FOR_EACH_BIT (block, survey->covered) {
        tile->block_farthest[block] = TSR_MAX(survey->farthest[block], tile->block_farthest[block]);
        tile->block_nearest[block] = survey->nearest[block];
        tile->block_ids[block] = t->id;
        tile->block_planes[block] = t->plane;
    }
    return walked;
}

TSR_INLINE void walk_blocks(tsr_tile *tile, const triangle *t, uint64_t blocks, tsr_fate fate,
                            int samples_across) {
    const int pixel_step = STAMP_WIDTH / samples_across;
    for (int pass = 0; pass < tile->pass_count; pass++) {
        const tsr_lane_samples *lanes = &tile->lane_samples[pass];
        tsr_walk walk = {
            .id = vi_splat((int32_t)t->id), .pass = pass, .columns = TSR_BLOCK_SIZE / pixel_step};
        vi at_middle[3];
        TSR_UNROLL
        for (int i = 0; i < 3; i++) {
            const edge *e = &t->edges[i];
            at_middle[i] = e->at_middle +
                           ((e->sixteenths + e->a * lanes->sixteenths[0] + e->b * lanes->sixteenths[1]) >> 4);
            walk.step_across[i] = vi_splat(e->a * pixel_step);
            walk.step_down[i] = vi_splat(e->b * STAMP_HEIGHT);
        }
        FOR_EACH_BIT (block, blocks) {
            walk.x = block_x((int)block);
            walk.y = TSR_MAX(block_y((int)block), t->span.y0 & -STAMP_HEIGHT);
            walk.rows = (int)((unsigned)(TSR_MIN(walk.y | (TSR_BLOCK_SIZE - 1), t->span.y1) - walk.y) /
                              STAMP_HEIGHT) +
                        1;
            TSR_UNROLL
            for (int i = 0; i < 3; i++)
                walk.edges[i] =
                    at_middle[i] + (t->edges[i].a * (walk.x - MIDDLE) + t->edges[i].b * (walk.y - MIDDLE));
            walk.depth = start_depth_walk_at(&t->plane, lanes, walk.x, walk.y, samples_across);
            walk_vectors(tile, walk, fate, samples_across);
        }
    }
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
    const bool is_solid = drawing->fate == KEEP_NEAREST || drawing->fate == KEEP_DEPTH;
    const uint64_t blocks = is_solid ? claim_blocks(tile, &t, &survey) : survey.touched;
    expand_blocks(tile, blocks);
    if (blocks) WITH_FATE(drawing, walk_blocks, tile, &t, blocks);
}
