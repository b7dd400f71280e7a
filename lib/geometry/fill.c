/* A line sweeps upward and stops at each corner and crossing. Between two stops the edges stand in a fixed
 * order, so counting their windings finds the spans that are inside. A span grows into a trapezoid for as
 * long as it keeps both its edges. All trapezoids share the corners at a stop, which leaves no cracks. */
#include "geometry/fill.h"

#include "base/limit.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

typedef struct edge {
    float x[2], y[2]; /* at the bottom and the top */
    int winding;
    uint32_t part;
    size_t order;
    double at[2]; /* x at the last stop and the next */
    size_t span;  /* the latest that it is the left side of */
} edge;

/* Corners from left to right along one stop. */
typedef struct row {
    size_t first, last;
    float y;
} row;

typedef struct span {
    edge *left, *right;
    uint32_t part;
    row bottom;
    bool continues; /* across the current stop */
} span;

typedef TSR_LIST(span) span_list;

typedef struct sweep {
    const tsr_sliced_part *parts;
    tsr_filling *fillings;
    int *windings;             /* of each part, at the point reached */
    TSR_LIST(uint32_t) around; /* the parts whose winding is not 0 */
    TSR_LIST(edge *) active;
    span_list below, above;
    TSR_LIST(float) corners; /* x, stop by stop */
    size_t steps;
} sweep;

static const uint32_t NO_PART = UINT32_MAX;

static double x_at(const edge *e, float y) {
    if (y >= e->y[1]) return e->x[1];
    return e->x[0] + ((double)e->x[1] - e->x[0]) * (((double)y - e->y[0]) / ((double)e->y[1] - e->y[0]));
}

/* Less than a float can tell apart there. */
static double noise_at(const edge *e) {
    return 0x1p-22 * (fabs(e->at[0]) + fabsf(e->y[0]));
}

/* They are nearly in order already. */
static void sort_active(sweep *s, float low, float high) {
    edge **active = s->active.items;
    for (size_t i = 0; i < s->active.count; i++) {
        edge *e = active[i];
        e->at[0] = x_at(e, low), e->at[1] = x_at(e, high);
        size_t place = i;
        for (; place && active[place - 1]->at[0] + active[place - 1]->at[1] > e->at[0] + e->at[1]; place--)
            active[place] = active[place - 1];
        active[place] = e;
        s->steps += 1 + i - place;
    }
}

static float first_crossing(const sweep *s, float low, float high) {
    float first = high;
    for (size_t i = 1; i < s->active.count; i++) {
        const edge *a = s->active.items[i - 1], *b = s->active.items[i];
        const double below = b->at[0] - a->at[0], above = b->at[1] - a->at[1];
        if (TSR_MIN(below, above) >= -noise_at(a)) continue;
        const float y = (float)(low + ((double)high - low) * (below / (below - above)));
        if (y > low && y < first) first = y;
    }
    return first;
}

static bool pass_edge(sweep *s, const edge *e) {
    const int before = s->windings[e->part];
    s->windings[e->part] += e->winding;
    if (!before) return TSR_LIST_PUSH(&s->around, e->part);
    for (size_t i = 0; !s->windings[e->part] && i < s->around.count; i++)
        if (s->around.items[i] == e->part) s->around.items[i] = s->around.items[--s->around.count];
    return true;
}

static uint32_t covering_part(sweep *s) {
    uint32_t best = NO_PART;
    for (size_t i = 0; i < s->around.count; i++) {
        const uint32_t part = s->around.items[i];
        const tsr_sliced_part *own = &s->parts[part];
        if (best != NO_PART &&
            (own->size > s->parts[best].size || (own->size == s->parts[best].size && part > best)))
            continue;
        int winding = 0;
        for (size_t k = 0; k < s->around.count; k++)
            if (s->parts[s->around.items[k]].solid == own->solid) winding += s->windings[s->around.items[k]];
        if (winding && (winding < 0) == (s->windings[part] < 0)) best = part;
        s->steps += s->around.count;
    }
    s->steps += s->around.count;
    return best;
}

static bool coincide(const edge *a, const edge *b) {
    return TSR_MAX(b->at[0] - a->at[0], b->at[1] - a->at[1]) <= noise_at(a);
}

static bool find_spans(sweep *s) {
    s->above.count = 0;
    span open = {.part = NO_PART};
    for (size_t i = 0; i < s->active.count; i++) {
        edge *e = s->active.items[i];
        if (!pass_edge(s, e)) return false;
        if (i + 1 < s->active.count && coincide(e, s->active.items[i + 1])) continue;
        const uint32_t part = covering_part(s);
        if (part == open.part) continue;
        open.right = e;
        if (open.part != NO_PART && !TSR_LIST_PUSH(&s->above, open)) return false;
        open = (span){e, NULL, part};
    }
    return true;
}

static void match_spans(sweep *s) {
    for (size_t i = 0; i < s->below.count; i++)
        s->below.items[i].continues = false;
    for (size_t i = 0; i < s->above.count; i++) {
        span *now = &s->above.items[i];
        span *old = now->left->span < s->below.count ? &s->below.items[now->left->span] : NULL;
        now->left->span = i;
        if (!old || old->left != now->left || old->right != now->right || old->part != now->part) continue;
        now->bottom = old->bottom;
        now->continues = old->continues = true;
    }
}

static int by_value(const void *first, const void *second) {
    const float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* With no -0, so that equal values are the same however they are sorted. */
static float corner_of(const edge *e, float y) {
    return (float)x_at(e, y) + 0.0f;
}

static bool add_corners(sweep *s, const span_list *spans, float y) {
    for (size_t i = 0; i < spans->count; i++) {
        const span *at = &spans->items[i];
        if (!at->continues && !(TSR_LIST_PUSH(&s->corners, corner_of(at->left, y)) &&
                                TSR_LIST_PUSH(&s->corners, corner_of(at->right, y))))
            return false;
    }
    return true;
}

static size_t sort_without_repeats(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || values[i] != values[kept - 1]) values[kept++] = values[i];
    return kept;
}

/* `first` is the first corner of this stop. */
static row row_of(const sweep *s, const span *at, size_t first, float y) {
    size_t ends[2];
    for (int i = 0; i < 2; i++) {
        const float x = corner_of(i ? at->right : at->left, y);
        const float *found =
            bsearch(&x, s->corners.items + first, s->corners.count - first, sizeof x, by_value);
        ends[i] = (size_t)(found - s->corners.items);
    }
    return (row){TSR_MIN(ends[0], ends[1]), TSR_MAX(ends[0], ends[1]), y};
}

/* From each gap between the corners of `base` to one point, which lies above or below them. */
static bool add_fan(const sweep *s, tsr_filling *filling, row base, float x, float y) {
    const size_t flips = y < base.y;
    for (size_t i = base.first; i < base.last; i++) {
        const float *xs = s->corners.items + i;
        const float triangle[9] = {xs[flips], base.y, 0, xs[1 - flips], base.y, 0, x, y, 0};
        if (!TSR_LIST_RESERVE(filling, filling->count + 9)) return false;
        memcpy(filling->items + filling->count, triangle, sizeof triangle);
        filling->count += 9;
    }
    return true;
}

/* Ends the spans below the stop that do not go on, and starts the new ones above it. */
static bool cross_stop(sweep *s, float y) {
    match_spans(s);
    const size_t first = s->corners.count;
    if (!add_corners(s, &s->below, y) || !add_corners(s, &s->above, y)) return false;
    if (s->corners.count > first)
        s->corners.count = first + sort_without_repeats(s->corners.items + first, s->corners.count - first);
    for (size_t i = 0; i < s->below.count; i++) {
        const span *old = &s->below.items[i];
        if (old->continues) continue;
        const row top = row_of(s, old, first, y);
        if (!add_fan(s, &s->fillings[old->part], old->bottom, s->corners.items[top.first], y) ||
            !add_fan(s, &s->fillings[old->part], top, s->corners.items[old->bottom.last], old->bottom.y))
            return false;
    }
    for (size_t i = 0; i < s->above.count; i++)
        if (!s->above.items[i].continues) s->above.items[i].bottom = row_of(s, &s->above.items[i], first, y);
    const span_list spare = s->below;
    s->below = s->above;
    s->above = spare;
    return true;
}

/* Returns the lowest top among those that are left. */
static float drop_passed_edges(sweep *s, float y) {
    float lowest = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < s->active.count; i++) {
        edge *e = s->active.items[i];
        if (e->y[1] <= y) continue;
        s->active.items[kept++] = e;
        lowest = TSR_MIN(e->y[1], lowest);
    }
    s->active.count = kept;
    return lowest;
}

static bool sweep_edges(sweep *s, edge *next, const edge *end, tsr_error *err) {
    for (float y = next->y[0]; y < INFINITY;) {
        for (; next < end && next->y[0] <= y; next++)
            if (!TSR_LIST_PUSH(&s->active, next)) return tsr_fail_memory(err);
        float stop = drop_passed_edges(s, y), tried;
        if (next < end) stop = TSR_MIN(next->y[0], stop);
        do {
            tried = stop;
            sort_active(s, y, tried);
            stop = first_crossing(s, y, tried);
        } while (stop < tried);
        if (!find_spans(s) || !cross_stop(s, y)) return tsr_fail_memory(err);
        if (s->steps > TSR_MAX_CAP_STEPS || s->corners.count > TSR_MAX_CAP_CORNERS)
            return tsr_fail(
                err, TSR_ERR_LIMIT,
                "its cap has more than %d corners or takes more than %d steps; \"cap\": false makes none",
                TSR_MAX_CAP_CORNERS, TSR_MAX_CAP_STEPS);
        y = stop;
    }
    return true;
}

static int from_bottom_to_top(const void *first, const void *second) {
    const edge *a = first, *b = second;
    if (a->y[0] != b->y[0]) return a->y[0] < b->y[0] ? -1 : 1;
    if (a->x[0] != b->x[0]) return a->x[0] < b->x[0] ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* A level segment bounds no span. */
static size_t list_edges(const tsr_segments *loops, edge *edges) {
    size_t count = 0;
    for (size_t i = 0; i < loops->count; i++) {
        const tsr_segment *segment = &loops->items[i];
        const bool falls = segment->ends[1][1] < segment->ends[0][1];
        const float *bottom = segment->ends[falls], *top = segment->ends[!falls];
        if (bottom[1] < top[1])
            edges[count++] =
                (edge){{bottom[0], top[0]}, {bottom[1], top[1]}, falls ? -1 : 1, segment->part, i};
    }
    qsort(edges, count, sizeof *edges, from_bottom_to_top);
    return count;
}

bool tsr_fill_loops(const tsr_segments *loops, const tsr_sliced_part *parts, size_t part_count,
                    tsr_filling *fillings, tsr_error *err) {
    sweep s = {parts, fillings, tsr_alloc_zeroed(part_count, sizeof(int))};
    edge *edges = tsr_alloc(loops->count, sizeof *edges);
    bool ok = (edges && s.windings) || tsr_fail_memory(err);
    const size_t count = ok ? list_edges(loops, edges) : 0;
    if (count) ok = sweep_edges(&s, edges, edges + count, err);
    void *owned[] = {edges,         s.windings,    s.around.items, s.active.items,
                     s.below.items, s.above.items, s.corners.items};
    for (size_t i = 0; i < TSR_COUNT_OF(owned); i++)
        tsr_free(owned[i]);
    return ok;
}
