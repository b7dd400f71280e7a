/* A penumbra is the hard shadow, blurred by the light's disc as the caster projects it (Fernando 2005,
 * "Percentage-Closer Soft Shadows"). Both the search for casters and the blur read whole cells of the map's
 * levels with smooth weights, and take no samples, so they leave neither noise nor bands.
 *
 * A caster's height is its depth less the fragment's. Its radius, that of its penumbra in texels, is in
 * proportion to that. */
#include "shade/shadow_soft.h"

#include "base/maths.h"

/* From this radius on, the hard shadow has no part. */
static const float SOFT_RADIUS = 3;
/* The least radius, in cells, that a level blurs by. */
static const float LEAST_CELLS = 1.19f;

enum { FILTER_CELLS = 6 };

typedef struct receiver {
    vf x, y, depth;      /* x and y in texels */
    vf slope_x, slope_y; /* of its plane, in depth for each texel */
    vf texel_depth;      /* a texel's width, as a depth */
    vf roughness; /* how far over its plane a cell of its own may lie, for each texel of the cell's side */
} receiver;

/* A level for each lane. */
typedef struct grid {
    vi origin, stride;
    vf side, cell_size; /* in cells, and in texels */
    vf x, y;            /* of the receiver, in cells */
} grid;

TSR_INLINE vf saturate(vf x) {
    return vf_clamp(x, 0, 1);
}

/* The first whose cells are wider than this. */
TSR_INLINE vi level_above(vf texels) {
    return ((vi)vf_at_least(texels, 0.5f) >> 23) - 126;
}

TSR_INLINE grid grid_at(const tsr_shadow_levels *levels, vi level, vf x, vf y) {
    const vf per_texel = (vf)((127 - level) << 23), side = vf_from_int(vi_look_up(levels->sides, level));
    /* A blur from this far out finds no caster, and its last cell is the last of the border. */
    const float out = TSR_SHADOW_BORDER - FILTER_CELLS + 1;
    return (grid){vi_look_up(levels->origins, level),
                  vi_look_up(levels->strides, level),
                  side,
                  (vf)((127 + level) << 23),
                  vf_min(vf_at_least(x * per_texel, -out), side + out),
                  vf_min(vf_at_least(y * per_texel, -out), side + out)};
}

TSR_INLINE vi cell_index(const grid *g, vf column, vf row) {
    return g->origin + vi_truncate(row) * g->stride + vi_truncate(column);
}

TSR_INLINE void load_cells(const void *cells, vi index, vf words[4]) {
    _Alignas(vi) int32_t stored[LANES];
    vi_store(stored, index);
    vf_load_rows(cells, stored, sizeof(tsr_shadow_cell), words);
}

static void find_plane(const tsr_shadow_look_up *shadow, const tsr_fragments *f, receiver *r) {
    const tsr_view *view = &shadow->map->view;
    const vf3 ray =
        view->orthographic ? vf3_splat(shadow->source) : vf3_sub(f->position, vf3_splat(shadow->source));
    /* Where the light grazes a surface, or is behind it, its plane is too steep to follow. */
    const vf per_facing =
        1 / vf_at_least(vf_max(-vf3_dot(f->face_normal, ray), 0.1f * vf_sqrt(vf3_dot(ray, ray))), 1e-9f);
    r->slope_x = -vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[0])) * per_facing;
    r->slope_y = vf3_dot(f->face_normal, vf3_splat(shadow->texel_steps[1])) * per_facing;
    r->texel_depth = (view->orthographic ? vf_splat(1) : r->depth) * (float)(1 / view->zoom[0]);
    r->roughness = 0.5f * (vf_abs(r->slope_x) + vf_abs(r->slope_y)) + 0.125f * r->texel_depth;
}

typedef struct casters {
    vf weight, radii; /* the sum of the weights, and that of the weighted radii */
} casters;

/* A quadratic B-spline over a cell and its neighbours, and the receiver's plane at their middles. */
TSR_INLINE void spline_at(vf place, vf slope, vf weights[3], vf plane[3]) {
    const vf t = place - vf_floor(place);
    weights[0] = 0.5f * (1 - t) * (1 - t);
    weights[2] = 0.5f * t * t;
    weights[1] = 1 - weights[0] - weights[2];
    TSR_UNROLL
    for (int i = 0; i < 3; i++)
        plane[i] = ((float)i - 0.5f - t) * slope;
}

/* The casters whose radius is about one of these cells, each weighed by about what it hides. Each shares its
 * weight between two levels, but `smaller` and `larger` are the least shares of those that fall outside. */
static casters search_level(const tsr_shadow_look_up *shadow, const receiver *r, const grid *g, vf smaller,
                            vf larger) {
    vf across[3], down[3], plane_x[3], plane_y[3];
    spline_at(g->x, r->slope_x * g->cell_size, across, plane_x);
    spline_at(g->y, r->slope_y * g->cell_size, down, plane_y);
    const vi first = cell_index(g, vf_floor(g->x) - 1, vf_floor(g->y) - 1);
    const vf to_cells = shadow->spread / g->cell_size, per_ramp = 4 / (r->texel_depth * g->cell_size);
    casters found = {{0}, {0}};
    for (int row = 0; row < 3; row++) {
        TSR_UNROLL
        for (int column = 0; column < 3; column++) {
            vf cell[4];
            load_cells(shadow->map->levels.cells + column, first + row * g->stride, cell);
            const vf plane = plane_x[column] + (plane_y[row] + r->roughness * g->cell_size);
            TSR_UNROLL
            for (int layer = 0; layer < 2; layer++) {
                const vf height = cell[layer] - r->depth, radius = vf_at_least(height * to_cells, 0);
                const vf share = vf_min(vf_max(2 * radius - 1, smaller), vf_max(2 - radius, larger));
                const vf weight = saturate(vf_min(share, (height - plane) * per_ramp)) *
                                  (cell[2 + layer] * (across[column] * down[row]));
                found.weight += weight;
                found.radii += weight * radius;
            }
        }
    }
    return (casters){found.weight, found.radii * g->cell_size};
}

/* The casters that matter; none if the hard shadow is the answer. Each lane goes down the
 * levels at its own pace, and the ranges let it leap over most of them. */
static casters find_casters(const tsr_shadow_look_up *shadow, const tsr_fragments *f, receiver *r, vf hard) {
    const tsr_shadow_levels *levels = &shadow->map->levels;
    const float reach = 1.5f; /* of a blur, in radii */
    const vf highest = (shadow->map->nearest - r->depth) * shadow->spread;
    vi level = vi_min(level_above(reach * highest), vi_splat(shadow->last_level));
    casters all = {{0}, {0}};
    bool has_plane = false;
    for (vi is_open; is_open = level >= TSR_FIRST_RANGED_LEVEL, vi_any(is_open);) {
        const grid g = grid_at(levels, vi_max(level, vi_splat(TSR_FIRST_RANGED_LEVEL)), r->x, r->y);
        vf range[4];
        load_cells(levels->ranges, cell_index(&g, vf_floor(g.x), vf_floor(g.y)), range);
        const vf largest = (range[0] - r->depth) * shadow->spread,
                 least = (range[1] - r->depth) * shadow->spread;
        const vi is_umbra = (hard == 0) & (4 * (range[2] - r->depth) > range[0] - r->depth) & (largest > 0) &
                            (all.weight == 0) & (reach * largest <= g.cell_size);
        const vi is_last = level == shadow->last_level;
        const vf smaller = vf_where(level == TSR_FIRST_RANGED_LEVEL, 1 - hard);
        is_open &= ~is_umbra & (is_last | (least < 2 * g.cell_size));
        const vi counts = is_open & ((2 * largest > g.cell_size) | (smaller > 0));
        if (vi_any(counts)) {
            if (!has_plane) find_plane(shadow, f, r);
            has_plane = true;
            const casters found = search_level(shadow, r, &g, smaller, vf_where(is_last, vf_splat(1)));
            all.weight += vf_where(counts, found.weight);
            all.radii += vf_where(counts, found.radii);
        }
        /* A caster at contact keeps its edge sharp against any higher one that was found. */
        const vi lowest = (hard < 1) & (all.weight > 0) & TSR_FIRST_RANGED_LEVEL;
        level = is_open & vi_min(level - 1, vi_max(level_above(reach * largest), lowest));
    }
    return all;
}

/* The weight of the cells around the receiver in which a caster ends well above it. */
static vf rims_in_level(const tsr_shadow_levels *levels, const receiver *r, vi level, vf height) {
    const grid g = grid_at(levels, level, r->x, r->y);
    vf across[3], down[3], unused[3];
    spline_at(g.x, vf_splat(0), across, unused);
    spline_at(g.y, vf_splat(0), down, unused);
    const vi first = cell_index(&g, vf_floor(g.x) - 1, vf_floor(g.y) - 1);
    const vf per_ramp = 4 / height, lowest = r->depth + 0.125f * height;
    vf weight = {0};
    for (int row = 0; row < 3; row++) {
        _Alignas(vi) int32_t index[LANES];
        vi_store(index, first + row * g.stride);
        vf rims[4];
        vf_load_rows(levels->rims, index, sizeof *levels->rims, rims);
        TSR_UNROLL
        for (int column = 0; column < 3; column++)
            weight += saturate((rims[column] - lowest) * per_ramp) * (across[column] * down[row]);
    }
    return weight;
}

/* Light gets behind a caster only around its rim, and not where it stands on something. So this bounds what a
 * blur may add to the hard shadow. */
static vf most_let_in(const tsr_shadow_look_up *shadow, const receiver *r, vf radius) {
    const tsr_shadow_levels *levels = &shadow->map->levels;
    const vi level = level_above(radius) - 1, next = vi_min(level + 1, vi_splat(levels->last));
    const vf height = radius / shadow->spread, to_next = radius * (vf)((127 - level) << 23) - 1;
    return 3 *
           vf_mix(rims_in_level(levels, r, level, height), rims_in_level(levels, r, next, height), to_next);
}

/* The cells that a blur covers along one axis. */
typedef struct span {
    vf first;
    int count; /* that any lane needs */
    vf weights[FILTER_CELLS], plane[FILTER_CELLS], distances[FILTER_CELLS];
} span;

/* Cells from `end` on, and before 0, are left out if `end` is not negative. `place` lies `shift` cells from
 * the receiver. */
TSR_INLINE void span_at(vf place, vf shift, vf half_width, vf slope, vf end, span *s) {
    const vf per_width = 0.5f / half_width;
    s->first = vf_floor(place - half_width);
    s->count = 0;
    vf before = {0};
    TSR_UNROLL
    for (int i = 0; i < FILTER_CELLS; i++) {
        const vf cell = s->first + (float)i, offset = cell + 0.5f - place;
        const vf t = saturate((offset + 0.5f) * per_width + 0.5f), after = t * t * (3 - 2 * t);
        s->weights[i] = vf_where((end < 0) | ((cell >= 0) & (cell < end)), vf_at_least(after - before, 0));
        s->plane[i] = (offset + shift) * slope;
        s->distances[i] = vf_abs(offset + shift);
        if (vi_any(s->weights[i] > 0)) s->count = i + 1;
        before = after;
    }
}

/* A row of round blurs, with the receiver at its middle. All is in texels. */
typedef struct penumbra {
    vf height; /* of the casters, as a depth */
    vf radius;
    int count;
    vf step_x, step_y;
} penumbra;

typedef struct tally {
    vf lit, hidden;
} tally;

/* A layer hides the light if it is over the receiver's plane, and high enough to reach the cone from the
 * receiver to the light. It lets light by if it is under the plane, and low. Any other, such as the wall
 * beside a floor, may stand before either and has no say. */
static void tally_probe(const tsr_shadow_look_up *shadow, const receiver *r, vi level, const penumbra *shape,
                        float steps, tally *sum) {
    const vf shift_x = shape->step_x * steps, shift_y = shape->step_y * steps;
    const grid g = grid_at(&shadow->map->levels, level, r->x + shift_x, r->y + shift_y);
    /* With the cells' own blur, this gives the variance of a disc. */
    const vf per_cell = 1 / g.cell_size, cells = shape->radius * per_cell,
             half_width = vf_sqrt(vf_clamp(1.25f * cells * cells - 5.0f / 6, 0.5f, 6.25f));
    const vf end =
        shadow->map->fade_end > 0 ? vf_floor((float)shadow->map->view.width * per_cell) : vf_splat(-1);
    span across, down;
    span_at(g.x, shift_x * per_cell, half_width, r->slope_x * g.cell_size, end, &across);
    span_at(g.y, shift_y * per_cell, half_width, r->slope_y * g.cell_size, end, &down);
    const vf height = shape->height, cone = 0.45f * g.cell_size / shadow->spread, low = 0.5f * height;
    const vf per_ramp = 1 / vf_min(0.25f * r->texel_depth * g.cell_size + 0.03f * height, 0.2f * height);
    const vi first = cell_index(&g, across.first, down.first);
    vf lit = {0}, hidden = {0};
    for (int row = 0; row < down.count; row++) {
        _Alignas(vi) int32_t index[LANES];
        vi_store(index, first + row * g.stride);
        const vf row_plane = down.plane[row] + r->roughness * g.cell_size;
        vf row_lit = {0}, row_hidden = {0};
        for (int column = 0; column < across.count; column++) {
            vf cell[4];
            vf_load_rows(shadow->map->levels.cells + column, index, sizeof(tsr_shadow_cell), cell);
            const vf plane = across.plane[column] + row_plane;
            const vf hides_from =
                vf_max(plane, cone * (across.distances[column] + down.distances[row])) + r->depth;
            const vf passes_to = vf_min(plane, low) + r->depth;
            row_hidden += across.weights[column] * (cell[2] * saturate((cell[0] - hides_from) * per_ramp) +
                                                    cell[3] * saturate((cell[1] - hides_from) * per_ramp));
            row_lit += across.weights[column] * (1 - (cell[2] * saturate((cell[0] - passes_to) * per_ramp) +
                                                      cell[3] * saturate((cell[1] - passes_to) * per_ramp)));
        }
        lit += down.weights[row] * row_lit;
        hidden += down.weights[row] * row_hidden;
    }
    *sum = (tally){sum->lit + vf_at_least(lit, 0), sum->hidden + hidden};
}

TSR_INLINE float steps_to(int probe, const penumbra *shape) {
    return (float)probe - 0.5f * (float)(shape->count - 1);
}

/* The search was round, but only the casters under the row say how long it is. */
static void refit_row(const tsr_shadow_look_up *shadow, const receiver *r, vi level, penumbra *shape) {
    const vf found = shape->height * shadow->spread, prior = vf_splat(0.02f * (float)shape->count);
    casters all = {prior, prior * found};
    for (int i = 0; i < shape->count; i++) {
        const vf x = shape->step_x * steps_to(i, shape), y = shape->step_y * steps_to(i, shape);
        const grid g = grid_at(&shadow->map->levels, level, r->x + x, r->y + y);
        receiver moved = *r;
        moved.depth += x * r->slope_x + y * r->slope_y;
        const casters under = search_level(shadow, &moved, &g, vf_splat(1), vf_splat(1));
        all = (casters){all.weight + under.weight, all.radii + under.radii};
    }
    const vf scale = vf_clamp(all.radii / (all.weight * found), 0.1f, 1);
    shape->height *= scale;
    shape->step_x *= scale;
    shape->step_y *= scale;
}

static vf blur(const tsr_shadow_look_up *shadow, const receiver *r, vi level, const penumbra *shape,
               vf hard) {
    penumbra row = *shape;
    if (row.count > 2) refit_row(shadow, r, level, &row);
    tally sum = {0};
    for (int i = 0; i < row.count; i++)
        tally_probe(shadow, r, level, &row, steps_to(i, &row), &sum);
    const float tie_break = 1e-4f;
    const vf all = sum.lit + sum.hidden;
    return (sum.lit + tie_break * hard) / (all + tie_break * vf_select(all < 0.01f, vf_splat(1), hard));
}

/* Gives the row the variances of the rectangle as the receiver sees it, but keeps its blurs wide enough to
 * merge. `radius` is that for a round light of the same spread. */
static void fit_to_rectangle(const tsr_shadow_look_up *shadow, const vf3 *place, vf radius, penumbra *shape) {
    vf xx = {0}, xy = {0}, yy = {0};
    TSR_UNROLL
    for (int i = 0; i < 2; i++) {
        const float *side = shadow->half_sides[i];
        const vf x = side[0] - place->x * side[2], y = side[1] - place->y * side[2];
        xx += x * x, xy += x * y, yy += y * y;
    }
    const vf mean = 0.5f * (xx + yy), skew = 0.5f * (xx - yy), swing = vf_sqrt(skew * skew + xy * xy);
    const vf most = (mean + swing) * (radius * radius / 3), least = (mean - swing) * (radius * radius / 3);
    const float squared_count = (float)(shadow->probes * shadow->probes);
    shape->count = shadow->probes;
    shape->radius =
        vf_sqrt(shape->count == 1 ? 2 * (most + least) : vf_max(4 * least, most * (5.3f / squared_count)));
    if (shape->count == 1) return;
    const vf left = vf_at_least(most - 0.25f * shape->radius * shape->radius, 0);
    const vf x = vf_select(skew > 0, swing + skew, xy), y = vf_select(skew > 0, xy, swing - skew);
    const vf step = vf_sqrt(left * (12 / (squared_count - 1))) * vf_inverse_root(x * x + y * y);
    shape->step_x = x * step;
    shape->step_y = y * step;
}

vf tsr_soften_shadow(const tsr_shadow_look_up *shadow, const tsr_fragments *f, const vf3 *place, vf hard) {
    const float middle = 0.5f * (float)shadow->map->view.width;
    receiver r = {place->x * (1.0f / TSR_SUBPIXELS) + middle, place->y * (1.0f / TSR_SUBPIXELS) + middle,
                  place->z};
    const casters all = find_casters(shadow, f, &r, hard);
    /* A high caster that is barely in reach must not spread the shadow of a low one. */
    const vf found = all.radii / (all.weight + 1e-7f),
             darkest = hard - 3 * (float)TSR_MAX(shadow->probes, 1) * all.weight;
    vi is_soft = (found > TSR_HARD_RADIUS) & (darkest < 0.999f);
    if (!vi_any(is_soft)) return hard;
    const float least = 2 * LEAST_CELLS, most = (float)(1 << shadow->last_level);
    penumbra shape = {.radius = vf_clamp(found, least, most), .count = 1};
    const vf brightest = vi_any(hard < 1) ? hard + most_let_in(shadow, &r, shape.radius) : hard;
    is_soft &= brightest > 0;
    if (!vi_any(is_soft)) return hard;
    shape.height = shape.radius / shadow->spread;
    if (shadow->probes) fit_to_rectangle(shadow, place, shape.radius, &shape);
    shape.radius = vf_clamp(shape.radius, least, most);
    const vf cells = vf_at_least(shape.radius * (1 / LEAST_CELLS), 2);
    const vi level = level_above(cells) - 1;
    vf soft = blur(shadow, &r, level, &shape, hard);
    /* The last quarter of a level fades into the next. */
    const vf to_next = vf_where(is_soft, saturate(4 * (cells * (vf)((127 - level) << 23)) - 7));
    if (vi_any(to_next > 0)) soft = vf_mix(soft, blur(shadow, &r, level + 1, &shape, hard), to_next);
    return vf_select(is_soft,
                     vf_mix(hard, vf_min(vf_max(soft, darkest), vf_clamp(brightest, 0, 1)),
                            saturate((found - TSR_HARD_RADIUS) / (SOFT_RADIUS - TSR_HARD_RADIUS))),
                     hard);
}
