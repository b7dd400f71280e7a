/* How much of a light each fragment sees: a box filter three texels wide over depth comparisons
 * (Reeves et al. 1987, "Rendering Antialiased Shadows with Depth Maps"). */
#include "shade/batch.h"

/* In view units: more than the rounding of a point anywhere in the scene. */
static const float ROUNDING = 0x1p-6f;

typedef struct map_point {
    vi x, y; /* the filter's corner, in subtexels */
    vf depth;
} map_point;

/* The filter compares texels up to two away. A plane stays under all of them if the point is lifted
 * by what the plane rises over that distance, so no bias needs tuning. */
TSR_INLINE vf3 lifted_point(const tsr_shadow_look_up *shadow, const tsr_fragments *f, bool is_orthographic) {
    const vf rise_x = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[0])));
    const vf rise_y = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[1])));
    vf lift = 2 * (rise_x + rise_y) + 0.25f * shadow->texel_size;
    if (!is_orthographic) lift *= vf3_apply_row(shadow->to_clip[2], f->shadow_point);
    return vf3_add(f->shadow_point, vf3_scale(f->face_normal, lift + ROUNDING));
}

TSR_INLINE map_point project(const tsr_shadow_look_up *shadow, vf3 point, bool is_orthographic) {
    const tsr_view *view = &shadow->map->view;
    vf x = vf3_apply_row(shadow->to_clip[0], point), y = vf3_apply_row(shadow->to_clip[1], point);
    vf depth = -vf3_apply_row(shadow->to_clip[2], point);
    if (!is_orthographic) {
        depth = 1 / vf_at_least(-depth, view->near);
        x *= depth;
        y *= depth;
    }
    const float to_corner = (float)(view->width - 3) * (TSR_SUBPIXELS / 2.0f);
    const float last = (float)(view->width - TSR_SHADOW_FOOTPRINT) * TSR_SUBPIXELS;
    return (map_point){vi_truncate(vf_clamp(x + to_corner, 0, last)),
                       vi_truncate(vf_clamp(y + to_corner, 0, last)), depth};
}

/* The weights are multiples of 1/256, so all sums are exact and a point in full light gets exactly 1. */
TSR_INLINE vf filter(const tsr_shadow_map *map, map_point point) {
    _Alignas(vi) int32_t first[LANES];
    vi_store(first, (point.y >> TSR_SUBPIXEL_BITS) * (int32_t)map->stride + (point.x >> TSR_SUBPIXEL_BITS));
    const vf right = vf_from_int(point.x & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), left = 1 - right;
    const vf bottom = vf_from_int(point.y & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS), one = vf_splat(1);
    vf rows[TSR_SHADOW_FOOTPRINT];
    TSR_UNROLL
    for (size_t row = 0; row < TSR_SHADOW_FOOTPRINT; row++) {
        vf casters[4];
        vf_load_rows(map->depth + row * map->stride, first, sizeof(float), casters);
        rows[row] = (vf_where(point.depth >= casters[0], left) + vf_where(point.depth >= casters[1], one)) +
                    (vf_where(point.depth >= casters[2], one) + vf_where(point.depth >= casters[3], right));
    }
    return (rows[0] + rows[1] + rows[2] + bottom * (rows[3] - rows[0])) * (1.0f / 9);
}

TSR_INLINE vf visibility_at(const tsr_shadow_map *map, map_point point) {
    const int to_blocks = TSR_SUBPIXEL_BITS + __builtin_ctz(TSR_BLOCK_SIZE);
    _Alignas(vi) int32_t blocks[LANES];
    vi_store(blocks, (point.y >> to_blocks) * map->blocks_across + (point.x >> to_blocks));
    vi range[2];
    vi_load_pairs(map->look_up_ranges, blocks, sizeof(tsr_depth_range), range);
    const vi is_lit = point.depth >= (vf)range[1], is_dark = point.depth < (vf)range[0];
    return vi_all(is_lit | is_dark) ? vf_where(is_lit, vf_splat(1)) : filter(map, point);
}

TSR_INLINE void look_up(tsr_batch *batch, const tsr_shadow_look_up *shadow, bool is_orthographic) {
    map_point points[BATCH_VECTORS];
    for (int i = 0; i < batch->vector_count; i++)
        points[i] =
            project(shadow, lifted_point(shadow, &batch->fragments[i], is_orthographic), is_orthographic);
    for (int i = 0; i < batch->vector_count; i++)
        batch->fragments[i].visibility = visibility_at(shadow->map, points[i]);
}

void tsr_look_up_shadow(tsr_batch *batch, const tsr_shadow_look_up *shadow) {
    if (shadow->map->view.orthographic)
        look_up(batch, shadow, true);
    else
        look_up(batch, shadow, false);
}
