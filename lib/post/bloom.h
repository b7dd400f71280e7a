/* Bloom: the light above a threshold, spread by a sum of blurs that each are twice as wide as the last. */
#ifndef TSR_POST_BLOOM_H
#define TSR_POST_BLOOM_H

#include "post/kernels.h"

enum { TSR_MOST_GLOW_LEVELS = 15 };

/* Zeroed, it is empty. */
typedef struct tsr_glow {
    tsr_channels levels[TSR_MOST_GLOW_LEVELS]; /* from half the film's size; the first is the result */
} tsr_glow;

/* The result is exposed light. False when memory runs out. */
bool tsr_spread_glow(tsr_glow *glow, const tsr_film *film, const tsr_bloom *bloom, const tsr_crew *crew);

void tsr_glow_free(tsr_glow *glow);

#endif
