/* A picture of floats, with a run for each channel of each row, so that a vector holds neighbouring pixels.
 */
#ifndef TSR_POST_CHANNELS_H
#define TSR_POST_CHANNELS_H

#include <stdbool.h>
#include <stddef.h>

/* Floats before a run. Twice as many follow it, once it is rounded up to as many. They are always finite, so
 * a vector may overlap them. */
enum { TSR_CHANNEL_MARGIN = 16 };

/* Zeroed, it is empty. Its owner passes `memory` to tsr_free(). */
typedef struct tsr_channels {
    float *memory;
    int width, height, count;
    ptrdiff_t step; /* from a pixel to its next channel */
} tsr_channels;

/* Keeps the contents if the shape is the same, and otherwise zeroes them. False when memory runs out. */
bool tsr_channels_reserve(tsr_channels *channels, int width, int height, int count);

/* The first channel of a pixel. */
static inline float *tsr_channels_at(const tsr_channels *channels, int x, int y) {
    return channels->memory + (ptrdiff_t)y * channels->count * channels->step + TSR_CHANNEL_MARGIN + x;
}

#endif
