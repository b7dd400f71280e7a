/* The share of its surroundings that each fragment sees: a mean over directions, weighted by cosine. */
#include "shade/occlusion_maps.h"
#include "shade/surroundings.h"

/* In texels. The filter reads up to one away along each side, and a plane must stay under all of that. */
static const float LIFT = 1.42f;
/* From inside, texels are so wide that such a lift would end within the next thing. So half of it is made
 * along each ray instead, which costs a division. */
static const float INNER_LIFT = 0.7f;

typedef struct probe {
    _Alignas(vi) int32_t index[LANES], next_index[LANES];
    vf across, down, weight;
    vi height, next_height; /* to compare with a word's high half */
} probe;

TSR_INLINE vi as_high_half(vf height) {
    return vi_truncate(vf_clamp(height, 0, TSR_TOP_HEIGHT)) << 16 | 0xffff;
}

/* In slabs, a ray is one slab long. It is blocked if its own slab reaches beyond its start, or if the next
 * slab begins before its end. So a roof does not hide what happens under it. */
TSR_INLINE void aim_probe(const tsr_occlusion_axis *axis, const tsr_fragments *f, vf3 point, bool has_slabs,
                          probe *to) {
    const vf3 direction = vf3_splat(axis->direction);
    const vf facing = vf3_dot(f->face_normal, direction);
    const vi is_back = facing < 0;
    const vf cosine = vf3_dot(f->normal, direction);
    to->weight = vf_at_least((vf)((vi)cosine ^ (is_back & INT32_MIN)), 0);

    const vf x = vf_clamp(vf3_apply_row(axis->from_view[0], point), 0, (float)(axis->width - 2)),
             y = vf_clamp(vf3_apply_row(axis->from_view[1], point), 0, (float)(axis->height - 2));
    vf z = vf3_apply_row(axis->from_view[2], point);
    if (has_slabs) {
        const vf start = (LIFT - INNER_LIFT) * axis->heights_per_texel / vf_at_least(vf_abs(facing), 1e-3f);
        z += vf_select(is_back, -start, start);
    }
    const vf column = vf_floor(x), row = vf_floor(y), height = vf_select(is_back, TSR_TOP_HEIGHT - z, z);
    to->across = x - column;
    to->down = y - row;
    to->height = as_high_half(height + 1);
    const int32_t size = axis->width * axis->height;
    const vi texel = vi_truncate(row * (float)axis->width + column);
    if (!has_slabs) {
        vi_store(to->index, texel + (is_back & size));
        return;
    }
    const float thickness = (float)TSR_TOP_HEIGHT / (float)axis->slabs;
    const vi slab = vi_truncate(vf_clamp(z * (1 / thickness), 0, (float)(axis->slabs - 1))),
             beyond = slab + (is_back | 1), next = vi_clamp(beyond, 0, axis->slabs - 1);
    vi_store(to->index, texel + slab * (2 * size) + (is_back & size));
    vi_store(to->next_index, texel + next * (2 * size) + (~is_back & size));
    to->next_height =
        vi_select(next == beyond, as_high_half(TSR_TOP_HEIGHT - thickness - height), vi_splat(INT32_MAX));
}

TSR_INLINE void add_hits(const int32_t *words, const int32_t *index, vi height, vi hits[2][2]) {
    vi columns[2];
    vi_load_pairs(words, index, sizeof *words, columns);
    TSR_UNROLL
    for (int i = 0; i < 2; i++) {
        hits[i][0] |= columns[i] > height;
        hits[i][1] |= (vi)((vu)columns[i] << 16) > height;
    }
}

TSR_INLINE vf blocked_share(const int32_t *words, const probe *at, bool has_slabs) {
    vi hits[2][2] = {0};
    add_hits(words, at->index, at->height, hits);
    if (has_slabs) add_hits(words, at->next_index, at->next_height, hits);
    const vf up = 1 - at->down;
    return vf_mix(vf_where(hits[0][0], up) + vf_where(hits[0][1], at->down),
                  vf_where(hits[1][0], up) + vf_where(hits[1][1], at->down), at->across);
}

TSR_INLINE void add_axis(const tsr_batch *batch, const int32_t *words, tsr_occlusion_axis axis,
                         const vf3 *points, vf (*sums)[2], bool has_slabs) {
    const size_t count = batch->vector_count;
    probe probes[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++)
        aim_probe(&axis, &batch->fragments[i], points[i], has_slabs, &probes[i]);
    for (size_t i = 0; i < count; i++) {
        sums[i][0] += probes[i].weight * blocked_share(words + axis.first_word, &probes[i], has_slabs);
        sums[i][1] += probes[i].weight;
    }
}

static void look_up_maps(tsr_batch *batch, const tsr_occlusion_maps *maps) {
    const size_t count = batch->vector_count;
    vf3 points[BATCH_VECTORS];
    vf sums[BATCH_VECTORS][2];
    for (size_t i = 0; i < count; i++) {
        const tsr_fragments *f = &batch->fragments[i];
        points[i] = vf3_add(
            f->position,
            vf3_scale(f->face_normal, vf_splat((maps->are_inner ? INNER_LIFT : LIFT) * maps->view_texel)));
        sums[i][0] = sums[i][1] = vf_splat(0);
    }
    for (const tsr_occlusion_axis *axis = maps->axes; axis < maps->axes + maps->axis_count; axis++) {
        if (maps->are_inner)
            add_axis(batch, maps->words, *axis, points, sums, true);
        else
            add_axis(batch, maps->words, *axis, points, sums, false);
    }
    for (size_t i = 0; i < count; i++)
        batch->fragments[i].occlusion = vf_clamp(1 - sums[i][0] / vf_at_least(sums[i][1], 1e-6f), 0, 1);
}

/* A wide floor would show each direction's outline, so it has a smooth picture of its own. */
void tsr_look_up_occlusion(tsr_batch *batch, const tsr_view_lights *lights) {
    tsr_interpolate_position(batch);
    tsr_interpolate_face_normal(batch);
    const tsr_floor_shade *floor = &lights->floor;
    const size_t count = floor->picture ? batch->vector_count : 0;
    vi is_floor[BATCH_VECTORS], any = {0}, all = vi_splat(count ? -1 : 0);
    for (size_t i = 0; i < count; i++) {
        const tsr_fragments *f = &batch->fragments[i];
        is_floor[i] =
            (vf3_dot(f->face_normal, vf3_splat(floor->from_view[2])) > 0.9999f) &
            (vf_abs(vf3_apply_row(floor->from_view[2], f->position)) < lights->occlusion->view_texel);
        any |= is_floor[i];
        all &= is_floor[i];
    }
    if (!vi_all(all)) look_up_maps(batch, lights->occlusion);
    if (!vi_any(any)) return;
    vrgba texels[BATCH_VECTORS];
    tsr_look_up_floor(batch, floor, texels);
    for (size_t i = 0; i < count; i++)
        batch->fragments[i].occlusion = vf_select(
            is_floor[i], 1 - texels[i].channel[0] * texels[i].channel[1], batch->fragments[i].occlusion);
}
