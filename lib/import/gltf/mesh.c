#include "base/limit.h"
#include "import/gltf/accessor.h"
#include "import/gltf/draco.h"
#include "import/gltf/modes.h"
#include "import/gltf/motion.h"
#include "import/gltf/objects.h"

#include <stdio.h>
#include <string.h>

enum { POSITION, NORMAL, TANGENT, TEXCOORD_0, TEXCOORD_1, COLOR_0, ATTRIBUTE_COUNT };

static const struct {
    const char *name, *types;
    size_t least_width, width;
} ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"POSITION", "VEC3", 3, 3},  {"NORMAL", "VEC3", 3, 3},    {"TANGENT", "VEC4", 4, 4},
    {"TEXCOORD_", "VEC2", 2, 2}, {"TEXCOORD_", "VEC2", 2, 2}, {"COLOR_0", "VEC3 or VEC4", 3, 4},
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

static bool read_attributes(const gltf_document *document, const cJSON *json, const size_t *texcoords,
                            gltf_accessor **attributes) {
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (i == TANGENT && !attributes[NORMAL]) continue; /* as the specification asks */
        char numbered[32];
        const bool is_uv = i == TEXCOORD_0 || i == TEXCOORD_1;
        if (is_uv)
            snprintf(numbered, sizeof numbered, "%s%zu", ATTRIBUTES[i].name, texcoords[i - TEXCOORD_0]);
        const char *name = is_uv ? numbered : ATTRIBUTES[i].name;
        if (!tsr_gltf_accessor(document, json, name, &attributes[i])) return false;
        if (!attributes[POSITION]) return true;
        if (!attributes[i]) continue;
        const cJSON *at = tsr_gltf_at(json, name);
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

/* A texture whose set of coordinates is missing would be one flat colour. */
static void supply_second_uv_set(const tsr_material *material, gltf_accessor **attributes) {
    for (const tsr_map *map = material->maps; map < material->maps + TSR_MAP_COUNT; map++)
        if (map->texture && map->uv_set && !attributes[TEXCOORD_1])
            attributes[TEXCOORD_1] = attributes[TEXCOORD_0];
}

static bool read_recipe(gltf_document *document, const cJSON *json, const gltf_material *material,
                        recipe *out) {
    const cJSON *attributes = NULL;
    out->rigged = tsr_gltf_is_rigged(json) ? json : NULL;
    out->mode = GLTF_TRIANGLES;
    out->tangent_uv_set = (size_t)material->material.maps[TSR_MAP_NORMAL].uv_set;
    if (!tsr_gltf_size(document, json, "mode", &out->mode) ||
        !tsr_gltf_object(document, json, "attributes", &attributes) ||
        !tsr_gltf_require(document, json, "attributes") ||
        !tsr_gltf_decode_draco(document, json, &out->indices) ||
        !read_attributes(document, attributes, material->texcoords, out->attributes))
        return false;
    supply_second_uv_set(&material->material, out->attributes);
    if (out->indices) {
        /* Draco gives a list, whatever was compressed. */
        if (out->mode == GLTF_TRIANGLE_STRIP) out->mode = GLTF_TRIANGLES;
    } else if (!tsr_gltf_accessor(document, json, "indices", &out->indices)) {
        return false;
    }
    if (out->mode > GLTF_TRIANGLE_FAN)
        return gltf_invalid(document, tsr_gltf_at(json, "mode"), "expected 0 to 6");
    if (out->indices && (out->indices->width != 1 || out->indices->component.kind != GLTF_UNSIGNED))
        return gltf_invalid(document, tsr_gltf_at(json, "indices"),
                            "expected an accessor of unsigned integer scalars");
    return true;
}

static bool list_elements(const gltf_document *document, const cJSON *json, const recipe *from,
                          uint32_t *elements) {
    const uint32_t vertex_count = from->attributes[POSITION]->count;
    if (!from->indices) {
        for (uint32_t i = 0; i < vertex_count; i++)
            elements[i] = i;
        return true;
    }
    tsr_gltf_read_indices(from->indices, elements);
    for (uint32_t i = 0; i < from->indices->count; i++)
        if (elements[i] >= vertex_count)
            return gltf_invalid(document, tsr_gltf_at(json, "indices"),
                                "index %u is %u, but there are only %u vertices", i, elements[i],
                                vertex_count);
    return true;
}

static bool read_indices(const gltf_document *document, const cJSON *json, const recipe *from,
                         tsr_geometry *geometry) {
    const size_t count = (from->indices ? from->indices : from->attributes[POSITION])->count;
    uint32_t *elements = tsr_alloc(count, sizeof *elements);
    if (!elements) return gltf_fail_memory(document);
    if (!list_elements(document, json, from, elements)) {
        tsr_free(elements);
        return false;
    }
    geometry->indices = tsr_arena_adopt(&document->model->arena,
                                        tsr_gltf_mode_unroll((gltf_mode)from->mode, elements, count));
    return geometry->indices || gltf_fail_memory(document);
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
    uint32_t *end = geometry->indices + tsr_corner_count(geometry) * geometry->primitive_count;
    for (uint32_t *index = geometry->indices; index < end; index++) {
        const uint32_t element = *index;
        if (!numbers[element]) {
            picks[count++] = element;
            numbers[element] = count;
        }
        *index = numbers[element] - 1;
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
                 corner_count = tsr_corner_count(geometry) * geometry->primitive_count;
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
    if (!from->attributes[POSITION]) return true;
    gltf_accessor *order = from->indices ? from->indices : from->attributes[POSITION];
    const size_t count = tsr_gltf_mode_primitives((gltf_mode)from->mode, order->count);
    if (tsr_gltf_mode_has_leftovers((gltf_mode)from->mode, order->count) &&
        !tsr_source_warn(document->source, document->err,
                         "%s: indices or vertices that complete no triangle or line are ignored",
                         document->source->path))
        return false;
    if (!count) return true;
    if (order->geometry && !memcmp(&order->geometry->recipe, from, sizeof *from)) {
        *geometry = order->geometry->geometry;
        return true;
    }
    if (count > TSR_MAX_PRIMITIVES)
        return gltf_fail(document, json, TSR_ERR_LIMIT, "more than %d triangles, lines or points",
                         TSR_MAX_PRIMITIVES);
    *geometry = tsr_arena_alloc(&document->model->arena, 1, sizeof **geometry);
    order->geometry = tsr_arena_alloc(document->source->scratch, 1, sizeof *order->geometry);
    if (!*geometry || !order->geometry) return gltf_fail_memory(document);
    *order->geometry = (made_geometry){*from, *geometry};
    (*geometry)->type = tsr_gltf_mode_type((gltf_mode)from->mode);
    (*geometry)->primitive_count = (uint32_t)count;
    return make_geometry(document, json, from, *geometry);
}

/* KHR_materials_variants. Leaves *material alone where the chosen variant does not change it. */
static bool apply_variant(const gltf_document *document, const cJSON *json, gltf_object **material) {
    const cJSON *extension = NULL, *mappings = NULL, *mapping;
    if (!tsr_gltf_extension(document, json, "KHR_materials_variants", &extension) ||
        !tsr_gltf_array(document, extension, "mappings", &mappings))
        return false;
    cJSON_ArrayForEach(mapping, mappings) {
        const cJSON *variants = NULL, *index;
        if (!tsr_gltf_array(document, mapping, "variants", &variants)) return false;
        cJSON_ArrayForEach(index, variants) {
            gltf_object *variant;
            if (!tsr_gltf_follow(document, index, GLTF_VARIANTS, &variant)) return false;
            if (variant == document->variant)
                return tsr_gltf_link(document, mapping, "material", GLTF_MATERIALS, material);
        }
    }
    return true;
}

static bool read_part(gltf_document *document, const cJSON *json, tsr_part *part) {
    gltf_object *object = NULL;
    const gltf_material *material;
    if (!tsr_gltf_link(document, json, "material", GLTF_MATERIALS, &object) ||
        (document->variant && !apply_variant(document, json, &object)) ||
        !tsr_gltf_material(document, object, &material))
        return false;
    part->material = &material->material;
    recipe from = {0};
    return read_recipe(document, json, material, &from) &&
           find_geometry(document, json, &from, &part->geometry);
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
