/* Chooses the levels and texels of a texture look-up, as in the Vulkan specification's "Image
 * Operations". Texel positions and levels of detail are in Q15. */
#include "image/mipmap.h"
#include "shade/batch.h"

enum { FRACTION_BITS = 15, ONE = 1 << FRACTION_BITS, HALF = ONE / 2 };

typedef struct look_up {
    const tsr_mipmap *mipmap;
    tsr_sampler sampler;
    float transform[2][3];
    float to_texels[2][2];
    int sides[2], last_level;
} look_up;

/* `is_plain` stands for the common look-up, which is compiled apart: it repeats, filters linearly
 * and is not rotated. */
TSR_INLINE vf apply(const float row[2], int axis, const vf uv[2], bool is_plain) {
    return is_plain ? row[axis] * uv[axis] : row[0] * uv[0] + row[1] * uv[1];
}

TSR_INLINE vf squared_step(const look_up *look, const vf step[2], bool is_plain) {
    const vf u = apply(look->to_texels[0], 0, step, is_plain);
    const vf v = apply(look->to_texels[1], 1, step, is_plain);
    return u * u + v * v;
}

/* A float's bits are its logarithm, to within 0.04 of a level here, and exactly at powers of two. */
TSR_INLINE vi level_of_detail(vf squared_texels) {
    return ((vi)vf_clamp(squared_texels, 1, 1e30f) - (vi)vf_splat(1)) >> (23 + 1 - FRACTION_BITS);
}

TSR_INLINE vf longer_step_squared(const look_up *look, const tsr_uv *uv, bool is_plain) {
    return vf_max(squared_step(look, uv->along_x, is_plain), squared_step(look, uv->along_y, is_plain));
}

/* To the range 0 to 1; for a border, to somewhere near it. */
TSR_INLINE vf wrap(vf coordinate, tsr_wrap mode) {
    switch (mode) {
    case TSR_WRAP_REPEAT: return vf_at_least(coordinate - vf_floor(coordinate), 0);
    case TSR_WRAP_MIRROR: return vf_clamp(vf_abs(coordinate - 2 * vf_floor(coordinate * 0.5f + 0.5f)), 0, 1);
    case TSR_WRAP_BORDER: return vf_clamp(coordinate, -1, 2);
    default: return vf_clamp(coordinate, 0, 1);
    }
}

TSR_INLINE vi in_both_halves(vi weight) {
    return weight | weight << 16;
}

/* `snap` is HALF in the lanes that take the nearest texel. */
TSR_INLINE void locate_in_level(const look_up *look, const vf scaled_uv[2], vi level, vi snap, bool is_plain,
                                tsr_taps *taps, int which) {
    vi at[2], sides[2];
    TSR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vi side = sides[axis] = vi_max(look->sides[axis] >> level, vi_splat(1));
        /* Texel centres lie at +0.5, and the apron adds 1. */
        at[axis] = vi_truncate(scaled_uv[axis] * vf_from_int(side)) + HALF;
        if (is_plain) continue;
        at[axis] = vi_min(vi_max(at[axis], (vi){0}), (side + 1) << FRACTION_BITS);
        at[axis] = vi_select(snap > 0, (at[axis] + snap) & -ONE, at[axis]);
    }
    const vi x = at[0] >> FRACTION_BITS, y = at[1] >> FRACTION_BITS;
    const vi row = (vi)((vu)x / TSR_STRIP_WIDTH) * (sides[1] + 2) + y;
    vi_store(taps->first[which],
             vi_look_up(look->mipmap->offsets, level) + row * TSR_STRIP_ROW + (x & (TSR_STRIP_WIDTH - 1)));
    taps->across[which] = in_both_halves(at[0] & (ONE - 1));
    taps->down[which] = in_both_halves(at[1] & (ONE - 1));
}

typedef struct footprint {
    vf scaled_uv[2];
    vi level, snap;
} footprint;

TSR_INLINE void choose_levels(const look_up *look, vf squared_texels, bool is_plain, footprint *foot,
                              tsr_taps *taps) {
    const tsr_sampler *sampler = &look->sampler;
    vi detail = level_of_detail(squared_texels);
    if (!is_plain) {
        /* A hair above 1:1 is rounding, not minification. */
        foot->snap = vi_select(detail > 16, vi_splat(sampler->minify == TSR_FILTER_NEAREST ? HALF : 0),
                               vi_splat(sampler->magnify == TSR_FILTER_NEAREST ? HALF : 0));
        if (sampler->mip == TSR_MIP_NEAREST) detail = (detail + HALF) & -ONE;
    }
    detail = vi_min(detail, vi_splat(look->last_level << FRACTION_BITS));
    foot->level = detail >> FRACTION_BITS;
    taps->to_second_level = in_both_halves(detail & (ONE - 1));
}

TSR_INLINE void place_footprint(const look_up *look, const vf uv[2], bool is_plain, footprint *foot) {
    TSR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float *row = look->transform[axis];
        foot->scaled_uv[axis] = ONE * wrap(apply(row, axis, uv, is_plain) + row[2],
                                           is_plain ? TSR_WRAP_REPEAT : look->sampler.wrap[axis]);
    }
}

TSR_INLINE void locate_footprint(const look_up *look, const footprint *foot, bool is_plain, tsr_taps *taps) {
    const vi snap = is_plain ? (vi){0} : foot->snap;
    locate_in_level(look, foot->scaled_uv, foot->level, snap, is_plain, taps, 0);
    if (vi_any(taps->to_second_level > 0))
        locate_in_level(look, foot->scaled_uv, vi_min(foot->level + 1, vi_splat(look->last_level)), snap,
                        is_plain, taps, 1);
}

TSR_INLINE void locate(tsr_batch *batch, const look_up *look, int set, bool is_plain) {
    footprint feet[BATCH_VECTORS];
    const size_t count = batch->vector_count;
    for (size_t i = 0; i < count; i++) {
        const tsr_uv *uv = &batch->fragments[i].uv[set];
        place_footprint(look, uv->at, is_plain, &feet[i]);
        choose_levels(look, longer_step_squared(look, uv, is_plain), is_plain, &feet[i],
                      &batch->fragments[i].taps);
    }
    for (size_t i = 0; i < count; i++)
        locate_footprint(look, &feet[i], is_plain, &batch->fragments[i].taps);
}

/* Spreads a power of two of probes along the longer side of each pixel's footprint, in the level that
 * suits the gap between them. Lanes that need fewer than their neighbours repeat theirs. */
TSR_INLINE void locate_probes(tsr_batch *batch, size_t vector, const look_up *look, int set, bool is_plain) {
    const tsr_uv *uv = &batch->fragments[vector].uv[set];
    const vf along_x = squared_step(look, uv->along_x, is_plain),
             along_y = squared_step(look, uv->along_y, is_plain);
    const vf longer = vf_max(along_x, along_y), shorter = vf_at_least(vf_min(along_x, along_y), 1);
    const float most = (float)batch->tile->job->texture_probes;
    const vi doublings =
        (level_of_detail(vf_clamp(longer / shorter, 1, most * most)) + ONE * 3 / 4) >> FRACTION_BITS;
    const vf wanted = vf_from_int(1 << doublings), gap = 1 / wanted;
    const int count = batch->probe_counts[vector] = (int)vf_greatest(wanted);
    tsr_taps *probes = batch->probes[vector];
    footprint foot;
    choose_levels(look, vf_max(longer * (gap * gap), shorter), is_plain, &foot, probes);
    for (int probe = 0; probe < count; probe++) {
        const vf offset = (vf_floor(wanted * ((float)probe / (float)count)) + 0.5f) * gap - 0.5f;
        vf at[2];
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++)
            at[axis] =
                uv->at[axis] + offset * vf_select(along_x > along_y, uv->along_x[axis], uv->along_y[axis]);
        place_footprint(look, at, is_plain, &foot);
        probes[probe].to_second_level = probes[0].to_second_level;
        locate_footprint(look, &foot, is_plain, &probes[probe]);
    }
    batch->fragments[vector].taps = probes[0];
}

static look_up look_up_for(const tsr_map *map) {
    look_up look = {.mipmap = map->texture->mipmap, .sampler = map->texture->sampler};
    look.last_level = look.mipmap->level_count - 1;
    look.sides[0] = look.mipmap->width;
    look.sides[1] = look.mipmap->height;
    memcpy(look.transform, map->uv_transform, sizeof look.transform);
    for (int i = 0; i < 2; i++) {
        look.to_texels[0][i] = look.transform[0][i] * (float)look.sides[0];
        look.to_texels[1][i] = look.transform[1][i] * (float)look.sides[1];
    }
    return look;
}

vf tsr_texels_per_pixel(const tsr_batch *batch, const tsr_map *map) {
    const look_up look = look_up_for(map);
    return vf_sqrt(longer_step_squared(&look, &batch->fragments[0].uv[map->uv_set], false));
}

static bool is_plain_look_up(const look_up *look) {
    const tsr_sampler *sampler = &look->sampler;
    const bool is_smooth = sampler->magnify == TSR_FILTER_LINEAR && sampler->minify == TSR_FILTER_LINEAR &&
                           sampler->mip != TSR_MIP_NEAREST;
    return is_smooth && sampler->wrap[0] == TSR_WRAP_REPEAT && sampler->wrap[1] == TSR_WRAP_REPEAT &&
           look->transform[0][1] == 0 && look->transform[1][0] == 0;
}

TSR_INLINE void locate_points(tsr_batch *batch, const look_up *look, int set, uint64_t vectors,
                              bool is_plain) {
    footprint feet[BATCH_VECTORS];
    FOR_EACH_BIT (i, vectors) {
        tsr_fragments *f = &batch->fragments[i];
        feet[i].snap = (vi){0};
        choose_levels(look, longer_step_squared(look, &f->uv[set], is_plain), is_plain, &feet[i], &f->taps);
        place_footprint(look, f->uv[PROJECTED_UV].at, is_plain, &feet[i]);
    }
    FOR_EACH_BIT (i, vectors)
        locate_in_level(look, feet[i].scaled_uv, feet[i].level, feet[i].snap, is_plain,
                        &batch->fragments[i].taps, 0);
}

void tsr_locate_points(tsr_batch *batch, const tsr_map *map, uint64_t vectors) {
    const look_up look = look_up_for(map);
    batch->located_slots = 0;
    if (is_plain_look_up(&look))
        locate_points(batch, &look, map->uv_set, vectors, true);
    else
        locate_points(batch, &look, map->uv_set, vectors, false);
}

void tsr_locate_taps(tsr_batch *batch, const tsr_map *map) {
    const look_up look = look_up_for(map);
    const tsr_sampler *sampler = &look.sampler;
    const bool is_plain = is_plain_look_up(&look);
    batch->has_probes = batch->tile->job->texture_probes > 1 && sampler->minify == TSR_FILTER_LINEAR &&
                        sampler->mip != TSR_MIP_NONE;
    for (size_t i = 0; batch->has_probes && i < batch->vector_count; i++) {
        if (is_plain)
            locate_probes(batch, i, &look, map->uv_set, true);
        else
            locate_probes(batch, i, &look, map->uv_set, false);
    }
    if (batch->has_probes) return;
    if (is_plain)
        locate(batch, &look, map->uv_set, true);
    else
        locate(batch, &look, map->uv_set, false);
}
