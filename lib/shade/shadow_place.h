/* Kernel. Where a point of the view lies in a light's shadow maps. */
#ifndef TSR_SHADE_SHADOW_PLACE_H
#define TSR_SHADE_SHADOW_PLACE_H

#include "shade/batch.h"

/* In view units: more than the rounding of a point anywhere in the scene. */
static const float ROUNDING = 0x1p-6f;

typedef struct map_point {
    vi x, y; /* the filter's corner, in subtexels */
    vf depth;
    _Alignas(vi) int32_t index[LANES]; /* of its block, and later of its first texel */
} map_point;

/* In subtexels from the middle of the map, and as a depth. */
TSR_INLINE vf3 place_in_map(const tsr_shadow_look_up *shadow, vf3 point, bool is_orthographic) {
    const vf x = vf3_apply_row(shadow->to_clip[0], point), y = vf3_apply_row(shadow->to_clip[1], point);
    const vf distance = vf3_apply_row(shadow->to_clip[2], point);
    if (is_orthographic) return (vf3){x, y, -distance};
    const vf depth = 1 / vf_at_least(distance, shadow->near);
    return (vf3){x * depth, y * depth, depth};
}

TSR_INLINE void project(const tsr_shadow_look_up *shadow, vf3 point, bool is_orthographic,
                        map_point *result) {
    const vf3 place = place_in_map(shadow, point, is_orthographic);
    result->x = vi_truncate(vf_clamp(place.x + shadow->to_corner, 0, shadow->last_corner));
    result->y = vi_truncate(vf_clamp(place.y + shadow->to_corner, 0, shadow->last_corner));
    result->depth = place.z;
}

/* How much of what the light's earlier maps have left of a point this one serves. */
TSR_INLINE vf claim_on(const tsr_shadow_look_up *shadow, vf3 point) {
    const tsr_shadow_map *map = shadow->map;
    if (map->fade_end == 0) return vf_splat(1);
    const vf3 place = place_in_map(shadow, point, map->view.orthographic);
    const vf out =
        vf_max(vf_abs(place.x), vf_abs(place.y)) * (2.0f / (float)(TSR_SUBPIXELS * map->view.width));
    const vf claim = vf_clamp((map->fade_end - out) * (1 / (map->fade_end - map->fade_start)), 0, 1);
    return map->view.orthographic ? claim : vf_where(place.z < 1 / shadow->near, claim);
}

/* The filter compares texels up to two away. A plane stays under all of them if the point is lifted
 * by what the plane rises over that distance, so no bias needs tuning. */
TSR_INLINE vf3 lifted_point(const tsr_shadow_look_up *shadow, const tsr_fragments *f, bool is_orthographic) {
    const vf rise_x = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[0])));
    const vf rise_y = vf_abs(vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[1])));
    vf lift = 2 * (rise_x + rise_y) + 0.25f * shadow->texel_size;
    if (!is_orthographic) lift *= vf3_apply_row(shadow->to_clip[2], f->position);
    return vf3_add(f->position, vf3_scale(f->face_normal, lift + (f->rise + ROUNDING)));
}

#define tsr_shared_visibility TSR_KERNEL(tsr_shared_visibility)

/* For a flat batch and one hard, orthographic map: the visibility that all fragments would get, or a negative
 * number if they may differ. `index` is as for tsr_look_up_shadow(). */
float tsr_shared_visibility(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index);

#endif
