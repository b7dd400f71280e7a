#include "import/scene/inline_mesh.h"

#include "base/limit.h"
#include "import/source.h"

const tsr_key tsr_point_item = {.type = TSR_KEY_VECTOR, .field = {.size = sizeof(double[3])}};
const tsr_key tsr_normal_item = {.type = TSR_KEY_VECTOR,
                                 .field = {.size = sizeof(float[3]), .is_float = true}};
const tsr_key tsr_uv_item = {.type = TSR_KEY_VECTOR, .field = {.size = sizeof(float[2]), .is_float = true}};
const tsr_key tsr_color_item = {
    .type = TSR_KEY_COLOR, .field = {.size = sizeof(float[3]), .is_float = true}, TSR_NOT_NEGATIVE};
const tsr_key tsr_index_item = {.type = TSR_KEY_INTEGER, TSR_NOT_NEGATIVE};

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
           read_primitives(document, mesh, arena, geometry);
}
