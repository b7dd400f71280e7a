#include "scene/graph.h"

#include "base/limit.h"
#include "base/maths.h"

tsr_node tsr_node_defaults(void) {
    return (tsr_node){.parent = TSR_NONE,
                      .transform = {.scale = tsr_v3(1, 1, 1), .quaternion = {.w = 1}},
                      .visible = true,
                      .casts_shadow = true,
                      .receives_shadow = true};
}

tsr_camera tsr_camera_defaults(void) {
    return (tsr_camera){.name = "",
                        .node = TSR_NONE,
                        .up = tsr_v3(0, 1, 0),
                        .fov = 40,
                        .height = NAN,
                        .near = NAN,
                        .far = NAN,
                        .azimuth = 35,
                        .elevation = 25,
                        .margin = 0.04};
}

tsr_light tsr_light_defaults(void) {
    return (tsr_light){.name = "",
                       .node = TSR_NONE,
                       .type = TSR_LIGHT_DIRECTIONAL,
                       .color = {1, 1, 1},
                       .intensity = 1,
                       .direction = tsr_v3(0, -1, 0),
                       .range = INFINITY,
                       .outer_angle = 45,
                       .cookie = {.scale = {1, 1}},
                       .size = {1, 1},
                       .up = tsr_v3(0, 1, 0),
                       .cascades = 1};
}

double tsr_light_spread(const tsr_light *light) {
    /* The disc that blurs as much as the longer side does. */
    if (light->type == TSR_LIGHT_RECTANGLE) return TSR_MAX(light->size[0], light->size[1]) / sqrt(3);
    return light->type == TSR_LIGHT_DIRECTIONAL ? tsr_tan_degrees(light->angular_size / 2) : light->radius;
}

tsr_affine tsr_transform_matrix(const tsr_transform *transform) {
    if (transform->form == TSR_TRANSFORM_MATRIX) return transform->matrix;
    tsr_affine matrix = transform->form == TSR_TRANSFORM_ANGLES ? tsr_affine_from_angles(transform->angles)
                                                                : tsr_affine_from_quat(transform->quaternion);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.m[row][column] *= transform->scale.at[column];
        matrix.m[row][3] = transform->translation.at[row];
    }
    return matrix;
}

static int grafted_index(int index, int first, int parent) {
    return index == TSR_NONE ? parent : first + index;
}

bool tsr_graph_graft(tsr_graph *graph, int parent, const tsr_graph *branch, tsr_error *err) {
    if (graph->nodes.count + branch->nodes.count > TSR_MAX_NODES)
        return tsr_fail(err, TSR_ERR_LIMIT, "the scene has more than %d nodes", TSR_MAX_NODES);
    if (graph->lights.count + branch->lights.count > TSR_MAX_LIGHTS)
        return tsr_fail(err, TSR_ERR_LIMIT, "the scene has more than %d lights", TSR_MAX_LIGHTS);
    const int first = (int)graph->nodes.count;
    const tsr_material *material = parent == TSR_NONE ? NULL : graph->nodes.items[parent].material;
    for (size_t i = 0; i < branch->nodes.count; i++) {
        tsr_node node = branch->nodes.items[i];
        node.parent = grafted_index(node.parent, first, parent);
        node.model_start += first;
        if (material) node.material = material;
        if (!TSR_LIST_PUSH(&graph->nodes, node)) return tsr_fail_memory(err);
    }
    for (size_t i = 0; i < branch->cameras.count; i++) {
        tsr_camera camera = branch->cameras.items[i];
        camera.node = grafted_index(camera.node, first, parent);
        if (!TSR_LIST_PUSH(&graph->cameras, camera)) return tsr_fail_memory(err);
    }
    for (size_t i = 0; i < branch->lights.count; i++) {
        tsr_light light = branch->lights.items[i];
        light.node = grafted_index(light.node, first, parent);
        if (!TSR_LIST_PUSH(&graph->lights, light)) return tsr_fail_memory(err);
    }
    return true;
}

void tsr_graph_free(tsr_graph *graph) {
    tsr_free(graph->nodes.items);
    tsr_free(graph->cameras.items);
    tsr_free(graph->lights.items);
    *graph = (tsr_graph){0};
}
