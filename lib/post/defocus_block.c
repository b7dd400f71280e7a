/* Kernel. Blurs one layer in one block.
 *
 * The layer's opacity at a point is its own weight there, over that and the weight of what lies behind it
 * within the same disc. What is nearer has no say, so a layer goes on unchanged behind it. Where the layer's
 * own pixels turn translucent, the closest pixels behind it stand in for what they hid. */
#include "post/film_pixels.h"
#include "post/kernel_names.h"

/* A texel's floats: a colour and its weight for the layer, and for what is behind. Sources have a reach too,
 * which is the distance at which their disc has faded to nothing. */
enum { OWN = 0, OWN_WEIGHT = 4, BEHIND = 5, BEHIND_WEIGHT = 9, REACH = 10 };
enum { WIDTH = TSR_DEFOCUS_SOURCE_WIDTH, CHUNK = TSR_DEFOCUS_CHUNK, CHUNKS = TSR_DEFOCUS_ACROSS / CHUNK };

typedef struct job {
    const tsr_film *film;
    tsr_lens lens;
    tsr_defocus_layer layer;
    tsr_rect block;
    tsr_defocus_workspace *work;
    int reach;
    int rim_x, rim_y; /* blurred texels before the block's first */
} job;

TSR_INLINE vf radius_of(vf depth, tsr_lens lens) {
    const float most = TSR_MAX_DEFOCUS_RADIUS - 0.01f;
    return vf_clamp((depth - lens.focus) * lens.gain, -most, most);
}

TSR_INLINE vf radius_at(const tsr_film *film, tsr_lens lens, int x, int y) {
    return radius_of(vf_load(tsr_channels_at(&film->depth, x, y)), lens);
}

unsigned tsr_find_defocus_layers(const tsr_film *film, const tsr_lens *lens, tsr_rect pixels) {
    vi bits = {0};
    for (int y = pixels.y; y < pixels.y + pixels.height; y++) {
        for (int x = pixels.x; x < pixels.x + pixels.width; x += LANES) {
            const vf radius = vf_where(is_in_row(x, film->light.width), radius_at(film, *lens, x, y));
            TSR_UNROLL
            for (int i = 0; i < TSR_DEFOCUS_LAYERS; i++)
                bits |=
                    (radius > tsr_defocus_layers[i].back) & (radius <= tsr_defocus_layers[i].front) & 1 << i;
        }
    }
    unsigned all = 0;
    for (int lane = 0; lane < LANES; lane++)
        all |= (unsigned)bits[lane];
    return all;
}

/* The sums of a disc's weights, nearly. */
TSR_INLINE vf disc_area(vf reach) {
    return (float)TSR_PI * ((reach - 0.5f) * (reach - 0.5f) + 1.0f / 12);
}

/* A texel has one radius, in which a bright pixel has the most say. */
TSR_INLINE vf say_of(const vf own[5]) {
    return own[0] + own[1] + own[2] + own[OWN_WEIGHT] * 0.1f;
}

/* Adds up the pixels of one texel's height in each lane's column. What is behind the layer at the picture's
 * border is taken to go on, or a disc would brighten there. */
TSR_INLINE void sum_columns(const job *self, int x, int top, vf sums[TSR_DEFOCUS_FLOATS]) {
    const tsr_film *film = self->film;
    FOR_EACH_CHANNEL (c, TSR_DEFOCUS_FLOATS)
        sums[c] = vf_splat(0);
    for (int y = top; y < top + (1 << self->layer.shift); y++) {
        const bool is_plain = is_all_inside(&film->light, x, y);
        const vf radius = is_plain ? radius_at(film, self->lens, x, y)
                                   : radius_of(clamped_at(&film->depth, 0, x, y), self->lens);
        if (is_plain) prefetch_below(&film->depth, tsr_channels_at(&film->depth, x, y), y);
        const vi is_behind = radius <= self->layer.back,
                 is_own = is_inside(&film->light, x, y) & ~is_behind & (radius <= self->layer.front);
        if (!vi_any(is_own | is_behind)) continue;
        const vrgba color = is_plain ? rgba_at(&film->light, x, y) : clamped_rgba_at(&film->light, x, y);
        vf own[5];
        FOR_EACH_CHANNEL (c, 5) {
            if (is_plain && c < 4)
                prefetch_below(&film->light, tsr_channels_at(&film->light, x, y) + c * film->light.step, y);
            const vf value = c < 4 ? color.channel[c] : vf_splat(1);
            sums[OWN + c] += own[c] = vf_where(is_own, value);
            sums[BEHIND + c] += vf_where(is_behind, value);
        }
        sums[REACH] += vf_abs(radius) * say_of(own);
    }
}

/* Leaves the sums of a row of texels in the first of the workspace's rows. */
static void shrink_row(const job *self, int top) {
    const int shift = self->layer.shift, left = self->block.x - (self->rim_x + CHUNK) * (1 << shift);
    __typeof__(self->work->rows[0][0]) *rows = self->work->rows[0];
    for (int at = 0; at < WIDTH << shift >> 1; at += LANES) {
        vf first[TSR_DEFOCUS_FLOATS], second[TSR_DEFOCUS_FLOATS];
        sum_columns(self, left + 2 * at, top, first);
        sum_columns(self, left + 2 * at + LANES, top, second);
        FOR_EACH_CHANNEL (c, TSR_DEFOCUS_FLOATS)
            store_floats(rows[c] + at, vf_pair_sums(first[c], second[c]));
    }
    for (int count = WIDTH << shift >> 2; count >= WIDTH; count /= 2)
        for (int c = 0; c < TSR_DEFOCUS_FLOATS; c++)
            for (ptrdiff_t at = 0; at < count; at += LANES)
                store_floats(rows[c] + at,
                             vf_pair_sums(vf_load(rows[c] + 2 * at), vf_load(rows[c] + 2 * at + LANES)));
}

/* Turns sums into sources, and returns their reach. */
TSR_INLINE vf store_sources(vf sums[TSR_DEFOCUS_FLOATS], int shift, float *to) {
    vf radius = sums[REACH] / (vf_at_least(say_of(sums), 1e-20f) * (float)(1 << shift));
    /* Shrinking and enlarging add a blur of their own. */
    if (shift) radius = vf_sqrt(vf_at_least(radius * radius - 0.9f, 0));
    sums[REACH] = vf_where(sums[OWN_WEIGHT] > 0, radius + 0.5f);
    const vf per_area = 1 / disc_area(sums[REACH]);
    FOR_EACH_CHANNEL (c, TSR_DEFOCUS_FLOATS)
        store_floats(to + c * WIDTH, c <= OWN_WEIGHT ? sums[c] * per_area : sums[c]);
    return sums[REACH];
}

/* Returns whether the row has any of the layer's own. */
static bool prepare_sources(const job *self, int row) {
    tsr_defocus_workspace *work = self->work;
    const int shift = self->layer.shift,
              top = self->block.y + (row - self->reach - self->rim_y) * (1 << shift);
    if (shift) shrink_row(self, top);
    float reaches[CHUNKS + 2];
    bool has_behind[CHUNKS + 2], has_color[CHUNKS + 2], has_own = false;
    for (int chunk = 0; chunk < CHUNKS + 2; chunk++) {
        vf reach = {0};
        vi is_behind = {0}, is_colored = {0};
        for (int at = chunk * CHUNK; at < (chunk + 1) * CHUNK; at += LANES) {
            vf sums[TSR_DEFOCUS_FLOATS];
            if (shift) {
                FOR_EACH_CHANNEL (c, TSR_DEFOCUS_FLOATS)
                    sums[c] = vf_load(work->rows[0][c] + at);
            } else {
                sum_columns(self, self->block.x - CHUNK + at, top, sums);
            }
            const vi is_near = is_in_row(at - CHUNK + self->reach, TSR_DEFOCUS_ACROSS + 2 * self->reach);
            reach = vf_max(reach, vf_where(is_near, store_sources(sums, shift, work->sources[row][0] + at)));
            is_behind |= is_near & (sums[BEHIND_WEIGHT] > 0);
            is_colored |= is_near & (sums[0] + sums[1] + sums[2] + sums[3] > 0);
        }
        reaches[chunk] = vf_greatest(reach);
        has_behind[chunk] = vi_any(is_behind);
        has_color[chunk] = vi_any(is_colored);
        has_own |= reaches[chunk] > 0;
    }
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        work->reaches[row][chunk] = TSR_MAX(reaches[chunk], TSR_MAX(reaches[chunk + 1], reaches[chunk + 2]));
        work->has_behind[row][chunk] = has_behind[chunk] || has_behind[chunk + 1] || has_behind[chunk + 2];
        if (work->has_behind[row][chunk] || has_color[chunk] || has_color[chunk + 1] || has_color[chunk + 2])
            work->rows_with_light[chunk] |= (uint64_t)1 << row;
    }
    return has_own;
}

/* The last tap in a row of a disc, or -1. */
TSR_INLINE int half_width(float reach, int down) {
    const float square = reach * reach - (float)(down * down);
    return square > 0 ? TSR_MIN((int)sqrtf(square), TSR_DEFOCUS_REACH) : -1;
}

typedef struct blur {
    vrgba color;
    vf weight;
} blur;

/* Each source spreads over its own disc. Also gives the mean reach of those that arrive, and a bound for it.
 */
TSR_INLINE blur gather_own(const job *self, int x, int y, vf *mean_reach, float *most_reach) {
    const tsr_defocus_workspace *work = self->work;
    blur sum = {0};
    vf reaches = {0};
    *most_reach = 0;
    for (int down = -self->reach; down <= self->reach; down++) {
        const int row = y + self->reach + down, half = half_width(work->reaches[row][x / CHUNK], down);
        *most_reach = TSR_MAX(work->reaches[row][x / CHUNK], *most_reach);
        const float *sources = work->sources[row][0] + CHUNK + x,
                    *distances = work->distances[down < 0 ? -down : down] + TSR_DEFOCUS_REACH;
        for (int across = -half; across <= half; across++) {
            const vf reach = vf_load(sources + across + (ptrdiff_t)REACH * WIDTH),
                     cover = vf_clamp(reach - distances[across], 0, 1),
                     weight = cover * vf_load(sources + across + (ptrdiff_t)OWN_WEIGHT * WIDTH);
            add_weighted(&sum.color, load_rgba(sources + across, WIDTH), cover);
            sum.weight += weight;
            reaches += weight * reach;
        }
    }
    *mean_reach = reaches / vf_at_least(sum.weight, 1e-20f);
    return sum;
}

TSR_INLINE blur gather_behind(const job *self, int x, int y, vf reach, float most_reach) {
    const tsr_defocus_workspace *work = self->work;
    blur closest = {0};
    vf weight = {0};
    for (int down = -self->reach; down <= self->reach; down++) {
        const int row = y + self->reach + down, away = down < 0 ? -down : down,
                  half = work->has_behind[row][x / CHUNK] ? half_width(most_reach, down) : -1;
        const float *sources = work->sources[row][BEHIND] + CHUNK + x;
        for (int across = -half; across <= half; across++) {
            const vf cover = vf_clamp(reach - work->distances[away][across + TSR_DEFOCUS_REACH], 0, 1),
                     share = cover * work->closeness[away][across + TSR_DEFOCUS_REACH],
                     count = vf_load(sources + across + (ptrdiff_t)4 * WIDTH);
            add_weighted(&closest.color, load_rgba(sources + across, WIDTH), share);
            closest.weight += share * count;
            weight += cover * count;
        }
    }
    blur sum = {.weight = weight / disc_area(reach)};
    add_weighted(&sum.color, closest.color, sum.weight / vf_at_least(closest.weight, 1e-20f));
    return sum;
}

/* Returns whether the layer changes the row. */
static bool blur_row(const job *self, int y) {
    bool is_any_reached = false;
    for (int x = 0; x < TSR_DEFOCUS_ACROSS; x += LANES) {
        const float whole = (float)(1 << 2 * self->layer.shift);
        blur own = {0}, behind = {0};
        /* An empty background stays empty. */
        const bool is_empty = !(self->work->rows_with_light[x / CHUNK] >> y & ((2u << 2 * self->reach) - 1));
        vf reach = {0};
        float most_reach = 0;
        if (is_empty)
            own.weight = vf_splat(self->work->reaches[y + self->reach][x / CHUNK] > 0 ? whole : 0);
        else
            own = gather_own(self, x, y, &reach, &most_reach);
        const vi is_reached = own.weight > 0;
        if (!is_empty && vi_any(is_reached)) {
            behind = gather_behind(self, x, y, reach, most_reach);
            is_any_reached = true;
        }
        /* A disc's rim is enlarged toward this. */
        behind.weight = vf_select(is_reached, behind.weight, vf_splat(whole));
        FOR_EACH_CHANNEL (c, 5) {
            store_floats(self->work->blurred[y][OWN + c] + x, c < 4 ? own.color.channel[c] : own.weight);
            store_floats(self->work->blurred[y][BEHIND + c] + x,
                         c < 4 ? behind.color.channel[c] : behind.weight);
        }
    }
    return is_any_reached;
}

/* A mix of two rows of blurred texels, with one for each pixel of the block's width. */
static const float *enlarge_row(const job *self, int upper, float to_lower) {
    tsr_defocus_workspace *work = self->work;
    /* Each doubling starts a little before the block, where the next one reads. */
    int first = TSR_DEFOCUS_RIM, side = 0;
    for (int c = 0; c < REACH; c++)
        for (int x = 0; x < TSR_DEFOCUS_ACROSS; x += LANES)
            store_floats(work->rows[0][c] + x,
                         vf_mix(vf_load(work->blurred[upper][c] + x),
                                vf_load(work->blurred[upper + 1][c] + x), vf_splat(to_lower)));
    for (int left = self->layer.shift - 1; left >= 0; left--, side ^= 1) {
        const int lead = left ? 2 : 0, count = (self->block.width >> left) + 3 * lead;
        for (int c = 0; c < REACH; c++)
            for (int x = 0; x < count; x += LANES)
                store_floats(work->rows[!side][c] + x,
                             vf_load_doubled(work->rows[side][c] + first + (x - lead) / 2));
        first = lead;
    }
    return work->rows[side][0];
}

static void blend_row(const job *self, int y, const float *texels, ptrdiff_t step) {
    const tsr_film *film = self->film;
    for (int at = 0; at < self->block.width; at += LANES) {
        const int x = self->block.x + at;
        const vf radius = radius_at(film, self->lens, x, y), own = vf_load(texels + OWN_WEIGHT * step + at),
                 behind = vf_load(texels + BEHIND_WEIGHT * step + at),
                 per_weight = 1 / vf_at_least(own + behind, 1e-20f);
        const vi is_own = radius > self->layer.back, is_changed = (own > 0) & (radius <= self->layer.front);
        if (!vi_any(is_changed)) continue;
        const vrgba hidden = load_rgba(texels + BEHIND * step + at, step),
                    light = rgba_at(&film->light, x, y);
        vrgba color = load_rgba(texels + at, step);
        FOR_EACH_CHANNEL (c, 4)
            color.channel[c] =
                (color.channel[c] + vf_select(is_own, hidden.channel[c], light.channel[c] * behind)) *
                per_weight;
        store_blurred(film, x, y, is_changed, color,
                      vf_select(is_own, vf_clamp(1.5f - vf_abs(radius), 0, 1), behind * per_weight));
    }
}

bool tsr_defocus_block(const tsr_film *film, const tsr_lens *lens, const tsr_defocus_layer *layer,
                       tsr_rect block, tsr_defocus_workspace *work) {
    const int side = 1 << layer->shift;
    const job self = {
        film, *lens, *layer, block, work, tsr_defocus_reach(layer), side > 1 ? TSR_DEFOCUS_RIM : 0, side > 1};
    const int rows = (block.height + side - 1) / side + 2 * self.rim_y;
    bool has_own = false;
    memset(work->rows_with_light, 0, sizeof work->rows_with_light);
    for (int row = 0; row < rows + 2 * self.reach; row++)
        has_own |= prepare_sources(&self, row);
    if (!has_own) return false;
    uint64_t reached_rows = 0;
    for (int y = 0; y < rows; y++)
        reached_rows |= (uint64_t)blur_row(&self, y) << y;
    for (int y = 0; reached_rows && y < block.height; y++) {
        const int halves = 2 * y + 1 + side, upper = halves / (2 * side);
        if (side == 1 && reached_rows >> y & 1)
            blend_row(&self, block.y + y, work->blurred[y][0], TSR_DEFOCUS_ACROSS);
        if (side > 1 && reached_rows >> upper & 3)
            blend_row(&self, block.y + y,
                      enlarge_row(&self, upper, (float)(halves % (2 * side)) / (float)(2 * side)),
                      TSR_COUNT_OF(work->rows[0][0]));
    }
    return reached_rows;
}
