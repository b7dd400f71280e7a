#include "raster/drawing.h"

#include "base/maths.h"

#include <float.h>

/* Vulkan's standard sample locations in sixteenths of a pixel. Those for n samples start at n - 1. */
static const uint8_t SAMPLE_POSITIONS[2 * TSR_MAX_SAMPLES - 1][2] = {
    {8, 8},  {12, 12}, {4, 4},   {6, 2},  {14, 6}, {2, 10}, {10, 14}, {9, 5},   {7, 11}, {13, 9},  {5, 3},
    {3, 13}, {1, 7},   {11, 15}, {15, 1}, {9, 9},  {7, 5},  {5, 10},  {12, 7},  {3, 6},  {10, 13}, {13, 11},
    {11, 3}, {6, 14},  {8, 1},   {4, 2},  {2, 12}, {0, 8},  {15, 4},  {14, 15}, {1, 0},
};

static void set_sample_pattern(tsr_tile *tile, int count) {
    tile->sample_count = count;
    tile->first_sample_offset = TSR_SUBPIXELS;
    for (int i = 0; i < count; i++) {
        tile->sample_x[i] = SAMPLE_POSITIONS[count - 1 + i][0];
        tile->sample_y[i] = SAMPLE_POSITIONS[count - 1 + i][1];
        tile->first_sample_offset =
            TSR_MIN(tile->sample_x[i] * TSR_SUBPIXELS / 16, tile->first_sample_offset);
    }
    /* Each pattern has one sample in each of `count` evenly spaced columns, and rows. */
    tile->last_sample_offset = tile->first_sample_offset + TSR_SUBPIXELS - TSR_SUBPIXELS / count;
}

void tsr_tile_begin(tsr_tile *tile, const tsr_raster_job *job, tsr_rect rect) {
    tile->job = job;
    tile->rect = rect;
    if (tile->sample_count != job->samples) set_sample_pattern(tile, job->samples);
    tile->empty_depth = TSR_MAX(tsr_depth_at_distance(job->view.orthographic, job->view.far), -FLT_MAX);
    tile->draws.count = tile->triangles.count = tile->slab_in_front.count = tile->slab_samples.count = 0;
    tile->out_of_memory = !TSR_LIST_PUSH(&tile->triangles, (tsr_tile_triangle){0});
    tile->expanded_blocks = tile->stale_blocks = 0;
    memset(tile->block_ids, NO_TRIANGLE, sizeof tile->block_ids);
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        *(vf *)(tile->block_nearest + block) = *(vf *)(tile->block_farthest + block) =
            vf_splat(tile->empty_depth);
}

static void expand_empty(tsr_tile *tile, int block) {
    const int count = tile->sample_count;
    const tsr_samples empty = {vf_splat(tile->empty_depth), vi_splat(NO_TRIANGLE)};
    for (int i = 0; i < BLOCK_STAMPS; i += 2) {
        tsr_samples *pair = tile->samples + block_stamp(block, i) * count;
        for (int sample = 0; sample < count; sample++)
            pair[sample] = pair[count + sample] = empty;
    }
}

static void expand_plane(tsr_tile *tile, int block) {
    const int count = tile->sample_count;
    const tsr_depth_plane plane = tile->block_planes[block];
    const vi id = vi_splat((int32_t)tile->block_ids[block]);
    _Alignas(vf) float offsets[TSR_MAX_SAMPLES];
    depth_sample_offsets(tile, &plane, count, offsets);
    TSR_UNROLL
    for (int i = 0; i < BLOCK_STAMPS; i++) {
        const int stamp = block_stamp(block, i);
        const vf at_centers = depth_at_centers(&plane, stamp_x(stamp), stamp_y(stamp));
        for (int sample = 0; sample < count; sample++)
            tile->samples[stamp * count + sample] =
                (tsr_samples){depth_at_sample(&plane, at_centers, offsets[sample]), id};
    }
}

void tsr_tile_expand(tsr_tile *tile, uint64_t blocks) {
    blocks &= ~tile->expanded_blocks;
    tile->expanded_blocks |= blocks;
    while (blocks) {
        const int block = take_lowest_bit(&blocks);
        if (tile->block_ids[block] == NO_TRIANGLE)
            expand_empty(tile, block);
        else
            expand_plane(tile, block);
    }
}

static float find_farthest(const tsr_tile *tile, int block) {
    const int count = tile->sample_count;
    vf left = vf_splat(INFINITY), right = left;
    for (int i = 0; i < BLOCK_STAMPS; i += 2) {
        const tsr_samples *pair = tile->samples + block_stamp(block, i) * count;
        for (int sample = 0; sample < count; sample++) {
            left = vf_min(left, pair[sample].depth);
            right = vf_min(right, pair[count + sample].depth);
        }
    }
    return vf_least(vf_min(left, right));
}

bool tsr_tile_hides(tsr_tile *tile, uint64_t blocks, float depth) {
    uint64_t hiding = 0;
    TSR_UNROLL
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        hiding |= (uint64_t)vi_signs(*(vf *)(tile->block_farthest + block) > depth) << block;
    blocks &= ~hiding;
    if (blocks & ~tile->stale_blocks) return false;
    while (blocks) {
        const int block = take_lowest_bit(&blocks);
        tile->block_farthest[block] = find_farthest(tile, block);
        tile->stale_blocks &= ~((uint64_t)1 << block);
        if (!(tile->block_farthest[block] > depth)) return false;
    }
    return true;
}

void tsr_tile_release(tsr_tile *tile) {
    tsr_free((void *)tile->draws.items);
    tsr_free(tile->triangles.items);
    tsr_free(tile->slab_samples.items);
    tsr_free(tile->slab_in_front.items);
}
