/* Kernel. How near each point of a tile is, and how it moves across the picture. */
#include "post/film_pixels.h"
#include "post/film_tile.h"
#include "raster/nearest.h"

/* How the points of one triangle move, in view space. */
typedef struct triangle_motion {
    int32_t id;
    bool moves;
    float weights[2][3]; /* from a point, less the first corner, to its share of each other corner */
    float corner[3], shifts[3][3];
} triangle_motion;

static void put(float *to, tsr_vec3 v) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = (float)v.at[axis];
}

static tsr_vec3 vertex_in_world(const tsr_affine *to_world, const float *positions, size_t vertex) {
    return tsr_affine_point(to_world, tsr_v3_from_floats(positions + 3 * vertex));
}

/* The side's share of a point in the plane that it spans with `other`, which may be parallel or zero. */
static tsr_vec3 weight_along(tsr_vec3 side, tsr_vec3 other) {
    const double other_square = tsr_v3_dot(other, other);
    const tsr_vec3 across =
        other_square > 0 ? tsr_v3_sub(side, tsr_v3_scale(other, tsr_v3_dot(side, other) / other_square))
                         : side;
    const double square = tsr_v3_dot(across, across);
    return tsr_v3_scale(across, square > 1e-20 ? 1 / square : 0);
}

static void follow_triangle(triangle_motion *out, const tsr_tile *tile, const tsr_frame_motion *motion,
                            int32_t id) {
    const tsr_tile_triangle triangle = tile->triangles.items[id];
    const tsr_draw *draw = tile->draws.items[triangle.draw].draw;
    const size_t index = ((uintptr_t)draw - (uintptr_t)motion->draws) / sizeof *draw;
    out->id = id;
    out->moves = index < motion->count && motion->moved[index].positions;
    if (!out->moves) return;
    const tsr_moved_draw *moved = &motion->moved[index];
    const tsr_geometry *geometry = draw->geometry;
    tsr_vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        const size_t vertex = tsr_corner_vertex(geometry, triangle.primitive, i);
        tsr_vec3 later = vertex_in_world(&moved->to_world, moved->positions, vertex);
        if (geometry->velocities)
            later = tsr_v3_add(
                later, tsr_v3_scale(tsr_v3_from_floats(geometry->velocities + 3 * vertex), motion->seconds));
        corners[i] = tsr_affine_point(&tile->job->view.from_world,
                                      vertex_in_world(&draw->to_world, geometry->positions, vertex));
        put(out->shifts[i], tsr_v3_sub(tsr_affine_point(&motion->later_view, later), corners[i]));
    }
    const tsr_vec3 sides[2] = {tsr_v3_sub(corners[1], corners[0]), tsr_v3_sub(corners[2], corners[0])};
    put(out->corner, corners[0]);
    for (int i = 0; i < 2; i++)
        put(out->weights[i], weight_along(sides[i], sides[1 - i]));
}

/* A pixel's centre may miss its triangle by many times that one's size, so the weights are clamped. */
TSR_INLINE vf3 shift_on_triangle(const triangle_motion *triangle, vf3 point) {
    const vf3 arm = vf3_sub(point, vf3_splat(triangle->corner)), first = vf3_splat(triangle->shifts[0]);
    vf3 shift = first;
    for (int i = 0; i < 2; i++)
        shift = vf3_add(shift, vf3_scale(vf3_sub(vf3_splat(triangle->shifts[i + 1]), first),
                                         vf_clamp(vf3_dot(arm, vf3_splat(triangle->weights[i])), 0, 1)));
    return shift;
}

/* What is endlessly far has a direction for its `point`, and moves only as the camera turns. */
static vf3 find_shifts(const tsr_tile *tile, const tsr_frame_motion *motion, vi ids, vf3 point, vi is_endless,
                       triangle_motion *last) {
    vf shift[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = motion->camera_shift[axis];
        shift[axis] = vf3_dot(point, vf3_splat(row)) + vf_where(~is_endless, vf_splat(row[3]));
    }
    for (unsigned rest = vi_signs(ids != NO_TRIANGLE); rest;) {
        const int32_t id = ids[__builtin_ctz(rest)];
        const vi is_it = ids == id;
        rest &= ~vi_signs(is_it);
        if (id != last->id) follow_triangle(last, tile, motion, id);
        if (!last->moves) continue;
        const vf3 own = shift_on_triangle(last, point);
        shift[0] = vf_select(is_it, own.x, shift[0]);
        shift[1] = vf_select(is_it, own.y, shift[1]);
        shift[2] = vf_select(is_it, own.z, shift[2]);
    }
    return (vf3){shift[0], shift[1], shift[2]};
}

/* Most stamps show one triangle, and most of those the same as the last. */
TSR_INLINE bool is_known_still(const tsr_frame_motion *motion, vi ids, const triangle_motion *last) {
    return !motion->camera_moves && !last->moves && vi_all(ids == last->id);
}

/* `ray` is in view space, at distance 1 if in perspective. */
static void find_streaks(const tsr_tile *tile, const tsr_frame_motion *motion, tsr_samples seen,
                         const vf ray[2], triangle_motion *last, vf streak[2]) {
    const tsr_view *view = &tile->job->view;
    const vi is_endless = seen.depth <= (view->orthographic ? -1e29f : 0);
    const vf one = vf_splat(1),
             distance = vf_select(is_endless, one, view->orthographic ? -seen.depth : 1 / seen.depth),
             spread = view->orthographic ? one : distance;
    const vf3 point = {ray[0] * spread, ray[1] * spread, -distance},
              shift = find_shifts(tile, motion, seen.id, point, is_endless, last);
    /* Written as differences, so that what stands still gives exactly zero. */
    const vf nearing = view->orthographic ? vf_splat(0) : shift.z,
             per_unit = 1 / vf_max(spread - nearing, spread * 0.01f);
    const vf moved[2] = {(shift.x + ray[0] * nearing) * per_unit, (shift.y + ray[1] * nearing) * per_unit};
    for (int axis = 0; axis < 2; axis++) {
        const float zoom = motion->later_zoom[axis];
        streak[axis] = vf_clamp((moved[axis] * zoom + ray[axis] * (zoom - (float)view->zoom[axis])) *
                                    (axis ? -motion->gain : motion->gain),
                                -1e9f, 1e9f);
    }
    const vf shortening = vf_min(
        0.5f * TSR_MAX_STREAK_LENGTH * vf_inverse_root(streak[0] * streak[0] + streak[1] * streak[1]), one);
    streak[0] *= shortening;
    streak[1] *= shortening;
}

/* The unseen floor has no triangles, but the shadows on it have a place. */
TSR_INLINE vf floor_depth(const tsr_view *view, const tsr_floor_shade *floor, const vf ray[2],
                          float endless) {
    const float *up = floor->from_view[2];
    const vf sideways = ray[0] * up[0] + ray[1] * up[1];
    if (!floor->picture || up[view->orthographic ? 2 : 3] <= 1e-6f) return vf_splat(endless);
    return vf_at_least(view->orthographic ? (sideways + up[3]) / -up[2] : (up[2] - sideways) / up[3],
                       endless);
}

TSR_INLINE vf load_alphas(const tsr_film_tile *work, int x, int y) {
    float alphas[STAMP_HEIGHT][STAMP_WIDTH];
    for (int row = 0; row < STAMP_HEIGHT; row++)
        memcpy(alphas[row], &work->points[POINT_LIGHT + 3][(y + row) * TSR_TILE_SIZE + x], sizeof *alphas);
    return vf_load(alphas[0]);
}

/* Of the solid samples. It is 0 where they all are, as they are behind a blended surface. */
TSR_INLINE vf share_behind(const tsr_tile *tile, int stamp, vf nearest) {
    vi depths[TSR_MAX_SAMPLES], count = {0};
    load_by_sample(solid_samples(tile, stamp, tile->samples_across), tile->sample_count, true, depths);
    const vf limit = clearly_behind(nearest);
    for (int s = 0; s < tile->sample_count; s++)
        count -= (vf)depths[s] < limit;
    return vf_from_int(count & (tile->sample_count - 1)) * (1 / (float)tile->sample_count);
}

void tsr_find_depths(tsr_film_tile *work, tsr_tile *tile, const tsr_view_lights *lights,
                     const tsr_film *film) {
    const tsr_view *view = &tile->job->view;
    const float endless = view->orthographic ? -1e30f : 0;
    const float per_pixel[2] = {(float)(1 / view->zoom[0]), (float)(-1 / view->zoom[1])};
    triangle_motion last = {NO_TRIANGLE};
    tsr_tile_expand(tile, blocks_in_use(tile));
    FOR_EACH_STAMP (x, y, tile->rect) {
        const int stamp = stamp_at(x, y);
        tsr_samples seen = nearest_of_stamp(
            tile, stamp, tile->slab_in_front.count ? work->shows_layers[stamp] : vi_splat(0));
        const vf ray[2] = {
            (vf_from_int(lane_x() + (tile->rect.x + x)) + (0.5f - (float)view->center[0])) * per_pixel[0],
            (vf_from_int(lane_y() + (tile->rect.y + y)) + (0.5f - (float)view->center[1])) * per_pixel[1]};
        const vi is_empty = seen.id == NO_TRIANGLE;
        vi is_blank = {0};
        if (vi_any(is_empty)) {
            const vf alpha = load_alphas(work, x, y),
                     behind = vf_select(alpha < 1, floor_depth(view, &lights->ground.shade, ray, endless),
                                        vf_splat(endless));
            seen.depth = vf_select(is_empty, behind, seen.depth);
            is_blank = is_empty & (alpha == 0);
        }
        store_points(work, POINT_DEPTH, x, y, seen.depth);
        store_points(work, POINT_BEHIND, x, y, share_behind(tile, stamp, seen.depth));
        if (!film->streaks.memory) continue;
        vf streak[2] = {0};
        if (!vi_all(is_blank) && !is_known_still(&film->motion, seen.id, &last))
            find_streaks(tile, &film->motion, seen, ray, &last, streak);
        for (int axis = 0; axis < 2; axis++)
            store_points(work, POINT_STREAK + axis, x, y, vf_where(~is_blank, streak[axis]));
    }
}
