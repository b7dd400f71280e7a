/* Sorts every lane of a stamp's layers at once, by Batcher's merge exchange (Knuth, "The Art of Computer
 * Programming", 5.2.2, algorithm M). */
#include "raster/layers.h"

#include <stdlib.h>

static int by_scene_order(const void *left, const void *right, void *tile) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (is_earlier(tile, a, b)) return -1;
    return is_earlier(tile, b, a) ? 1 : (a > b) - (a < b);
}

/* Fills `scene_order`. While they are sorted, layers hold ranks, so that equal depths cost no look-up. */
static bool rank_triangles(tsr_tile *tile) {
    const size_t count = tile->triangles.count;
    if (!TSR_LIST_RESERVE(&tile->scene_order, 2 * count)) return false;
    uint32_t *ids = tile->scene_order.items, *ranks = ids + count;
    for (uint32_t id = 0; id < count; id++)
        ids[id] = id;
    qsort_r(ids + 1, count - 1, sizeof *ids, by_scene_order, tile);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[ids[rank]] = rank;
    return true;
}

TSR_INLINE tsr_samples renumbered(tsr_samples samples, const uint32_t *numbers) {
    vi ids = {0};
    TSR_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        ids[lane] = (int32_t)numbers[samples.id[lane]];
    return (tsr_samples){samples.depth, ids};
}

TSR_INLINE void put_in_order(tsr_samples *back, tsr_samples *front) {
    const tsr_samples a = *back, b = *front;
    const vi swaps = (a.depth > b.depth) | ((a.depth == b.depth) & (a.id < b.id));
    *back = select_samples(swaps, b, a);
    *front = select_samples(swaps, a, b);
}

/* From back to front. There are at least two. */
static void sort_lanes(tsr_samples *layers, uint32_t count) {
    const uint32_t top = 0x80000000u >> __builtin_clz(count - 1);
    for (uint32_t bit = top; bit; bit /= 2)
        for (uint32_t span = top, first = 0, gap = bit; gap; gap = span - bit, span /= 2, first = bit)
            for (uint32_t run = first; run + gap < count; run += 2 * bit)
                for (uint32_t i = run; i < run + bit && i + gap < count; i++)
                    put_in_order(layers + i, layers + i + gap);
}

/* Slabs lie far apart, so they are sorted in a copy. */
static bool sort_stamp(tsr_tile *tile, int stamp) {
    const int32_t farthest = tile->farthest_slab[stamp], *in_front = tile->slab_in_front.items;
    const uint32_t *ids = tile->scene_order.items, *ranks = ids + tile->triangles.count;
    const size_t vectors = (size_t)tile->sample_count;
    size_t count = 0;
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab])
        count++;
    if (!TSR_LIST_RESERVE(&tile->sorting_room, vectors * count)) return false;
    tsr_samples *room = tile->sorting_room.items, *layer = room;
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab], layer++)
        for (size_t i = 0; i < vectors; i++)
            layer[i * count] = renumbered(slab_samples(tile, slab)[i], ranks);
    for (size_t i = 0; i < vectors; i++)
        sort_lanes(room + i * count, (uint32_t)count);
    for (int32_t slab = farthest; slab != TSR_NONE; slab = in_front[slab], room++)
        for (size_t i = 0; i < vectors; i++)
            slab_samples(tile, slab)[i] = renumbered(room[i * count], ids);
    return true;
}

void tsr_tile_sort_layers(tsr_tile *tile) {
    if (!memchr(tile->is_jumbled, true, sizeof tile->is_jumbled)) return;
    bool ok = rank_triangles(tile);
    for (int stamp = 0; ok && stamp < TILE_STAMPS; stamp++)
        ok = !tile->is_jumbled[stamp] || sort_stamp(tile, stamp);
    tile->out_of_memory |= !ok;
}
