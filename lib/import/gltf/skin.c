/* What a node adds to the rigs of its mesh: a skin, and the weights of the morph targets. */
#include "base/maths.h"
#include "geometry/rig.h"
#include "import/gltf/motion.h"

static bool read_inverse_bind(const gltf_document *document, const gltf_accessor *accessor, uint32_t element,
                              tsr_affine *matrix) {
    float m[16];
    tsr_gltf_read_floats(accessor, &element, 1, 16, m);
    *matrix = tsr_affine_from_columns(tsr_v3_from_floats(m), tsr_v3_from_floats(m + 4),
                                      tsr_v3_from_floats(m + 8), tsr_v3_from_floats(m + 12));
    for (int i = 0; i < 16; i++)
        if (!isfinite(m[i]))
            return gltf_invalid(document, accessor->json, "matrix %u is not finite", element);
    return true;
}

static bool read_skin(gltf_document *document, const cJSON *json, tsr_skin *skin) {
    const cJSON *list = NULL, *index;
    gltf_accessor *binds = NULL;
    if (!tsr_gltf_array(document, json, "joints", &list) || !tsr_gltf_require(document, json, "joints") ||
        !tsr_gltf_accessor(document, json, "inverseBindMatrices", &binds))
        return false;
    const size_t count = (size_t)cJSON_GetArraySize(list);
    if (binds && (binds->width != 16 || binds->count < count))
        return gltf_invalid(document, tsr_gltf_at(json, "inverseBindMatrices"),
                            "expected an accessor of %zu elements of type MAT4", count);
    skin->joints = tsr_gltf_motion_memory(document, list, count, sizeof *skin->joints);
    if (!skin->joints) return false;
    cJSON_ArrayForEach(index, list) {
        gltf_object *node;
        if (!tsr_gltf_follow(document, index, GLTF_NODES, &node)) return false;
        tsr_joint *joint = &skin->joints[skin->joint_count];
        *joint = (tsr_joint){tsr_gltf_node_index(node), tsr_affine_identity()};
        if (binds && !read_inverse_bind(document, binds, (uint32_t)skin->joint_count, &joint->inverse_bind))
            return false;
        skin->joint_count++;
    }
    return true;
}

static bool add_skin(gltf_document *document, const cJSON *json, size_t joint_count, tsr_node *node) {
    gltf_object *object = NULL;
    if (!tsr_gltf_link(document, json, "skin", GLTF_SKINS, &object)) return false;
    if (!object) return true;
    if (!object->made) {
        object->made = tsr_gltf_motion_memory(document, object->json, 1, sizeof *node->skin);
        if (!object->made || !read_skin(document, object->json, object->made)) return false;
    }
    node->skin = object->made;
    return joint_count <= node->skin->joint_count ||
           gltf_invalid(document, tsr_gltf_at(json, "skin"),
                        "the mesh uses joint %zu, but skins[%zu] has only %zu", joint_count - 1,
                        object->index, node->skin->joint_count);
}

/* The node's own, or else its mesh's. Those that a short list leaves out are 0. */
static bool add_weights(gltf_document *document, const cJSON *json, tsr_node *node) {
    gltf_object *mesh = NULL;
    const cJSON *list = NULL;
    if (!tsr_gltf_link(document, json, "mesh", GLTF_MESHES, &mesh) ||
        !tsr_gltf_array(document, mesh ? mesh->json : NULL, "weights", &list) ||
        !tsr_gltf_array(document, json, "weights", &list))
        return false;
    double *weights = tsr_gltf_motion_memory(document, json, node->weight_count, sizeof *weights);
    if (!weights) return false;
    node->weights = weights;
    const cJSON *number = list ? list->child : NULL;
    for (size_t i = 0; number && i < node->weight_count; i++, number = number->next) {
        if (!cJSON_IsNumber(number) || !isfinite((float)number->valuedouble))
            return gltf_invalid(document, number, "expected a number");
        weights[i] = number->valuedouble;
    }
    return true;
}

static bool rig_node(gltf_document *document, const cJSON *json, tsr_node *node) {
    size_t joint_count = 0;
    for (size_t i = 0; node->mesh && i < node->mesh->part_count; i++) {
        const tsr_rig *rig = node->mesh->parts[i].geometry->rig;
        if (!rig) continue;
        joint_count = TSR_MAX(rig->joint_count, joint_count);
        node->weight_count = TSR_MAX(rig->target_count, node->weight_count);
    }
    return (!joint_count || add_skin(document, json, joint_count, node)) &&
           (!node->weight_count || add_weights(document, json, node));
}

bool tsr_gltf_add_skins(gltf_document *document) {
    const gltf_table *nodes = &document->tables[GLTF_NODES];
    for (const gltf_object *node = nodes->items; node != TSR_LIST_END(nodes); node++) {
        const int index = tsr_gltf_node_index(node);
        if (index != TSR_NONE && !rig_node(document, node->json, &document->model->graph.nodes.items[index]))
            return false;
    }
    return true;
}
