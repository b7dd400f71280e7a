/* Coverage and depth of one triangle in one tile, with integer edge functions (Pineda 1988, "A
 * Parallel Algorithm for Polygon Rasterization") and the top-left rule.
 *
 * The guard band keeps an edge's steps a and b under 2^23.1 subpixels. Its value at the middle of
 * the tile needs 48 bits. Whole pixels change it by multiples of 256, so each sample position can
 * drop the low 8 bits without changing a sign; it then varies by under 2^29.2 across the tile, and
 * may be clamped to 2^30. All that follows is exact in 32 bits. */
#include "raster/drawing.h"

#include "base/maths.h"

enum { MIDDLE = TSR_TILE_SIZE / 2, EDGE_LIMIT = 1 << 30 };
/* A triangle whose bounds hold more pixels than this is first tested block by block. */
enum { SMALL_AREA = 256 };

/* What becomes of a covered sample. Each is compiled apart, so that the common ones stay tight. */
typedef enum sample_fate { KEEP_NEAREST, KEEP_DEPTH, ASK_FIRST } sample_fate;

/* Sample s of pixel (x, y) is inside if at_middle + a * (x - MIDDLE) + b * (y - MIDDLE) + offsets[s] >= 0. */
typedef struct edge {
    _Alignas(vf) int32_t offsets[TSR_MAX_SAMPLES];
    int32_t a, b, at_middle;
} edge;

typedef struct triangle {
    edge edges[3];
    _Alignas(vf) float depth_offsets[TSR_MAX_SAMPLES];
    tsr_depth_plane plane;
    int x0, y0, x1, y1; /* the first and last pixels that it may cover */
    uint32_t id;
} triangle;

TSR_INLINE void set_up_edge(edge *e, const tsr_tile *tile, const tsr_screen_vertex *from,
                            const tsr_screen_vertex *to, int32_t sign, int samples) {
    const int32_t a = (from->y - to->y) * sign, b = (to->x - from->x) * sign;
    const bool is_top_or_left = 2 * a + (b > 0) > 0;
    const int64_t value = (int64_t)a * (MIDDLE * TSR_SUBPIXELS - from->x) +
                          (int64_t)b * (MIDDLE * TSR_SUBPIXELS - from->y) - !is_top_or_left;
    e->a = a;
    e->b = b;
    e->at_middle = (int32_t)TSR_CLAMP(value >> TSR_SUBPIXEL_BITS, -EDGE_LIMIT, EDGE_LIMIT);
    const int32_t sixteenths = (int32_t)(value >> 4 & 15);
    if (samples == 1) e->offsets[0] = (sixteenths + 8 * (a + b)) >> 4;
    for (int first = 0; samples > 1 && first < samples; first += LANES)
        *(vi *)(e->offsets + first) =
            (sixteenths + a * vi_load(tile->sample_x + first) + b * vi_load(tile->sample_y + first)) >> 4;
}

/* In doubles: a triangle cut by the near plane has depths of very different sizes. */
TSR_INLINE void set_up_depth(triangle *t, const tsr_screen_vertex *a, const tsr_screen_vertex *b,
                             const tsr_screen_vertex *c, int64_t area) {
    const double to_b = (double)b->depth - a->depth, to_c = (double)c->depth - a->depth,
                 per_area = 1 / (double)area;
    const double dx = (to_b * (c->y - a->y) - to_c * (b->y - a->y)) * per_area;
    const double dy = (to_c * (b->x - a->x) - to_b * (c->x - a->x)) * per_area;
    const int half = TSR_SUBPIXELS / 2;
    const double z =
        a->depth + dx * (t->x0 * TSR_SUBPIXELS + half - a->x) + dy * (t->y0 * TSR_SUBPIXELS + half - a->y);
    const float nearest = TSR_MAX(a->depth, TSR_MAX(b->depth, c->depth));
    t->plane = (tsr_depth_plane){
        (float)z, (float)(dx * TSR_SUBPIXELS), (float)(dy * TSR_SUBPIXELS), nearest, t->x0, t->y0};
}

TSR_INLINE int first_pixel(const tsr_tile *tile, int a, int b, int c) {
    const int first =
        (TSR_MIN(a, TSR_MIN(b, c)) - tile->last_sample_offset + TSR_SUBPIXELS - 1) >> TSR_SUBPIXEL_BITS;
    return TSR_MAX(first, 0);
}

TSR_INLINE int last_pixel(const tsr_tile *tile, int a, int b, int c, int pixels) {
    const int last = (TSR_MAX(a, TSR_MAX(b, c)) - tile->first_sample_offset) >> TSR_SUBPIXEL_BITS;
    return TSR_MIN(last, pixels - 1);
}

/* Negative in the lanes whose sample is outside. */
TSR_INLINE vi outside_edges(const triangle *t, const vi values[3], int sample) {
    return (values[0] + t->edges[0].offsets[sample]) | (values[1] + t->edges[1].offsets[sample]) |
           (values[2] + t->edges[2].offsets[sample]);
}

vi tsr_keep_earlier(const tsr_tile *tile, uint32_t id, vi others, vi tied) {
    const tsr_tile_triangle *triangles = tile->triangles.items;
    for (int lane = 0; lane < LANES; lane++)
        if (tied[lane] &&
            (others[lane] == NO_TRIANGLE || !is_earlier(tile, triangles[id], triangles[others[lane]])))
            tied[lane] = 0;
    return tied;
}

/* The general case: masks, layers and ties. Returns the lanes in which anything was kept. */
static __attribute__((noinline)) vi draw_stamp_with_care(const tsr_drawing *drawing, const triangle *t,
                                                         int stamp, vi value0, vi value1, vi value2,
                                                         vf at_centers) {
    tsr_tile *tile = drawing->tile;
    tsr_samples *samples = tile->samples + stamp * tile->sample_count;
    vi kept[TSR_MAX_SAMPLES], any = {0};
    vf depths[TSR_MAX_SAMPLES];
    for (int s = 0; s < tile->sample_count; s++) {
        depths[s] = depth_at_sample(&t->plane, at_centers, t->depth_offsets[s]);
        kept[s] =
            (outside_edges(t, (vi[]){value0, value1, value2}, s) >= 0) & (depths[s] >= samples[s].depth);
        const vi tied = kept[s] & (depths[s] == samples[s].depth);
        if (drawing->mode == TSR_RASTER_SOLID && vi_any(tied))
            kept[s] = (kept[s] & ~tied) | tsr_keep_earlier(tile, t->id, samples[s].id, tied);
        any |= kept[s];
    }
    if (!vi_any(any)) return any;
    if (drawing->mode == TSR_RASTER_LAYERS) {
        tsr_insert_layer(tile, stamp, t->id, kept, depths);
        return any;
    }
    if (drawing->masked)
        any &= tile->mask_test(tile->mask_context, tile, tile->triangles.items[t->id], stamp);
    for (int s = 0; s < tile->sample_count; s++) {
        samples[s].depth = vf_select(kept[s] & any, depths[s], samples[s].depth);
        samples[s].id = vi_select(kept[s] & any, vi_splat((int32_t)t->id), samples[s].id);
    }
    return any;
}

/* Returns a vector that is negative in the lanes in which anything was kept. */
TSR_INLINE vi draw_stamp(const tsr_drawing *drawing, const triangle *t, tsr_samples *samples, int stamp,
                         const vi values[3], vf at_centers, sample_fate fate, int sample_count) {
    vi any = {0}, tied = {0};
    const int direct_count = fate == ASK_FIRST ? 0 : sample_count;
    TSR_UNROLL
    for (int s = 0; s < direct_count; s++) {
        const vi outside = outside_edges(t, values, s);
        const vf depth = depth_at_sample(&t->plane, at_centers, t->depth_offsets[s]), old = samples[s].depth;
        const vi kept = ~outside & (depth > old);
        samples[s].depth = (vf)vi_select_by_sign(kept, (vi)depth, (vi)old);
        any |= kept;
        if (fate == KEEP_DEPTH) continue;
        samples[s].id = vi_select_by_sign(kept, vi_splat((int32_t)t->id), samples[s].id);
        tied |= ~outside & (depth == old);
    }
    if (fate == ASK_FIRST || __builtin_expect(vi_any(tied), 0))
        any |= draw_stamp_with_care(drawing, t, stamp, values[0], values[1], values[2], at_centers);
    return any;
}

/* Visits the stamps that hold the pixels from (x0, y0) to (x1, y1). Their blocks must be expanded. */
TSR_INLINE bool walk_stamps(const tsr_drawing *drawing, const triangle *t, int x0, int y0, int x1, int y1,
                            sample_fate fate, int sample_count) {
    x0 &= -STAMP_WIDTH;
    y0 &= -STAMP_HEIGHT;
    tsr_samples *samples = drawing->tile->samples;
    vi row_values[3], any = {0};
    TSR_UNROLL
    for (int i = 0; i < 3; i++)
        row_values[i] = t->edges[i].at_middle + t->edges[i].a * (lane_x() + (x0 - MIDDLE)) +
                        t->edges[i].b * (lane_y() + (y0 - MIDDLE));
    for (int y = y0; y <= y1; y += STAMP_HEIGHT) {
        vi values[3] = {row_values[0], row_values[1], row_values[2]};
        for (int x = x0, stamp = stamp_at(x0, y); x <= x1; x += STAMP_WIDTH, stamp++) {
            any |= draw_stamp(drawing, t, samples + stamp * sample_count, stamp, values,
                              depth_at_centers(&t->plane, x, y), fate, sample_count);
            TSR_UNROLL
            for (int i = 0; i < 3; i++)
                values[i] += t->edges[i].a * STAMP_WIDTH;
        }
        TSR_UNROLL
        for (int i = 0; i < 3; i++)
            row_values[i] += t->edges[i].b * STAMP_HEIGHT;
    }
    return vi_any(any);
}

typedef struct block_survey {
    uint64_t touched;  /* may show some of the triangle */
    uint64_t covered;  /* wholly inside its edges */
    uint64_t in_front; /* where the triangle is nearer than block_nearest */
    _Alignas(vf) float nearest[TILE_BLOCKS], farthest[TILE_BLOCKS];
} block_survey;

static void survey_blocks(const tsr_tile *tile, const triangle *t, block_survey *survey) {
    const tsr_depth_plane *plane = &t->plane;
    const float slope = fabsf(plane->dx) + fabsf(plane->dy);
    const float spread =
        slope * (TSR_BLOCK_SIZE / 2.0f) + 0x1p-20f * (fabsf(plane->z) + slope * TSR_TILE_SIZE);
    uint64_t missed = 0, crossed = 0, in_front = 0;
    for (int first = t->y0 / TSR_BLOCK_SIZE * BLOCKS_ACROSS & -LANES; block_y(first) <= t->y1;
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
        const float to_middle = (TSR_BLOCK_SIZE - 1) / 2.0f;
        const vf middle = plane->z + plane->dx * (vf_from_int(x - plane->x0) + to_middle) +
                          plane->dy * (vf_from_int(y - plane->y0) + to_middle);
        const vf nearest = vf_min(middle + spread, vf_splat(plane->nearest)),
                 farthest = vf_min(middle - spread, nearest);
        *(vf *)(survey->nearest + first) = nearest;
        *(vf *)(survey->farthest + first) = farthest;
        missed |= (uint64_t)vi_signs(best | (nearest < *(vf *)(tile->block_farthest + first))) << first;
        crossed |= (uint64_t)vi_signs(worst) << first;
        in_front |= (uint64_t)vi_signs(farthest > *(vf *)(tile->block_nearest + first)) << first;
    }
    survey->touched =
        blocks_between((unsigned)t->x0, (unsigned)t->y0, (unsigned)t->x1, (unsigned)t->y1) & ~missed;
    survey->covered = survey->touched & ~crossed;
    survey->in_front = in_front;
}

/* Gives the triangle the blocks that it wholly wins, and returns those whose samples need a walk. */
static uint64_t claim_blocks(const tsr_drawing *drawing, const triangle *t, bool *is_visible) {
    tsr_tile *tile = drawing->tile;
    block_survey survey;
    survey_blocks(tile, t, &survey);
    if (drawing->masked || drawing->mode == TSR_RASTER_LAYERS) return survey.touched;
    const uint64_t won = survey.covered & survey.in_front & ~tile->expanded_blocks;
    tsr_tile_expand(tile, survey.touched & ~won);
    for (uint64_t blocks = survey.covered; blocks;) {
        const int block = take_lowest_bit(&blocks);
        tile->block_farthest[block] = TSR_MAX(survey.farthest[block], tile->block_farthest[block]);
        tile->block_nearest[block] = survey.nearest[block];
        tile->block_ids[block] = t->id;
        tile->block_planes[block] = t->plane;
    }
    *is_visible = won != 0;
    return survey.touched & ~won;
}

TSR_INLINE void prepare_blocks(const tsr_drawing *drawing, uint64_t blocks) {
    if (blocks & ~drawing->tile->expanded_blocks) tsr_tile_expand(drawing->tile, blocks);
    if (drawing->mode != TSR_RASTER_LAYERS) drawing->tile->stale_blocks |= blocks;
}

/* Returns whether any sample was kept. */
TSR_INLINE bool fill(const tsr_drawing *drawing, const triangle *t, sample_fate fate, int samples) {
    if ((t->x1 - t->x0 + 1) * (t->y1 - t->y0 + 1) <= SMALL_AREA) {
        prepare_blocks(drawing,
                       blocks_between((unsigned)t->x0, (unsigned)t->y0, (unsigned)t->x1, (unsigned)t->y1));
        return walk_stamps(drawing, t, t->x0, t->y0, t->x1, t->y1, fate, samples);
    }
    bool is_visible = false;
    uint64_t blocks = claim_blocks(drawing, t, &is_visible);
    prepare_blocks(drawing, blocks);
    while (blocks) {
        const int block = take_lowest_bit(&blocks), x = block_x(block), y = block_y(block);
        is_visible |=
            walk_stamps(drawing, t, x, y, x + TSR_BLOCK_SIZE - 1, y + TSR_BLOCK_SIZE - 1, fate, samples);
    }
    return is_visible;
}

TSR_INLINE void draw_triangle(const tsr_drawing *drawing, const tsr_screen_vertex *a,
                              const tsr_screen_vertex *b, const tsr_screen_vertex *c, uint32_t primitive,
                              sample_fate fate, int samples) {
    tsr_tile *tile = drawing->tile;
    /* Twice the area, and positive if clockwise on screen. */
    const int64_t area = (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
    const bool shows_back = (area > 0) != drawing->mirrored;
    triangle t;
    t.x0 = first_pixel(tile, a->x, b->x, c->x);
    t.y0 = first_pixel(tile, a->y, b->y, c->y);
    t.x1 = last_pixel(tile, a->x, b->x, c->x, tile->rect.width);
    t.y1 = last_pixel(tile, a->y, b->y, c->y, tile->rect.height);
    if ((area == 0) | (shows_back & drawing->culls_back) | (t.x0 > t.x1) | (t.y0 > t.y1)) return;
    set_up_depth(&t, a, b, c, area);
    const int32_t sign = area > 0 ? 1 : -1;
    set_up_edge(&t.edges[0], tile, a, b, sign, samples);
    set_up_edge(&t.edges[1], tile, b, c, sign, samples);
    set_up_edge(&t.edges[2], tile, c, a, sign, samples);
    depth_sample_offsets(tile, &t.plane, samples, t.depth_offsets);
    /* The entry stays only if the triangle shows. */
    t.id = (uint32_t)tile->triangles.count;
    tile->triangles.items[t.id] =
        (tsr_tile_triangle){drawing->draw_number, primitive & INT32_MAX, shows_back};
    tile->triangles.count += fill(drawing, &t, fate, samples);
}

#define TRIANGLE_DRAWER(name, fate, samples)                                                                 \
    static void name(const tsr_drawing *drawing, const tsr_screen_vertex *a, const tsr_screen_vertex *b,     \
                     const tsr_screen_vertex *c, uint32_t primitive) {                                       \
        draw_triangle(drawing, a, b, c, primitive, fate, samples);                                           \
    }

TRIANGLE_DRAWER(draw_shadow, KEEP_DEPTH, 1)
TRIANGLE_DRAWER(draw_solid_1, KEEP_NEAREST, 1)
TRIANGLE_DRAWER(draw_solid_4, KEEP_NEAREST, 4)
TRIANGLE_DRAWER(draw_solid, KEEP_NEAREST, drawing->tile->sample_count)
TRIANGLE_DRAWER(draw_with_care, ASK_FIRST, drawing->tile->sample_count)

tsr_triangle_drawer *tsr_triangle_drawer_for(const tsr_drawing *drawing) {
    if (drawing->masked || drawing->mode == TSR_RASTER_LAYERS) return draw_with_care;
    if (drawing->mode == TSR_RASTER_SHADOW) return draw_shadow;
    const int samples = drawing->tile->sample_count;
    return samples == 1 ? draw_solid_1 : samples == 4 ? draw_solid_4 : draw_solid;
}
