#include "base/limit.h"
#include "base/maths.h"
#include "import/gltf/choice.h"
#include "import/gltf/motion.h"
#include "import/gltf/objects.h"

#include <string.h>

/* What a node's `made` points to once the node is in the graph. */
typedef struct placed_node {
    int index;
    const cJSON *next_child; /* the first that is not in the graph yet */
    struct placed_node *parent;
    bool is_finished; /* with all its descendants */
} placed_node;

int tsr_gltf_node_index(const gltf_object *node) {
    return node->made ? ((const placed_node *)node->made)->index : TSR_NONE;
}

static bool read_transform(const gltf_document *document, const cJSON *json, tsr_transform *transform) {
    double m[16] = {NAN}, q[4] = {0, 0, 0, 1};
    if (!tsr_gltf_doubles(document, json, "matrix", 16, m) ||
        !tsr_gltf_doubles(document, json, "rotation", 4, q) ||
        !tsr_gltf_doubles(document, json, "translation", 3, transform->translation.at) ||
        !tsr_gltf_doubles(document, json, "scale", 3, transform->scale.at))
        return false;
    if (!isnan(m[0])) {
        transform->form = TSR_TRANSFORM_MATRIX;
        transform->matrix = tsr_affine_from_columns(tsr_v3(m[0], m[1], m[2]), tsr_v3(m[4], m[5], m[6]),
                                                    tsr_v3(m[8], m[9], m[10]), tsr_v3(m[12], m[13], m[14]));
        return true;
    }
    transform->form = TSR_TRANSFORM_QUATERNION;
    transform->quaternion = (tsr_quat){q[0], q[1], q[2], q[3]};
    return isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) ||
           gltf_invalid(document, tsr_gltf_at(json, "rotation"), "expected a quaternion of length 1");
}

static bool read_lens(const gltf_document *document, const cJSON *json, tsr_camera *camera) {
    const bool is_perspective = camera->projection == TSR_PERSPECTIVE;
    const char *key = is_perspective ? "yfov" : "ymag";
    double size = 0;
    if (!tsr_gltf_doubles(document, json, key, 1, &size) ||
        !tsr_gltf_doubles(document, json, "znear", 1, &camera->near) ||
        !tsr_gltf_doubles(document, json, "zfar", 1, &camera->far) || !tsr_gltf_require(document, json, key))
        return false;
    if (size <= 0 || (is_perspective && size >= TSR_PI))
        return gltf_invalid(document, tsr_gltf_at(json, key), "expected a number above 0%s",
                            is_perspective ? " and below pi" : "");
    if (is_perspective)
        camera->fov = size * 180 / TSR_PI;
    else
        camera->height = 2 * size;
    /* Planes that no camera could have are fitted to the scene instead. */
    if (is_perspective && camera->near <= 0) camera->near = NAN;
    if (camera->far <= 0 || camera->far <= camera->near) camera->far = NAN;
    return true;
}

/* Its own name, its node's or a number: the first that no other camera has, so that each can be chosen. */
static bool name_camera(gltf_document *document, const gltf_object *object, tsr_camera *camera) {
    const tsr_graph *graph = &document->model->graph;
    const char *own = NULL;
    if (!tsr_gltf_name(document, object->json, &own)) return false;
    const char *names[] = {
        own, graph->nodes.items[camera->node].name,
        tsr_arena_format(&document->model->arena, "camera%zu", object->index),
        tsr_arena_format(&document->model->arena, "camera%zu.%zu", object->index, graph->cameras.count)};
    for (size_t i = 0; i < TSR_COUNT_OF(names); i++) {
        camera->name = names[i];
        if (names[i] && !tsr_names_find(&document->camera_names, names[i])) break;
    }
    return (camera->name && tsr_names_enter(&document->camera_names, camera->name)) ||
           gltf_fail_memory(document);
}

/* It hangs on the graph's last node. */
static bool add_camera(gltf_document *document, const gltf_object *object) {
    tsr_graph *graph = &document->model->graph;
    tsr_camera camera = tsr_camera_defaults();
    camera.aim = TSR_AIM_ANGLES;
    camera.node = (int)graph->nodes.count - 1;
    const char *type = "";
    const cJSON *lens = NULL;
    if (!name_camera(document, object, &camera) || !tsr_gltf_text(document, object->json, "type", &type))
        return false;
    if (!strcmp(type, "orthographic"))
        camera.projection = TSR_ORTHOGRAPHIC;
    else if (strcmp(type, "perspective") != 0)
        return gltf_invalid(document, tsr_gltf_at(object->json, "type"),
                            "expected a type of perspective or orthographic");
    if (!tsr_gltf_object(document, object->json, type, &lens) ||
        !tsr_gltf_require(document, object->json, type) || !read_lens(document, lens, &camera))
        return false;
    return TSR_LIST_PUSH(&graph->cameras, camera) || gltf_fail_memory(document);
}

static bool push_node(const gltf_document *document, const tsr_node *node) {
    if (document->model->graph.nodes.count >= TSR_MAX_NODES)
        return gltf_fail(document, NULL, TSR_ERR_LIMIT, "more than %d nodes", TSR_MAX_NODES);
    return TSR_LIST_PUSH(&document->model->graph.nodes, *node) || gltf_fail_memory(document);
}

static bool add_node(gltf_document *document, gltf_object *object, placed_node *parent) {
    const cJSON *json = object->json, *children = NULL;
    gltf_object *mesh = NULL, *camera = NULL;
    tsr_node node = tsr_node_defaults();
    if (parent) node.parent = parent->index;
    if (!tsr_gltf_name(document, json, &node.name) || !read_transform(document, json, &node.transform) ||
        !tsr_gltf_array(document, json, "children", &children) ||
        !tsr_gltf_link(document, json, "mesh", GLTF_MESHES, &mesh) ||
        !tsr_gltf_link(document, json, "camera", GLTF_CAMERAS, &camera) ||
        (mesh && !tsr_gltf_mesh(document, mesh, &node.mesh)) || !push_node(document, &node) ||
        (camera && !add_camera(document, camera)))
        return false;
    placed_node *placed = object->made = tsr_arena_alloc(document->source->scratch, 1, sizeof *placed);
    if (!placed) return gltf_fail_memory(document);
    *placed = (placed_node){.index = (int)document->model->graph.nodes.count - 1,
                            .next_child = children ? children->child : NULL,
                            .parent = parent};
    return tsr_gltf_add_light(document, json, placed->index) &&
           (!mesh || tsr_gltf_add_instances(document, json, placed->index));
}

static bool follow_to_new_node(const gltf_document *document, const cJSON *index, gltf_object **object) {
    if (!tsr_gltf_follow(document, index, GLTF_NODES, object)) return false;
    const placed_node *placed = (*object)->made;
    return !placed ||
           gltf_invalid(document, index, "nodes[%zu] %s", (*object)->index,
                        placed->is_finished ? "is in the scene twice; a node may have only one parent"
                                            : "is its own ancestor");
}

/* Depth first, without recursion: a chain of nodes may be as long as the file. */
static bool add_tree(gltf_document *document, gltf_object *root) {
    if (!add_node(document, root, NULL)) return false;
    for (placed_node *at = root->made; at;) {
        if (!at->next_child) {
            at->is_finished = true;
            at = at->parent;
            continue;
        }
        gltf_object *child;
        if (!follow_to_new_node(document, at->next_child, &child) || !add_node(document, child, at))
            return false;
        at->next_child = at->next_child->next;
        at = child->made;
    }
    return true;
}

static bool add_listed_trees(gltf_document *document, const cJSON *scene) {
    const cJSON *roots = NULL, *index;
    if (!tsr_gltf_array(document, scene, "nodes", &roots)) return false;
    cJSON_ArrayForEach(index, roots) {
        gltf_object *root;
        if (!follow_to_new_node(document, index, &root) || !add_tree(document, root)) return false;
    }
    return true;
}

static bool add_all_trees(gltf_document *document) {
    const gltf_table *nodes = &document->tables[GLTF_NODES];
    bool *is_child = tsr_arena_alloc(document->source->scratch, nodes->count, sizeof *is_child);
    if (!is_child) return gltf_fail_memory(document);
    for (size_t i = 0; i < nodes->count; i++) {
        const cJSON *children = NULL, *index;
        if (!tsr_gltf_array(document, nodes->items[i].json, "children", &children)) return false;
        cJSON_ArrayForEach(index, children) {
            gltf_object *child;
            if (!tsr_gltf_follow(document, index, GLTF_NODES, &child)) return false;
            is_child[child->index] = true;
        }
    }
    for (size_t i = 0; i < nodes->count; i++)
        if (!is_child[i] && !add_tree(document, &nodes->items[i])) return false;
    for (size_t i = 0; i < nodes->count; i++)
        if (!nodes->items[i].made)
            return gltf_invalid(document, nodes->items[i].json, "its ancestors form a cycle");
    return true;
}

static bool add_all_meshes(gltf_document *document) {
    const gltf_table *meshes = &document->tables[GLTF_MESHES];
    for (size_t i = 0; i < meshes->count; i++) {
        tsr_node node = tsr_node_defaults();
        if (!tsr_gltf_mesh(document, &meshes->items[i], &node.mesh) || !push_node(document, &node))
            return false;
    }
    return true;
}

bool tsr_gltf_add_scene(gltf_document *document) {
    const gltf_table *scenes = &document->tables[GLTF_SCENES];
    const tsr_model_options *options = document->source->options;
    gltf_object *scene = scenes->items;
    if (!tsr_gltf_choose(document, &options->variant, GLTF_VARIANTS, "variant", &document->variant) ||
        !tsr_gltf_choose(document, &options->scene, GLTF_SCENES, "scene", &scene))
        return false;
    if (!scenes->count)
        return document->tables[GLTF_NODES].count ? add_all_trees(document) : add_all_meshes(document);
    return (options->scene.text || tsr_gltf_link(document, document->root, "scene", GLTF_SCENES, &scene)) &&
           add_listed_trees(document, scene->json);
}
