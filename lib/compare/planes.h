/* Filling and filtering the planes of a metric's tile. For kernels. */
#ifndef TSR_COMPARE_PLANES_H
#define TSR_COMPARE_PLANES_H

#include "base/lanes.h"
#include "compare/metric_tile.h"

#define tsr_load_metric_tile TSR_KERNEL(tsr_load_metric_tile)
#define tsr_filter_plane TSR_KERNEL(tsr_filter_plane)
#define tsr_gaussian TSR_KERNEL(tsr_gaussian)

/* Fills in `colors` for the tile whose top left pixel is (left, top). */
void tsr_load_metric_tile(tsr_metric_tile *tile, const tsr_metric_source *source, int left, int top);

/* Filters a plane that has margins into one that has none. */
void tsr_filter_plane(tsr_metric_tile *tile, const float *plane, const tsr_filter *across,
                      const tsr_filter *down, float *filtered);

/* Weights that sum to 1, cut off at `radius` or where a float would lose them. Sets *sum, if not
 * NULL, to what they summed to with 1 at the centre. */
tsr_filter tsr_gaussian(double deviation, int radius, double *sum);

TSR_INLINE void store_floats(float *to, vf x) {
    memcpy(to, &x, sizeof x);
}

#endif
