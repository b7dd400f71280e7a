/* How much of a light each fragment sees: a box filter three texels wide over depth comparisons
 * (Reeves et al. 1987, "Rendering Antialiased Shadows with Depth Maps"). */
#include "shade/shadow_soft.h"

#include "base/maths.h"
#include "shade/shadow_place.h"

TSR_INLINE void project_all(const tsr_batch *batch, tsr_shadow_look_up shadow, bool is_orthographic,
                            uint64_t vectors, map_point *points) {
    const int to_blocks = TSR_SUBPIXEL_BITS + __builtin_ctz(TSR_BLOCK_SIZE),
              stride = (int)shadow.map->bounds_stride;
    vf3 lifted[BATCH_VECTORS];
    FOR_EACH_BIT (i, vectors)
        lifted[i] = lifted_point(&shadow, &batch->fragments[i], is_orthographic);
    FOR_EACH_BIT (i, vectors) {
        project(&shadow, lifted[i], is_orthographic, &points[i]);
        vi_store(points[i].index, (points[i].y >> to_blocks) * stride + (points[i].x >> to_blocks));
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

static void look_up_hard(tsr_batch *batch, const tsr_shadow_look_up *shadow, uint64_t vectors, int index) {
    const tsr_shadow_map *map = shadow->map;
    map_point points[BATCH_VECTORS];
    if (map->view.orthographic)
        project_all(batch, *shadow, true, vectors, points);
    else
        project_all(batch, *shadow, false, vectors, points);
    uint64_t unsettled = 0;
    FOR_EACH_BIT (i, vectors) {
        vf bounds[4];
        vf_load_rows(map->look_up_bounds, points[i].index, sizeof(tsr_depth_bounds), bounds);
        const vf ceiling =
            bounds[1] + (bounds[2] * vf_from_int(points[i].x >> TSR_SUBPIXEL_BITS & (TSR_BLOCK_SIZE - 1)) +
                         bounds[3] * vf_from_int(points[i].y >> TSR_SUBPIXEL_BITS & (TSR_BLOCK_SIZE - 1)));
        const vi is_lit = points[i].depth >= ceiling, is_dark = points[i].depth < bounds[0];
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
    const float shared = !batch->receives_shadow ? 1
                         : is_simple             ? tsr_shared_visibility(batch, shadow, index)
                                                 : -1;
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
