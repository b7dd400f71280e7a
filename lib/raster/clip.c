#include "raster/clip.h"

#include <string.h>

static void add_plane(tsr_clip_space *space, double x, double y, double d, double constant) {
    float *plane = space->planes[space->plane_count++];
    plane[0] = (float)x, plane[1] = (float)y, plane[2] = (float)d, plane[3] = (float)constant;
}

tsr_clip_space tsr_clip_space_of(const tsr_view *view) {
    const double gain[2] = {TSR_SUBPIXELS * view->zoom[0], -TSR_SUBPIXELS * view->zoom[1]};
    const double shift[2] = {TSR_SUBPIXELS * (view->center[0] - view->width / 2.0),
                             TSR_SUBPIXELS * (view->center[1] - view->height / 2.0)};
    /* The homogeneous coordinate is per_distance * D + fixed. */
    const double fixed = view->orthographic, per_distance = 1 - fixed;
    const tsr_affine from_view = {{{gain[0], 0, -shift[0] * per_distance, shift[0] * fixed},
                                   {0, gain[1], -shift[1] * per_distance, shift[1] * fixed},
                                   {0, 0, -1, 0}}};
    tsr_clip_space space = {.from_world = tsr_affine_multiply(&from_view, &view->from_world),
                            .mirrored = tsr_affine_determinant(&view->from_world) < 0};
    add_plane(&space, 0, 0, 1, -view->near);
    const double guard = (double)TSR_GUARD_BAND * TSR_SUBPIXELS;
    for (int side = -1; side <= 1; side += 2) {
        add_plane(&space, side, 0, guard * per_distance, guard * fixed);
        add_plane(&space, 0, side, guard * per_distance, guard * fixed);
    }
    for (int i = 0; i < view->clip_plane_count; i++) {
        const double *plane = view->clip_planes[i], x = plane[0] / gain[0], y = plane[1] / gain[1];
        const double at_center = x * shift[0] + y * shift[1];
        add_plane(&space, x, y, -plane[2] - at_center * per_distance, plane[3] - at_center * fixed);
    }
    return space;
}

static double height_above(const float plane[4], tsr_vec3 point) {
    return tsr_v3_dot(tsr_v3_from_floats(plane), point) + plane[3];
}

/* Always from the inside out, so that it does not matter which way a triangle runs along the edge. */
static tsr_vec3 crossing(tsr_vec3 inside, double above, tsr_vec3 outside, double below) {
    return tsr_v3_add(inside, tsr_v3_scale(tsr_v3_sub(outside, inside), above / (above - below)));
}

/* Sutherland and Hodgman 1974, "Reentrant Polygon Clipping". */
static int clip_by_plane(const float plane[4], tsr_vec3 *polygon, int count) {
    tsr_vec3 kept[2 * TSR_MAX_POLYGON];
    int kept_count = 0;
    double heights[TSR_MAX_POLYGON];
    bool is_cut = false;
    for (int i = 0; i < count; i++) {
        heights[i] = height_above(plane, polygon[i]);
        is_cut |= !(heights[i] >= 0);
    }
    if (!is_cut) return count;
    for (int i = 0; i < count; i++) {
        const int next = i + 1 < count ? i + 1 : 0;
        const tsr_vec3 a = polygon[i], b = polygon[next];
        const double height_a = heights[i], height_b = heights[next];
        if (height_a >= 0) kept[kept_count++] = a;
        if (height_a > 0 && height_b < 0) kept[kept_count++] = crossing(a, height_a, b, height_b);
        if (height_a < 0 && height_b > 0) kept[kept_count++] = crossing(b, height_b, a, height_a);
    }
    /* Only a sliver that rounding has made concave can gain more than one corner. */
    if (kept_count > TSR_MAX_POLYGON) return 0;
    memcpy(polygon, kept, (size_t)kept_count * sizeof *polygon);
    return kept_count;
}

int tsr_clip_triangle(const tsr_clip_space *space, unsigned planes, tsr_vec3 polygon[TSR_MAX_POLYGON]) {
    int count = 3;
    for (int i = 0; i < space->plane_count && count >= 3; i++)
        if (planes >> i & 1) count = clip_by_plane(space->planes[i], polygon, count);
    return count;
}

bool tsr_clip_line(const tsr_clip_space *space, tsr_vec3 ends[2]) {
    for (int i = 0; i < space->plane_count; i++) {
        const double heights[2] = {height_above(space->planes[i], ends[0]),
                                   height_above(space->planes[i], ends[1])};
        const int kept = heights[1] > heights[0], other = 1 - kept;
        if (!(heights[kept] >= 0)) return false;
        if (heights[other] < 0)
            ends[other] = crossing(ends[kept], heights[kept], ends[other], heights[other]);
    }
    return true;
}
