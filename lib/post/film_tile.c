#include "post/film_tile.h"

#include "base/maths.h"
#include "post/film_pixels.h"

void tsr_note_solids(tsr_film_tile *work, const tsr_tile *tile, const tsr_tile_colors *colors) {
    if (!tile->slab_in_front.count) return;
    FOR_EACH_STAMP (x, y, tile->rect)
        work->solids[stamp_at(x, y)] = resolve_stamp(colors, stamp_at(x, y), tile->sample_count, NULL);
}

void tsr_note_layers(tsr_film_tile *work, const tsr_tile *tile, const tsr_tile_colors *colors) {
    if (!tile->slab_in_front.count) return;
    FOR_EACH_STAMP (x, y, tile->rect) {
        const int stamp = stamp_at(x, y);
        const vrgba before = work->solids[stamp],
                    after = resolve_stamp(colors, stamp, tile->sample_count, NULL);
        const vf unnoticed = 0.02f + 0.15f * vf3_greatest(rgb_of(&before));
        vi shows = {0};
        FOR_EACH_CHANNEL (c, 4)
            shows |= vf_abs(after.channel[c] - before.channel[c]) > unnoticed;
        work->shows_layers[stamp] = shows;
    }
}

TSR_INLINE vrgba within_range(vrgba light) {
    /* An infinity would spread through a blur. */
    FOR_EACH_CHANNEL (c, 4)
        light.channel[c] = vf_clamp(light.channel[c], 0, 1e30f);
    return light;
}

/* Returns whether any pixel may have edges. Without `back`, none has. */
static bool resolve_points(tsr_film_tile *work, tsr_rect rect, const tsr_tile_colors *colors,
                           const tsr_output *output, const backdrop *back) {
    bool is_split = output->supersample > 1;
    FOR_EACH_STAMP (x, y, rect) {
        const vrgba light = within_range(resolve_stamp(colors, stamp_at(x, y), output->samples, NULL));
        FOR_EACH_CHANNEL (c, 4)
            store_points(work, POINT_LIGHT + c, x, y, light.channel[c]);
        is_split |= colors->states[stamp_at(x, y)] == STAMP_SPLIT ||
                    vi_any((light.channel[3] < 1) & (vf3_greatest(rgb_of(&light)) > 0));
    }
    if (!back || !is_split) return false;
    FOR_EACH_STAMP (x, y, rect) {
        const vrgba shown = resolve_stamp(colors, stamp_at(x, y), output->samples, back);
        FOR_EACH_CHANNEL (c, 3)
            store_points(work, POINT_SHOWN + c, x, y, shown.channel[c]);
    }
    return true;
}

/* All is that of the nearest point, except for the share that lies behind it. */
static void merge_depths(tsr_film_tile *work, int at, vi corners, int factor, int end) {
    const float *depths = work->points[POINT_DEPTH];
    vi nearest = corners;
    for (int i = 1; i < factor * factor; i++) {
        const vi point = corners + (i / factor * TSR_TILE_SIZE + i % factor);
        nearest = vi_select(vf_gather(depths, point) > vf_gather(depths, nearest), point, nearest);
    }
    const vf limit = clearly_behind(vf_gather(depths, nearest));
    vf behind = {0};
    for (int i = 0; i < factor * factor; i++) {
        const vi point = corners + (i / factor * TSR_TILE_SIZE + i % factor);
        behind += vf_select(vf_gather(depths, point) < limit, vf_splat(1),
                            vf_gather(work->points[POINT_BEHIND], point));
    }
    for (int c = POINT_DEPTH; c < end; c++)
        store_floats(&work->points[c][at], c == POINT_BEHIND ? behind / (float)(factor * factor)
                                                             : vf_gather(work->points[c], nearest));
}

/* In place: a pixel never lies past the first of its points. */
static void merge_points(tsr_film_tile *work, tsr_rect pixels, int factor, int color_count,
                         const tsr_film *film) {
    for (int y = 0; y < pixels.height; y++) {
        for (int x = 0; x < pixels.width; x += LANES) {
            const int at = y * TSR_TILE_SIZE + x;
            const vi corners =
                (vi_min(vi_lane_numbers() + x, vi_splat(pixels.width - 1)) + y * TSR_TILE_SIZE) * factor;
            for (int c = 0; c < color_count; c++)
                store_floats(&work->points[c][at], mean_of_points(work->points[c], corners, factor));
            if (film->depth.memory)
                merge_depths(work, at, corners, factor, POINT_STREAK + film->streaks.count);
        }
    }
}

/* Turns what the resolve shows into how far that is from the result of the mean light. */
static void find_edges(tsr_film_tile *work, tsr_rect pixels, const tsr_film *film, const backdrop *back) {
    for (int y = 0; y < pixels.height; y++) {
        for (int at = y * TSR_TILE_SIZE; at < y * TSR_TILE_SIZE + pixels.width; at += LANES) {
            const vrgba plain = finish_film(
                film, load_rgba(&work->points[POINT_LIGHT][at], TSR_COUNT_OF(work->points[0])), back);
            FOR_EACH_CHANNEL (c, 3) {
                float *shown = &work->points[POINT_SHOWN + c][at];
                store_floats(shown, vf_load(shown) - plain.channel[c]);
            }
        }
    }
}

static void copy_out(const tsr_film_tile *work, int first, tsr_rect pixels, const tsr_channels *to) {
    for (int y = 0; y < pixels.height; y++) {
        for (int c = 0; c < to->count; c++) {
            float *run = tsr_channels_at(to, pixels.x, pixels.y + y) + c * to->step;
            const float *from = &work->points[first + c][(ptrdiff_t)y * TSR_TILE_SIZE];
            int x = 0;
            for (; x + LANES <= pixels.width; x += LANES) {
                prefetch_below(to, run + x, pixels.y + y);
                store_floats(run + x, vf_load(from + x));
            }
            for (; x < pixels.width; x++)
                run[x] = from[x];
        }
    }
}

static void fill(float value, tsr_rect pixels, const tsr_channels *to) {
    for (int row = 0; row < pixels.height * to->count; row++) {
        float *run = tsr_channels_at(to, pixels.x, pixels.y) + row * to->step;
        int x = 0;
        for (; x + LANES <= pixels.width; x += LANES)
            store_floats(run + x, vf_splat(value));
        for (; x < pixels.width; x++)
            run[x] = value;
    }
}

void tsr_store_film_tile(tsr_film_tile *work, tsr_tile *tile, const tsr_tile_colors *colors,
                         const tsr_view_lights *lights, const tsr_output *output, const tsr_film *film) {
    const backdrop back = backdrop_of(output);
    const int factor = output->supersample;
    const tsr_rect rect = tile->rect,
                   pixels = {rect.x / factor, rect.y / factor, rect.width / factor, rect.height / factor};
    const bool has_edges = resolve_points(work, rect, colors, output, film->edges.memory ? &back : NULL);
    if (film->depth.memory) tsr_find_depths(work, tile, lights, film);
    if (factor > 1) merge_points(work, pixels, factor, has_edges ? POINT_DEPTH : POINT_SHOWN, film);
    if (has_edges) find_edges(work, pixels, film, &back);
    copy_out(work, POINT_LIGHT, pixels, &film->light);
    if (has_edges)
        copy_out(work, POINT_SHOWN, pixels, &film->edges);
    else
        fill(0, pixels, &film->edges);
    fill(1, pixels, &film->sharpness);
    copy_out(work, POINT_DEPTH, pixels, &film->depth);
    copy_out(work, POINT_STREAK, pixels, &film->streaks);
}
