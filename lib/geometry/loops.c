/* End 2i is the start of segment i, and end 2i + 1 its finish. Each end is given a mate where there is one,
 * and the chains are then walked from mate to mate. */
#include "geometry/loops.h"

#include "base/maths.h"
#include "geometry/weld.h"

#include <stdlib.h>

static const uint32_t NO_END = UINT32_MAX;

/* Gaps are bridged in rounds, up to these shares of a part's size. Only the first joins different solids. */
static const double GAPS[] = {1e-5, 1e-3, 2e-2};
/* A chain is closed if its ends are no farther apart than this share of its length. */
static const double WIDEST_OPENING = 0.1;
enum { MOST_RIVALS = 64 };

typedef struct loose_end {
    float x;
    uint32_t end;
} loose_end;

typedef struct joiner {
    const tsr_segment *segments;
    const tsr_sliced_part *parts;
    uint32_t end_count;
    uint32_t *mates;
    bool *is_walked; /* for each segment */
} joiner;

static const float *point_of(const joiner *j, uint32_t end) {
    return j->segments[end / 2].ends[end % 2];
}

static const tsr_sliced_part *part_of(const joiner *j, uint32_t end) {
    return &j->parts[j->segments[end / 2].part];
}

static double distance_between(const float *a, const float *b) {
    return tsr_v3_length(tsr_v3((double)a[0] - b[0], (double)a[1] - b[1], 0));
}

static void join(const joiner *j, uint32_t a, uint32_t b) {
    j->mates[a] = b;
    j->mates[b] = a;
}

/* Each point keeps a stack of the ends that wait there, which are all starts or all finishes. */
static void join_at_points(const joiner *j, const uint32_t *points, uint32_t *tops, uint32_t *below) {
    memset(tops, 0xff, j->end_count * sizeof *tops);
    for (uint32_t end = 0; end < j->end_count; end++) {
        uint32_t *top = &tops[points[end]];
        if (*top != NO_END && *top % 2 != end % 2) {
            join(j, *top, end);
            *top = below[*top];
        } else {
            below[end] = *top;
            *top = end;
        }
    }
    /* What is left are ends of triangles that are wound against each other. */
    for (uint32_t point = 0; point < j->end_count; point++)
        for (uint32_t end = tops[point]; end != NO_END && below[end] != NO_END; end = below[below[end]])
            join(j, end, below[end]);
}

static bool join_equal_ends(const joiner *j) {
    float(*keys)[3] = tsr_alloc(j->end_count, sizeof *keys);
    if (!keys) return false;
    for (uint32_t end = 0; end < j->end_count; end++) {
        memcpy(keys[end], point_of(j, end), sizeof(float[2]));
        keys[end][2] = (float)part_of(j, end)->solid;
    }
    uint32_t *points = tsr_weld(&(tsr_weld_key){{{keys[0], 3}}}, j->end_count, 1);
    uint32_t *stacks = tsr_alloc(j->end_count, sizeof(uint32_t[2]));
    const bool ok = points && stacks;
    if (ok) join_at_points(j, points, stacks, stacks + j->end_count);
    tsr_free(keys);
    tsr_free(points);
    tsr_free(stacks);
    return ok;
}

static int from_left_to_right(const void *first, const void *second) {
    const loose_end *a = first, *b = second;
    return a->x != b->x ? (a->x < b->x ? -1 : 1) : (a->end < b->end ? -1 : 1);
}

static void bridge_to_nearest(const joiner *j, const loose_end *own, const loose_end *last, size_t round) {
    const tsr_sliced_part *part = part_of(j, own->end);
    double least = GAPS[round] * part->size;
    uint32_t nearest = NO_END;
    for (const loose_end *other = own + 1; other <= last && other <= own + MOST_RIVALS; other++) {
        if (j->mates[other->end] != NO_END || other->end / 2 == own->end / 2 ||
            (round && part_of(j, other->end)->solid != part->solid))
            continue;
        const double distance = distance_between(point_of(j, own->end), point_of(j, other->end));
        if (distance < least) least = distance, nearest = other->end;
    }
    if (nearest != NO_END) join(j, own->end, nearest);
}

static bool bridge_gaps(const joiner *j, size_t round) {
    loose_end *loose = tsr_alloc(j->end_count, sizeof *loose);
    if (!loose) return false;
    size_t count = 0;
    for (uint32_t end = 0; end < j->end_count; end++)
        if (j->mates[end] == NO_END) loose[count++] = (loose_end){point_of(j, end)[0], end};
    qsort(loose, count, sizeof *loose, from_left_to_right);
    for (size_t i = 0; i < count; i++)
        if (j->mates[loose[i].end] == NO_END) bridge_to_nearest(j, &loose[i], &loose[count - 1], round);
    tsr_free(loose);
    return true;
}

typedef struct chain {
    uint32_t first, last; /* ends */
    double length, forward_length;
    uint32_t part;
} chain;

static uint32_t next_in_chain(const joiner *j, uint32_t end, uint32_t first) {
    return j->mates[end ^ 1] == first ? NO_END : j->mates[end ^ 1];
}

static chain walk(const joiner *j, uint32_t first) {
    chain found = {first};
    double longest = -1;
    for (uint32_t end = first; end != NO_END; end = next_in_chain(j, end, first)) {
        const double length = distance_between(point_of(j, end), point_of(j, end ^ 1));
        j->is_walked[end / 2] = true;
        found.last = end ^ 1;
        found.length += length;
        found.forward_length += end % 2 ? 0 : length;
        if (length > longest) longest = length, found.part = j->segments[end / 2].part;
    }
    return found;
}

static bool add_segment(const chain *loop, const float *from, const float *to, tsr_segments *loops) {
    if (from[0] == to[0] && from[1] == to[1]) return true;
    const bool is_forward = 2 * loop->forward_length >= loop->length;
    const float *start = is_forward ? from : to, *finish = is_forward ? to : from;
    return TSR_LIST_PUSH(loops, (tsr_segment){{{start[0], start[1]}, {finish[0], finish[1]}}, loop->part});
}

static bool add_chain(const joiner *j, uint32_t first, bool *is_open, tsr_segments *loops) {
    const chain found = walk(j, first);
    const float *before = point_of(j, found.last);
    const bool closes = j->mates[first] != NO_END ||
                        distance_between(before, point_of(j, first)) <= WIDEST_OPENING * found.length;
    for (uint32_t end = first; end != NO_END; end = next_in_chain(j, end, first)) {
        is_open[j->segments[end / 2].part] |= !closes;
        if (closes && !(add_segment(&found, before, point_of(j, end), loops) &&
                        add_segment(&found, point_of(j, end), point_of(j, end ^ 1), loops)))
            return false;
        before = point_of(j, end ^ 1);
    }
    return true;
}

bool tsr_close_loops(const tsr_segments *segments, const tsr_sliced_part *parts, bool *is_open,
                     tsr_segments *loops) {
    if (!segments->count) return true;
    const joiner j = {segments->items, parts, 2 * (uint32_t)segments->count,
                      tsr_alloc(segments->count, sizeof(uint32_t[2])),
                      tsr_alloc_zeroed(segments->count, sizeof(bool))};
    bool ok = j.mates && j.is_walked;
    if (ok) memset(j.mates, 0xff, j.end_count * sizeof *j.mates);
    ok = ok && join_equal_ends(&j);
    for (size_t round = 0; ok && round < TSR_COUNT_OF(GAPS); round++)
        ok = bridge_gaps(&j, round);
    for (uint32_t end = 0; ok && end < j.end_count; end++)
        if (j.mates[end] == NO_END && !j.is_walked[end / 2]) ok = add_chain(&j, end, is_open, loops);
    for (uint32_t end = 0; ok && end < j.end_count; end += 2)
        if (!j.is_walked[end / 2]) ok = add_chain(&j, end, is_open, loops);
    tsr_free(j.mates);
    tsr_free(j.is_walked);
    return ok;
}
