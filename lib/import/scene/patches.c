#include "import/scene/patches.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/patches.h"
#include "import/scene/inline_mesh.h"

#include <stdio.h>

enum { CUBIC = 3, BEZIER_SIDE = CUBIC + 1 };

typedef struct draft {
    const cJSON *points, *weights, *knots_u, *knots_v;
    double degree[2];
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KNOT = {.type = TSR_KEY_NUMBER, .field = {.size = sizeof(double)}};
static const tsr_key WEIGHT = {
    .type = TSR_KEY_NUMBER, .field = {.size = sizeof(double)}, .range = {1e-9, 1e9}};
static const tsr_key POINT_ROW = {.type = TSR_KEY_LIST, .item = &tsr_control_point_item};
static const tsr_key WEIGHT_ROW = {.type = TSR_KEY_LIST, .item = &WEIGHT};

static const tsr_key KEYS[] = {
    {"points", TSR_KEY_LIST, AT(points),
     "Rows of control points. u runs along a row, and v from row to row. A point may also be an index into `positions`.",
     .item = &POINT_ROW, .if_absent = "required"},
    {"weights", TSR_KEY_LIST, AT(weights), "In the same rows.", .item = &WEIGHT_ROW, .if_absent = "all 1"},
    {"degree", TSR_KEY_SCALE, AT(degree), "Along u and v: less than the number of points that way.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_NURBS_DEGREE),
     .if_absent = "what the knots imply; or else 3, if there are enough points"},
    {"knots_u", TSR_KEY_LIST, AT(knots_u), "As many as the points in a row, plus the degree, plus 1.",
     .item = &KNOT, .if_absent = "even, with the ends repeated"},
    {"knots_v", TSR_KEY_LIST, AT(knots_v), "The same for the rows.", .item = &KNOT,
     .if_absent = "even, with the ends repeated"},
};

const tsr_section tsr_nurbs_section = {TSR_SECTION("nurbs", KEYS, draft)};

typedef struct patch_reader {
    const tsr_document *document;
    tsr_arena arena;
    tsr_vec3 *positions; /* that indices name */
    int position_count;
    TSR_LIST(tsr_nurbs) surfaces;
} patch_reader;

static bool read_positions(patch_reader *self, const cJSON *list) {
    self->positions = tsr_arena_alloc(&self->arena, (size_t)cJSON_GetArraySize(list), sizeof(tsr_vec3));
    if (!self->positions) return tsr_fail_memory(self->document->err);
    for (const cJSON *item = list->child; item; item = item->next)
        if (!tsr_read_value(self->document, item, &tsr_point_item, &self->positions[self->position_count++]))
            return false;
    return true;
}

typedef bool item_reader(const patch_reader *self, const cJSON *item, void *out);

static bool read_point(const patch_reader *self, const cJSON *item, void *out) {
    if (!cJSON_IsNumber(item)) return tsr_read_value(self->document, item, &tsr_point_item, out);
    if (!self->position_count)
        return tsr_fail_expected(self->document, item,
                                 "a list of 3 numbers, as the mesh has no \"positions\"");
    tsr_key key = tsr_index_item;
    key.range = (tsr_range){0, self->position_count, .excludes_max = true};
    int index;
    if (!tsr_read_value(self->document, item, &key, &index)) return false;
    *(tsr_vec3 *)out = self->positions[index];
    return true;
}

static bool read_weight(const patch_reader *self, const cJSON *item, void *out) {
    return tsr_read_value(self->document, item, &WEIGHT, out);
}

static bool check_length(const patch_reader *self, const cJSON *list, int count, const char *noun) {
    if (cJSON_IsArray(list) && cJSON_GetArraySize(list) == count) return true;
    char expected[64];
    snprintf(expected, sizeof expected, "a list of %d %s", count, noun);
    return tsr_fail_expected(self->document, list, expected);
}

/* Reads one item for each control point, from rows or from one list of all. NULL after a failure. */
static void *read_net(patch_reader *self, const cJSON *list, bool has_rows, const int counts[2],
                      item_reader *read, size_t item_size) {
    if (has_rows && !check_length(self, list, counts[1], "rows")) return NULL;
    for (const cJSON *row = list->child; has_rows && row; row = row->next)
        if (!check_length(self, row, counts[0], "items, one for each point of a row")) return NULL;
    char *items = tsr_arena_alloc(&self->arena, (size_t)counts[0] * (size_t)counts[1], item_size),
         *next = items;
    if (!items) tsr_fail_memory(self->document->err);
    for (const cJSON *row = has_rows ? list->child : list; items && row; row = has_rows ? row->next : NULL)
        for (const cJSON *item = row->child; item; item = item->next, next += item_size)
            if (!read(self, item, next)) return NULL;
    return items;
}

static bool read_bezier(patch_reader *self, const cJSON *list, tsr_nurbs *surface) {
    static const double KNOTS[2 * BEZIER_SIDE] = {0, 0, 0, 0, 1, 1, 1, 1};
    *surface = (tsr_nurbs){{BEZIER_SIDE, BEZIER_SIDE}, {CUBIC, CUBIC}, {KNOTS, KNOTS}};
    const bool has_rows = cJSON_GetArraySize(list) == BEZIER_SIDE;
    if (!has_rows && !check_length(self, list, BEZIER_SIDE * BEZIER_SIDE, "points, or 4 rows of 4"))
        return false;
    surface->points = read_net(self, list, has_rows, surface->counts, read_point, sizeof(tsr_vec3));
    return surface->points != NULL;
}

/* `stated` is 0 if the degree is not. */
static bool choose_degree(const patch_reader *self, const cJSON *object, const cJSON *knots, double stated,
                          int count, int *degree) {
    const int most = TSR_MIN(count - 1, TSR_MAX_NURBS_DEGREE), length = cJSON_GetArraySize(knots);
    *degree = stated > 0 ? (int)stated : knots ? length - count - 1 : TSR_MIN(most, CUBIC);
    if (stated > 0 && (*degree != stated || *degree > most))
        return tsr_fail_at(self->document, tsr_member(object, "degree"),
                           "expected a whole number up to %d for %d points, not %g", most, count, stated);
    if (*degree < 1 || *degree > most)
        return tsr_fail_at(self->document, knots, "expected from %d to %d knots for %d points, not %d",
                           count + 2, count + most + 1, count, length);
    return !knots || length == count + *degree + 1 ||
           tsr_fail_at(self->document, knots, "expected %d knots for %d points of degree %d, not %d",
                       count + *degree + 1, count, *degree, length);
}

static bool read_knots(patch_reader *self, const cJSON *list, int count, int degree, const double **out) {
    const int length = count + degree + 1;
    double *knots = tsr_arena_alloc(&self->arena, (size_t)length, sizeof *knots);
    if (!knots) return tsr_fail_memory(self->document->err);
    *out = knots;
    for (int i = 0; !list && i < length; i++)
        knots[i] = TSR_CLAMP(i, degree, count);
    double *next = knots;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next, next++) {
        if (!tsr_read_value(self->document, item, &KNOT, next)) return false;
        if (next > knots && *next < next[-1])
            return tsr_fail_at(self->document, item, "expected at least the %g before it, not %g", next[-1],
                               *next);
    }
    return knots[degree] < knots[count] ||
           tsr_fail_at(self->document, list, "the surface runs from knot %d to knot %d, but both are %g",
                       degree, count, knots[count]);
}

static bool read_nurbs(patch_reader *self, const cJSON *object, tsr_nurbs *surface) {
    draft read;
    if (!tsr_read_object(self->document, object, &tsr_nurbs_section, &read)) return false;
    if (!read.points) return tsr_fail_at(self->document, object, "expected \"points\" in it");
    *surface = (tsr_nurbs){{cJSON_GetArraySize(read.points->child), cJSON_GetArraySize(read.points)}};
    if (surface->counts[0] < 2 || surface->counts[1] < 2)
        return tsr_fail_at(self->document, read.points,
                           "expected 2 rows or more, each a list of 2 points or more");
    surface->points = read_net(self, read.points, true, surface->counts, read_point, sizeof(tsr_vec3));
    if (!surface->points) return false;
    if (read.weights) {
        surface->weights = read_net(self, read.weights, true, surface->counts, read_weight, sizeof(double));
        if (!surface->weights) return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        const cJSON *knots = axis ? read.knots_v : read.knots_u;
        if (!choose_degree(self, object, knots, read.degree[axis], surface->counts[axis],
                           &surface->degrees[axis]) ||
            !read_knots(self, knots, surface->counts[axis], surface->degrees[axis], &surface->knots[axis]))
            return false;
    }
    return true;
}

static bool read_list(patch_reader *self, const cJSON *list,
                      bool (*read)(patch_reader *self, const cJSON *item, tsr_nurbs *surface)) {
    if (list && !list->child) return tsr_fail_expected(self->document, list, "1 item or more");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        tsr_nurbs surface;
        if (!read(self, item, &surface)) return false;
        if (!TSR_LIST_PUSH(&self->surfaces, surface)) return tsr_fail_memory(self->document->err);
    }
    return true;
}

bool tsr_read_patches(tsr_reader *reader, const cJSON *entry, int segments, tsr_geometry *geometry) {
    static const char *const FOR_VERTICES[] = {"normals", "uvs",   "second_uvs", "colors",
                                               "indices", "faces", "topology"};
    for (size_t i = 0; i < TSR_COUNT_OF(FOR_VERTICES); i++)
        if (tsr_member(entry, FOR_VERTICES[i]))
            return tsr_fail_at(reader->document, tsr_member(entry, FOR_VERTICES[i]),
                               "does not apply to \"bezier\" or \"nurbs\"");
    patch_reader self = {reader->document};
    const cJSON *positions = tsr_member(entry, "positions");
    const bool ok = (!positions || read_positions(&self, positions)) &&
                    read_list(&self, tsr_member(entry, "bezier"), read_bezier) &&
                    read_list(&self, tsr_member(entry, "nurbs"), read_nurbs) &&
                    (tsr_patches_build(self.surfaces.items, self.surfaces.count, segments, reader->threads,
                                       &reader->scene->arena, geometry, reader->err) ||
                     tsr_fail_within(reader->document, tsr_member_or_object(entry, "segments")));
    tsr_free(self.surfaces.items);
    tsr_arena_free(&self.arena);
    return ok;
}
