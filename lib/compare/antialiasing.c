/* After Vysniauskas, "Anti-aliased Pixel and Intensity Slope Detector", 2009: such a pixel has a
 * darker and a brighter neighbour and few like itself, and the darkest or the brightest belongs to
 * an area of one colour. Here that area must be in both pictures. */
#include "compare/antialiasing.h"

#include "base/maths.h"

#include <string.h>

enum { MIN_FLAT_NEIGHBOURS = 3 };

typedef struct point {
    int x, y;
} point;

/* A pixel and those around it. The picture's border counts as one neighbour like it. */
typedef struct neighbourhood {
    point first, last;
    int borders;
} neighbourhood;

static neighbourhood around(const tsr_image *image, point p) {
    const point first = {TSR_MAX(p.x - 1, 0), TSR_MAX(p.y - 1, 0)};
    const point last = {TSR_MIN(p.x + 1, image->width - 1), TSR_MIN(p.y + 1, image->height - 1)};
    return (neighbourhood){first, last, last.x - first.x < 2 || last.y - first.y < 2};
}

static const uint8_t *pixel_at(const tsr_image *image, int x, int y) {
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

/* Rec. 601 luma over mid grey, against which both a dark and a light edge show. */
static int brightness(const uint8_t *pixel) {
    const int luma = 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2];
    return luma * pixel[3] + 127500 * (255 - pixel[3]);
}

static bool is_flat(const tsr_image *image, point p) {
    const neighbourhood near = around(image, p);
    const uint8_t *centre = pixel_at(image, p.x, p.y);
    int alike = near.borders - 1; /* the centre is counted below */
    for (int y = near.first.y; y <= near.last.y; y++)
        for (int x = near.first.x; x <= near.last.x; x++) {
            const uint8_t *other = pixel_at(image, x, y);
            alike += memcmp(centre, other, 4) == 0 || (!centre[3] && !other[3]);
        }
    return alike >= MIN_FLAT_NEIGHBOURS;
}

static bool is_on_slope(const tsr_image *image, const tsr_image *other, point p) {
    const neighbourhood near = around(image, p);
    const int centre = brightness(pixel_at(image, p.x, p.y));
    int alike = near.borders - 1, least = centre, most = centre;
    point darkest = p, brightest = p;
    for (int x = near.first.x; x <= near.last.x; x++)
        for (int y = near.first.y; y <= near.last.y; y++) {
            const int value = brightness(pixel_at(image, x, y));
            alike += value == centre;
            if (value < least) least = value, darkest = (point){x, y};
            if (value > most) most = value, brightest = (point){x, y};
        }
    if (alike >= MIN_FLAT_NEIGHBOURS || least == centre || most == centre) return false;
    return (is_flat(image, darkest) && is_flat(other, darkest)) ||
           (is_flat(image, brightest) && is_flat(other, brightest));
}

bool tsr_is_antialiased(const tsr_image *a, const tsr_image *b, int x, int y) {
    return is_on_slope(a, b, (point){x, y}) || is_on_slope(b, a, (point){x, y});
}
