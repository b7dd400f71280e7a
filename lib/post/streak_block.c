/* Kernel. Finds the outlines of what moves, and blurs a block of pixels along their motion. */
#include "post/film_pixels.h"
#include "post/kernel_names.h"

/* In pixels from the middle to an end. */
static const float LONG_STREAK = 10;

/* From a pixel to one end of its streak. */
typedef struct streak {
    vf x, y;
} streak;

TSR_INLINE streak streak_at(const tsr_film *film, int x, int y) {
    const float *first = tsr_channels_at(&film->streaks, x, y);
    return (streak){vf_load(first), vf_load(first + film->streaks.step)};
}

TSR_INLINE vf depth_at(const tsr_film *film, int x, int y) {
    return vf_load(tsr_channels_at(&film->depth, x, y));
}

/* Along the axis on which it is longer. Up to half a pixel, it stays within its pixel. */
TSR_INLINE vf extent_of(streak s) {
    return vf_max(vf_abs(s.x), vf_abs(s.y));
}

/* For telling what moves along with a streak. */
typedef struct company {
    streak leader;
    vf strictness;
} company;

TSR_INLINE company company_of(streak s) {
    return (company){s, 2 / (s.x * s.x + s.y * s.y + 0.25f)};
}

/* 1 if they differ by up to half the leader's length, and 0 by about all of it. */
TSR_INLINE vf likeness(company with, streak other) {
    const vf x = other.x - with.leader.x, y = other.y - with.leader.y;
    return vf_clamp(1.5f - (x * x + y * y) * with.strictness, 0, 1);
}

void tsr_find_outlines(const tsr_film *film, int row, uint64_t *keys) {
    static const int SIDES[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const int width = film->light.width, height = film->light.height;
    for (int y = row * TSR_STREAK_CELL; y < TSR_MIN((row + 1) * TSR_STREAK_CELL, height); y++) {
        for (int x = 0; x < width; x += LANES) {
            const streak own = streak_at(film, x, y);
            const vf extent = extent_of(own);
            if (!vi_any(extent > 0.5f)) continue;
            const company with = company_of(own);
            vi is_outline = {0};
            TSR_UNROLL
            for (int i = 0; i < 4; i++) {
                const int other_x = x + SIDES[i][0], other_y = TSR_CLAMP(y + SIDES[i][1], 0, height - 1);
                is_outline |=
                    is_in_row(other_x, width) & (likeness(with, streak_at(film, other_x, other_y)) < 1);
            }
            FOR_EACH_BIT (lane, vi_signs(is_outline & (extent > 0.5f))) {
                const int column = x + (int)lane;
                const uint64_t key = tsr_streak_key(extent[lane], tsr_streak_pixel(column, y));
                keys[column / TSR_STREAK_CELL] = TSR_MAX(key, keys[column / TSR_STREAK_CELL]);
            }
        }
    }
}

/* The line through each of a vector's pixels, and what has been found on it. */
typedef struct sweep {
    const tsr_film *film;
    int x, y;
    company with;
    vf depth;
    vf hiding; /* what is nearer than this hides the mover */

    vrgba color; /* of what moves along, times `weight` */
    vf weight;
    vf other_weight; /* of the rest that counts */
    vrgba closest;   /* what is behind, favouring the middle, times `closeness` */
    vf closeness;
} sweep;

/* What hides the mover may hide more of the same, so it has no say; nor has the mover outside the picture,
 * where all else is taken to go on. On the line of a passer, only what is nearer than the pixel moves along.
 */
TSR_INLINE void add_tap(sweep *self, bool is_own, bool is_plain, int x, int y, vf weight, float closeness) {
    const tsr_film *film = self->film;
    const streak there =
        is_plain ? streak_at(film, x, y)
                 : (streak){clamped_at(&film->streaks, 0, x, y), clamped_at(&film->streaks, 1, x, y)};
    vf along = weight * likeness(self->with, there), other = {0};
    const bool has_other = !is_own || vi_any(along < weight);
    if (has_other) {
        const vf depth = is_plain ? depth_at(film, x, y) : clamped_at(&film->depth, 0, x, y);
        if (!is_own) along = vf_where(depth >= self->depth, along);
        other = vf_where(depth <= self->hiding, weight - along);
        self->other_weight += other;
        if (!is_own && !vi_any(along > 0)) return;
    }
    if (!is_plain) along = vf_where(is_inside(&film->light, x, y), along);
    const vrgba color = is_plain ? rgba_at(&film->light, x, y) : clamped_rgba_at(&film->light, x, y);
    add_weighted(&self->color, color, along);
    self->weight += along;
    if (!is_own || !has_other) return;
    add_weighted(&self->closest, color, other * closeness);
    self->closeness += other * closeness;
}

/* Steps along the longer axis. A short line shares each step between the two pixels beside it; on a long one
 * the nearer will do, as the errors average out. The lanes must agree on the axis and on that. Each has no
 * weight at the others' taps, so it does not matter which are taken together. */
TSR_INLINE void sweep_lanes(sweep *self, bool is_own, vi lanes, bool is_steep, bool is_long, vf slope) {
    const vf reach = vf_where(lanes, extent_of(self->with.leader) + 0.5f);
    const int steps = (int)vf_greatest(reach);
    const float least = -vf_greatest(vf_select(lanes, -slope, vf_splat(-1))),
                most = vf_greatest(vf_select(lanes, slope, vf_splat(-1)));
    for (int step = -steps; step <= steps; step++) {
        const float along = (float)step, closeness = 1 / (along * along + 1);
        const float low = (step < 0 ? most : least) * along, high = (step < 0 ? least : most) * along;
        const vf weight = vf_clamp(reach - fabsf(along), 0, 1),
                 place = is_long ? vf_floor(slope * along + 0.5f) : slope * along;
        const int first = (int)floorf(is_long ? low + 0.5f : low),
                  last = (int)(is_long ? floorf(high + 0.5f) : ceilf(high));
        for (int aside = first; aside <= last; aside++) {
            const int x = self->x + (is_steep ? aside : step), y = self->y + (is_steep ? step : aside);
            const vf share = weight * vf_at_least(1 - vf_abs(place - (float)aside), 0);
            if (is_all_inside(&self->film->light, x, y))
                add_tap(self, is_own, true, x, y, share, closeness);
            else
                add_tap(self, is_own, false, x, y, share, closeness);
        }
    }
}

TSR_INLINE sweep sweep_lines(const tsr_film *film, int x, int y, streak line, vf hiding, vi lanes,
                             bool is_own) {
    sweep self = {film, x, y, company_of(line), depth_at(film, x, y), hiding};
    const vi is_steep = vf_abs(line.y) > vf_abs(line.x);
    /* Rounded, so that a level line stays in its row. */
    const vf exact =
                 vf_where(lanes, vf_select(is_steep, line.x, line.y) / vf_select(is_steep, line.y, line.x)),
             slope = vf_from_int(vi_round(exact * TSR_MAX_STREAK_LENGTH)) * (1.0f / TSR_MAX_STREAK_LENGTH),
             extent = extent_of(line);
    const vi is_long = extent > LONG_STREAK;
    while (vi_any(lanes)) {
        const int lane = __builtin_ctz(vi_signs(lanes));
        const vi alike = lanes & (is_steep == is_steep[lane]) & (is_long == is_long[lane]) &
                         (vf_abs(slope - slope[lane]) * vf_at_least(extent, extent[lane]) < 4);
        sweep_lanes(&self, is_own, alike, is_steep[lane], is_long[lane], slope);
        lanes &= ~alike;
    }
    return self;
}

typedef struct pixels {
    vrgba color;
    vf sharp;
    vi is_changed;
} pixels;

static void blur_own(const tsr_film *film, int x, int y, vi moves, pixels *out) {
    const streak own = streak_at(film, x, y);
    sweep found = sweep_lines(film, x, y, own, depth_at(film, x, y), moves, true);
    add_weighted(&found.color, found.closest, found.other_weight / vf_at_least(found.closeness, 1e-20f));
    const vf weight = found.weight + found.other_weight;
    FOR_EACH_CHANNEL (c, 4)
        out->color.channel[c] = vf_select(moves, found.color.channel[c] / weight, out->color.channel[c]);
    out->sharp = vf_clamp(1.5f - extent_of(own), 0, 1);
    out->is_changed = moves;
}

typedef struct passer {
    streak line;
    vf depth;
} passer;

/* `share` is how much of the passer is not yet in the pixel. */
static void lay_passer(const tsr_film *film, int x, int y, const passer *over, vf share, pixels *out) {
    const vi passes = (share > 0) & (extent_of(over->line) > 0.5f) & is_in_row(x, film->light.width);
    if (!vi_any(passes)) return;
    const vf hiding = vf_select(over->depth > depth_at(film, x, y),
                                over->depth + TSR_DEPTH_GAP * vf_abs(over->depth), vf_splat(INFINITY));
    const sweep found = sweep_lines(film, x, y, over->line, hiding, passes, false);
    const vf per_weight = share / vf_at_least(found.weight + found.other_weight, 1e-20f),
             through = 1 - found.weight * per_weight;
    FOR_EACH_CHANNEL (c, 4)
        out->color.channel[c] = out->color.channel[c] * through + found.color.channel[c] * per_weight;
    out->sharp *= through;
    out->is_changed |= found.weight > 0;
}

/* The fastest and the nearest, for a vector's pixels in one row of cells. False if there are none. */
static bool load_passers(const tsr_film *film, const tsr_passing *passing, int x, int y, passer passers[2]) {
    bool has_any = false;
    passers[0] = passers[1] = (passer){0};
    for (int lane = 0; lane < LANES && x + lane < film->light.width; lane += TSR_STREAK_CELL) {
        const tsr_passers *cell =
            &passing->cells[y / TSR_STREAK_CELL * passing->across + (x + lane) / TSR_STREAK_CELL];
        const uint64_t keys[2] = {cell->fastest, cell->nearest};
        const vi is_in_cell = is_in_row(-lane, TSR_STREAK_CELL);
        for (int i = 0; keys[0] && i < 2; i++) {
            const float *source = tsr_streak_source(&film->streaks, keys[i]);
            passers[i].line.x = vf_select(is_in_cell, vf_splat(source[0]), passers[i].line.x);
            passers[i].line.y =
                vf_select(is_in_cell, vf_splat(source[film->streaks.step]), passers[i].line.y);
            passers[i].depth =
                vf_select(is_in_cell, vf_splat(*tsr_streak_source(&film->depth, keys[i])), passers[i].depth);
            has_any = true;
        }
    }
    return has_any;
}

static void blur_pixels(const tsr_film *film, int x, int y, const passer *passers) {
    const streak own = streak_at(film, x, y);
    const vi moves = extent_of(own) > 0.5f;
    if (!passers && !vi_any(moves)) return;
    FOR_EACH_CHANNEL (c, 4)
        __builtin_prefetch(tsr_channels_at(&film->spare, x, y) + c * film->spare.step, 1);
    if (film->sharpness.memory) __builtin_prefetch(tsr_channels_at(&film->sharpness, x, y), 1);
    pixels out = {rgba_at(&film->light, x, y), vf_splat(1)};
    if (vi_any(moves)) blur_own(film, x, y, moves, &out);
    if (passers) {
        const company fastest = company_of(passers[0].line), nearest = company_of(passers[1].line);
        const vf fastest_share = 1 - likeness(fastest, own);
        lay_passer(film, x, y, &passers[0], fastest_share, &out);
        lay_passer(film, x, y, &passers[1],
                   (1 - likeness(nearest, own)) * (1 - fastest_share * likeness(fastest, passers[1].line)),
                   &out);
    }
    store_blurred(film, x, y, out.is_changed, out.color, out.sharp);
}

void tsr_streak_block(const tsr_film *film, const tsr_passing *passing, tsr_rect block) {
    const int bottom = block.y + block.height;
    for (int top = block.y; top < bottom; top += TSR_STREAK_CELL) {
        for (int x = block.x; x < block.x + block.width; x += LANES) {
            passer passers[2];
            const bool is_passed = load_passers(film, passing, x, top, passers);
            for (int y = top; y < TSR_MIN(top + TSR_STREAK_CELL, bottom); y++)
                blur_pixels(film, x, y, is_passed ? passers : NULL);
        }
    }
}
