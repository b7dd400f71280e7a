/* Ear clipping (Meisters 1975), in the coordinate plane that the polygon faces most. */
#include "geometry/polygon.h"

#include "base/limit.h"
#include "base/linear.h"

typedef struct tsr_polygon_corner {
    double x, y;
    uint32_t previous, next;
    bool is_ear;
} corner;

/* Positive for a left turn. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Makes a ring that runs counter-clockwise. */
static void flatten(corner *ring, const float *positions, const uint32_t *vertices, uint32_t count) {
    const tsr_vec3 first = tsr_v3_from_floats(positions + 3 * (size_t)vertices[0]);
    tsr_vec3 area = {0}, last = {0};
    for (uint32_t i = 1; i < count; i++) {
        const tsr_vec3 spoke = tsr_v3_sub(tsr_v3_from_floats(positions + 3 * (size_t)vertices[i]), first);
        area = tsr_v3_add(area, tsr_v3_cross(last, spoke));
        last = spoke;
    }
    int axis = fabs(area.x) > fabs(area.y) ? 0 : 1;
    if (fabs(area.z) > fabs(area.at[axis])) axis = 2;
    const int x = (axis + (area.at[axis] < 0 ? 2 : 1)) % 3, y = 3 - axis - x;
    for (uint32_t i = 0; i < count; i++) {
        const float *position = positions + 3 * (size_t)vertices[i];
        ring[i] = (corner){position[x], position[y], (i ? i : count) - 1, i + 1 < count ? i + 1 : 0, true};
    }
}

/* A repeated corner could hide a right turn, so it counts as one. */
static bool is_convex(const corner *ring, uint32_t count) {
    for (const corner *c = ring; c < ring + count; c++)
        if (turn(&ring[c->previous], c, &ring[c->next]) < 0 || coincide(c, &ring[c->next])) return false;
    return true;
}

static void find_if_ear(corner *ring, uint32_t tip) {
    corner *b = &ring[tip];
    const corner *a = &ring[b->previous], *c = &ring[b->next];
    b->is_ear = turn(a, b, c) > 0;
    for (const corner *p = &ring[c->next]; b->is_ear && p != a; p = &ring[p->next])
        b->is_ear = turn(a, b, p) < 0 || turn(b, c, p) < 0 || turn(c, a, p) < 0 || coincide(p, a) ||
                    coincide(p, b) || coincide(p, c);
    if (coincide(a, b) || coincide(b, c)) b->is_ear = true; /* cutting it off removes no area */
}

bool tsr_polygon_cut(tsr_polygon_cutter *cutter, const float *positions, const uint32_t *vertices,
                     uint32_t count, tsr_error *err) {
    cutter->triangles.count = 0;
    if (!TSR_LIST_RESERVE(&cutter->corners, count) ||
        !TSR_LIST_RESERVE(&cutter->triangles, 3 * (size_t)count))
        return tsr_fail_memory(err);
    corner *ring = cutter->corners.items;
    flatten(ring, positions, vertices, count);
    const bool concave = !cutter->makes_fans && !is_convex(ring, count);
    if (concave && count > TSR_MAX_CONCAVE_CORNERS)
        return tsr_fail(err, TSR_ERR_LIMIT, "a concave face has %u corners, but may have at most %d", count,
                        TSR_MAX_CONCAVE_CORNERS);
    for (uint32_t i = 0; concave && i < count; i++)
        find_if_ear(ring, i);

    for (uint32_t left = count, tip = 1; left >= 3; left--) {
        /* A polygon that crosses itself may have no ear; then any corner has to do. */
        for (uint32_t tried = 0; tried < left && !ring[tip].is_ear; tried++)
            tip = ring[tip].next;
        const uint32_t previous = ring[tip].previous, next = ring[tip].next;
        cutter->triangles.items[cutter->triangles.count++] = previous;
        cutter->triangles.items[cutter->triangles.count++] = tip;
        cutter->triangles.items[cutter->triangles.count++] = next;
        ring[previous].next = next;
        ring[next].previous = previous;
        if (concave && left > 3) {
            find_if_ear(ring, previous);
            find_if_ear(ring, next);
        }
        tip = next;
    }
    return true;
}

void tsr_polygon_cutter_free(tsr_polygon_cutter *cutter) {
    tsr_free(cutter->triangles.items);
    tsr_free(cutter->corners.items);
    *cutter = (tsr_polygon_cutter){0};
}
