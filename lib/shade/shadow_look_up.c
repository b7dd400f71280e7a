/* How much of a light each fragment sees: a box filter three texels wide over depth comparisons
 * (Reeves et al. 1987, "Rendering Antialiased Shadows with Depth Maps"). */
#include "shade/batch.h"

/* In view units: more than the rounding of a point anywhere in the scene. */
static const float ROUNDING = 0x1p-6f;

typedef struct map_point {
    vi x, y; /* the filter's corner, in subtexels */
    vf depth;
    _Alignas(vi) int32_t index[LANES]; /* of its block, and later of its first texel */
} map_point;

/* The filter compares texels up to two away. A plane stays under all of them if the point is lifted
 * by what the plane rises over that distance, so no bias needs tuning. */
TSR_INLINE vf3 lifted_point(const tsr_shadow_look_up *shadow, const tsr_fragments *f, bool is_orthographic) {
    const vf rise_x = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[0])));
    const vf rise_y = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[1])));
    vf lift = 2 * (rise_x + rise_y) + 0.25f * shadow->texel_size;
    if (!is_orthographic) lift *= vf3_apply_row(shadow->to_clip[2], f->position);
    return vf3_add(f->position, vf3_scale(f->face_normal, lift + (f->rise + ROUNDING)));
}

TSR_INLINE void project(const tsr_shadow_look_up *shadow, vf3 point, bool is_orthographic,
                        map_point *result) {
    vf x = vf3_apply_row(shadow->to_clip[0], point), y = vf3_apply_row(shadow->to_clip[1], point);
    vf depth = -vf3_apply_row(shadow->to_clip[2], point);
    if (!is_orthographic) {
        depth = 1 / vf_at_least(-depth, shadow->near);
        x *= depth;
        y *= depth;
    }
    result->x = vi_truncate(vf_clamp(x + shadow->to_corner, 0, shadow->last_corner));
    result->y = vi_truncate(vf_clamp(y + shadow->to_corner, 0, shadow->last_corner));
    result->depth = depth;
}

TSR_INLINE void project_all(const tsr_batch *batch, tsr_shadow_look_up shadow, bool is_orthographic,
                            map_point *points) {
    const size_t count = batch->vector_count;
    const int to_blocks = TSR_SUBPIXEL_BITS + __builtin_ctz(TSR_BLOCK_SIZE),
              blocks_across = shadow.map->blocks_across;
    vf3 lifted[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++)
        lifted[i] = lifted_point(&shadow, &batch->fragments[i], is_orthographic);
    for (size_t i = 0; i < count; i++) {
        project(&shadow, lifted[i], is_orthographic, &points[i]);
        vi_store(points[i].index, (points[i].y >> to_blocks) * blocks_across + (points[i].x >> to_blocks));
    }
}

/* The weights are multiples of 1/256, so all sums are exact and a point in full light gets exactly 1. */
TSR_INLINE vf filter(const tsr_shadow_map *map, const map_point *point) {
    const vf right = vf_from_int(point->x & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), left = 1 - right;
    const vf bottom = vf_from_int(point->y & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), one = vf_splat(1);
    const vf depth = point->depth;
    vf rows[TSR_SHADOW_FOOTPRINT];
    TSR_UNROLL
    for (size_t row = 0; row < TSR_SHADOW_FOOTPRINT; row++) {
        vf casters[4];
        vf_load_rows(map->depth + row * map->stride, point->index, sizeof(float), casters);
        rows[row] = (vf_where(depth >= casters[0], left) + vf_where(depth >= casters[1], one)) +
                    (vf_where(depth >= casters[2], one) + vf_where(depth >= casters[3], right));
    }
    return (rows[0] + rows[1] + rows[2] + bottom * (rows[3] - rows[0])) * (1.0f / 9);
}

void tsr_look_up_shadow(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index) {
    const tsr_shadow_map *map = shadow->map;
    map_point points[BATCH_VECTORS];
    if (map->view.orthographic)
        project_all(batch, *shadow, true, points);
    else
        project_all(batch, *shadow, false, points);
    uint64_t unsettled = 0;
    for (size_t i = 0, count = batch->vector_count; i < count; i++) {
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
