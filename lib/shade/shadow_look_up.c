/* How much of a light each fragment sees: a box filter three texels wide over depth comparisons
 * (Reeves et al. 1987, "Rendering Antialiased Shadows with Depth Maps"). */
#include "shade/shadow_soft.h"

#include "base/maths.h"
#include "shade/shadow_place.h"

/* In view units: more than the rounding of a point anywhere in the scene. */
static const float ROUNDING = 0x1p-6f;

/* The filter compares texels up to two away. A plane stays under all of them if the point is lifted
 * by what the plane rises over that distance, so no bias needs tuning. */
TSR_INLINE vf3 lifted_point(const tsr_shadow_look_up *shadow, const tsr_fragments *f, bool is_orthographic) {
    const vf rise_x = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[0])));
    const vf rise_y = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[1])));
    vf lift = 2 * (rise_x + rise_y) + 0.25f * shadow->texel_size;
    if (!is_orthographic) lift *= vf3_apply_row(shadow->to_clip[2], f->position);
    return vf3_add(f->position, vf3_scale(f->face_normal, lift + (f->rise + ROUNDING)));
}

TSR_INLINE void project_all(const tsr_batch *batch, tsr_shadow_look_up shadow, bool is_orthographic,
                            uint64_t vectors, map_point *points) {
    const int to_blocks = TSR_SUBPIXEL_BITS + __builtin_ctz(TSR_BLOCK_SIZE),
              blocks_across = shadow.map->blocks_across;
    vf3 lifted[BATCH_VECTORS];
    FOR_EACH_BIT (i, vectors)
        lifted[i] = lifted_point(&shadow, &batch->fragments[i], is_orthographic);
    FOR_EACH_BIT (i, vectors) {
        project(&shadow, lifted[i], is_orthographic, &points[i]);
        vi_store(points[i].index, (points[i].y >> to_blocks) * blocks_across + (points[i].x >> to_blocks));
    }
}

/* The weights are multiples of 1/256, so all sums are exact and a point in full light gets exactly 1. */
TSR_INLINE vf filter(const tsr_shadow_map *map, const map_point *point) {
    const vf right = vf_from_int(point->x & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), one = vf_splat(1);
    /* Columns are summed as they lie in memory, which needs one transpose and not four. */
    vf depths[4], bottoms[4], columns[4];
    vf_spread_lanes(point->depth, depths);
    vf_spread_lanes(vf_from_int(point->y & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), bottoms);
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        vi is_lit[TSR_SHADOW_FOOTPRINT];
        TSR_UNROLL
        for (size_t row = 0; row < TSR_SHADOW_FOOTPRINT; row++)
            is_lit[row] =
                depths[i] >= vf_load_groups(map->depth + row * map->stride, point->index + i, sizeof(float));
        columns[i] = (vf_where(is_lit[0], 1 - bottoms[i]) + vf_where(is_lit[1], one)) +
                     (vf_where(is_lit[2], one) + vf_where(is_lit[3], bottoms[i]));
    }
    vf_transpose_groups(columns, columns);
    return (columns[0] + columns[1] + columns[2] + right * (columns[3] - columns[0])) * (1.0f / 9);
}

/* The corners of a parallelogram that holds all of a flat batch, in every group of four lanes. */
static tsr_fragments *corners_of(tsr_batch *batch, tsr_fragments *corners) {
    tsr_weigh_corners(batch);
    vf least[4] = {vf_splat(INFINITY), vf_splat(INFINITY), vf_splat(INFINITY), vf_splat(INFINITY)};
    for (size_t i = 0; i < batch->vector_count; i++) {
        TSR_UNROLL
        for (int corner = 0; corner < 2; corner++) {
            least[corner] = vf_min(least[corner], batch->fragments[i].weights.at[corner]);
            least[2 + corner] = vf_min(least[2 + corner], -batch->fragments[i].weights.at[corner]);
        }
    }
    const quad range = vf_least_of_each(least);
    const tsr_triangle_rows *rows = batch->triangles;
    corners->position = vf3_splat((const float *)&rows->position[0]);
    TSR_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        const vf weight = vf_select((vi_lane_numbers() & (1 << corner)) == 0, vf_splat(range[corner]),
                                    vf_splat(-range[2 + corner]));
        corners->position = vf3_add(corners->position,
                                    vf3_scale(vf3_splat((const float *)&rows->position[1 + corner]), weight));
    }
    corners->face_normal = vf3_splat((const float *)&rows->face_normal);
    corners->rise = vf_splat(0);
    return corners;
}

/* A lit face is itself in the map, so no range of depths settles it. Comparing each texel under a flat batch
 * with its plane does, and reads each only once. The batch lies from `low` to `high`, and holds `point`. */
static float visibility_of_plane(const tsr_batch *batch, const tsr_shadow_look_up *shadow,
                                 const map_point *point, quad low, quad high) {
    enum { MOST_READS_PER_VECTOR = 16 };
    if (low[0] < 0 || low[1] < 0 || high[0] > shadow->last_corner || high[1] > shadow->last_corner) return -1;
    const int x0 = (int)low[0] >> TSR_SUBPIXEL_BITS,
              width = ((int)high[0] >> TSR_SUBPIXEL_BITS) + TSR_SHADOW_FOOTPRINT - x0;
    const int y0 = (int)low[1] >> TSR_SUBPIXEL_BITS,
              height = ((int)high[1] >> TSR_SUBPIXEL_BITS) + TSR_SHADOW_FOOTPRINT - y0;
    const float *gains = shadow->gains;
    const quad normal = batch->triangles->face_normal;
    quad axes[4] = {0};
    memcpy(axes, shadow->to_clip, sizeof shadow->to_clip);
    const quad along = quad_dots(axes, (quad[]){normal, normal, normal, normal});
    if ((width + LANES - 1) / LANES * height > MOST_READS_PER_VECTOR * (int)batch->vector_count ||
        !(fabsf(along[2]) > 0.05f * gains[2]))
        return -1;
    /* In depth for each subtexel. A tap lies within two texels of its point, and the rest is for rounding. */
    const float per_normal = gains[2] * gains[2] / along[2];
    const float dx = along[0] / (gains[0] * gains[0]) * per_normal,
                dy = along[1] / (gains[1] * gains[1]) * per_normal;
    const float slack = (2 * TSR_SUBPIXELS + 4) * (fabsf(dx) + fabsf(dy)) +
                        2 * ROUNDING * (gains[2] + fabsf(dx) * gains[0] + fabsf(dy) * gains[1]);
    const float corner = point->depth[0] + dx * (float)((x0 - 1) * TSR_SUBPIXELS - point->x[0]) +
                         dy * (float)((y0 - 1) * TSR_SUBPIXELS - point->y[0]);
    const tsr_shadow_map *map = shadow->map;
    vf least = vf_splat(INFINITY), most = -least;
    for (int left = 0; left < width; left += LANES) {
        const float *texels = map->depth + (size_t)y0 * map->stride + x0 + left;
        vf lowest = vf_splat(INFINITY), highest = -lowest;
        for (int y = 0; y < height; y++, texels += map->stride) {
            const vf above = vf_load(texels) - dy * (float)(y * TSR_SUBPIXELS);
            lowest = vf_min(above, lowest);
            highest = vf_max(above, highest);
        }
        const vi column = vi_lane_numbers() + left;
        const vf plane = corner + dx * vf_from_int(column * TSR_SUBPIXELS);
        least = vf_select(column < width, vf_min(lowest - plane, least), least);
        most = vf_select(column < width, vf_max(highest - plane, most), most);
    }
    return vi_all(most < -slack) ? 1 : vi_all(least > slack) ? 0 : -1;
}

/* Most of a floor is far from any shadow's edge. For a flat batch under a directional light, this gives
 * the visibility that all its fragments would get, or a negative number if they may differ. */
static float visibility_of_all(tsr_batch *batch, const tsr_shadow_look_up *shadow) {
    enum { MOST_BLOCKS = 160 };
    tsr_fragments corners;
    map_point point;
    project(shadow, lifted_point(shadow, corners_of(batch, &corners), true), true, &point);
    const vf x = vf_from_int(point.x), y = vf_from_int(point.y);
    const quad margin = {shadow->gains[0] * ROUNDING + 2, shadow->gains[1] * ROUNDING + 2,
                         shadow->gains[2] * ROUNDING, 0};
    const quad low = vf_least_of_each((vf[]){x, y, point.depth, x}) - margin,
               high = margin - vf_least_of_each((vf[]){-x, -y, -point.depth, x});
    const float per_block = 1.0f / (TSR_SUBPIXELS * TSR_BLOCK_SIZE);
    const int x0 = (int)(TSR_MAX(low[0], 0) * per_block),
              x1 = (int)(TSR_MIN(high[0], shadow->last_corner) * per_block);
    const int y0 = (int)(TSR_MAX(low[1], 0) * per_block),
              y1 = (int)(TSR_MIN(high[1], shadow->last_corner) * per_block);
    if ((x1 - x0 + 1) * (y1 - y0 + 1) > MOST_BLOCKS) return -1;
    tsr_depth_range all = {INFINITY, -INFINITY};
    /* A look-up range spans its own block and the next, so every other one will do. */
    for (int row = y0; row <= y1 + 1; row += 2) {
        const tsr_depth_range *ranges =
            shadow->map->look_up_ranges + (size_t)TSR_MIN(row, y1) * (size_t)shadow->map->blocks_across;
        for (int column = x0; column <= x1 + 1; column += 2)
            all = tsr_join_depth_ranges(all, ranges[TSR_MIN(column, x1)]);
    }
    return low[2] >= all.nearest    ? 1
           : high[2] < all.farthest ? 0
                                    : visibility_of_plane(batch, shadow, &point, low, high);
}

static void look_up_hard(tsr_batch *batch, const tsr_shadow_look_up *shadow, uint64_t vectors, int index) {
    const tsr_shadow_map *map = shadow->map;
    map_point points[BATCH_VECTORS];
    if (map->view.orthographic)
        project_all(batch, *shadow, true, vectors, points);
    else
        project_all(batch, *shadow, false, vectors, points);
    uint64_t unsettled = 0;
    FOR_EACH_BIT (i, vectors) {
        vi range[2];
        vi_load_pairs(map->look_up_ranges, points[i].index, sizeof(tsr_depth_range), range);
        const vi is_lit = points[i].depth >= (vf)range[1], is_dark = points[i].depth < (vf)range[0];
        batch->fragments[i].visibility[index] = vf_where(is_lit, vf_splat(1));
        unsettled |= (uint64_t)!vi_all(is_lit | is_dark) << i;
    }
    FOR_EACH_BIT (i, unsettled) {
        const vi first =
            (points[i].y >> TSR_SUBPIXEL_BITS) * (int32_t)map->stride + (points[i].x >> TSR_SUBPIXEL_BITS);
        vi_store(points[i].index, first);
        TSR_UNROLL
        for (size_t row = 0; row < TSR_SHADOW_FOOTPRINT; row++) {
            __builtin_prefetch(map->depth + row * map->stride + first[0]);
            __builtin_prefetch(map->depth + row * map->stride + first[LANES - 1]);
        }
    }
    FOR_EACH_BIT (i, unsettled)
        batch->fragments[i].visibility[index] = filter(map, &points[i]);
}

static void look_up_map(tsr_batch *batch, const tsr_shadow_look_up *shadow, uint64_t vectors, int index) {
    look_up_hard(batch, shadow, vectors, index);
    if (shadow->spread == 0) return;
    const bool is_orthographic = shadow->map->view.orthographic;
    FOR_EACH_BIT (i, vectors) {
        tsr_fragments *f = &batch->fragments[i];
        const vf3 place = place_in_map(shadow, lifted_point(shadow, f, is_orthographic), is_orthographic);
        f->visibility[index] = tsr_soften_shadow(shadow, f, &place, f->visibility[index]);
    }
}

static void blend_maps(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index) {
    vf served[BATCH_VECTORS], lit[BATCH_VECTORS], shares[BATCH_VECTORS];
    uint64_t open = all_vectors(batch);
    FOR_EACH_BIT (i, open)
        served[i] = lit[i] = vf_splat(0);
    for (; shadow && open; shadow = shadow->next) {
        uint64_t vectors = 0;
        FOR_EACH_BIT (i, open) {
            shares[i] = vf_min(claim_on(shadow, batch->fragments[i].position), vf_at_least(1 - served[i], 0));
            vectors |= (uint64_t)vi_any(shares[i] > 0) << i;
        }
        if (vectors) look_up_map(batch, shadow, vectors, index);
        FOR_EACH_BIT (i, vectors) {
            served[i] += shares[i];
            lit[i] += vf_where(shares[i] > 0, shares[i] * batch->fragments[i].visibility[index]);
            open ^= (uint64_t)vi_all(served[i] >= 1) << i;
        }
    }
    FOR_EACH_BIT (i, all_vectors(batch))
        batch->fragments[i].visibility[index] = lit[i] / vf_at_least(served[i], 1e-30f);
}

bool tsr_look_up_shadow(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index) {
    const bool is_simple =
        batch->is_flat && shadow->map->view.orthographic && !shadow->next && shadow->spread == 0;
    const float shared = !batch->receives_shadow ? 1 : is_simple ? visibility_of_all(batch, shadow) : -1;
    if (shared >= 0) {
        FOR_EACH_FRAGMENTS (f, batch)
            f->visibility[index] = vf_splat(shared);
        return true;
    }
    tsr_interpolate_position(batch);
    tsr_interpolate_face_normal(batch);
    if (shadow->next)
        blend_maps(batch, shadow, index);
    else
        look_up_map(batch, shadow, all_vectors(batch), index);
    return false;
}
