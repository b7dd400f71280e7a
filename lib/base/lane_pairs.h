/* Part of the lane layer: halving and doubling a row of floats. */
#ifndef TSR_BASE_LANE_PAIRS_H
#define TSR_BASE_LANE_PAIRS_H

#include "base/lanes.h"

#if LANES == 16
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define LANES_IN_TURN 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#elif LANES == 8
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define LANES_IN_TURN 0, 8, 1, 9, 2, 10, 3, 11
#else
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#define LANES_IN_TURN 0, 4, 1, 5
#endif

#ifdef __clang__
#define LANE_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANE_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vi){__VA_ARGS__})
#endif

/* Of the run that is a and then b. */
TSR_INLINE vf vf_evens(vf a, vf b) {
    return LANE_SHUFFLE(a, b, EVEN_LANES);
}
TSR_INLINE vf vf_odds(vf a, vf b) {
    return LANE_SHUFFLE(a, b, ODD_LANES);
}
TSR_INLINE vf vf_pair_sums(vf a, vf b) {
    return vf_evens(a, b) + vf_odds(a, b);
}

/* The next LANES / 2 floats of a row at twice the resolution, mixed linearly. Reads from row[-1] to
 * row[LANES]. */
TSR_INLINE vf vf_load_doubled(const float *row) {
    const vf own = vf_load(row) * 0.75f;
    return LANE_SHUFFLE(own + vf_load(row - 1) * 0.25f, own + vf_load(row + 1) * 0.25f, LANES_IN_TURN);
}

#endif
