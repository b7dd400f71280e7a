/* EXT_mesh_gpu_instancing. */
#include "base/limit.h"
#include "import/gltf/accessor.h"
#include "import/gltf/objects.h"

enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };

static const struct {
    const char *name;
    size_t width;
} PARTS[PART_COUNT] = {{"TRANSLATION", 3}, {"ROTATION", 4}, {"SCALE", 3}};

/* Sets *first to any accessor that tells how many instances there are. */
static bool find_parts(const gltf_document *document, const cJSON *attributes, gltf_accessor **parts,
                       gltf_accessor **first) {
    for (int i = 0; i < PART_COUNT; i++) {
        if (!tsr_gltf_accessor(document, attributes, PARTS[i].name, &parts[i])) return false;
        if (!parts[i]) continue;
        const cJSON *at = tsr_gltf_at(attributes, PARTS[i].name);
        if (!*first) *first = parts[i];
        if (parts[i]->width != PARTS[i].width)
            return gltf_invalid(document, at, "expected an accessor of type VEC%zu", PARTS[i].width);
        if (parts[i]->count != (*first)->count)
            return gltf_invalid(document, at, "it has %u elements, but another attribute has %u",
                                parts[i]->count, (*first)->count);
    }
    return true;
}

static bool read_instance(const gltf_document *document, gltf_accessor *const *parts, uint32_t instance,
                          tsr_transform *transform) {
    float values[PART_COUNT][4] = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}};
    for (int i = 0; i < PART_COUNT; i++) {
        if (!parts[i]) continue;
        tsr_gltf_read_floats(parts[i], &instance, 1, PARTS[i].width, values[i]);
        const float *v = values[i];
        if (!isfinite((double)v[0] + v[1] + v[2] + v[3]))
            return gltf_invalid(document, parts[i]->json, "element %u is not finite", instance);
        if (i == ROTATION && v[0] == 0 && v[1] == 0 && v[2] == 0 && v[3] == 0)
            return gltf_invalid(document, parts[i]->json, "element %u is not a quaternion of length 1",
                                instance);
    }
    const float *q = values[ROTATION];
    *transform = (tsr_transform){.form = TSR_TRANSFORM_QUATERNION,
                                 .translation = tsr_v3_from_floats(values[TRANSLATION]),
                                 .scale = tsr_v3_from_floats(values[SCALE]),
                                 .quaternion = {q[0], q[1], q[2], q[3]}};
    return true;
}

static bool warn_if_rigged(const gltf_document *document, const tsr_mesh *mesh) {
    for (size_t i = 0; i < mesh->part_count; i++)
        if (mesh->parts[i].geometry->rig)
            return tsr_source_warn(
                document->source, document->err,
                "%s: instances of the mesh \"%.100s\" are drawn with no skin or morph weights",
                document->source->path, mesh->name);
    return true;
}

bool tsr_gltf_add_instances(const gltf_document *document, const cJSON *node, int node_index) {
    tsr_graph *graph = &document->model->graph;
    const cJSON *extension = NULL, *attributes = NULL;
    gltf_accessor *parts[PART_COUNT] = {0}, *first = NULL;
    if (!tsr_gltf_extension(document, node, "EXT_mesh_gpu_instancing", &extension) ||
        !tsr_gltf_object(document, extension, "attributes", &attributes) ||
        !find_parts(document, attributes, parts, &first))
        return false;
    if (!first) return true;
    if (graph->nodes.count + first->count > TSR_MAX_NODES)
        return gltf_fail(document, extension, TSR_ERR_LIMIT, "more than %d nodes and instances",
                         TSR_MAX_NODES);
    if (!TSR_LIST_RESERVE(&graph->nodes, graph->nodes.count + first->count))
        return gltf_fail_memory(document);
    tsr_node instance = graph->nodes.items[node_index];
    instance.name = NULL;
    instance.parent = node_index;
    graph->nodes.items[node_index].mesh = NULL;
    for (uint32_t i = 0; i < first->count; i++) {
        if (!read_instance(document, parts, i, &instance.transform)) return false;
        graph->nodes.items[graph->nodes.count++] = instance;
    }
    return warn_if_rigged(document, instance.mesh);
}
