/* Two pieces round the points of a shared edge differently, and two surfaces may also choose different points
 * along it. Vertices are sorted along one direction, so that those near each other stand near each other. */
#include "geometry/patch_grids.h"

#include "base/maths.h"

#include <stdlib.h>

enum { SECANT_ROUNDS = 12 };
/* Of length 1, and square to nothing that a person would draw. */
static const tsr_vec3 SORTING = {{0.48613591, 0.60976813, 0.62599576}};

typedef struct rim_vertex {
    double key;
    size_t vertex;
    bool is_outer; /* it, or one that was merged with it, is on the edge of a whole surface */
} rim_vertex;

/* The side of a cell that lies on the edge of a whole surface. */
typedef struct outer_side {
    size_t cell, side;
} outer_side;

typedef struct stitcher {
    tsr_patch_grids *grids;
    TSR_LIST(rim_vertex) rim;
    TSR_LIST(outer_side) sides;
} stitcher;

static tsr_vec3 position_of(const stitcher *s, size_t vertex) {
    return tsr_v3_from_floats(s->grids->vertices[vertex].position);
}

static double distance(tsr_vec3 a, tsr_vec3 b) {
    return tsr_v3_length(tsr_v3_sub(a, b));
}

static bool is_outer(const tsr_nurbs_piece *piece, size_t side) {
    const size_t axis = side % 2;
    const double *knots = piece->surface->knots[axis];
    return TSR_CELL_CORNERS[side][axis] ? knots[piece->spans[axis] + 1] == knots[piece->surface->counts[axis]]
                                        : knots[piece->spans[axis]] == knots[piece->surface->degrees[axis]];
}

static bool add_rim(stitcher *s, size_t piece) {
    const tsr_patch_grids *grids = s->grids;
    const size_t last = grids->segments - 1;
    for (size_t side = 0; side < 4; side++) {
        const bool outer = is_outer(&grids->pieces.items[piece], side);
        for (size_t step = 0; step <= last; step++) {
            const size_t fixed = TSR_CELL_CORNERS[side][side % 2] * last, column = side % 2 ? step : fixed,
                         row = side % 2 ? fixed : step;
            const size_t cell = piece * tsr_grid_size(grids) + row * (grids->segments + 1) + column,
                         vertex = tsr_cell_vertex(grids, cell, side);
            if (!TSR_LIST_PUSH(&s->rim,
                               (rim_vertex){tsr_v3_dot(position_of(s, vertex), SORTING), vertex, outer}) ||
                (outer && !TSR_LIST_PUSH(&s->sides, (outer_side){cell, side})))
                return false;
        }
    }
    return true;
}

static int by_key(const void *left, const void *right) {
    const rim_vertex *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Leaves one vertex in the rim for each place on an outer edge. */
static void merge_near_vertices(stitcher *s) {
    rim_vertex *rim = s->rim.items;
    const double tolerance = s->grids->tolerance;
    size_t kept = 0;
    for (size_t i = 0; i < s->rim.count; i++) {
        const rim_vertex own = rim[i];
        rim_vertex *same = NULL;
        for (size_t k = kept; !same && k-- > 0 && own.key - rim[k].key <= tolerance;)
            if (distance(position_of(s, own.vertex), position_of(s, rim[k].vertex)) <= tolerance)
                same = &rim[k];
        if (same) {
            memcpy(s->grids->vertices[own.vertex].position, s->grids->vertices[same->vertex].position,
                   sizeof(float[3]));
            same->is_outer |= own.is_outer;
        } else {
            rim[kept++] = own;
        }
    }
    s->rim.count = 0;
    for (size_t i = 0; i < kept; i++)
        if (rim[i].is_outer) rim[s->rim.count++] = rim[i];
}

static tsr_surface_point point_on_side(const stitcher *s, outer_side at, double fraction) {
    const uint8_t *from = TSR_CELL_CORNERS[at.side], *to = TSR_CELL_CORNERS[at.side + 1];
    return tsr_grid_point(s->grids, at.cell, from[0] + fraction * (to[0] - from[0]),
                          from[1] + fraction * (to[1] - from[1]));
}

/* Finds the point of the side that is as far along its chord as the vertex is, by the Illinois method.
 * `misses` say how far past the vertex the side's ends are. */
static bool try_stitch(stitcher *s, outer_side at, size_t vertex, tsr_vec3 along, double misses[2]) {
    const tsr_vec3 target = position_of(s, vertex);
    double fractions[2] = {0, 1};
    for (int round = 0; round < SECANT_ROUNDS; round++) {
        const double fraction =
            (fractions[0] * misses[1] - fractions[1] * misses[0]) / (misses[1] - misses[0]);
        const tsr_surface_point point = point_on_side(s, at, fraction);
        const double miss = tsr_v3_dot(tsr_v3_sub(point.position, target), along);
        if (fabs(miss) <= 0.1 * s->grids->tolerance) {
            tsr_stitch stitch = {at.cell, (double)at.side + fraction, tsr_grid_vertex_from(point)};
            memcpy(stitch.vertex.position, s->grids->vertices[vertex].position, sizeof(float[3]));
            return distance(point.position, target) > s->grids->tolerance ||
                   TSR_LIST_PUSH(&s->grids->stitches, stitch);
        }
        if ((miss > 0) != (misses[1] > 0))
            fractions[0] = fractions[1], misses[0] = misses[1];
        else
            misses[0] /= 2;
        fractions[1] = fraction, misses[1] = miss;
    }
    return true;
}

static size_t first_at_or_past(const stitcher *s, double key) {
    size_t low = 0;
    for (size_t high = s->rim.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (s->rim.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An arc of up to half a turn stays inside the ball around its chord. */
static bool stitch_side(stitcher *s, outer_side at) {
    const tsr_vec3 from = position_of(s, tsr_cell_vertex(s->grids, at.cell, at.side)),
                   to = position_of(s, tsr_cell_vertex(s->grids, at.cell, at.side + 1));
    const tsr_vec3 middle = tsr_v3_scale(tsr_v3_add(from, to), 0.5),
                   along = tsr_v3_unit(tsr_v3_sub(to, from));
    const double radius = distance(from, to) / 2, key = tsr_v3_dot(middle, SORTING);
    for (size_t i = first_at_or_past(s, key - radius);
         i < s->rim.count && s->rim.items[i].key <= key + radius; i++) {
        const tsr_vec3 position = position_of(s, s->rim.items[i].vertex);
        double misses[2] = {tsr_v3_dot(tsr_v3_sub(from, position), along),
                            tsr_v3_dot(tsr_v3_sub(to, position), along)};
        if (misses[0] < 0 && misses[1] > 0 && distance(position, middle) <= radius &&
            !try_stitch(s, at, s->rim.items[i].vertex, along, misses))
            return false;
    }
    return true;
}

static int by_cell_and_place(const void *left, const void *right) {
    const tsr_stitch *a = left, *b = right;
    if (a->cell != b->cell) return a->cell < b->cell ? -1 : 1;
    for (int axis = 0; axis < 3 && a->place == b->place; axis++)
        if (a->vertex.position[axis] != b->vertex.position[axis])
            return a->vertex.position[axis] < b->vertex.position[axis] ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

bool tsr_stitch_grids(tsr_patch_grids *grids) {
    stitcher s = {grids};
    bool ok = true;
    for (size_t piece = 0; ok && piece < grids->pieces.count; piece++)
        ok = add_rim(&s, piece);
    if (ok && s.rim.count) {
        qsort(s.rim.items, s.rim.count, sizeof *s.rim.items, by_key);
        merge_near_vertices(&s);
    }
    for (size_t i = 0; ok && i < s.sides.count; i++)
        ok = stitch_side(&s, s.sides.items[i]);
    if (grids->stitches.count)
        qsort(grids->stitches.items, grids->stitches.count, sizeof *grids->stitches.items, by_cell_and_place);
    tsr_free(s.rim.items);
    tsr_free(s.sides.items);
    return ok;
}
