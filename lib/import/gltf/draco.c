#include "import/gltf/draco.h"

#include "base/budget.h"
#include "base/limit.h"
#include "base/maths.h"
#include "base/module.h"
#include "import/gltf/accessor.h"
#include "import/gltf/buffer.h"
#include "import/gltf/decoders/draco.h"
#include "import/gltf/extensions.h"
#include "import/gltf/octahedral.h"

static const char EXTENSION[] = "KHR_draco_mesh_compression";

/* What one buffer view decodes to. */
typedef struct gltf_draco_stream {
    tsr_bytes packed;
    bool is_decoded;
    tsr_arena arena;
    tsr_draco_mesh mesh;
    gltf_accessor indices, *attributes; /* shared by the primitives that use the view */
} stream;

static void dequantize(tsr_draco_attribute *attribute, size_t point_count) {
    const double steps = ldexp(1, attribute->bits) - 1, step = attribute->range / steps;
    for (float *v = attribute->values; point_count--; v += attribute->width) {
        if (attribute->coding == TSR_DRACO_QUANTIZED) {
            for (size_t i = 0; i < attribute->width; i++)
                v[i] = (float)(attribute->least[i] + v[i] * step);
            continue;
        }
        /* Draco's octahedron stands on X. */
        const tsr_vec3 unit = gltf_unfold_octahedron(2 * v[0] / (steps - 1) - 1, 2 * v[1] / (steps - 1) - 1);
        for (size_t i = 0; i < 3; i++)
            v[i] = (float)unit.at[(i + 2) % 3];
    }
}

static void *allocate(void *arena, size_t count, size_t item_size) {
    return tsr_arena_alloc(arena, count, item_size);
}

static void decode(tsr_draco_decoder *decoder, stream *s) {
    s->is_decoded =
        decoder(s->packed.data, s->packed.size, allocate, &s->arena, tsr_budget_has_room, &s->mesh);
    for (size_t i = 0; s->is_decoded && i < s->mesh.attribute_count; i++)
        if (s->mesh.attributes[i].coding != TSR_DRACO_PLAIN)
            dequantize(&s->mesh.attributes[i], s->mesh.point_count);
}

/* Leaves *view alone if the primitive is not compressed, or need not be read that way. */
static bool find_view(const gltf_document *document, const cJSON *primitive, const cJSON **extension,
                      gltf_object **view) {
    const cJSON *attributes = NULL;
    gltf_object *positions = NULL, *uncompressed = NULL;
    if (!tsr_gltf_extension(document, primitive, EXTENSION, extension)) return false;
    if (!*extension) return true;
    if (!tsr_gltf_object(document, primitive, "attributes", &attributes) ||
        !tsr_gltf_link(document, attributes, "POSITION", GLTF_ACCESSORS, &positions))
        return false;
    if (positions && !tsr_gltf_is_required(document, EXTENSION) &&
        !tsr_gltf_link(document, positions->json, "bufferView", GLTF_BUFFER_VIEWS, &uncompressed))
        return false;
    return uncompressed || (tsr_gltf_require(document, *extension, "bufferView") &&
                            tsr_gltf_link(document, *extension, "bufferView", GLTF_BUFFER_VIEWS, view));
}

/* A fault is passed over here. It is met again if its primitive is drawn. */
static void find_streams(const gltf_document *document, stream *streams) {
    const gltf_table *meshes = &document->tables[GLTF_MESHES];
    for (size_t i = 0; i < meshes->count; i++) {
        const cJSON *primitives = NULL, *primitive;
        if (!tsr_gltf_array(document, meshes->items[i].json, "primitives", &primitives)) continue;
        cJSON_ArrayForEach(primitive, primitives) {
            const cJSON *extension = NULL;
            gltf_object *object = NULL;
            gltf_view view;
            if (find_view(document, primitive, &extension, &object) && object &&
                tsr_gltf_view(document, object, &view))
                streams[object->index].packed = view.bytes;
        }
    }
}

/* Decoding is most of the time that such a file takes to read, so all its views are decoded at once. */
static bool decode_all(gltf_document *document, const cJSON *extension) {
    tsr_draco_decoder *decoder = tsr_module_find("tessera-draco.so", "tsr_draco_decode", document->err);
    if (!decoder) {
        tsr_error_prefix(document->err, "Tessera must be built with Draco to read this");
        return gltf_fail_in(document, extension);
    }
    const size_t count = document->tables[GLTF_BUFFER_VIEWS].count;
    stream *streams = document->draco_streams =
        tsr_arena_alloc(document->source->scratch, count, sizeof *streams);
    if (!streams) return gltf_fail_memory(document);
    find_streams(document, streams);
    /* Each stream has its own arena. */
#pragma omp parallel for schedule(dynamic) num_threads(document->source->options->threads)
    for (size_t i = 0; i < count; i++)
        if (streams[i].packed.data) decode(decoder, &streams[i]);
    return true;
}

/* Draco does not always record that integers stand for fractions. */
static bool normalize(const gltf_document *document, const cJSON *accessor,
                      const tsr_draco_attribute *attribute, size_t point_count) {
    bool is_normalized = false;
    size_t component = 0;
    if (!tsr_gltf_bool(document, accessor, "normalized", &is_normalized) ||
        !tsr_gltf_size(document, accessor, "componentType", &component))
        return false;
    if (component == GLTF_FLOAT_CODE) is_normalized = attribute->is_normalized;
    for (size_t i = 0; is_normalized && attribute->largest > 0 && i < point_count * attribute->width; i++)
        attribute->values[i] = TSR_MAX(attribute->values[i] / attribute->largest, -1);
    return true;
}

static bool bind_attribute(const gltf_document *document, const cJSON *ids, const char *name, stream *s,
                           gltf_object *object) {
    size_t id = SIZE_MAX, i = 0;
    if (!tsr_gltf_size(document, ids, name, &id)) return false;
    if (id == SIZE_MAX) return true;
    while (i < s->mesh.attribute_count && s->mesh.attributes[i].id != id)
        i++;
    if (i == s->mesh.attribute_count)
        return gltf_invalid(document, tsr_gltf_at(ids, name), "the compressed data has no attribute %zu", id);
    const tsr_draco_attribute *attribute = &s->mesh.attributes[i];
    gltf_accessor *accessor = object->made = &s->attributes[i];
    if (accessor->json) return true;
    *accessor = tsr_gltf_wrap_array(object->json, attribute->values, (uint32_t)s->mesh.point_count,
                                    attribute->width, GLTF_FLOAT);
    return normalize(document, object->json, attribute, s->mesh.point_count);
}

static bool bind_accessors(const gltf_document *document, const cJSON *primitive, const cJSON *extension,
                           stream *s) {
    const cJSON *attributes = NULL, *ids = NULL, *index;
    if (!tsr_gltf_object(document, primitive, "attributes", &attributes) ||
        !tsr_gltf_object(document, extension, "attributes", &ids) ||
        !tsr_gltf_require(document, extension, "attributes"))
        return false;
    if (!s->attributes)
        s->attributes = tsr_arena_alloc(&s->arena, s->mesh.attribute_count, sizeof *s->attributes);
    if (!s->attributes) return gltf_fail_memory(document);
    cJSON_ArrayForEach(index, attributes) {
        gltf_object *object;
        if (!cJSON_IsNull(index) && (!tsr_gltf_follow(document, index, GLTF_ACCESSORS, &object) ||
                                     !bind_attribute(document, ids, index->string, s, object)))
            return false;
    }
    return true;
}

bool tsr_gltf_decode_draco(gltf_document *document, const cJSON *primitive, gltf_accessor **triangles) {
    const cJSON *extension = NULL;
    gltf_object *object = NULL;
    gltf_view view;
    if (!find_view(document, primitive, &extension, &object)) return false;
    if (!object) return true;
    if (!tsr_gltf_view(document, object, &view) ||
        (!document->draco_streams && !decode_all(document, extension)))
        return false;
    stream *s = &document->draco_streams[object->index];
    /* A view that could not be read a moment ago lacked memory too. */
    if (s->mesh.lacks_memory || !s->packed.data) return gltf_fail_memory(document);
    if (!s->is_decoded)
        return gltf_invalid(document, extension, "the compressed data is damaged: %s", s->mesh.failure);
    if (s->mesh.point_count > TSR_MAX_VERTICES || s->mesh.index_count / 3 > TSR_MAX_PRIMITIVES)
        return gltf_fail(document, extension, TSR_ERR_LIMIT, "more than %d vertices or triangles",
                         TSR_MAX_VERTICES);
    if (s->mesh.indices) {
        if (!s->indices.json)
            s->indices = tsr_gltf_wrap_array(extension, s->mesh.indices, (uint32_t)s->mesh.index_count, 1,
                                             GLTF_UNSIGNED);
        *triangles = &s->indices;
    }
    return bind_accessors(document, primitive, extension, s);
}

void tsr_gltf_free_draco(gltf_document *document) {
    for (size_t i = 0; document->draco_streams && i < document->tables[GLTF_BUFFER_VIEWS].count; i++)
        tsr_arena_free(&document->draco_streams[i].arena);
}
