/* SSIM and FLIP look at each pixel's surroundings. They work on one tile at a time, in planes of
 * floats that stay in the cache. */
#ifndef TSR_COMPARE_METRIC_TILE_H
#define TSR_COMPARE_METRIC_TILE_H

#include "compare/pair.h"

enum {
    TSR_METRIC_WIDTH = 128,
    TSR_METRIC_HEIGHT = 64,
    TSR_METRIC_MARGIN = 10, /* the reach of the widest filter */
    TSR_SOURCE_WIDTH = 160, /* with both margins, in whole vectors */
    TSR_SOURCE_HEIGHT = TSR_METRIC_HEIGHT + 2 * TSR_METRIC_MARGIN,
    TSR_SOURCE_AREA = TSR_SOURCE_WIDTH * TSR_SOURCE_HEIGHT,
    TSR_METRIC_AREA = TSR_METRIC_WIDTH * TSR_METRIC_HEIGHT,
    TSR_METRIC_FILTERS = 7,
};

/* A filter along one axis that is symmetric or, if odd, antisymmetric. */
typedef struct tsr_filter {
    int radius;
    bool is_odd;
    float weights[TSR_METRIC_MARGIN + 1]; /* by distance from the centre */
} tsr_filter;

/* One thread's working memory. */
typedef struct tsr_metric_tile {
    float colors[2][3][TSR_SOURCE_AREA];                /* each picture's sRGB from 0 to 1, with margins */
    float across[TSR_SOURCE_HEIGHT * TSR_METRIC_WIDTH]; /* between a filter's two passes */
    float planes[10][TSR_METRIC_AREA];                  /* for the metric's own use */
    float errors[TSR_METRIC_AREA];
} tsr_metric_tile;

typedef struct tsr_metric {
    int border; /* pixels along each edge of the picture that the mean leaves out */
    void (*make_filters)(tsr_filter filters[TSR_METRIC_FILTERS]);
    /* Turns `colors` into `errors`, which are 0 where the surroundings are the same. */
    void (*find_errors)(tsr_metric_tile *tile, const tsr_filter *filters);
} tsr_metric;

/* Where a tile's colours come from. Past the picture's edge, the nearest pixel is repeated. */
typedef struct tsr_metric_source {
    const tsr_pair *pair;
    const tsr_pixel_map *map; /* ignored and anti-aliased pixels are read from the expected picture */
    float background;         /* the grey that shows through, from 0 to 1 */
} tsr_metric_source;

#endif
