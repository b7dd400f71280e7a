/* No test here looks at winding, which many files get wrong. */
#include "geometry/edges.h"

#include "base/maths.h"
#include "geometry/weld.h"

/* A triangle's side, filed under its lower end. */
typedef struct side {
    uint32_t end, wing;
} side;

/* Marks an edge with three triangles or more, until all are found. */
static const uint32_t MANY_WINGS = TSR_NO_WING - 1;

/* Counts each side in the slot after that of its lower end or, given `sides`, files it at that end's slot. */
static void file_sides(const tsr_geometry *triangles, const uint32_t *welded, uint32_t *slots, side *sides) {
    for (size_t t = 0; t < triangles->primitive_count; t++) {
        const uint32_t *corners = triangles->indices + 3 * t;
        const uint32_t v[3] = {welded[corners[0]], welded[corners[1]], welded[corners[2]]};
        if (v[0] == v[1] || v[1] == v[2] || v[2] == v[0]) continue;
        for (int i = 0; i < 3; i++) {
            const uint32_t a = v[i], b = v[(i + 1) % 3], low = TSR_MIN(a, b);
            if (sides)
                sides[slots[low]++] = (side){TSR_MAX(a, b), v[(i + 2) % 3]};
            else
                slots[low + 1]++;
        }
    }
}

/* A second copy of a triangle, as for its back, changes nothing. */
static void add_wing(tsr_edge *edge, uint32_t wing) {
    if (wing != edge->wings[0] && wing != edge->wings[1])
        edge->wings[1] = edge->wings[1] == TSR_NO_WING ? wing : MANY_WINGS;
}

/* `latest` has, for each vertex, one more than the index of the last edge that ends there. */
static bool pair_sides(uint32_t low, const side *sides, const side *end, uint32_t *latest, tsr_edges *edges) {
    const size_t first = edges->count;
    for (; sides < end; sides++) {
        if (latest[sides->end] > first) {
            add_wing(&edges->items[latest[sides->end] - 1], sides->wing);
            continue;
        }
        if (!TSR_LIST_PUSH(edges, (tsr_edge){{low, sides->end}, {sides->wing, TSR_NO_WING}})) return false;
        latest[sides->end] = (uint32_t)edges->count;
    }
    for (size_t i = first; i < edges->count; i++)
        if (edges->items[i].wings[1] == MANY_WINGS) edges->items[i].wings[1] = TSR_NO_WING;
    return true;
}

bool tsr_find_edges(const tsr_geometry *triangles, tsr_edges *edges) {
    const uint32_t count = triangles->vertex_count;
    uint32_t *welded = tsr_weld(&(tsr_weld_key){{{triangles->positions, 3}}}, count, 1);
    uint32_t *slots = tsr_alloc_zeroed((size_t)count + 1, sizeof *slots),
             *latest = tsr_alloc_zeroed(count, sizeof *latest);
    side *sides = tsr_alloc(triangles->primitive_count, sizeof(side[3]));
    bool ok = welded && slots && latest && sides;
    if (ok) {
        file_sides(triangles, welded, slots, NULL);
        for (uint32_t i = 0; i < count; i++)
            slots[i + 1] += slots[i];
        file_sides(triangles, welded, slots, sides);
    }
    for (uint32_t low = 0; ok && low < count; low++)
        ok = pair_sides(low, sides + (low ? slots[low - 1] : 0), sides + slots[low], latest, edges);
    tsr_free(welded);
    tsr_free(slots);
    tsr_free(latest);
    tsr_free(sides);
    return ok;
}

/* An edge and its wings, from its first end. */
typedef struct hinge {
    tsr_vec3 start, along, wings[2];
} hinge;

static inline hinge hinge_of(const float *positions, const tsr_edge *edge) {
    hinge h = {.start = tsr_v3_from_floats(positions + 3 * (size_t)edge->ends[0])};
    h.along = tsr_v3_sub(tsr_v3_from_floats(positions + 3 * (size_t)edge->ends[1]), h.start);
    for (int i = 0; i < 2; i++)
        h.wings[i] = tsr_v3_sub(tsr_v3_from_floats(positions + 3 * (size_t)edge->wings[i]), h.start);
    return h;
}

static bool is_sharp(const hinge *h, double cosine) {
    const tsr_vec3 a = tsr_v3_cross(h->along, h->wings[0]), b = tsr_v3_cross(h->wings[1], h->along);
    return tsr_v3_dot(a, b) < cosine * tsr_v3_length(a) * tsr_v3_length(b);
}

/* Both triangles lie on one side of the plane through the edge and the eye. One that is seen edge on counts
 * as lying on either, so that rounding cannot lose both of its edges. */
static bool is_silhouette(const hinge *h, const tsr_edge_choice *choice) {
    const tsr_vec3 normal =
        tsr_v3_cross(h->along, tsr_v3_sub(choice->eye, tsr_v3_scale(h->start, choice->eye_weight)));
    const double noise = 1e-12 * tsr_v3_dot(normal, normal);
    int sides = 0;
    for (int i = 0; i < 2; i++) {
        const double height = tsr_v3_dot(normal, h->wings[i]);
        sides += (height * height > noise * tsr_v3_dot(h->wings[i], h->wings[i])) * (height > 0 ? 1 : -1);
    }
    return sides != 0;
}

static bool is_chosen(const float *positions, const tsr_edge *edge, const tsr_edge_choice *choice) {
    if (choice->kind == TSR_ALL_EDGES) return true;
    if (edge->wings[1] == TSR_NO_WING) return choice->kind == TSR_CREASES;
    const hinge h = hinge_of(positions, edge);
    return choice->kind == TSR_CREASES ? is_sharp(&h, choice->crease_cosine)
                                       : is_silhouette(&h, choice) && !is_sharp(&h, choice->crease_cosine);
}

bool tsr_trace_edges(const tsr_geometry *triangles, const tsr_edges *edges, const tsr_edge_choice *choice,
                     tsr_made *lines) {
    tsr_made_clear(lines);
    TSR_LIST(uint32_t) ends = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < edges->count; i++)
        if (is_chosen(triangles->positions, &edges->items[i], choice))
            ok = TSR_LIST_PUSH(&ends, edges->items[i].ends[0]) &&
                 TSR_LIST_PUSH(&ends, edges->items[i].ends[1]);
    if (!ends.items) return ok;
    lines->geometry = (tsr_geometry){.type = TSR_LINES,
                                     .vertex_count = triangles->vertex_count,
                                     .primitive_count = (uint32_t)(ends.count / 2),
                                     .origin = triangles->origin,
                                     .positions = triangles->positions,
                                     .indices = tsr_arena_adopt(&lines->arena, ends.items)};
    return ok && lines->geometry.indices && tsr_made_finish(lines);
}
