/* Kernel. Every sample's blended triangles, sorted by depth; private to this folder. Layer n of a stamp
 * holds each sample's n-th nearest, so a layer can be shaded just as the solid surfaces are.
 * Triangles come roughly from front to back, so an insertion from the far end seldom goes far. Once one
 * does, the stamp is jumbled: it takes the rest as they come, near its far end even if that leaves holes,
 * and is sorted at the end. */
#ifndef TSR_RASTER_LAYERS_H
#define TSR_RASTER_LAYERS_H

#include "raster/drawing.h"

#include <float.h>

enum { LONGEST_INSERTION = 10 };

TSR_INLINE bool is_earlier(const tsr_tile *tile, uint32_t id, uint32_t other_id) {
    const tsr_tile_triangle own = tile->triangles.items[id], other = tile->triangles.items[other_id];
    const tsr_draw *own_draw = tile->draws.items[own.draw].draw,
                   *other_draw = tile->draws.items[other.draw].draw;
    return own_draw != other_draw ? own_draw < other_draw : own.primitive < other.primitive;
}

/* Of the `tied` lanes, those in which triangle `id` is earlier than the one in `others`. */
TSR_INLINE vi earlier_lanes(const tsr_tile *tile, uint32_t id, const vi *others, uint64_t tied) {
    int32_t earlier = 0;
    FOR_EACH_BIT (lane, tied) {
        const int32_t other_id = ((const int32_t *)others)[lane];
        if (other_id != NO_TRIANGLE) earlier |= is_earlier(tile, id, (uint32_t)other_id) << lane;
    }
    return (earlier >> vi_lane_numbers() & 1) != 0;
}

/* Gives a stamp one more layer at the far end, whose samples are not set. False when memory runs out. */
TSR_INLINE bool push_slab(tsr_tile *tile, int stamp) {
    const size_t end = tile->slab_samples.count + (size_t)tile->sample_count;
    if (!TSR_LIST_RESERVE(&tile->slab_samples, end) ||
        !TSR_LIST_PUSH(&tile->slab_in_front, tile->farthest_slab[stamp])) {
        tile->out_of_memory = true;
        return false;
    }
    tile->slab_samples.count = end;
    tile->farthest_slab[stamp] = (int32_t)tile->slab_in_front.count - 1;
    return true;
}

/* Sorts the `unplaced` lanes of `entry` into vector `index` of a stamp's layers. */
TSR_INLINE void insert_layer(tsr_tile *tile, int stamp, int index, vi unplaced, tsr_samples entry) {
    int32_t slab = tile->farthest_slab[stamp];
    if (slab == TSR_NONE || vi_any(unplaced & (slab_samples(tile, slab)[index].id != NO_TRIANGLE))) {
        if (!tsr_tile_add_slab(tile, stamp)) return;
        slab = tile->farthest_slab[stamp];
    }
    tsr_samples *here = slab_samples(tile, slab) + index;
    /* At the least depth, it passes only empty places. */
    const vf rank = tile->is_jumbled[stamp] ? vf_splat(-FLT_MAX) : entry.depth;
    for (int steps = 0; (slab = tile->slab_in_front.items[slab]) != TSR_NONE; steps++) {
        tsr_samples *next = slab_samples(tile, slab) + index;
        if (!vi_any(unplaced & (rank >= next->depth))) break;
        vi passes = unplaced & (rank > next->depth);
        const unsigned tied = vi_signs(unplaced & (rank == next->depth));
        if (tied) passes |= earlier_lanes(tile, (uint32_t)entry.id[0], &next->id, tied);
        *here = select_samples(unplaced, select_samples(passes, *next, entry), *here);
        here = next;
        unplaced = passes;
        if (steps < LONGEST_INSERTION) continue;
        tile->is_jumbled[stamp] = true;
        break;
    }
    *here = select_samples(unplaced, entry, *here);
}

/* The common case, for one pass of four samples: the triangle lies behind all of a stamp's layers, and finds
 * no gap in them. False if that is not so. */
TSR_INLINE bool append_layer(tsr_tile *tile, int stamp, const vf depths[4], const vi shows[4], vi id) {
    const int32_t farthest = tile->farthest_slab[stamp];
    if (farthest != TSR_NONE) {
        vi passes = {0};
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            passes |= shows[i] & (depths[i] >= tile->slab_samples.items[4 * (size_t)farthest + i].depth);
        if (vi_any(passes)) return false;
    }
    if (!push_slab(tile, stamp)) return true;
    tsr_samples *slab = tile->slab_samples.items + tile->slab_samples.count - 4;
    TSR_UNROLL
    for (int i = 0; i < 4; i++)
        slab[i] = (tsr_samples){vf_select(shows[i], depths[i], vf_splat(-INFINITY)), shows[i] & id};
    return true;
}

#endif
