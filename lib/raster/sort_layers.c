/* Sorts every lane of a stamp's layers at once, by Batcher's merge exchange (Knuth, "The Art of Computer
 * Programming", 5.2.2, algorithm M). */
#include "raster/layers.h"

TSR_INLINE void put_in_order(const tsr_tile *tile, tsr_samples *back, tsr_samples *front) {
    const tsr_samples a = *back, b = *front;
    vi swaps = a.depth > b.depth;
    const uint64_t tied = vi_signs((a.depth == b.depth) & (a.id != NO_TRIANGLE));
    if (__builtin_expect(tied != 0, 0)) {
        int32_t earlier = 0;
        FOR_EACH_BIT (lane, tied)
            earlier |= is_earlier(tile, (uint32_t)back->id[lane], (uint32_t)front->id[lane]) << lane;
        swaps |= (earlier >> vi_lane_numbers() & 1) != 0;
    }
    *back = select_samples(swaps, b, a);
    *front = select_samples(swaps, a, b);
}

/* From back to front. There are at least two. */
static void sort_lanes(const tsr_tile *tile, tsr_samples *layers, uint32_t count) {
    const uint32_t top = 0x80000000u >> __builtin_clz(count - 1);
    for (uint32_t bit = top; bit; bit /= 2)
        for (uint32_t span = top, first = 0, gap = bit; gap; gap = span - bit, span /= 2, first = bit)
            for (uint32_t run = first; run + gap < count; run += 2 * bit)
                for (uint32_t i = run; i < run + bit && i + gap < count; i++)
                    put_in_order(tile, layers + i, layers + i + gap);
}

/* Slabs lie far apart, so they are sorted in a copy. */
static bool sort_stamp(tsr_tile *tile, int stamp) {
    const int32_t farthest = tile->farthest_slab[stamp], *in_front = tile->slab_in_front.items;
    const size_t vectors = (size_t)tile->sample_count;
    size_t count = 0;
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab])
        count++;
    if (!TSR_LIST_RESERVE(&tile->sorting_room, vectors * count)) return false;
    tsr_samples *room = tile->sorting_room.items, *layer = room;
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab], layer++)
        for (size_t i = 0; i < vectors; i++)
            layer[i * count] = slab_samples(tile, slab)[i];
    for (size_t i = 0; i < vectors; i++)
        sort_lanes(tile, room + i * count, (uint32_t)count);
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab], room++)
        for (size_t i = 0; i < vectors; i++)
            slab_samples(tile, slab)[i] = room[i * count];
    return true;
}

void tsr_tile_sort_layers(tsr_tile *tile) {
    for (int stamp = 0; stamp < TILE_STAMPS; stamp++)
        if (tile->is_jumbled[stamp] && !sort_stamp(tile, stamp)) tile->out_of_memory = true;
}
