#include "base/limit.h"
#include "geometry/topology.h"
#include "import/gltf/accessor.h"
#include "import/gltf/motion.h"
#include "import/gltf/objects.h"

#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP, MODE_TRIANGLE_FAN };
enum { POSITION, NORMAL, TANGENT, TEXCOORD_0, TEXCOORD_1, COLOR_0, ATTRIBUTE_COUNT };

static const struct {
    const char *name, *types;
    size_t least_width, width;
} ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"POSITION", "VEC3", 3, 3},   {"NORMAL", "VEC3", 3, 3},     {"TANGENT", "VEC4", 4, 4},
    {"TEXCOORD_0", "VEC2", 2, 2}, {"TEXCOORD_1", "VEC2", 2, 2}, {"COLOR_0", "VEC3 or VEC4", 3, 4},
};

/* All that a geometry is made from. Primitives with the same recipe share one. */
typedef struct recipe {
    gltf_accessor *attributes[ATTRIBUTE_COUNT], *indices;
    size_t mode;
    size_t tangent_uv_set; /* the geometry may be given tangents for this set later */
    const cJSON *rigged;   /* a primitive with a rig shares with no other */
} recipe;

typedef struct gltf_made_geometry {
    recipe recipe;
    tsr_geometry *geometry;
} made_geometry;

static bool read_attributes(const gltf_document *document, const cJSON *json, gltf_accessor **attributes) {
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (i == TANGENT && !attributes[NORMAL]) continue; /* as the specification asks */
        if (!tsr_gltf_accessor(document, json, ATTRIBUTES[i].name, &attributes[i])) return false;
        if (!attributes[POSITION]) return true;
        if (!attributes[i]) continue;
        const cJSON *at = tsr_gltf_at(json, ATTRIBUTES[i].name);
        if (attributes[i]->width < ATTRIBUTES[i].least_width || attributes[i]->width > ATTRIBUTES[i].width)
            return gltf_invalid(document, at, "expected an accessor of type %s", ATTRIBUTES[i].types);
        if (attributes[i]->count < attributes[POSITION]->count)
            return gltf_invalid(document, at, "it has %u elements, but POSITION has %u", attributes[i]->count,
                                attributes[POSITION]->count);
        if (attributes[i]->count > TSR_MAX_VERTICES)
            return gltf_fail(document, at, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
    }
    return true;
}

static bool read_recipe(const gltf_document *document, const cJSON *json, recipe *out) {
    const cJSON *attributes = NULL;
    out->mode = MODE_TRIANGLES;
    out->rigged = tsr_gltf_is_rigged(json) ? json : NULL;
    if (!tsr_gltf_size(document, json, "mode", &out->mode) ||
        !tsr_gltf_object(document, json, "attributes", &attributes) ||
        !tsr_gltf_require(document, json, "attributes") ||
        !read_attributes(document, attributes, out->attributes) ||
        !tsr_gltf_accessor(document, json, "indices", &out->indices))
        return false;
    if (out->mode > MODE_TRIANGLE_FAN)
        return gltf_invalid(document, tsr_gltf_at(json, "mode"), "expected 0 to 6");
    if (out->mode < MODE_TRIANGLES)
        return gltf_fail(document, tsr_gltf_at(json, "mode"), TSR_ERR_UNSUPPORTED,
                         "%s cannot be drawn, only triangles", out->mode ? "lines" : "points");
    if (out->indices && (out->indices->width != 1 || out->indices->component.kind != GLTF_UNSIGNED))
        return gltf_invalid(document, tsr_gltf_at(json, "indices"),
                            "expected an accessor of unsigned integer scalars");
    return true;
}

static tsr_topology topology_of(const recipe *from) {
    if (from->mode == MODE_TRIANGLES) return TSR_TRIANGLE_LIST;
    return from->mode == MODE_TRIANGLE_FAN ? TSR_TRIANGLE_FAN : TSR_TRIANGLE_STRIP;
}

static bool read_indices(const gltf_document *document, const cJSON *json, const recipe *from,
                         tsr_geometry *geometry) {
    const uint32_t vertex_count = from->attributes[POSITION]->count;
    uint32_t *out =
        tsr_arena_adopt(&document->model->arena, tsr_alloc(geometry->primitive_count, 3 * sizeof *out));
    if (!out) return gltf_fail_memory(document);
    geometry->indices = out;
    const tsr_topology topology = topology_of(from);
    for (uint32_t triangle = 0; triangle < geometry->primitive_count; triangle++) {
        for (uint32_t corner = 0; corner < 3; corner++, out++) {
            const uint32_t element = (uint32_t)tsr_topology_place(topology, triangle, corner);
            *out = from->indices ? tsr_gltf_read_index(from->indices, element) : element;
            if (*out >= vertex_count)
                return gltf_invalid(document, tsr_gltf_at(json, "indices"),
                                    "index %u is %u, but there are only %u vertices", element, *out,
                                    vertex_count);
        }
    }
    return true;
}

/* Numbers the vertices in the order of first use, and lists their elements in `picks`. Many
 * primitives may each use a little of one large accessor, and must not each pay for all of it. */
static bool keep_used_vertices(gltf_document *document, size_t element_count, tsr_geometry *geometry,
                               uint32_t *picks) {
    if (element_count > document->vertex_number_count) {
        tsr_free(document->vertex_numbers);
        document->vertex_numbers = tsr_alloc_zeroed(element_count, sizeof *document->vertex_numbers);
        if (!document->vertex_numbers) return gltf_fail_memory(document);
        document->vertex_number_count = element_count;
    }
    uint32_t *numbers = document->vertex_numbers, count = 0; /* from 1 */
    for (size_t i = 0; i < 3 * (size_t)geometry->primitive_count; i++) {
        const uint32_t element = geometry->indices[i];
        if (!numbers[element]) {
            picks[count++] = element;
            numbers[element] = count;
        }
        geometry->indices[i] = numbers[element] - 1;
    }
    for (uint32_t i = 0; i < count; i++)
        numbers[picks[i]] = 0;
    geometry->vertex_count = count;
    return true;
}

static bool read_vertices(const gltf_document *document, const recipe *from, const uint32_t *picks,
                          tsr_geometry *geometry) {
    float **const arrays[ATTRIBUTE_COUNT] = {&geometry->positions, &geometry->normals, &geometry->tangents,
                                             &geometry->uvs[0],    &geometry->uvs[1],  &geometry->colors};
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const gltf_accessor *accessor = from->attributes[attribute];
        if (!accessor) continue;
        const size_t width = ATTRIBUTES[attribute].width;
        float *values = tsr_arena_adopt(&document->model->arena,
                                        tsr_alloc(geometry->vertex_count, width * sizeof *values));
        if (!values) return gltf_fail_memory(document);
        tsr_gltf_read_floats(accessor, picks, geometry->vertex_count, width, values);
        for (size_t i = 0; i < geometry->vertex_count * width; i++) {
            if (isfinite(values[i])) continue;
            if (attribute == POSITION)
                return gltf_invalid(document, accessor->json, "position %u is not finite", picks[i / width]);
            values[i] = 0; /* exporters leave NaN at the corners of triangles that have no area */
        }
        *arrays[attribute] = values;
    }
    return true;
}

static bool make_geometry(gltf_document *document, const cJSON *json, const recipe *from,
                          tsr_geometry *geometry) {
    const size_t element_count = from->attributes[POSITION]->count,
                 corner_count = 3 * (size_t)geometry->primitive_count;
    uint32_t *picks = tsr_alloc(element_count < corner_count ? element_count : corner_count, sizeof *picks);
    if (!picks) return gltf_fail_memory(document);
    const bool ok = read_indices(document, json, from, geometry) &&
                    keep_used_vertices(document, element_count, geometry, picks) &&
                    read_vertices(document, from, picks, geometry) &&
                    tsr_gltf_add_rig(document, json, picks, geometry);
    tsr_free(picks);
    return ok;
}

/* Leaves *geometry alone where there is nothing to draw. */
static bool find_geometry(gltf_document *document, const cJSON *json, const recipe *from,
                          tsr_geometry **geometry) {
    gltf_accessor *order = from->indices ? from->indices : from->attributes[POSITION];
    if (!from->attributes[POSITION] || order->count < 3) return true;
    if (order->geometry && !memcmp(&order->geometry->recipe, from, sizeof *from)) {
        *geometry = order->geometry->geometry;
        return true;
    }
    const uint32_t triangle_count = (uint32_t)tsr_topology_triangles(topology_of(from), order->count);
    if (triangle_count > TSR_MAX_PRIMITIVES)
        return gltf_fail(document, json, TSR_ERR_LIMIT, "more than %d triangles", TSR_MAX_PRIMITIVES);
    *geometry = tsr_arena_alloc(&document->model->arena, 1, sizeof **geometry);
    order->geometry = tsr_arena_alloc(document->source->scratch, 1, sizeof *order->geometry);
    if (!*geometry || !order->geometry) return gltf_fail_memory(document);
    *order->geometry = (made_geometry){*from, *geometry};
    (*geometry)->primitive_count = triangle_count;
    return make_geometry(document, json, from, *geometry);
}

static bool read_part(gltf_document *document, const cJSON *json, tsr_part *part) {
    gltf_object *material = NULL;
    if (!tsr_gltf_link(document, json, "material", GLTF_MATERIALS, &material) ||
        !tsr_gltf_material(document, material, &part->material))
        return false;
    recipe from = {.tangent_uv_set = (size_t)part->material->maps[TSR_MAP_NORMAL].uv_set};
    return read_recipe(document, json, &from) && find_geometry(document, json, &from, &part->geometry);
}

static bool read_mesh(gltf_document *document, const cJSON *json, tsr_mesh *mesh) {
    const cJSON *primitives = NULL, *primitive;
    mesh->name = "";
    if (!tsr_gltf_name(document, json, &mesh->name) ||
        !tsr_gltf_array(document, json, "primitives", &primitives) ||
        !tsr_gltf_require(document, json, "primitives"))
        return false;
    mesh->parts =
        tsr_arena_alloc(&document->model->arena, (size_t)cJSON_GetArraySize(primitives), sizeof *mesh->parts);
    if (!mesh->parts) return gltf_fail_memory(document);
    cJSON_ArrayForEach(primitive, primitives) {
        tsr_part part = {0};
        if (!read_part(document, primitive, &part)) return false;
        if (part.geometry) mesh->parts[mesh->part_count++] = part;
    }
    return true;
}

bool tsr_gltf_mesh(gltf_document *document, gltf_object *object, const tsr_mesh **mesh) {
    if (!object->made) {
        object->made = tsr_arena_alloc(&document->model->arena, 1, sizeof **mesh);
        if (!object->made) return gltf_fail_memory(document);
        if (!read_mesh(document, object->json, object->made)) return false;
    }
    *mesh = object->made;
    return true;
}
