#include "geometry/cut.h"

/* Each knife adds at most one corner, unless rounding has made a sliver concave. */
enum { MOST_CORNERS = 3 + TSR_MAX_SECTIONS };
_Static_assert(TSR_MAX_SECTIONS <= 8, "a byte has a bit for each knife");

/* A new vertex, this share of the way from one that is cut away to one that is kept. */
typedef struct crossing {
    uint32_t from, to;
    double share;
} crossing;

typedef struct cutter {
    const tsr_knives *knives;
    size_t corner_count; /* of a primitive */
    TSR_LIST(float) positions;
    TSR_LIST(crossing) crossings;
    TSR_LIST(uint32_t) indices;
} cutter;

/* Or a line, or a point. */
typedef struct polygon {
    uint32_t corners[2 * MOST_CORNERS];
    size_t count;
} polygon;

static double height_above(const tsr_knife *knife, tsr_vec3 point) {
    return tsr_v3_dot(knife->normal, point) - knife->offset;
}

static void mix(const float *from, const float *to, double share, size_t width, float *out) {
    for (size_t i = 0; i < width; i++)
        out[i] = (float)(from[i] + ((double)to[i] - from[i]) * share);
}

/* Always toward the kept end, so that it does not matter which way a triangle runs along the edge. */
static crossing cross(const uint32_t ends[2], const double heights[2], const float *positions, float out[3]) {
    const int cut = heights[1] >= 0;
    const crossing at = {ends[cut], ends[1 - cut], heights[cut] / (heights[cut] - heights[1 - cut])};
    mix(positions + 3 * (size_t)at.from, positions + 3 * (size_t)at.to, at.share, 3, out);
    return at;
}

tsr_knife tsr_knife_within(tsr_knife knife, const tsr_affine *to_outer) {
    tsr_knife inner = {.offset = -height_above(&knife, tsr_affine_column(to_outer, 3))};
    for (int axis = 0; axis < 3; axis++)
        inner.normal.at[axis] = tsr_v3_dot(knife.normal, tsr_affine_column(to_outer, axis));
    return inner;
}

/* `beyond` has a bit for each knife. */
static bool is_cut_away(const tsr_knives *knives, unsigned beyond) {
    const unsigned corner = (1u << knives->corner_count) - 1;
    return (beyond & ~corner) || (corner && beyond == corner);
}

static unsigned knives_beyond(const tsr_knives *knives, tsr_vec3 point) {
    unsigned beyond = 0;
    for (int i = 0; i < knives->count; i++)
        beyond |= (unsigned)(height_above(&knives->items[i], point) >= 0) << i;
    return beyond;
}

tsr_cut_outcome tsr_cut_box(const tsr_knives *knives, const tsr_box *box) {
    unsigned some = 0, all = ~0u;
    for (int corner = 0; corner < 8; corner++) {
        const unsigned beyond = knives_beyond(knives, tsr_box_corner(box, corner));
        some |= beyond;
        all &= beyond;
    }
    return is_cut_away(knives, all) ? TSR_ALL_CUT : is_cut_away(knives, some) ? TSR_PARTLY_CUT : TSR_ALL_KEPT;
}

/* Gives what the knife keeps, and then what it cuts away. */
static bool split(cutter *c, const tsr_knife *knife, polygon whole, polygon parts[2]) {
    parts[0].count = parts[1].count = 0;
    for (size_t i = 0; whole.count <= MOST_CORNERS && i < whole.count; i++) {
        const uint32_t ends[2] = {whole.corners[i], whole.corners[(i + 1) % whole.count]};
        double heights[2];
        for (int end = 0; end < 2; end++)
            heights[end] =
                height_above(knife, tsr_v3_from_floats(c->positions.items + 3 * (size_t)ends[end]));
        polygon *own = &parts[heights[0] >= 0];
        own->corners[own->count++] = ends[0];
        if ((heights[0] >= 0) == (heights[1] >= 0) || (c->corner_count == 2 && i == 1)) continue;
        const size_t next = c->positions.count;
        if (!TSR_LIST_RESERVE(&c->positions, next + 3) ||
            !TSR_LIST_PUSH(&c->crossings,
                           cross(ends, heights, c->positions.items, c->positions.items + next)))
            return false;
        c->positions.count += 3;
        for (int part = 0; part < 2; part++)
            parts[part].corners[parts[part].count++] = (uint32_t)(next / 3);
    }
    return true;
}

static bool keep(cutter *c, const uint32_t *corners, size_t count) {
    for (size_t first = 0; first + c->corner_count <= count; first++)
        for (size_t i = 0; i < c->corner_count; i++)
            if (!TSR_LIST_PUSH(&c->indices, corners[i ? first + i : 0])) return false;
    return true;
}

static bool cut_primitive(cutter *c, const uint32_t *corners) {
    const tsr_knives *knives = c->knives;
    polygon parts[2] = {{.count = c->corner_count}};
    memcpy(parts[0].corners, corners, c->corner_count * sizeof *corners);
    for (int i = knives->corner_count; i < knives->count; i++)
        if (!split(c, &knives->items[i], parts[0], parts)) return false;
    if (!knives->corner_count) return keep(c, parts[0].corners, parts[0].count);
    parts[1] = parts[0];
    for (int i = 0; i < knives->corner_count; i++)
        if (!split(c, &knives->items[i], parts[1], parts) || !keep(c, parts[0].corners, parts[0].count))
            return false;
    return true;
}

static bool cut_primitives(cutter *c, const tsr_geometry *whole) {
    const size_t floats = 3 * (size_t)whole->vertex_count;
    uint8_t *beyond = tsr_alloc(whole->vertex_count, 1);
    c->positions.capacity = floats + floats / 8;
    c->positions.items = tsr_alloc(c->positions.capacity, sizeof(float));
    bool ok = beyond && c->positions.items;
    if (ok) memcpy(c->positions.items, whole->positions, floats * sizeof(float));
    c->positions.count = floats;
    for (size_t i = 0; ok && i < whole->vertex_count; i++)
        beyond[i] = (uint8_t)knives_beyond(c->knives, tsr_v3_from_floats(whole->positions + 3 * i));
    for (size_t p = 0; ok && p < whole->primitive_count; p++) {
        const uint32_t *corners = whole->indices + p * c->corner_count;
        unsigned some = 0, all = ~0u;
        for (size_t i = 0; i < c->corner_count; i++) {
            some |= beyond[corners[i]];
            all &= beyond[corners[i]];
        }
        if (!is_cut_away(c->knives, all))
            ok = some == all ? keep(c, corners, c->corner_count) : cut_primitive(c, corners);
    }
    tsr_free(beyond);
    return ok;
}

/* Replaces an array of the whole geometry, if it has that one, with one that has the new vertices too. */
static bool extend(const cutter *c, tsr_made *kept, float **values, size_t width) {
    if (!*values) return true;
    const size_t old_count = kept->geometry.vertex_count - c->crossings.count;
    float *all = tsr_made_array(kept, kept->geometry.vertex_count, width * sizeof *all);
    if (!all) return false;
    memcpy(all, *values, old_count * width * sizeof *all);
    for (size_t i = 0; i < c->crossings.count; i++) {
        const crossing *at = &c->crossings.items[i];
        mix(all + width * at->from, all + width * at->to, at->share, width, all + width * (old_count + i));
    }
    *values = all;
    return true;
}

bool tsr_cut_geometry(const tsr_geometry *whole, const tsr_knives *knives, tsr_made *kept) {
    tsr_made_clear(kept);
    cutter c = {knives, tsr_corner_count(whole)};
    bool ok = cut_primitives(&c, whole);
    if (ok && c.indices.count) {
        tsr_geometry *out = &kept->geometry;
        *out = *whole;
        out->vertex_count = (uint32_t)(c.positions.count / 3);
        out->primitive_count = (uint32_t)(c.indices.count / c.corner_count);
        out->positions = TSR_LIST_GIVE(&c.positions, &kept->arena);
        out->indices = TSR_LIST_GIVE(&c.indices, &kept->arena);
        out->rig = NULL;
        out->rig_rows = NULL;
        out->clusters = NULL;
        ok = out->positions && out->indices && extend(&c, kept, &out->normals, 3) &&
             extend(&c, kept, &out->tangents, 4) && extend(&c, kept, &out->colors, 4);
        for (int set = 0; set < TSR_UV_SETS; set++)
            ok = ok && extend(&c, kept, &out->uvs[set], 2);
    }
    tsr_free(c.positions.items);
    tsr_free(c.crossings.items);
    tsr_free(c.indices.items);
    return ok && tsr_made_finish(kept);
}

bool tsr_slice_triangle(const tsr_geometry *geometry, size_t triangle, const tsr_knife *knife,
                        float ends[2][3]) {
    uint32_t corners[4];
    double heights[4];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = geometry->indices[3 * triangle + i];
        heights[i] = height_above(knife, tsr_v3_from_floats(geometry->positions + 3 * (size_t)corners[i]));
    }
    corners[3] = corners[0], heights[3] = heights[0];
    bool is_parted = false;
    for (size_t i = 0; i < 3; i++) {
        if ((heights[i] >= 0) == (heights[i + 1] >= 0)) continue;
        cross(corners + i, heights + i, geometry->positions, ends[heights[i] >= 0]);
        is_parted = true;
    }
    return is_parted;
}
