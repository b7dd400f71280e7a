/* Every sample's blended triangles, sorted by depth. Layer n of a stamp holds each sample's n-th
 * nearest, so a layer can be shaded just as the solid surfaces are. Triangles come roughly from
 * front to back, so an insertion from the far end seldom goes far. */
#include "raster/drawing.h"

static bool add_slab(tsr_tile *tile, int stamp) {
    const size_t first = tile->slab_samples.count, end = first + (size_t)tile->sample_count;
    if (!TSR_LIST_RESERVE(&tile->slab_samples, end) ||
        !TSR_LIST_PUSH(&tile->slab_in_front, tile->farthest_slab[stamp]))
        return false;
    for (size_t i = first; i < end; i++)
        tile->slab_samples.items[i] = (tsr_samples){vf_splat(-INFINITY), vi_splat(NO_TRIANGLE)};
    tile->slab_samples.count = end;
    tile->farthest_slab[stamp] = (int32_t)tile->slab_in_front.count - 1;
    return true;
}

static bool has_room(const tsr_tile *tile, int32_t slab, const vi *covered) {
    if (slab == TSR_NONE) return false;
    const tsr_samples *samples = slab_samples(tile, slab);
    vi taken = {0};
    for (int s = 0; s < tile->sample_count; s++)
        taken |= covered[s] & (samples[s].id != NO_TRIANGLE);
    return !vi_any(taken);
}

static void insert_sample(tsr_tile *tile, int32_t slab, int sample, vi unplaced, tsr_samples entry) {
    while (vi_any(unplaced)) {
        tsr_samples *here = slab_samples(tile, slab) + sample, incoming = entry;
        vi passes = {0};
        slab = tile->slab_in_front.items[slab];
        if (slab != TSR_NONE) {
            const tsr_samples next = slab_samples(tile, slab)[sample];
            const vi tied = unplaced & (entry.depth == next.depth);
            passes = unplaced & (entry.depth > next.depth);
            if (vi_any(tied)) passes |= tsr_keep_earlier(tile, (uint32_t)entry.id[0], next.id, tied);
            incoming = (tsr_samples){vf_select(passes, next.depth, entry.depth),
                                     vi_select(passes, next.id, entry.id)};
        }
        *here = (tsr_samples){vf_select(unplaced, incoming.depth, here->depth),
                              vi_select(unplaced, incoming.id, here->id)};
        unplaced = passes;
    }
}

void tsr_insert_layer(tsr_tile *tile, int stamp, uint32_t id, const vi *covered, const vf *depths) {
    if (!tile->slab_in_front.count)
        for (int i = 0; i < TILE_STAMPS; i++)
            tile->farthest_slab[i] = TSR_NONE;
    if (!has_room(tile, tile->farthest_slab[stamp], covered) && !add_slab(tile, stamp)) {
        tile->out_of_memory = true;
        return;
    }
    for (int s = 0; s < tile->sample_count; s++)
        insert_sample(tile, tile->farthest_slab[stamp], s, covered[s],
                      (tsr_samples){depths[s], vi_splat((int32_t)id)});
}
