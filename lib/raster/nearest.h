/* Kernel. The nearest sample of each pixel of a stamp. */
#ifndef TSR_RASTER_NEAREST_H
#define TSR_RASTER_NEAREST_H

#include "raster/tile.h"

TSR_INLINE void keep_nearest(tsr_samples *nearest, tsr_stamp_samples stamp, int count, vi lanes) {
    vi depths[TSR_MAX_SAMPLES], ids[TSR_MAX_SAMPLES];
    load_by_sample(stamp, count, true, depths);
    load_by_sample(stamp, count, false, ids);
    for (int s = 0; s < count; s++)
        *nearest = select_samples(lanes & ((vf)depths[s] > nearest->depth),
                                  (tsr_samples){(vf)depths[s], ids[s]}, *nearest);
}

/* The stamp's block must be expanded. Blended surfaces count in the lanes of `with_layers`. */
TSR_INLINE tsr_samples nearest_of_stamp(const tsr_tile *tile, int stamp, vi with_layers) {
    tsr_samples nearest = {vf_splat(-INFINITY), vi_splat(NO_TRIANGLE)};
    int32_t slab = tile->slab_in_front.count ? tile->farthest_slab[stamp] : TSR_NONE;
    while (slab != TSR_NONE && tile->slab_in_front.items[slab] != TSR_NONE)
        slab = tile->slab_in_front.items[slab];
    if (slab != TSR_NONE) keep_nearest(&nearest, layer_samples(tile, slab), tile->sample_count, with_layers);
    keep_nearest(&nearest, solid_samples(tile, stamp, tile->samples_across), tile->sample_count,
                 vi_splat(-1));
    return nearest;
}

#endif
