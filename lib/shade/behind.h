/* Kernel. For what goes behind all of a tile's surfaces. */
#ifndef TSR_SHADE_BEHIND_H
#define TSR_SHADE_BEHIND_H

#include "shade/shader.h"

TSR_INLINE int stored_samples(const tsr_tile *tile, const tsr_tile_colors *colors, int stamp) {
    return colors->states[stamp] == STAMP_SPLIT ? tile->sample_count : 1;
}

TSR_INLINE bool is_covered(const tsr_tile *tile, const tsr_tile_colors *colors, int stamp) {
    if (colors->states[stamp] == STAMP_EMPTY) return false;
    vi covered = vi_splat(-1);
    for (int s = 0; s < stored_samples(tile, colors, stamp); s++)
        covered &= colors->samples[s][stamp].channel[3] == 1;
    return vi_all(covered);
}

/* Makes the stamp store its samples, and returns how many those are. */
TSR_INLINE int open_behind(const tsr_tile *tile, tsr_tile_colors *colors, int stamp) {
    if (colors->states[stamp] == STAMP_EMPTY) {
        colors->states[stamp] = STAMP_UNIFORM;
        colors->samples[0][stamp] = (vrgba){0};
    }
    return stored_samples(tile, colors, stamp);
}

#endif
