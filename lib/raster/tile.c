#include "raster/layers.h"

#include "base/maths.h"

#include <float.h>

/* Vulkan's standard sample locations in sixteenths of a pixel. Those for n samples start at n - 1. */
static const uint8_t SAMPLE_POSITIONS[2 * TSR_MAX_SAMPLES - 1][2] = {
    {8, 8},  {12, 12}, {4, 4},   {6, 2},  {14, 6}, {2, 10}, {10, 14}, {9, 5},   {7, 11}, {13, 9},  {5, 3},
    {3, 13}, {1, 7},   {11, 15}, {15, 1}, {9, 9},  {7, 5},  {5, 10},  {12, 7},  {3, 6},  {10, 13}, {13, 11},
    {11, 3}, {6, 14},  {8, 1},   {4, 2},  {2, 12}, {0, 8},  {15, 4},  {14, 15}, {1, 0},
};

static void set_sample_pattern(tsr_tile *tile, int count) {
    const int across = count >= 4 ? 4 : 1;
    tile->sample_count = count;
    tile->samples_across = across;
    tile->pass_count = count / across;
    tile->first_sample_offset = TSR_SUBPIXELS;
    for (int pass = 0; pass < tile->pass_count; pass++) {
        tsr_lane_samples *lanes = &tile->lane_samples[pass];
        for (int lane = 0; lane < LANES; lane++) {
            const uint8_t *position = SAMPLE_POSITIONS[count - 1 + pass * across + lane % across];
            lanes->sixteenths[0][lane] = lane % STAMP_WIDTH / across * 16 + position[0];
            lanes->sixteenths[1][lane] = lane / STAMP_WIDTH * 16 + position[1];
            tile->first_sample_offset = TSR_MIN(position[0] * TSR_SUBPIXELS / 16, tile->first_sample_offset);
        }
        for (int axis = 0; axis < 2; axis++)
            lanes->pixels[axis] = vf_from_int(lanes->sixteenths[axis]) / 16;
    }
}

void tsr_tile_begin(tsr_tile *tile, const tsr_raster_job *job, tsr_rect rect) {
    tile->job = job;
    tile->rect = rect;
    if (tile->sample_count != job->samples) set_sample_pattern(tile, job->samples);
    tile->empty_depth = TSR_MAX(tsr_depth_at_distance(job->view.orthographic, job->view.far), -FLT_MAX);
    tile->draws.count = tile->triangles.count = tile->slab_in_front.count = tile->slab_samples.count = 0;
    tile->out_of_memory = !TSR_LIST_PUSH(&tile->triangles, (tsr_tile_triangle){0});
    tile->expanded_blocks = 0;
    memset(tile->block_ids, NO_TRIANGLE, sizeof tile->block_ids);
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        *(vf *)(tile->block_nearest + block) = *(vf *)(tile->block_farthest + block) =
            vf_splat(tile->empty_depth);
}

TSR_INLINE void expand_block(tsr_tile *tile, int block, int pass, int samples_across) {
    const int x = block_x(block), y = block_y(block), columns = TSR_BLOCK_SIZE / STAMP_WIDTH * samples_across;
    const vi id = vi_splat((int32_t)tile->block_ids[block]);
    const bool is_empty = tile->block_ids[block] == NO_TRIANGLE;
    const tsr_samples empty = {vf_splat(tile->empty_depth), id};
    tsr_depth_walk walk =
        start_depth_walk_at(&tile->block_planes[block], &tile->lane_samples[pass], x, y, samples_across);
    tsr_samples *row = samples_at(tile, pass, x, y, samples_across);
    for (int down = 0; down < TSR_BLOCK_SIZE;
         down += STAMP_HEIGHT, row += SAMPLE_ROW_STAMPS * samples_across) {
        if (is_empty) {
            TSR_UNROLL
            for (int i = 0; i < columns; i++)
                row[i] = empty;
            continue;
        }
        vf depth = next_depth_row(&walk);
        TSR_UNROLL
        for (int i = 0; i < columns; i++, depth += walk.step_across)
            row[i] = (tsr_samples){vf_min(depth, walk.nearest), id};
    }
}

void tsr_tile_expand(tsr_tile *tile, uint64_t blocks) {
    blocks &= ~tile->expanded_blocks;
    tile->expanded_blocks |= blocks;
    for (int pass = 0; pass < tile->pass_count; pass++) {
        FOR_EACH_BIT (block, blocks) {
            if (tile->samples_across == 4)
                expand_block(tile, (int)block, pass, 4);
            else
                expand_block(tile, (int)block, pass, 1);
        }
    }
}

/* The span must lie in expanded blocks. */
TSR_INLINE bool samples_hide(const tsr_tile *tile, tsr_span span, float depth) {
    const int across = tile->samples_across;
    for (int pass = 0; pass < tile->pass_count; pass++) {
        for (int y = span.y0 & -STAMP_HEIGHT; y <= span.y1; y += STAMP_HEIGHT) {
            const tsr_samples *samples = tile->samples + sample_index(pass, span.x0, y, across);
            const tsr_samples *last = tile->samples + sample_index(pass, span.x1, y, across);
            vf farthest = last->depth;
            for (; samples < last; samples++)
                farthest = vf_min(farthest, samples->depth);
            if (vi_any(farthest <= depth)) return false;
        }
    }
    return true;
}

bool tsr_tile_hides(tsr_tile *tile, tsr_span span, float depth) {
    uint64_t hiding = 0;
    TSR_UNROLL
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        hiding |= (uint64_t)vi_signs(*(vf *)(tile->block_farthest + block) > depth) << block;
    const uint64_t unknown = blocks_between(span) & ~hiding;
    if (unknown & ~tile->expanded_blocks) return false;
    FOR_EACH_BIT (block, unknown) {
        const int x = block_x((int)block), y = block_y((int)block), last = TSR_BLOCK_SIZE - 1;
        const tsr_span part = {TSR_MAX(span.x0, x), TSR_MAX(span.y0, y), TSR_MIN(span.x1, x + last),
                               TSR_MIN(span.y1, y + last)};
        if (!samples_hide(tile, part, depth)) return false;
        /* Later questions are mostly about farther things, and this answers them. */
        if (part.x1 - part.x0 == last && part.y1 - part.y0 == last) tile->block_farthest[block] = depth;
    }
    return true;
}

bool tsr_tile_add_slab(tsr_tile *tile, int stamp) {
    if (!push_slab(tile, stamp)) return false;
    tsr_samples *samples = slab_samples(tile, tile->farthest_slab[stamp]);
    for (int i = 0; i < tile->sample_count; i++)
        samples[i] = (tsr_samples){vf_splat(-INFINITY), vi_splat(NO_TRIANGLE)};
    return true;
}

void tsr_tile_release(tsr_tile *tile) {
    tsr_free(tile->draws.items);
    tsr_free(tile->triangles.items);
    tsr_free(tile->slab_samples.items);
    tsr_free(tile->slab_in_front.items);
    tsr_free(tile->sorting_room.items);
    tsr_free(tile->scene_order.items);
}
