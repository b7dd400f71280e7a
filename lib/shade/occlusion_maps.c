/* The share of its surroundings that a spot sees: a mean over the maps' directions, weighted by cosine. */
#include "base/maths.h"
#include "shade/batch.h"
#include "shade/occlusion_samples.h"

/* The four rays of a direction start where their texels meet the spot's plane. That is lifted by this many
 * texels, to clear the bumps that are too small for the maps. */
static const float LIFT = 0.3f;
/* These keep a height within an integer, however steep the plane or far the spot. */
static const float LEAST_COSINE = 0.02f, FAR = 1e6f;

typedef struct probe {
    _Alignas(vi) int32_t index[LANES], next_index[LANES];
    vf across, down, weight;
    vi height, rise_across, rise_down; /* of the plane, at the first texel and to the others */
    vi next_height;
} probe;

/* In slabs, a ray is one slab long. It is blocked if its own slab reaches beyond its start, or if the next
 * slab begins before its end. So a roof does not hide what happens under it. */
TSR_INLINE void choose_slabs(const tsr_occlusion_axis *axis, vi texel, vi is_back, vf height, probe *to) {
    const int32_t size = axis->width * axis->height, last = axis->slabs - 1;
    const float thickness = (float)TSR_TOP_HEIGHT / (float)axis->slabs;
    /* By the highest start, or the next slab could begin with the spot's own surface. */
    const vi start = to->height + vi_max(to->rise_across, vi_splat(0)) + vi_max(to->rise_down, vi_splat(0)),
             level = vi_truncate(vf_clamp(vf_from_int(start) * (1 / thickness), 0, (float)last)),
             slab = vi_select(is_back, last - level, level), next = vi_clamp(slab + (is_back | 1), 0, last);
    vi_store(to->index, texel + slab * (2 * size) + (is_back & size));
    vi_store(to->next_index, texel + next * (2 * size) + (~is_back & size));
    to->next_height = vi_select(
        level < last, vi_truncate(vf_at_least(TSR_TOP_HEIGHT - thickness - height, 0)), vi_splat(INT32_MAX));
}

TSR_INLINE void aim_probe(const tsr_occlusion_axis *axis, tsr_spot spot, vf3 face_normal, float texel_size,
                          bool has_slabs, probe *to) {
    const vf3 direction = vf3_splat(axis->direction);
    const vf facing = vf3_dot(face_normal, direction);
    const vi is_back = facing < 0;
    const vf cosine = vf3_dot(spot.normal, direction);
    to->weight = vf_at_least((vf)((vi)cosine ^ (is_back & INT32_MIN)), 0);

    const vf x = vf_clamp(vf3_apply_row(axis->from_view[0], spot.position), 0, (float)(axis->width - 2)),
             y = vf_clamp(vf3_apply_row(axis->from_view[1], spot.position), 0, (float)(axis->height - 2)),
             z = vf_clamp(vf3_apply_row(axis->from_view[2], spot.position), -FAR, FAR);
    const vf column = vf_floor(x), row = vf_floor(y);
    to->across = x - column;
    to->down = y - row;
    const vf steepness = -texel_size * axis->heights_per_texel / vf_at_least(vf_abs(facing), LEAST_COSINE),
             rise_across =
                 vf_clamp(steepness * vf3_dot(face_normal, vf3_splat(axis->from_view[0])), -FAR, FAR),
             rise_down = vf_clamp(steepness * vf3_dot(face_normal, vf3_splat(axis->from_view[1])), -FAR, FAR),
             height = vf_select(is_back, TSR_TOP_HEIGHT - z, z);
    to->height = vi_round(height + 2 - (rise_across * to->across + rise_down * to->down));
    to->rise_across = vi_round(rise_across);
    to->rise_down = vi_round(rise_down);
    const vi texel = vi_truncate(row * (float)axis->width + column);
    if (has_slabs)
        choose_slabs(axis, texel, is_back, height, to);
    else
        vi_store(to->index, texel + (is_back & axis->width * axis->height));
}

TSR_INLINE vf blocked_share(const int32_t *words, const probe *at, bool has_slabs) {
    vi columns[2], next_columns[2] = {0};
    vi_load_pairs(words, at->index, sizeof *words, columns);
    if (has_slabs) vi_load_pairs(words, at->next_index, sizeof *words, next_columns);
    vf shares[2];
    TSR_UNROLL
    for (int i = 0; i < 2; i++) {
        const vi start = i ? at->height + at->rise_across : at->height;
        vi above = columns[i] >> 16 > vi_max(start, vi_splat(0)),
           below = (columns[i] & 0xffff) > vi_max(start + at->rise_down, vi_splat(0));
        if (has_slabs) {
            above |= next_columns[i] >> 16 > at->next_height;
            below |= (next_columns[i] & 0xffff) > at->next_height;
        }
        shares[i] = vf_where(above, 1 - at->down) + vf_where(below, at->down);
    }
    return vf_mix(shares[0], shares[1], at->across);
}

typedef struct tally {
    tsr_spot lifted;
    vf3 face_normal;
    vf weight, blocked, edges;
} tally;

/* With few vectors, several axes go together, so that as many cache misses overlap. */
TSR_INLINE void add_axes(const tsr_occlusion_maps *maps, size_t count, tally *tallies, bool has_slabs) {
    const int together = (int)(BATCH_VECTORS / never_none(count));
    for (int first = 0; first < maps->axis_count; first += together) {
        const tsr_occlusion_axis *axes = maps->axes + first,
                                 *end = maps->axes + TSR_MIN(first + together, maps->axis_count);
        probe probes[BATCH_VECTORS], *to = probes;
        for (const tsr_occlusion_axis *axis = axes; axis < end; axis++)
            for (size_t i = 0; i < count; i++)
                aim_probe(axis, tallies[i].lifted, tallies[i].face_normal, maps->view_texel, has_slabs, to++);
        const probe *at = probes;
        for (const tsr_occlusion_axis *axis = axes; axis < end; axis++) {
            for (size_t i = 0; i < count; i++, at++) {
                const vf share = blocked_share(maps->words + axis->first_word, at, has_slabs),
                         blocked = at->weight * share;
                tallies[i].weight += at->weight;
                tallies[i].blocked += blocked;
                tallies[i].edges += blocked * (1 - share);
            }
        }
    }
}

void tsr_read_occlusion_maps(const tsr_occlusion_maps *maps, size_t count, const tsr_spot *spots,
                             const vf3 *face_normals, tsr_reading *readings) {
    tally tallies[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++) {
        const vf3 lift = vf3_scale(face_normals[i], vf_splat(LIFT * maps->view_texel));
        tallies[i] = (tally){{vf3_add(spots[i].position, lift), spots[i].normal}, face_normals[i]};
    }
    if (maps->are_inner)
        add_axes(maps, count, tallies, true);
    else
        add_axes(maps, count, tallies, false);
    for (size_t i = 0; i < count; i++) {
        const vf weight = vf_at_least(tallies[i].weight, 1e-6f);
        readings[i] =
            (tsr_reading){vf_clamp(1 - tallies[i].blocked / weight, 0, 1), 4 * tallies[i].edges / weight};
    }
}
