/* Finds the fragments of one layer: each distinct triangle among a pixel's samples is one. */
#include "shade/shader.h"

static void add_whole(tsr_shader *shader, int stamp, uint32_t id) {
    shader->whole.ids[shader->whole.count] = (int32_t)id;
    shader->whole.places[shader->whole.count] = stamp * LANES;
    shader->whole.count += id != NO_TRIANGLE;
}

TSR_INLINE void collect_samples(tsr_shader *shader, int stamp, tsr_stamp_samples samples, int sample_count) {
    const int32_t first_id = samples.first->id[0];
    const int across = sample_count < 4 ? 1 : 4;
    vi same = vi_splat(-1);
    TSR_UNROLL
    for (int s = 0; s < sample_count; s++)
        same &=
            samples.first[(size_t)(s / across) * samples.pass_stride + (size_t)(s % across)].id == first_id;
    if (vi_all(same)) {
        add_whole(shader, stamp, (uint32_t)first_id);
        return;
    }
    vi *by_sample = shader->mixed_ids + shader->mixed_count * sample_count;
    load_by_sample(samples, sample_count, false, by_sample);
    int32_t *ids = shader->loose.ids, *places = shader->loose.places;
    int count = shader->loose.count;
    uint32_t first_samples = 0;
    TSR_UNROLL
    for (int s = 0; s < sample_count; s++) {
        vi seen = by_sample[s] == NO_TRIANGLE;
        for (int earlier = 0; earlier < s; earlier++)
            seen |= by_sample[s] == by_sample[earlier];
        const unsigned starting = vi_signs(~seen);
        vi_compress(ids + count, starting, by_sample[s]);
        vi_compress(places + count, starting, vi_lane_numbers() + (stamp * LANES + (s << PLACE_BITS)));
        count += __builtin_popcount(starting);
        first_samples |= (uint32_t)(starting != 0) << s;
    }
    shader->loose.count = count;
    shader->mixed[shader->mixed_count++] = (tsr_mixed_stamp){by_sample, stamp, first_samples};
}

static void collect_stamp(tsr_shader *shader, int stamp, tsr_stamp_samples samples, int sample_count) {
    if (sample_count == 4)
        collect_samples(shader, stamp, samples, 4);
    else if (sample_count == 1)
        collect_samples(shader, stamp, samples, 1);
    else
        collect_samples(shader, stamp, samples, sample_count);
}

bool tsr_shade_solids(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    memset(colors->states, STAMP_EMPTY, sizeof colors->states);
    const int sample_count = tile->sample_count;
    for (uint64_t blocks = blocks_in_use(tile); blocks;) {
        const int block = take_lowest_bit(&blocks);
        if (tile->expanded_blocks >> block & 1) {
            for (int i = 0; i < BLOCK_STAMPS; i++)
                collect_stamp(shader, block_stamp(block, i),
                              solid_samples(tile, block_stamp(block, i), tile->samples_across), sample_count);
        } else if (tile->block_ids[block] != NO_TRIANGLE) {
            TSR_UNROLL
            for (int i = 0; i < BLOCK_STAMPS; i++)
                add_whole(shader, block_stamp(block, i), tile->block_ids[block]);
        }
    }
    if (!tsr_shade_fragments(shader, tile, colors)) return false;
    tsr_spread_mixed(shader, sample_count, false, colors);
    return true;
}

bool tsr_shade_layers(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    if (!tile->slab_in_front.count) return true;
    struct {
        int32_t stamp, slab;
    } pending[TILE_STAMPS];
    int count = 0;
    for (int i = 0; i < TILE_STAMPS; i++) {
        pending[count].stamp = block_stamp(i / BLOCK_STAMPS, i % BLOCK_STAMPS);
        pending[count].slab = tile->farthest_slab[pending[count].stamp];
        count += pending[count].slab != TSR_NONE;
    }
    while (count) {
        int remaining = 0;
        for (int i = 0; i < count; i++) {
            collect_stamp(shader, pending[i].stamp, layer_samples(tile, pending[i].slab), tile->sample_count);
            pending[remaining].stamp = pending[i].stamp;
            pending[remaining].slab = tile->slab_in_front.items[pending[i].slab];
            remaining += pending[remaining].slab != TSR_NONE;
        }
        if (!tsr_shade_fragments(shader, tile, colors)) return false;
        tsr_spread_mixed(shader, tile->sample_count, true, colors);
        count = remaining;
    }
    return true;
}
