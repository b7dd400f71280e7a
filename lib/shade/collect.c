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
    TSR_UNROLL
    for (int s = 0; s < sample_count; s++) {
        vi seen = by_sample[s] == NO_TRIANGLE;
        for (int earlier = 0; earlier < s; earlier++)
            seen |= by_sample[s] == by_sample[earlier];
        const unsigned starting = vi_signs(~seen);
        vi_compress(ids + count, starting, by_sample[s]);
        vi_compress(places + count, starting, vi_lane_numbers() + (stamp * LANES + (s << PLACE_BITS)));
        count += __builtin_popcount(starting);
    }
    shader->loose.count = count;
    shader->mixed[shader->mixed_count++] = stamp;
}

/* Blocks go in Z order, so that a batch is compact. */
static int nth_block(int n) {
    static const uint8_t QUARTERS[4] = {0, 1, BLOCKS_ACROSS, BLOCKS_ACROSS + 1};
    return QUARTERS[n % 4] + 2 * QUARTERS[n / 4 % 4] + 4 * QUARTERS[n / 16];
}

TSR_INLINE void collect_solids(tsr_shader *shader, const tsr_tile *tile, int sample_count) {
    const uint64_t in_use = blocks_in_use(tile);
    for (int n = 0; n < TILE_BLOCKS; n++) {
        const int block = nth_block(n), count = shader->whole.count;
        if (!(in_use >> block & 1)) continue;
        if (tile->expanded_blocks >> block & 1) {
            for (int i = 0; i < BLOCK_STAMPS; i++) {
                const int stamp = block_stamp(block, i);
                collect_samples(shader, stamp, solid_samples(tile, stamp, sample_count < 4 ? 1 : 4),
                                sample_count);
            }
        } else if (tile->block_ids[block] != NO_TRIANGLE) {
            for (int i = 0; i < BLOCK_STAMPS; i += LANES) {
                const vi number = vi_lane_numbers() + i;
                vi_store(shader->whole.ids + count + i, vi_splat((int32_t)tile->block_ids[block]));
                vi_store(shader->whole.places + count + i,
                         (block_stamp(block, 0) + (number >> 1) * STAMPS_ACROSS + (number & 1)) * LANES);
            }
            shader->whole.count += BLOCK_STAMPS;
        }
    }
}

bool tsr_shade_solids(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    memset(colors->states, STAMP_EMPTY, sizeof colors->states);
    if (!tile->draws.count) return true;
    if (!tsr_group_draws(shader, tile, false)) return false;
    WITH_SAMPLE_COUNT(tile->sample_count, collect_solids, shader, tile);
    tsr_shade_fragments(shader, tile, colors);
    tsr_spread_mixed(shader, tile->sample_count, false, colors);
    return true;
}

typedef struct pending_layers {
    int count;
    struct {
        int32_t stamp, slab;
    } items[TILE_STAMPS];
} pending_layers;

/* Takes the farthest layer that each stamp still has. */
TSR_INLINE void collect_layer(tsr_shader *shader, const tsr_tile *tile, pending_layers *pending,
                              int sample_count) {
    int remaining = 0;
    for (int i = 0; i < pending->count; i++) {
        const int32_t stamp = pending->items[i].stamp, slab = pending->items[i].slab,
                      next = tile->slab_in_front.items[slab];
        collect_samples(shader, stamp, layer_samples(tile, slab), sample_count);
        pending->items[remaining].stamp = stamp;
        pending->items[remaining].slab = next;
        remaining += next != TSR_NONE;
    }
    pending->count = remaining;
}

bool tsr_shade_layers(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    if (!tile->slab_in_front.count) return true;
    if (!tsr_group_draws(shader, tile, true)) return false;
    pending_layers pending;
    int count = 0;
    for (int n = 0; n < TILE_BLOCKS; n++) {
        const int block = nth_block(n);
        TSR_UNROLL
        for (int i = 0; i < BLOCK_STAMPS; i++) {
            pending.items[count].stamp = block_stamp(block, i);
            pending.items[count].slab = tile->farthest_slab[block_stamp(block, i)];
            count += pending.items[count].slab != TSR_NONE;
        }
    }
    for (pending.count = count; pending.count;) {
        WITH_SAMPLE_COUNT(tile->sample_count, collect_layer, shader, tile, &pending);
        tsr_shade_fragments(shader, tile, colors);
        tsr_spread_mixed(shader, tile->sample_count, true, colors);
    }
    return true;
}
