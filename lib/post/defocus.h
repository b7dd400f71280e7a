/* Depth of field.
 *
 * Each pixel spreads over a disc, whose radius follows from its depth. Radii count as negative beyond the
 * focus, and are cut into layers, which are blurred from back to front. A layer changes only its own pixels
 * and those behind it, so nothing bleeds over what is nearer. Every texel of a disc is taken, so there is no
 * noise; wide discs are taken at a lower resolution. */
#ifndef TSR_POST_DEFOCUS_H
#define TSR_POST_DEFOCUS_H

#include "base/maths.h"
#include "post/film.h"
#include "raster/job.h"

enum { TSR_DEFOCUS_LAYERS = 14 };

typedef struct tsr_defocus_layer {
    float back, front; /* it has the radii above the first and up to the second, in pixels */
    int shift;         /* a texel is 1 << shift pixels wide */
} tsr_defocus_layer;

/* From back to front. What lies between the middle two is in focus. */
extern const tsr_defocus_layer tsr_defocus_layers[TSR_DEFOCUS_LAYERS];

/* A pixel's radius is (depth - focus) * gain. */
typedef struct tsr_lens {
    float focus, gain;
} tsr_lens;

/* In texels. A block that is enlarged afterwards leaves a rim of the blurred ones unused. */
enum {
    TSR_DEFOCUS_ACROSS = 64,
    TSR_DEFOCUS_DOWN = 32,
    TSR_DEFOCUS_RIM = 4,
    TSR_DEFOCUS_REACH = 10,
    TSR_DEFOCUS_CHUNK = 16, /* neighbours that share a choice of taps; also the apron on each side */
    TSR_DEFOCUS_MOST_SHIFT = 4,
    TSR_DEFOCUS_SOURCE_WIDTH = TSR_DEFOCUS_ACROSS + 2 * TSR_DEFOCUS_CHUNK,
    TSR_DEFOCUS_SOURCE_HEIGHT = TSR_DEFOCUS_DOWN + 2 + 2 * TSR_DEFOCUS_REACH,
    TSR_DEFOCUS_FLOATS = 11,
};

/* One thread's. It starts out zeroed. */
typedef struct tsr_defocus_workspace {
    _Alignas(64) float sources[TSR_DEFOCUS_SOURCE_HEIGHT][TSR_DEFOCUS_FLOATS][TSR_DEFOCUS_SOURCE_WIDTH];
    float blurred[TSR_DEFOCUS_DOWN + 2][TSR_DEFOCUS_FLOATS][TSR_DEFOCUS_ACROSS];
    float rows[2][TSR_DEFOCUS_FLOATS][(TSR_DEFOCUS_SOURCE_WIDTH << TSR_DEFOCUS_MOST_SHIFT) + 16];
    /* Of the sources in a row that could touch each chunk: the greatest reach, and whether any lies behind.
     */
    float reaches[TSR_DEFOCUS_SOURCE_HEIGHT][TSR_DEFOCUS_ACROSS / TSR_DEFOCUS_CHUNK];
    bool has_behind[TSR_DEFOCUS_SOURCE_HEIGHT][TSR_DEFOCUS_ACROSS / TSR_DEFOCUS_CHUNK];
    /* For each chunk, a bit for each row in which any of those lies behind or is not clear. */
    uint64_t rows_with_light[TSR_DEFOCUS_ACROSS / TSR_DEFOCUS_CHUNK];
    /* For each tap, by its row and column from the middle. */
    float distances[TSR_DEFOCUS_REACH + 1][2 * TSR_DEFOCUS_REACH + 1];
    float closeness[TSR_DEFOCUS_REACH + 1][2 * TSR_DEFOCUS_REACH + 1];
} tsr_defocus_workspace;

/* In texels: no tap is farther from its disc's middle along an axis. */
static inline int tsr_defocus_reach(const tsr_defocus_layer *layer) {
    return (int)(TSR_MAX(-layer->back, layer->front) / (float)(1 << layer->shift) + 0.49f);
}

struct tsr_crew;

/* Blurs the film's light. It needs `depth` and `spare`. False when memory runs out. */
bool tsr_defocus(const tsr_film *film, tsr_lens lens, const struct tsr_crew *crew);

#endif
