#include "image/halves.h"

#include "base/maths.h"

/* The first of the two texels, among `sources`, whose border lies nearest to a texel's middle. */
static int first_source(int texel, int texels, int sources) {
    return TSR_MAX(((2 * texel + 1) * sources + texels) / (2 * texels) - 1, 0);
}

static void halve(const tsr_hdr_levels *from, int from_level, tsr_hdr_levels *to, int level) {
    const int width = from->widths[from_level], height = from->heights[from_level];
    for (int y = 0; y < to->heights[level]; y++) {
        const int top = first_source(y, to->heights[level], height);
        const quad *above = from->texels + tsr_hdr_row(from, from_level, top),
                   *below = from->texels + tsr_hdr_row(from, from_level, TSR_MIN(top + 1, height - 1));
        quad *row = to->texels + tsr_hdr_row(to, level, y);
        for (int x = 0; x < to->widths[level]; x++) {
            const int left = first_source(x, to->widths[level], width), right = TSR_MIN(left + 1, width - 1);
            row[x] = (above[left] + above[right] + (below[left] + below[right])) * 0.25f;
        }
    }
}

tsr_hdr_levels *tsr_hdr_halves(const tsr_hdr_levels *picture, bool is_sphere) {
    int widths[TSR_MOST_HDR_LEVELS], heights[TSR_MOST_HDR_LEVELS], count = 0;
    int width = picture->widths[0], height = picture->heights[0];
    do {
        widths[count] = width = (width + 1) / 2;
        heights[count++] = height = (height + 1) / 2;
    } while (width > 4 || height > 4);
    tsr_hdr_levels *halves = tsr_hdr_levels_create(count, widths, heights);
    for (int level = 0; halves && level < count; level++) {
        halve(level ? halves : picture, TSR_MAX(level - 1, 0), halves, level);
        tsr_hdr_fill_apron(halves, level, is_sphere);
    }
    return halves;
}
