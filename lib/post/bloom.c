#include "post/bloom.h"

enum { OCTAVES = 4 };

/* The same octaves of the picture's height have the same weights at any size. Returns how many levels have
 * one. */
static int weigh_levels(const tsr_bloom *bloom, int height, float weights[TSR_MOST_GLOW_LEVELS]) {
    /* Level i has a deviation of about 1.64 << i pixels, and the radius is two of the widest. */
    const double widest =
        TSR_CLAMP(tsr_log2(TSR_MAX(bloom->radius * height / 3.28, 1)), 0, TSR_MOST_GLOW_LEVELS - 1);
    const int count = (int)ceil(widest) + 1;
    for (int level = -OCTAVES; level < count; level++) {
        const double share = TSR_CLAMP(widest + 1 - level, 0, 1) * TSR_CLAMP(level + OCTAVES - widest, 0, 1);
        weights[TSR_MAX(level, 0)] += (float)(share / OCTAVES) * bloom->intensity;
    }
    return count;
}

bool tsr_spread_glow(tsr_glow *glow, const tsr_film *film, const tsr_bloom *bloom, const tsr_crew *crew) {
    float weights[TSR_MOST_GLOW_LEVELS] = {0};
    const int count = weigh_levels(bloom, film->light.height, weights);
    tsr_channels *levels = glow->levels;
    for (int i = 0; i < count; i++) {
        const tsr_channels *larger = i ? &levels[i - 1] : &film->light;
        if (!tsr_channels_reserve(&levels[i], (larger->width + 1) / 2, (larger->height + 1) / 2, 3))
            return false;
    }
    /* Each row is written by one thread, from a level that no longer changes. */
#pragma omp parallel num_threads(crew->threads)
    {
#pragma omp for schedule(dynamic, 16)
        for (int y = 0; y < levels[0].height; y++)
            crew->kernels->collect_glow(film, bloom->threshold, &levels[0], y);
        for (int i = 1; i < count; i++) {
#pragma omp for
            for (int y = 0; y < levels[i].height; y++)
                crew->kernels->shrink_glow(&levels[i - 1], &levels[i], y);
        }
        for (int i = count - 1; i >= 0; i--) {
#pragma omp for
            for (int y = 0; y < levels[i].height; y++)
                crew->kernels->merge_glow(&levels[i], weights[i], i + 1 < count ? &levels[i + 1] : NULL, y);
        }
    }
    return true;
}

void tsr_glow_free(tsr_glow *glow) {
    for (int i = 0; i < TSR_MOST_GLOW_LEVELS; i++)
        tsr_free(glow->levels[i].memory);
}
