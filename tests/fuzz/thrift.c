#include "fuzz/thrift.h"

#include "base/limit.h"
#include "base/memory.h"

#include <math.h>

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

/* A value past the limit stays, to be refused. */
static void lower(cJSON *number, double cheap, double limit) {
    if (cJSON_IsNumber(number) && number->valuedouble > cheap && number->valuedouble <= limit)
        cJSON_SetNumberHelper(number, cheap - fmod(floor(number->valuedouble), ceil(cheap / 4)));
}

static void state_or_lower(cJSON *object, const char *key, double cheap, double limit) {
    if (cJSON_IsObject(object) && !member(object, key)) cJSON_AddNumberToObject(object, key, cheap);
    lower(member(object, key), cheap, limit);
}

/* Turns `true` into the object that it stands for. */
static cJSON *opened(cJSON *object, const char *key) {
    if (cJSON_IsTrue(member(object, key)))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, cJSON_CreateObject());
    return member(object, key);
}

static void lower_particles(cJSON *nodes) {
    cJSON *node;
    cJSON_ArrayForEach(node, nodes) {
        cJSON *emitter = member(node, "particles");
        lower(member(emitter, "rate"), 12, 1e7);
        lower(member(emitter, "life"), 4, 1e7);
        lower(member(emitter, "burst"), 12, TSR_MAX_PARTICLES);
        lower_particles(member(node, "children"));
    }
}

static void lower_mesh(cJSON *mesh) {
    const char *shape = cJSON_GetStringValue(member(mesh, "shape"));
    const bool is_round = shape && strstr("sphere cylinder cone torus", shape);
    if (is_round || member(mesh, "bezier") || member(mesh, "nurbs"))
        state_or_lower(mesh, "segments", 4, TSR_MAX_SEGMENTS);
    lower(member(mesh, "divisions"), 4, TSR_MAX_SEGMENTS);
    lower(member(mesh, "subdivision"), 2, TSR_MAX_SUBDIVISION);
    lower(member(member(mesh, "terrain"), "segments"), 8, TSR_MAX_IMAGE_SIDE);
    cJSON *displacement = member(mesh, "displacement"), *edge = member(displacement, "edge_length");
    if (cJSON_IsObject(displacement) && !edge) cJSON_AddNumberToObject(displacement, "edge_length", 0.3);
    if (cJSON_GetNumberValue(edge) > 1e-6 && cJSON_GetNumberValue(edge) < 0.3)
        cJSON_SetNumberHelper(edge, 0.3);
}

void drop_slow_passes(cJSON *scene) {
    if (!cJSON_IsObject(scene)) return;
    cJSON *output = member(scene, "output");
    cJSON_DeleteItemFromObjectCaseSensitive(scene, "ground");
    if (!cJSON_IsObject(output)) return;
    cJSON_DeleteItemFromObjectCaseSensitive(output, "ambient_occlusion");
    cJSON_DeleteItemFromObjectCaseSensitive(output, "studio_shadow");
    cJSON_DeleteItemFromObjectCaseSensitive(output, "quality");
}

void make_thrifty(cJSON *scene) {
    if (!cJSON_IsObject(scene)) return;
    if (!member(scene, "output")) cJSON_AddTrueToObject(scene, "output");
    state_or_lower(opened(scene, "output"), "width", 20, TSR_MAX_IMAGE_SIDE);
    state_or_lower(opened(scene, "output"), "height", 12, TSR_MAX_IMAGE_SIDE);
    cJSON *item, *const lights = member(scene, "lights"), *const meshes = member(scene, "meshes");
    cJSON_ArrayForEach(item, lights) {
        state_or_lower(opened(item, "shadow"), "size", 48, TSR_MAX_IMAGE_SIDE);
    }
    cJSON_ArrayForEach(item, meshes) {
        lower_mesh(item);
    }
    lower_particles(member(scene, "nodes"));
}
