/* Items are sorted along a Morton curve and cut where their codes first differ, as in Lauterbach et
 * al. 2009, "Fast BVH Construction on GPUs". */
#include "geometry/bvh.h"

#include "base/maths.h"

#include <string.h>

enum { AXIS_BITS = 10, CELLS = 1 << AXIS_BITS, FEW_ITEMS = 48, MANY_ITEMS = 1 << 16, PARTS = 16 };

typedef struct keyed_item {
    uint32_t code, item;
} keyed_item;

typedef struct item_range {
    uint32_t first, end;
} item_range;

typedef struct builder {
    tsr_bvh *bvh;
    const float (*centers)[3];
    keyed_item *sorted, *spare;
    uint32_t leaf_size;
} builder;

static uint32_t spread_bits(uint32_t value) {
    value = (value | value << 16) & 0x030000ff;
    value = (value | value << 8) & 0x0300f00f;
    value = (value | value << 4) & 0x030c30c3;
    return (value | value << 2) & 0x09249249;
}

static tsr_bounds bounds_of(const builder *b, item_range range) {
    tsr_bounds bounds = tsr_bounds_empty();
    for (uint32_t i = range.first; i < range.end; i++)
        tsr_bounds_add(&bounds, b->centers[b->sorted[i].item]);
    return bounds;
}

/* Writes the range's items to `spare`, coded on a grid of cubes that just holds `bounds`. */
static void assign_codes(const builder *b, item_range range, tsr_bounds bounds) {
    double side = 0;
    for (int axis = 0; axis < 3; axis++)
        side = TSR_MAX((double)bounds.max[axis] - bounds.min[axis], side);
    const double cells_per_unit = side > 0 ? (CELLS - 0.5) / side : 0;
    for (uint32_t i = range.first; i < range.end; i++) {
        keyed_item keyed = {0, b->sorted[i].item};
        for (int axis = 0; axis < 3; axis++) {
            const double offset = (double)b->centers[keyed.item][axis] - bounds.min[axis];
            keyed.code |= spread_bits((uint32_t)(offset * cells_per_unit)) << axis;
        }
        b->spare[i] = keyed;
    }
}

static void count_digits(const keyed_item *from, item_range range, int shift, uint32_t counts[CELLS]) {
    memset(counts, 0, CELLS * sizeof *counts);
    for (uint32_t i = range.first; i < range.end; i++)
        counts[from[i].code >> shift & (CELLS - 1)]++;
}

/* Turns each part's counts into the places where its items of each digit start. */
static void find_starts(uint32_t (*counts)[CELLS], int parts, uint32_t next) {
    for (int digit = 0; digit < CELLS; digit++) {
        for (int part = 0; part < parts; part++) {
            const uint32_t count = counts[part][digit];
            counts[part][digit] = next;
            next += count;
        }
    }
}

/* Leaves each start at the end of its items. */
static void deal(const keyed_item *from, keyed_item *to, item_range range, int shift,
                 uint32_t starts[CELLS]) {
    for (uint32_t i = range.first; i < range.end; i++)
        to[starts[from[i].code >> shift & (CELLS - 1)]++] = from[i];
}

static void sort_by_digit(const keyed_item *from, keyed_item *to, item_range range, int shift) {
    uint32_t starts[CELLS];
    count_digits(from, range, shift, starts);
    find_starts(&starts, 1, range.first);
    deal(from, to, range, shift, starts);
}

static void sort_by_insertion(const keyed_item *from, keyed_item *to, item_range range) {
    for (uint32_t i = range.first; i < range.end; i++) {
        uint32_t place = i;
        for (; place > range.first && to[place - 1].code > from[i].code; place--)
            to[place] = to[place - 1];
        to[place] = from[i];
    }
}

static item_range part_of(item_range range, int part) {
    const uint64_t count = range.end - range.first;
    return (item_range){range.first + (uint32_t)(count * part / PARTS),
                        range.first + (uint32_t)(count * (part + 1) / PARTS)};
}

/* The highest digit goes first, which leaves runs that fit a cache. Each task writes only to its own part
 * or run. Kept out of line, so that the counts are not in every frame of the recursion. */
__attribute__((noinline)) static void sort_in_tasks(const builder *b, item_range range) {
    tsr_bounds of_parts[PARTS], bounds = tsr_bounds_empty();
    uint32_t starts[PARTS][CELLS];
#pragma omp taskloop grainsize(1) shared(of_parts)
    for (int part = 0; part < PARTS; part++)
        of_parts[part] = bounds_of(b, part_of(range, part));
    for (int part = 0; part < PARTS; part++) {
        tsr_bounds_add(&bounds, of_parts[part].min);
        tsr_bounds_add(&bounds, of_parts[part].max);
    }
#pragma omp taskloop grainsize(1) shared(starts)
    for (int part = 0; part < PARTS; part++) {
        assign_codes(b, part_of(range, part), bounds);
        count_digits(b->spare, part_of(range, part), 2 * AXIS_BITS, starts[part]);
    }
    find_starts(starts, PARTS, range.first);
#pragma omp taskloop grainsize(1) shared(starts)
    for (int part = 0; part < PARTS; part++)
        deal(b->spare, b->sorted, part_of(range, part), 2 * AXIS_BITS, starts[part]);
    const uint32_t *ends = starts[PARTS - 1];
#pragma omp taskloop num_tasks(2 * PARTS)
    for (int digit = 0; digit < CELLS; digit++) {
        const item_range run = {digit ? ends[digit - 1] : range.first, ends[digit]};
        if (run.end - run.first < 2) continue;
        sort_by_digit(b->sorted, b->spare, run, 0);
        sort_by_digit(b->spare, b->sorted, run, AXIS_BITS);
    }
}

static void sort_range(const builder *b, item_range range) {
    if (range.end - range.first >= MANY_ITEMS) {
        sort_in_tasks(b, range);
        return;
    }
    assign_codes(b, range, bounds_of(b, range));
    if (range.end - range.first <= FEW_ITEMS) {
        sort_by_insertion(b->spare, b->sorted, range);
        return;
    }
    sort_by_digit(b->spare, b->sorted, range, 0);
    sort_by_digit(b->sorted, b->spare, range, AXIS_BITS);
    sort_by_digit(b->spare, b->sorted, range, 2 * AXIS_BITS);
}

/* Where to cut a range of two items or more. */
static uint32_t find_cut(const builder *b, item_range range) {
    const keyed_item *sorted = b->sorted;
    /* A crowd in one cell, as beside a distant outlier, gets a finer grid of its own. */
    if (sorted[range.first].code == sorted[range.end - 1].code) sort_range(b, range);
    const uint32_t difference = sorted[range.first].code ^ sorted[range.end - 1].code;
    if (!difference) return range.first + (range.end - range.first) / 2;
    const uint32_t bit = 0x80000000u >> __builtin_clz(difference);
    uint32_t clear = range.first, set = range.end - 1;
    while (set - clear > 1) {
        const uint32_t middle = clear + (set - clear) / 2;
        *(sorted[middle].code & bit ? &set : &clear) = middle;
    }
    return set;
}

/* Cuts the largest part until there are enough or all are leaves. Part i is cuts[i] to cuts[i + 1]. */
static int divide(const builder *b, item_range range, uint32_t cuts[TSR_BVH_WIDTH + 1]) {
    cuts[0] = range.first;
    cuts[1] = range.end;
    int count = 1;
    for (; count < TSR_BVH_WIDTH; count++) {
        int largest = 0;
        for (int i = 1; i < count; i++)
            if (cuts[i + 1] - cuts[i] > cuts[largest + 1] - cuts[largest]) largest = i;
        const item_range part = {cuts[largest], cuts[largest + 1]};
        if (part.end - part.first <= b->leaf_size) break;
        memmove(cuts + largest + 2, cuts + largest + 1, (size_t)(count - largest) * sizeof *cuts);
        cuts[largest + 1] = find_cut(b, part);
    }
    return count;
}

static bool add_node(const builder *b, item_range range) {
    tsr_bvh *bvh = b->bvh;
    uint32_t cuts[TSR_BVH_WIDTH + 1];
    const int count = divide(b, range, cuts);
    const size_t node = bvh->nodes.count;
    if (!TSR_LIST_PUSH(&bvh->nodes, (tsr_bvh_node){.child_count = count})) return false;
    for (int i = 0; i < count; i++) {
        const bool is_leaf = cuts[i + 1] - cuts[i] <= b->leaf_size;
        bvh->nodes.items[node].child[i] =
            is_leaf ? TSR_BVH_LEAF | (uint32_t)bvh->leaf_starts.count : (uint32_t)bvh->nodes.count;
        if (is_leaf ? !TSR_LIST_PUSH(&bvh->leaf_starts, cuts[i])
                    : !add_node(b, (item_range){cuts[i], cuts[i + 1]}))
            return false;
    }
    return true;
}

bool tsr_bvh_build(tsr_bvh *bvh, const float (*centers)[3], uint32_t count, uint32_t leaf_size) {
    const builder b = {bvh, centers, tsr_alloc(count, sizeof(keyed_item)),
                       tsr_alloc(count, sizeof(keyed_item)), leaf_size};
    bool ok = b.sorted && b.spare;
#pragma omp taskloop grainsize(MANY_ITEMS)
    for (uint32_t i = 0; i < (ok ? count : 0); i++)
        b.sorted[i] = (keyed_item){0, i};
    ok = ok && add_node(&b, (item_range){0, count}) && TSR_LIST_PUSH(&bvh->leaf_starts, count);
    tsr_free(b.spare);
    bvh->items = ok ? tsr_alloc(count, sizeof *bvh->items) : NULL;
#pragma omp taskloop grainsize(MANY_ITEMS)
    for (uint32_t i = 0; i < (bvh->items ? count : 0); i++)
        bvh->items[i] = b.sorted[i].item;
    tsr_free(b.sorted);
    return bvh->items != NULL;
}

void tsr_bvh_fit(tsr_bvh *bvh, const tsr_bounds *leaf_bounds) {
    for (size_t n = bvh->nodes.count; n-- > 0;) {
        tsr_bvh_node *node = &bvh->nodes.items[n];
        node->bounds = tsr_bounds_empty();
        for (int i = 0; i < node->child_count; i++) {
            const uint32_t child = node->child[i];
            const tsr_bounds *bounds =
                child & TSR_BVH_LEAF ? &leaf_bounds[child & ~TSR_BVH_LEAF] : &bvh->nodes.items[child].bounds;
            tsr_bounds_add(&node->bounds, bounds->min);
            tsr_bounds_add(&node->bounds, bounds->max);
            for (int axis = 0; axis < 3; axis++) {
                const float low = 0.5f * bounds->min[axis], high = 0.5f * bounds->max[axis];
                node->center[axis][i] = low + high;
                node->extent[axis][i] = high - low + 0x1p-21f * (fabsf(low) + fabsf(high));
            }
        }
    }
}

void tsr_bvh_free(tsr_bvh *bvh) {
    tsr_free(bvh->nodes.items);
    tsr_free(bvh->items);
    tsr_free(bvh->leaf_starts.items);
    *bvh = (tsr_bvh){0};
}
