/* Sifts a cluster's triangles a vector at a time, and sets up the small ones in the same way. Most
 * end here: they face away, miss the tile or fall between samples. */
#include "raster/walk.h"

/* A triangle is small if its bounds have sides and an area under these, in pixels. Its edge functions
 * then fit 32 bits, and it is not worth testing block by block. */
enum { SMALL_SIDE = 40, SMALL_AREA = 400 };

/* One item for each triangle of the cluster. Edge functions count in sixteenths of a pixel. */
typedef struct small_triangles {
    _Alignas(vi) int32_t a[3][TSR_CLUSTER_PRIMITIVES], b[3][TSR_CLUSTER_PRIMITIVES];
    int32_t at_corner[3][TSR_CLUSTER_PRIMITIVES];
    float z[TSR_CLUSTER_PRIMITIVES], dx[TSR_CLUSTER_PRIMITIVES], dy[TSR_CLUSTER_PRIMITIVES];
    float nearest[TSR_CLUSTER_PRIMITIVES], top[TSR_CLUSTER_PRIMITIVES];
    int32_t x[TSR_CLUSTER_PRIMITIVES], y[TSR_CLUSTER_PRIMITIVES];
    int32_t columns[TSR_CLUSTER_PRIMITIVES], rows[TSR_CLUSTER_PRIMITIVES];
    int32_t shows_back[TSR_CLUSTER_PRIMITIVES];

    int count;
    int32_t chosen[TSR_CLUSTER_PRIMITIVES + LANES];
    vi first[2], last[2]; /* the pixels that those span, lane by lane */
} small_triangles;

typedef struct corner_vectors {
    vi x[3], y[3];
    vf depth[3];
    vi first[2], last[2]; /* the pixels that may be covered */
} corner_vectors;

/* Finds the pixels along one axis, and returns the lanes in which a column or row of samples passes
 * between the corners. */
TSR_INLINE vi span_samples(const tsr_tile *tile, const vi at[3], int pixels, vi *first, vi *last,
                           vi *extent) {
    const vi least = vi_min(at[0], vi_min(at[1], at[2])), most = vi_max(at[0], vi_max(at[1], at[2]));
    const int pitch = TSR_SUBPIXELS / tile->sample_count;
    const vi low = (vi_max(least - tile->first_sample_offset, (vi){0}) + (pitch - 1)) & -pitch;
    const vi high = vi_min(most - tile->first_sample_offset, vi_splat(pixels * TSR_SUBPIXELS - 1));
    *first = low >> TSR_SUBPIXEL_BITS;
    *last = high >> TSR_SUBPIXEL_BITS;
    *extent = (most - least) >> TSR_SUBPIXEL_BITS;
    return high >= low;
}

/* Returns the lanes that have an area and are not culled. Only small triangles' results mean anything. */
TSR_INLINE vi set_up(const tsr_drawing *drawing, const corner_vectors *c, int samples_across,
                     small_triangles *small, int start) {
    const vi x = c->first[0] & -(STAMP_WIDTH / samples_across), y = c->first[1] & -STAMP_HEIGHT;
    vu rx[3], ry[3];
    TSR_UNROLL
    for (int i = 0; i < 3; i++) {
        rx[i] = (vu)c->x[i] - ((vu)x << TSR_SUBPIXEL_BITS);
        ry[i] = (vu)c->y[i] - ((vu)y << TSR_SUBPIXEL_BITS);
    }
    /* Twice the area, and positive if clockwise on screen. */
    const vi area = (vi)((rx[1] - rx[0]) * (ry[2] - ry[0]) - (ry[1] - ry[0]) * (rx[2] - rx[0])),
             reversed = area < 0;
    TSR_UNROLL
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const vi a = ((vi)(ry[i] - ry[next]) ^ reversed) - reversed,
                 b = ((vi)(rx[next] - rx[i]) ^ reversed) - reversed;
        vi_store(small->a[i] + start, a);
        vi_store(small->b[i] + start, b);
        vi_store(small->at_corner[i] + start,
                 (vi)(-((vu)a * rx[i] + (vu)b * ry[i] + (vu)FILL_RULE_BIAS(a, b))) >> 4);
    }
    const vf to_b = c->depth[1] - c->depth[0], to_c = c->depth[2] - c->depth[0],
             per_area = TSR_SUBPIXELS / vf_from_int(area);
    const vf dx = (to_b * vf_from_int(c->y[2] - c->y[0]) - to_c * vf_from_int(c->y[1] - c->y[0])) * per_area;
    const vf dy = (to_c * vf_from_int(c->x[1] - c->x[0]) - to_b * vf_from_int(c->x[2] - c->x[0])) * per_area;
    /* The plane's origin must not depend on the height of a stamp. */
    const vi below_origin = c->y[0] - (vi)((vu)c->first[1] << TSR_SUBPIXEL_BITS);
    *(vf *)(small->z + start) =
        c->depth[0] - (dx * vf_from_int((vi)rx[0]) + dy * vf_from_int(below_origin)) * (1.0f / TSR_SUBPIXELS);
    *(vf *)(small->dx + start) = dx;
    *(vf *)(small->dy + start) = dy;
    *(vf *)(small->nearest + start) = vf_max(c->depth[0], vf_max(c->depth[1], c->depth[2]));
    *(vf *)(small->top + start) = vf_from_int(y - c->first[1]);
    vi_store(small->x + start, x);
    vi_store(small->y + start, y);
    vi_store(small->columns + start, ((c->last[0] - x) >> (samples_across == 4 ? 0 : 2)) + 1);
    vi_store(small->rows + start, ((c->last[1] - y) >> __builtin_ctz(STAMP_HEIGHT)) + 1);
    const vi shows_back = drawing->mirrored ? reversed : ~reversed;
    vi_store(small->shows_back + start, shows_back);
    return (area != 0) & (drawing->culls_back ? ~shows_back : vi_splat(-1));
}

/* Whether the front may show. The differences are exact, and rounding a product never reverses an order. */
TSR_INLINE vi may_face_front(const corner_vectors *c, bool mirrored) {
    const vf one = vf_from_int(c->x[1] - c->x[0]) * vf_from_int(c->y[2] - c->y[0]);
    const vf other = vf_from_int(c->y[1] - c->y[0]) * vf_from_int(c->x[2] - c->x[0]);
    return mirrored ? one >= other : one <= other;
}

/* Whether the whole tile is on one side of an edge and on the other side of another, as most tiles in
 * the bounds of a slanting sliver are. The extra pixel is far more than the rounding. */
TSR_INLINE vi passes_by_tile(const corner_vectors *c) {
    const int middle = TSR_TILE_SIZE / 2 * TSR_SUBPIXELS;
    vi left = {0}, right = {0};
    TSR_UNROLL
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const vf a = vf_from_int(c->y[i] - c->y[next]), b = vf_from_int(c->x[next] - c->x[i]);
        const vf at_middle = a * vf_from_int(middle - c->x[i]) + b * vf_from_int(middle - c->y[i]);
        const vf reach = (vf_abs(a) + vf_abs(b)) * (float)(middle + TSR_SUBPIXELS);
        left |= at_middle < -reach;
        right |= at_middle > reach;
    }
    return left & right;
}

TSR_INLINE void sift(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int start,
                     small_triangles *small) {
    const tsr_tile *tile = drawing->tile;
    corner_vectors c;
    vi outside_any = {0}, outside_all = vi_splat(-1), extent[2];
    TSR_UNROLL
    for (int i = 0; i < 3; i++) {
        vf row[4];
        vf_load_rows(cluster->screen, cluster->corners[i] + start, sizeof(float) * 2, row);
        c.x[i] = (vi)row[0], c.y[i] = (vi)row[1], c.depth[i] = row[2];
        outside_any |= (vi)row[3];
        outside_all &= (vi)row[3];
    }
    const vi present = vi_lane_numbers() < cluster->count - start, is_whole = outside_any == 0;
    vi wanted = present & is_whole &
                span_samples(tile, c.x, tile->rect.width, &c.first[0], &c.last[0], &extent[0]) &
                span_samples(tile, c.y, tile->rect.height, &c.first[1], &c.last[1], &extent[1]);
    if (drawing->culls_back) wanted &= may_face_front(&c, drawing->mirrored);
    const vi is_cut = present & ~is_whole & (outside_all == 0);
    if (!vi_any(wanted | is_cut)) return;
    vi is_small = wanted & (vi_max(extent[0], extent[1]) < SMALL_SIDE) &
                  ((vi)((vu)extent[0] * (vu)extent[1]) < SMALL_AREA);
    vi is_large = wanted & ~is_small;
    if (vi_any(is_large) && !tile->job->draws_all) is_large &= ~passes_by_tile(&c);
    const uint64_t others = vi_signs(is_large | is_cut);
    if (vi_any(is_small)) {
        is_small &= set_up(drawing, &c, tile->samples_across, small, start);
        vi_compress(small->chosen + small->count, vi_signs(is_small), vi_lane_numbers() + start);
        small->count += __builtin_popcount(vi_signs(is_small));
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            small->first[axis] =
                vi_select(is_small, vi_min(small->first[axis], c.first[axis]), small->first[axis]);
            small->last[axis] = vi_max(small->last[axis], c.last[axis] & is_small);
        }
    }
    FOR_EACH_BIT (lane, others)
        tsr_draw_alone(drawing, cluster, start + (int)lane);
}

TSR_INLINE void walk_all(tsr_tile *tile, const small_triangles *small, int32_t first_id, tsr_fate fate,
                         int samples_across) {
    for (int pass = 0; pass < tile->pass_count; pass++) {
        const tsr_lane_samples *lanes = &tile->lane_samples[pass];
        for (int n = 0; n < small->count; n++) {
            const size_t i = (uint32_t)small->chosen[n];
            tsr_walk walk = {.id = vi_splat(first_id + n),
                             .pass = pass,
                             .x = small->x[i],
                             .y = small->y[i],
                             .columns = small->columns[i],
                             .rows = small->rows[i]};
            TSR_UNROLL
            for (int e = 0; e < 3; e++) {
                const vi a = vi_splat(small->a[e][i]), b = vi_splat(small->b[e][i]);
                walk.edges[e] = small->at_corner[e][i] + a * lanes->sixteenths[0] + b * lanes->sixteenths[1];
                walk.step_across[e] = a * (16 * STAMP_WIDTH / samples_across);
                walk.step_down[e] = b * (16 * STAMP_HEIGHT);
            }
            const tsr_depth_plane plane = {
                .z = small->z[i], .dx = small->dx[i], .dy = small->dy[i], .nearest = small->nearest[i]};
            walk.depth =
                start_depth_walk(&plane, lanes->pixels[0], lanes->pixels[1] + small->top[i], samples_across);
            walk_vectors(tile, walk, fate, samples_across);
        }
    }
}

void tsr_draw_triangles(const tsr_drawing *drawing, const tsr_cluster_view *cluster) {
    tsr_tile *tile = drawing->tile;
    small_triangles small;
    small.count = 0;
    small.first[0] = small.first[1] = vi_splat(TSR_TILE_SIZE);
    small.last[0] = small.last[1] = vi_splat(0);
    for (int start = 0; start < cluster->count; start += LANES)
        sift(drawing, cluster, start, &small);
    if (!small.count) return;
    const quad_int span =
        vi_least_of_each((vi[]){small.first[0], small.first[1], -small.last[0], -small.last[1]});
    expand_blocks(tile, blocks_between((tsr_span){span[0], span[1], -span[2], -span[3]}));
    const int32_t first_id = (int32_t)tile->triangles.count;
    for (int n = 0; drawing->fate != KEEP_DEPTH && n < small.count; n++) {
        const int i = small.chosen[n];
        add_triangle(drawing, cluster->primitives[i], small.shows_back[i]);
    }
    WITH_FATE(drawing, walk_all, tile, &small, first_id);
}
