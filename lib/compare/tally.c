#include "compare/tally.h"

#include "compare/channels.h"

typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

/* A square fills 32 bits, so its halves are summed apart. A lane then gains less than 2^18 a step,
 * and a row of 2^14 pixels has at most 2^12 steps. */
typedef struct lane_tally {
    vi changed, differing, largest;
    vu low_squares, high_squares;
} lane_tally;

typedef struct run {
    const uint8_t *a, *b;
    uint8_t *states, *differences;
} run;

TSR_INLINE void store_bytes(uint8_t *to, vi x) {
    const lane_bytes bytes = __builtin_convertvector(x, lane_bytes);
    memcpy(to, &bytes, sizeof bytes);
}

TSR_INLINE void tally_lanes(run at, bool is_deep, int tolerated, lane_tally *sums) {
    vi a[4], b[4], largest = {0};
    load_channels(at.a, is_deep, a);
    load_channels(at.b, is_deep, b);
    const vi state = vi_load_bytes(at.states), counts = state < TSR_PIXEL_ANTIALIASED;
    const vi color_counts = counts & (a[ALPHA] != 0) & (b[ALPHA] != 0);
    TSR_UNROLL
    for (int c = 0; c < 4; c++) {
        const vi difference = vi_max(a[c] - b[c], b[c] - a[c]) & (c == ALPHA ? counts : color_counts);
        const vu square = (vu)difference * (vu)difference;
        sums->low_squares += is_deep ? square & 0xffff : square;
        if (is_deep) sums->high_squares += square >> 16;
        largest = vi_max(largest, difference);
    }
    if (is_deep) largest = (largest + (DEEP_PER_CODE - 1)) / DEEP_PER_CODE;
    const vi changed = largest > 0, differs = largest > tolerated;
    sums->changed -= changed;
    sums->differing -= differs;
    sums->largest = vi_max(sums->largest, largest);
    const vi verdict = vi_select(differs, vi_splat(TSR_PIXEL_DIFFERENT), changed & TSR_PIXEL_TOLERATED);
    store_bytes(at.states, vi_select(counts, verdict, state));
    store_bytes(at.differences, largest);
}

/* Fewer than LANES pixels, padded with transparent ones. */
static void tally_tail(run at, size_t count, bool is_deep, int tolerated, lane_tally *sums) {
    uint8_t a[LANES * DEEP_PIXEL_SIZE] = {0}, b[sizeof a] = {0}, states[LANES] = {0}, differences[LANES];
    const size_t size = count * (is_deep ? DEEP_PIXEL_SIZE : 4);
    memcpy(a, at.a, size);
    memcpy(b, at.b, size);
    memcpy(states, at.states, count);
    tally_lanes((run){a, b, states, differences}, is_deep, tolerated, sums);
    memcpy(at.states, states, count);
    memcpy(at.differences, differences, count);
}

TSR_INLINE lane_tally tally_run(run at, int count, bool is_deep, int tolerated) {
    const size_t step = (size_t)LANES * (is_deep ? DEEP_PIXEL_SIZE : 4);
    lane_tally sums = {0};
    for (; count >= LANES; count -= LANES) {
        tally_lanes(at, is_deep, tolerated, &sums);
        at = (run){at.a + step, at.b + step, at.states + LANES, at.differences + LANES};
    }
    if (count) tally_tail(at, (size_t)count, is_deep, tolerated, &sums);
    return sums;
}

tsr_tally tsr_tally_row(const tsr_pair *pair, int y, int count, int tolerated, const tsr_pixel_map *map) {
    const size_t first = (size_t)y * (size_t)map->width;
    const run row = {tsr_pair_row(pair, 0, y), tsr_pair_row(pair, 1, y), map->states + first,
                     map->differences + first};
    const lane_tally sums =
        pair->deep[0] ? tally_run(row, count, true, tolerated) : tally_run(row, count, false, tolerated);
    tsr_tally tally = {0};
    for (int lane = 0; lane < LANES; lane++) {
        tally.differing += (size_t)sums.differing[lane];
        tally.tolerated += (size_t)(sums.changed[lane] - sums.differing[lane]);
        tally.squared_error += sums.low_squares[lane] + ((uint64_t)sums.high_squares[lane] << 16);
        if (sums.largest[lane] > tally.largest) tally.largest = sums.largest[lane];
    }
    return tally;
}
