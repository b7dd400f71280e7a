/* Motion blur.
 *
 * A pixel that moves becomes the mean of the line that it moves along. Then whatever nearer thing passes over
 * it is laid on top, as opaque as the share of the time that it is there. Every pixel of a line is taken, so
 * there are no copies and no noise. */
#ifndef TSR_POST_STREAKS_H
#define TSR_POST_STREAKS_H

#include "post/film.h"

enum { TSR_STREAK_CELL = 4 };

/* Of the outlines that pass over a cell of pixels. A key has a rank above the index of a pixel, or is 0 for
 * none. */
typedef struct tsr_passers {
    _Atomic uint64_t fastest, nearest;
} tsr_passers;

typedef struct tsr_passing {
    tsr_passers *cells;
    int across, down;
} tsr_passing;

/* Ranks are in the order of the numbers, whatever their signs. */
static inline uint64_t tsr_streak_key(float rank, uint32_t pixel) {
    uint32_t bits;
    memcpy(&bits, &rank, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | pixel;
}

static inline uint32_t tsr_streak_pixel(int x, int y) {
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline const float *tsr_streak_source(const tsr_channels *channels, uint64_t key) {
    return tsr_channels_at(channels, (uint16_t)key, (uint16_t)(key >> 16));
}

struct tsr_crew;

/* Blurs the film's light. It needs `depth`, `streaks` and `spare`. False when memory runs out. */
bool tsr_draw_streaks(const tsr_film *film, const struct tsr_crew *crew);

#endif
