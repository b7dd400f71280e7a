/* Most of a flat face is far from any shadow's edge. This settles the look-ups of a whole batch there. */
#include "shade/shadow_place.h"
#include "shade/shadow_store.h"

#include "base/maths.h"

/* The left, top, right and bottom of a batch of whole stamps, in pixels of its tile. */
static quad_int sides_of(const tsr_batch *batch) {
    vi least[4] = {vi_splat(TSR_TILE_SIZE), vi_splat(TSR_TILE_SIZE)};
    for (size_t i = 0; i < batch->vector_count; i += LANES) {
        const vu stamps = (vu)vi_load(batch->places + i) / LANES;
        const vi x = (vi)(stamps % STAMPS_ACROSS * STAMP_WIDTH),
                 y = (vi)(stamps / STAMPS_ACROSS * STAMP_HEIGHT);
        least[0] = vi_min(x, least[0]), least[2] = vi_min(-STAMP_WIDTH - x, least[2]);
        least[1] = vi_min(y, least[1]), least[3] = vi_min(-STAMP_HEIGHT - y, least[3]);
    }
    return vi_least_of_each(least) * (quad_int){1, 1, -1, -1};
}

/* Where a flat batch's plane lies at the corners of a rectangle, in every group of four lanes. False if its
 * horizon is near. */
static bool find_corners(const tsr_batch *batch, quad_int sides, tsr_fragments *corners) {
    const tsr_tile *tile = batch->tile;
    const vf x =
        vf_from_int(vi_select((vi_lane_numbers() & 1) == 0, vi_splat(sides[0]), vi_splat(sides[2]))) +
        (float)(tile->rect.x - tile->job->view.center[0]);
    const vf y =
        vf_from_int(vi_select((vi_lane_numbers() & 2) == 0, vi_splat(sides[1]), vi_splat(sides[3]))) +
        (float)(tile->rect.y - tile->job->view.center[1]);
    const tsr_triangle_rows *rows = batch->triangles;
    const quad *planes = rows->weights;
    const vf total = planes[2][0] * x + (planes[2][1] * y + planes[2][2]), inverse = 1 / total;
    corners->position = vf3_splat((const float *)&rows->position[0]);
    TSR_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        const vf weight = (planes[corner][0] * x + (planes[corner][1] * y + planes[corner][2])) * inverse;
        corners->position = vf3_add(corners->position,
                                    vf3_scale(vf3_splat((const float *)&rows->position[1 + corner]), weight));
    }
    corners->face_normal = vf3_splat((const float *)&rows->face_normal);
    corners->rise = vf_splat(0);
    /* Close to the horizon, rounding would move the corners too far. */
    return vi_all(total * inverse[0] > 0.25f) && vi_all(total * inverse[0] < 4);
}

/* No point of a flat batch whose filter starts at texel (i, j) is farther than z + dx * i + dy * j. */
typedef struct batch_floor {
    float z, dx, dy;
} batch_floor;

/* The texels are counted from (x0, y0). The batch holds `point`, and nothing farther than `farthest`. */
static batch_floor floor_of(const tsr_batch *batch, const tsr_shadow_look_up *shadow, const vf3 *point,
                            int x0, int y0, float farthest) {
    const float *gains = shadow->gains;
    const quad normal = batch->triangles->face_normal;
    quad axes[4] = {0};
    memcpy(axes, shadow->to_clip, sizeof shadow->to_clip);
    const quad along = quad_dots(axes, (quad[]){normal, normal, normal, normal});
    if (!(fabsf(along[2]) > 0.05f * gains[2])) return (batch_floor){farthest};
    /* In depth for each subtexel. */
    const float per_normal = gains[2] * gains[2] / along[2];
    const float dx = along[0] / (gains[0] * gains[0]) * per_normal,
                dy = along[1] / (gains[1] * gains[1]) * per_normal;
    const float rounding =
        4 * (fabsf(dx) + fabsf(dy)) + 2 * ROUNDING * (gains[2] + fabsf(dx) * gains[0] + fabsf(dy) * gains[1]);
    const float to_x = (float)((x0 + (dx < 0)) * TSR_SUBPIXELS) - point->x[0],
                to_y = (float)((y0 + (dy < 0)) * TSR_SUBPIXELS) - point->y[0];
    return (batch_floor){point->z[0] + dx * to_x + dy * to_y - rounding, dx * TSR_SUBPIXELS,
                         dy * TSR_SUBPIXELS};
}

/* The visibility that all of a flat batch's plane gets within a rectangle, or a negative number if it may
 * differ. */
static float visibility_within(const tsr_batch *batch, const tsr_shadow_look_up *shadow, quad_int rectangle) {
    enum { MOST_BLOCKS = 1600, COLUMNS = LANES / 4 };
    tsr_fragments corners;
    if (!find_corners(batch, rectangle, &corners)) return -1;
    vf3 point = place_in_map(shadow, lifted_point(shadow, &corners, true), true);
    point.x += shadow->to_corner, point.y += shadow->to_corner;
    const quad margin = {shadow->gains[0] * ROUNDING + 2, shadow->gains[1] * ROUNDING + 2,
                         shadow->gains[2] * ROUNDING, 0};
    const quad low = vf_least_of_each((vf[]){point.x, point.y, point.z, point.x}) - margin,
               high = margin - vf_least_of_each((vf[]){-point.x, -point.y, -point.z, point.x});
    const float last = shadow->last_corner, per_block = 1.0f / (TSR_SUBPIXELS * TSR_BLOCK_SIZE);
    const quad sides = QUAD_SHUFFLE(low, high, 0, 1, 4, 5),
               within = quad_min(-quad_min(-sides, (quad){0}), (quad){last, last, last, last});
    const quad_int blocks = __builtin_convertvector(within * per_block, quad_int),
                   is_clamped = within != sides;
    const int x0 = blocks[0], y0 = blocks[1], width = blocks[2] - x0 + 1, height = blocks[3] - y0 + 1;
    if (width * height > MOST_BLOCKS) return -1;
    const batch_floor under =
        is_clamped[0] | is_clamped[1] | is_clamped[2] | is_clamped[3]
            ? (batch_floor){low[2]}
            : floor_of(batch, shadow, &point, x0 * TSR_BLOCK_SIZE, y0 * TSR_BLOCK_SIZE, low[2]);
    const tsr_shadow_map *map = shadow->map;
    const tsr_depth_bounds *first = map->look_up_bounds + (size_t)y0 * map->bounds_stride + x0;
    vi is_lit = vi_splat(-1), is_dark = is_lit;
    for (int top = 0; top < height; top += 4) {
        const vf down = vf_from_int(vi_min((vi_lane_numbers() & 3) + top, vi_splat(height - 1))) *
                        (under.dy * TSR_BLOCK_SIZE);
        for (int left = 0; left < width; left += COLUMNS) {
            vf rows[4];
            TSR_UNROLL
            for (int i = 0; i < 4; i++)
                rows[i] =
                    vf_load(&first[(size_t)TSR_MIN(top + i, height - 1) * map->bounds_stride + (size_t)left]
                                 .farthest);
            const vbounds bounds = transpose_bounds(rows);
            const vi column = (vi_lane_numbers() >> 2) + left;
            const vf z = under.z + (vf_from_int(column) * (under.dx * TSR_BLOCK_SIZE) + down);
            is_lit &= (column >= width) | (height_above(bounds, vf_splat(under.dx), vf_splat(under.dy),
                                                        TSR_BLOCK_SIZE, TSR_BLOCK_SIZE) <= z);
            is_dark &= (column >= width) | (high[2] < bounds.farthest);
        }
    }
    return vi_all(is_lit) ? 1 : vi_all(is_dark) ? 0 : -1;
}

/* Even where the whole tile does not settle, trying it fetches the bounds for all of its batches at once. */
float tsr_shared_visibility(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index) {
    if (index < EARLY_SHADOWS && batch->starts_long_run)
        batch->tile_visibility[index] =
            visibility_within(batch, shadow, (quad_int){0, 0, TSR_TILE_SIZE, TSR_TILE_SIZE});
    if (index < EARLY_SHADOWS && batch->tile_visibility[index] >= 0) return batch->tile_visibility[index];
    return visibility_within(batch, shadow, sides_of(batch));
}
