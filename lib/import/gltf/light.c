/* KHR_lights_punctual. */
#include "base/limit.h"
#include "base/maths.h"
#include "import/gltf/objects.h"

static bool read_type(const gltf_document *document, const cJSON *json, tsr_light *light) {
    static const char *const WORDS[] = {"directional", "point", "spot", NULL};
    static const tsr_light_type TYPES[] = {TSR_LIGHT_DIRECTIONAL, TSR_LIGHT_POINT, TSR_LIGHT_SPOT};
    size_t word = 0;
    if (!tsr_gltf_keyword(document, json, "type", WORDS, &word)) return false;
    light->type = TYPES[word];
    return tsr_gltf_require(document, json, "type");
}

static bool read_cone(const gltf_document *document, const cJSON *json, tsr_light *light) {
    const cJSON *spot = NULL;
    double inner = 0, outer = TSR_PI / 4;
    if (!tsr_gltf_object(document, json, "spot", &spot) ||
        !tsr_gltf_doubles(document, spot, "innerConeAngle", 1, &inner) ||
        !tsr_gltf_doubles(document, spot, "outerConeAngle", 1, &outer))
        return false;
    light->outer_angle = TSR_CLAMP(outer * 180 / TSR_PI, 0, 90);
    light->inner_angle = TSR_CLAMP(inner * 180 / TSR_PI, 0, light->outer_angle);
    return true;
}

static bool read_light(const gltf_document *document, const cJSON *json, tsr_light *light) {
    double intensity = 1, range = 0;
    if (!tsr_gltf_name(document, json, &light->name) || !read_type(document, json, light) ||
        !tsr_gltf_floats(document, json, "color", 3, light->color) ||
        !tsr_gltf_doubles(document, json, "intensity", 1, &intensity) ||
        !tsr_gltf_doubles(document, json, "range", 1, &range))
        return false;
    for (int i = 0; i < 3; i++)
        light->color[i] = TSR_MAX(light->color[i], 0);
    /* In glTF it takes pi lux to make matte white 1. */
    light->intensity = (float)TSR_MAX(intensity / TSR_PI, 0);
    light->direction = tsr_v3(0, 0, -1);
    if (range > 0 && light->type != TSR_LIGHT_DIRECTIONAL) light->range = range;
    return light->type != TSR_LIGHT_SPOT || read_cone(document, json, light);
}

bool tsr_gltf_add_light(const gltf_document *document, const cJSON *node, int node_index) {
    const cJSON *extension = NULL;
    gltf_object *object = NULL;
    if (!tsr_gltf_extension(document, node, "KHR_lights_punctual", &extension) ||
        !tsr_gltf_link(document, extension, "light", GLTF_LIGHTS, &object))
        return false;
    if (!object) return true;
    tsr_graph *graph = &document->model->graph;
    if (graph->lights.count >= TSR_MAX_LIGHTS)
        return gltf_fail(document, node, TSR_ERR_LIMIT, "more than %d lights", TSR_MAX_LIGHTS);
    tsr_light light = tsr_light_defaults();
    light.node = node_index;
    return read_light(document, object->json, &light) &&
           (TSR_LIST_PUSH(&graph->lights, light) || gltf_fail_memory(document));
}
