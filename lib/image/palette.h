/* Choosing at most 255 colours for some pictures. Only integers and exact operations take part, so
 * the same pictures in the same order give the same palette everywhere. */
#ifndef TSR_IMAGE_PALETTE_H
#define TSR_IMAGE_PALETTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TSR_PALETTE_COLORS = 255, TSR_CLEAR_INDEX = 255 };

/* A pixel is a word, 0xAABBGGRR. One that is less than half opaque has no colour. */
static inline bool tsr_has_color(uint32_t pixel) {
    return pixel >> 31;
}

static inline int tsr_channel_of(uint32_t pixel, int channel) {
    return (int)(pixel >> 8 * channel & 0xff);
}

/* What a squared difference in red, green and blue counts for: the eye minds green most. */
static inline int tsr_channel_weight(int channel) {
    return channel == 0 ? 3 : channel == 1 ? 4 : 2;
}

typedef struct tsr_palette {
    int count;
    uint32_t colors[TSR_PALETTE_COLORS]; /* opaque pixels */
    int reach; /* the weighted squared distance within which every colour counted has one of these */
} tsr_palette;

/* Counts colours in a fixed amount of memory. One thread at a time may use it. */
typedef struct tsr_histogram tsr_histogram;

/* NULL when memory runs out. The caller passes it to tsr_free(). */
tsr_histogram *tsr_histogram_create(void);

/* A histogram holds up to 2^32 pixels. */
void tsr_histogram_add(tsr_histogram *histogram, const uint32_t *pixels, size_t count);

/* Colours that fill large areas are kept exactly, and so are all if they fit. Leaves the histogram empty. */
tsr_palette tsr_palette_choose(tsr_histogram *histogram);

#endif
