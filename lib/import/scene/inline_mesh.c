#include "import/scene/inline_mesh.h"

#include "base/limit.h"
#include "geometry/polygon.h"
#include "import/source.h"

const tsr_key tsr_point_item = {.type = TSR_KEY_VECTOR, .field = {.size = sizeof(double[3])}};
const tsr_key tsr_normal_item = {.type = TSR_KEY_VECTOR,
                                 .field = {.size = sizeof(float[3]), .is_float = true}};
const tsr_key tsr_uv_item = {.type = TSR_KEY_VECTOR, .field = {.size = sizeof(float[2]), .is_float = true}};
const tsr_key tsr_color_item = {
    .type = TSR_KEY_COLOR, .field = {.size = sizeof(float[3]), .is_float = true}, TSR_NOT_NEGATIVE};
const tsr_key tsr_index_item = {.type = TSR_KEY_INTEGER, TSR_NOT_NEGATIVE};
const tsr_key tsr_control_point_item = {
    .type = TSR_KEY_VECTOR, .field = {.size = sizeof(double[3])}, .alternative = &tsr_index_item};
const tsr_key tsr_face_item = {.type = TSR_KEY_LIST, .item = &tsr_index_item};

static bool read_positions(const tsr_document *document, const cJSON *list, tsr_arena *arena,
                           tsr_geometry *geometry) {
    const int count = cJSON_GetArraySize(list);
    if (count > TSR_MAX_VERTICES)
        return tsr_refuse_at(document, list, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
    geometry->vertex_count = (uint32_t)count;
    double *positions = tsr_alloc((size_t)count, sizeof(double[3])), *next = positions;
    bool ok = positions || tsr_fail_memory(document->err);
    for (const cJSON *item = list->child; ok && item; item = item->next, next += 3)
        ok = tsr_read_value(document, item, &tsr_point_item, next);
    ok = ok && tsr_source_set_positions(geometry, positions, arena, document->err);
    tsr_free(positions);
    return ok;
}

/* Where an item gives fewer than `width` floats, as a colour does, the last is 1. */
static bool read_attribute(const tsr_document *document, const cJSON *list, const tsr_key *item_key,
                           size_t width, uint32_t count, tsr_arena *arena, float **values) {
    if (!list) return true;
    if ((uint32_t)cJSON_GetArraySize(list) != count)
        return tsr_fail_at(document, list, "expected %u items, one for each position, not %d", count,
                           cJSON_GetArraySize(list));
    float *next = *values = tsr_arena_alloc(arena, count, width * sizeof(float));
    if (!next) return tsr_fail_memory(document->err);
    for (const cJSON *item = list->child; item; item = item->next, next += width) {
        next[width - 1] = 1;
        if (!tsr_read_value(document, item, item_key, next)) return false;
    }
    return true;
}

static bool read_indices(const tsr_document *document, const cJSON *list, uint32_t vertex_count,
                         uint32_t *indices) {
    tsr_key key = tsr_index_item;
    key.range.max = vertex_count - 1;
    for (const cJSON *item = list->child; item; item = item->next)
        if (!tsr_read_value(document, item, &key, indices++)) return false;
    return true;
}

static bool read_primitives(const tsr_document *document, const tsr_inline_mesh *mesh, tsr_arena *arena,
                            tsr_geometry *geometry) {
    const cJSON *list = mesh->indices ? mesh->indices : mesh->positions;
    const size_t count = (size_t)cJSON_GetArraySize(list);
    uint32_t *indices = NULL;
    if (mesh->indices) {
        indices = tsr_arena_alloc(arena, count, sizeof *indices);
        if (!indices) return tsr_fail_memory(document->err);
        if (!read_indices(document, list, geometry->vertex_count, indices)) return false;
    }
    const size_t corners = tsr_topology_corners(mesh->topology);
    if (tsr_topology_is_list(mesh->topology) && count % corners)
        return tsr_fail_expected(document, list,
                                 corners == 3 ? "3 items for each triangle" : "2 items for each line");
    return tsr_geometry_set_primitives(geometry, mesh->topology, indices, count, arena, document->err) ||
           tsr_fail_within(document, list);
}

/* `ring` has room for the face's corners. */
static bool add_face(const tsr_document *document, const cJSON *face, tsr_polygon_cutter *cutter,
                     uint32_t *ring, tsr_geometry *geometry) {
    const uint32_t count = (uint32_t)cJSON_GetArraySize(face);
    if (!read_indices(document, face, geometry->vertex_count, ring)) return false;
    if (!tsr_polygon_cut(cutter, geometry->positions, ring, count, document->err))
        return tsr_fail_within(document, face);
    const size_t first = 3 * (size_t)geometry->primitive_count;
    for (size_t i = 0; i < cutter->triangles.count; i++)
        geometry->indices[first + i] = ring[cutter->triangles.items[i]];
    geometry->primitive_count += count - 2;
    return true;
}

static bool read_faces(const tsr_document *document, const tsr_inline_mesh *mesh, tsr_arena *arena,
                       tsr_geometry *geometry) {
    size_t triangles = 0;
    for (const cJSON *face = mesh->faces->child; face; face = face->next) {
        if (!cJSON_IsArray(face) || cJSON_GetArraySize(face) < 3)
            return tsr_fail_expected(document, face, "a list of 3 indices or more");
        triangles += (size_t)cJSON_GetArraySize(face) - 2;
    }
    if (!triangles) return tsr_fail_expected(document, mesh->faces, "1 item or more");
    if (triangles > TSR_MAX_PRIMITIVES)
        return tsr_refuse_at(document, mesh->faces, TSR_ERR_LIMIT, "more than %d triangles",
                             TSR_MAX_PRIMITIVES);
    geometry->indices = tsr_arena_alloc(arena, triangles, sizeof(uint32_t[3]));
    uint32_t *ring = tsr_alloc(triangles + 2, sizeof *ring);
    tsr_polygon_cutter cutter = {.makes_fans = mesh->keeps_polygons};
    bool ok = (geometry->indices && ring) || tsr_fail_memory(document->err);
    for (const cJSON *face = mesh->faces->child; ok && face; face = face->next)
        ok = add_face(document, face, &cutter, ring, geometry);
    tsr_polygon_cutter_free(&cutter);
    tsr_free(ring);
    return ok;
}

/* A strip or fan tells of no polygons. */
static bool keep_polygons(const tsr_inline_mesh *mesh, tsr_arena *arena, tsr_geometry *geometry) {
    if (!mesh->keeps_polygons || mesh->topology != TSR_TRIANGLE_LIST) return true;
    uint32_t *fan = geometry->face_points =
        tsr_arena_alloc(arena, geometry->primitive_count, sizeof(uint32_t[3]));
    if (!fan) return false;
    memcpy(fan, geometry->indices, geometry->primitive_count * sizeof(uint32_t[3]));
    for (const cJSON *face = mesh->faces ? mesh->faces->child : NULL; face; face = face->next) {
        const size_t count = (size_t)cJSON_GetArraySize(face);
        tsr_mark_polygon(fan, count);
        fan += 3 * (count - 2);
    }
    return true;
}

static bool check_length(const tsr_document *document, const cJSON *list, tsr_topology topology) {
    static const char *const ENOUGH[] = {[TSR_TRIANGLES] = "3 items or more",
                                         [TSR_LINES] = "2 items or more",
                                         [TSR_POINTS] = "1 item or more"};
    return !list || (size_t)cJSON_GetArraySize(list) >= tsr_topology_corners(topology) ||
           tsr_fail_expected(document, list, ENOUGH[tsr_topology_type(topology)]);
}

bool tsr_read_inline_mesh(const tsr_document *document, const tsr_inline_mesh *mesh, tsr_arena *arena,
                          tsr_geometry *geometry) {
    if (!check_length(document, mesh->positions, mesh->topology) ||
        !check_length(document, mesh->indices, mesh->topology) ||
        !read_positions(document, mesh->positions, arena, geometry))
        return false;
    const uint32_t count = geometry->vertex_count;
    return read_attribute(document, mesh->normals, &tsr_normal_item, 3, count, arena, &geometry->normals) &&
           read_attribute(document, mesh->uvs, &tsr_uv_item, 2, count, arena, &geometry->uvs[0]) &&
           read_attribute(document, mesh->second_uvs, &tsr_uv_item, 2, count, arena, &geometry->uvs[1]) &&
           read_attribute(document, mesh->colors, &tsr_color_item, 4, count, arena, &geometry->colors) &&
           (mesh->faces ? read_faces : read_primitives)(document, mesh, arena, geometry) &&
           (keep_polygons(mesh, arena, geometry) || tsr_fail_memory(document->err));
}
