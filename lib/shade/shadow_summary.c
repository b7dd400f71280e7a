/* Fills the levels of a shadow map. */
#include "shade/shadow_soft.h"

#include "base/maths.h"

typedef struct layer {
    vf depth, share;
} layer;

/* Splits the layers at the middle of their depths. */
TSR_INLINE void store_cells(tsr_shadow_cell *cells, const layer *layers, int count) {
    vf nearest = vf_splat(TSR_NO_CASTER), farthest = -nearest;
    TSR_UNROLL
    for (int i = 0; i < count; i++) {
        nearest = vf_max(nearest, layers[i].depth);
        farthest = vf_min(farthest, vf_select(layers[i].share > 0, layers[i].depth, farthest));
    }
    farthest = vf_min(farthest, nearest);
    const vf middle = 0.5f * (nearest + farthest);
    layer near = {{0}, {0}}, far = near;
    TSR_UNROLL
    for (int i = 0; i < count; i++) {
        const vf share = vf_where(layers[i].depth >= middle, layers[i].share), rest = layers[i].share - share;
        near = (layer){near.depth + share * (layers[i].depth - nearest), near.share + share};
        far = (layer){far.depth + rest * (layers[i].depth - farthest), far.share + rest};
    }
    vi_store_as_rows(cells, (vi[]){(vi)(nearest + near.depth / vf_at_least(near.share, 1e-30f)),
                                   (vi)(farthest + far.depth / vf_at_least(far.share, 1e-30f)),
                                   (vi)(0.25f * near.share), (vi)(0.25f * far.share)});
}

static void summarise_texels(const tsr_shadow_map *map, int x, int y, tsr_shadow_cell *cells) {
    const int size = map->view.width;
    const vi left = 2 * (x + vi_lane_numbers());
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_min(left, vi_splat((size - 1) & ~1)));
    const float empty = map->view.orthographic ? TSR_NO_CASTER : 0;
    layer layers[4];
    TSR_UNROLL
    for (int down = 0; down < 2; down++) {
        const int row = TSR_MIN(2 * y + down, size - 1);
        vi pair[2];
        vi_load_pairs(map->depth + (size_t)row * map->stride, index, sizeof(float), pair);
        TSR_UNROLL
        for (int across = 0; across < 2; across++) {
            const vi casts = ((vf)pair[across] > empty) & (left + across < size);
            layers[2 * down + across] = (layer){vf_select(casts, (vf)pair[across], vf_splat(TSR_NO_CASTER)),
                                                vf_where(casts, vf_splat(1))};
        }
    }
    store_cells(cells, layers, 4);
}

static void summarise_cells(const tsr_shadow_levels *levels, int finer, int x, int y,
                            tsr_shadow_cell *cells) {
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_min(2 * (x + vi_lane_numbers()), vi_splat(levels->sides[finer])));
    layer layers[8];
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        const int first = levels->origins[finer] + (2 * y + i / 2) * levels->strides[finer] + i % 2;
        vf cell[4];
        vf_load_rows(levels->cells + first, index, sizeof *cells, cell);
        layers[i] = (layer){cell[0], cell[2]};
        layers[4 + i] = (layer){cell[1], cell[3]};
    }
    store_cells(cells, layers, 8);
}

TSR_INLINE vf rim_between(vf a, vf b, float least_step) {
    return vf_select(vf_abs(a - b) > least_step, vf_max(a, b), vf_splat(TSR_NO_CASTER));
}

/* A cell has the steps from each of its texels to the right and downward. */
static vf rims_of_texels(const tsr_shadow_map *map, int x, int y) {
    const int last = map->view.width - 1;
    const float least_step = TSR_HARD_RADIUS / map->levels.spread;
    const vi left = 2 * (x + vi_lane_numbers());
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_min(left, vi_splat(last & ~1)));
    vf depths[3][4], rim = vf_splat(TSR_NO_CASTER);
    TSR_UNROLL
    for (int down = 0; down < 3; down++) {
        vf *row = depths[down];
        vf_load_rows(map->depth + (size_t)TSR_MIN(2 * y + down, last) * map->stride, index, sizeof(float),
                     row);
        row[0] = vf_at_least(row[0], TSR_NO_CASTER);
        row[1] = vf_select(left < last, vf_at_least(row[1], TSR_NO_CASTER), row[0]);
        row[2] = vf_select(left + 1 < last, vf_at_least(row[2], TSR_NO_CASTER), row[1]);
    }
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        const vf depth = depths[i / 2][i % 2];
        rim = vf_max(rim, vf_max(rim_between(depth, depths[i / 2][i % 2 + 1], least_step),
                                 rim_between(depth, depths[i / 2 + 1][i % 2], least_step)));
    }
    return vf_select(left <= last, rim, vf_splat(TSR_NO_CASTER));
}

static vf rims_of_cells(const tsr_shadow_levels *levels, int finer, int x, int y) {
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_min(2 * (x + vi_lane_numbers()), vi_splat(levels->sides[finer])));
    vf rim = vf_splat(TSR_NO_CASTER);
    TSR_UNROLL
    for (int down = 0; down < 2; down++) {
        const int first = levels->origins[finer] + (2 * y + down) * levels->strides[finer];
        vi pair[2];
        vi_load_pairs(levels->rims + first, index, sizeof *levels->rims, pair);
        rim = vf_max(rim, vf_max((vf)pair[0], (vf)pair[1]));
    }
    return rim;
}

void tsr_fill_shadow_cells(tsr_shadow_map *map, int level, int row) {
    const tsr_shadow_levels *levels = &map->levels;
    const int first = levels->origins[level] + row * levels->strides[level];
    for (int x = 0; x < levels->sides[level]; x += LANES) {
        if (level == 1)
            summarise_texels(map, x, row, levels->cells + first + x);
        else
            summarise_cells(levels, level - 1, x, row, levels->cells + first + x);
        const vf rims = level == 1 ? rims_of_texels(map, x, row) : rims_of_cells(levels, level - 1, x, row);
        memcpy(levels->rims + first + x, &rims, sizeof rims);
    }
}

static void range_of_cells(const tsr_shadow_levels *levels, int level, int x, int y, vf range[3]) {
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_lane_numbers());
    vf least_share = vf_splat(1);
    TSR_UNROLL
    for (int i = 0; i < 9; i++) {
        const int first = levels->origins[level] + (y + i / 3 - 1) * levels->strides[level] + x + i % 3 - 1;
        vf cell[4];
        vf_load_rows(levels->cells + first, index, sizeof *levels->cells, cell);
        range[0] = vf_max(range[0], cell[0]);
        range[1] = vf_min(range[1], vf_select(cell[2] > 0, cell[1], range[1]));
        least_share = vf_min(least_share, cell[2] + cell[3]);
    }
    range[2] = vf_select(least_share == 1, range[1], vf_splat(TSR_NO_CASTER));
}

/* Four finer ranges span the same texels, and have lost nothing to the merging of layers. */
static void range_of_ranges(const tsr_shadow_levels *levels, int finer, int x, int y, vf range[3]) {
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, vi_min(2 * (x + vi_lane_numbers()), vi_splat(levels->sides[finer] + 2)) + 2);
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        const int first =
            levels->origins[finer] + (2 * y + i / 2 * 3 - 1) * levels->strides[finer] + i % 2 * 3 - 3;
        vf part[4];
        vf_load_rows(levels->ranges + first, index, sizeof *levels->ranges, part);
        range[0] = vf_max(range[0], part[0]);
        range[1] = vf_min(range[1], part[1]);
        range[2] = vf_min(range[2], part[2]);
    }
}

void tsr_fill_shadow_ranges(tsr_shadow_map *map, int level, int row) {
    const tsr_shadow_levels *levels = &map->levels;
    const int first = levels->origins[level] + row * levels->strides[level];
    for (int x = -1; x <= levels->sides[level]; x += LANES) {
        vf range[3] = {vf_splat(TSR_NO_CASTER), vf_splat(-TSR_NO_CASTER), vf_splat(-TSR_NO_CASTER)};
        if (level == TSR_FIRST_RANGED_LEVEL)
            range_of_cells(levels, level, x, row, range);
        else
            range_of_ranges(levels, level - 1, x, row, range);
        vi_store_as_rows(levels->ranges + first + x, (vi[]){(vi)range[0], (vi)range[1], (vi)range[2], {0}});
    }
}
