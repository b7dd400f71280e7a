/* Skins are worked out in their model's space and from their first joint, so that floats suffice
 * wherever the model is, and moving it as a whole bends nothing again. */
#include "scene/bodies.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/rig.h"

#include <string.h>

enum { VERTICES_PER_TASK = 4096, CLUSTERS_PER_TASK = 128, FEW_VERTICES = 8192, FEW_BODIES = 16 };
/* However small a part is, it takes as much memory as this many vertices. */
enum { LEAST_ITEMS_OF_A_PART = 64 };

static bool is_morphed(const tsr_node *node) {
    bool has_weight = node->weight_tracks;
    for (size_t i = 0; i < node->weight_count; i++)
        has_weight |= node->weights[i] != 0;
    return has_weight;
}

static bool add_tasks(tsr_limb_ranges *tasks, tsr_limb *limb, size_t count, size_t per_task) {
    for (size_t first = 0; first < count; first += per_task)
        if (!TSR_LIST_PUSH(tasks, (tsr_limb_range){limb, first, TSR_MIN(first + per_task, count)}))
            return false;
    return true;
}

/* With the spare float that a refit reads. */
static bool replace_array(tsr_arena *arena, float **array, size_t count) {
    if (!*array) return true;
    *array = tsr_arena_alloc(arena, count + 1, sizeof **array);
    return *array != NULL;
}

static bool add_limb(tsr_bodies *bodies, const tsr_body *body, const tsr_geometry *rest, tsr_limb *limb) {
    if (!rest->rig || !rest->clusters) return true;
    const tsr_bend bend = {rest->rig->target_count ? body->weights : NULL,
                           rest->rig->set_count ? body->joints : NULL};
    if (!bend.weights && !bend.joints) return true;
    *limb = (tsr_limb){.rest = rest, .bent = *rest, .bend = bend, .body = body};
    limb->bent.clusters = &limb->refit.clusters;
    if (bend.joints) limb->bent.origin = tsr_v3(0, 0, 0);
    if (bodies->positions_only) limb->bent.normals = limb->bent.tangents = NULL;
    const size_t count = rest->vertex_count;
    return TSR_LIST_PUSH(&bodies->limbs, limb) && tsr_refit_init(&limb->refit, rest) &&
           replace_array(&bodies->arena, &limb->bent.positions, 3 * count) &&
           replace_array(&bodies->arena, &limb->bent.normals, 3 * count) &&
           replace_array(&bodies->arena, &limb->bent.tangents, 4 * count) &&
           add_tasks(&bodies->vertex_tasks, limb, count, VERTICES_PER_TASK) &&
           add_tasks(&bodies->cluster_tasks, limb, tsr_bvh_leaf_count(&rest->clusters->bvh),
                     CLUSTERS_PER_TASK);
}

static bool can_move(const tsr_node *node, int index, const tsr_places *places) {
    bool moves = node->weight_tracks || places->levels[index];
    for (size_t i = 0; node->skin && i < node->skin->joint_count; i++) {
        const int joint = node->skin->joints[i].node;
        moves |= joint != TSR_NONE && places->levels[node->model_start + joint];
    }
    return moves;
}

static bool add_body(tsr_bodies *bodies, const tsr_node *node, int index, const tsr_places *places) {
    tsr_arena *arena = &bodies->arena;
    tsr_body *body = tsr_arena_alloc(arena, 1, sizeof *body);
    if (!body || !TSR_LIST_PUSH(&bodies->all, body)) return false;
    *body = (tsr_body){index, can_move(node, index, places),
                       tsr_arena_alloc(arena, node->mesh->part_count, sizeof(tsr_limb))};
    bodies->can_move |= body->can_move;
    if (is_morphed(node)) {
        body->weights = tsr_arena_alloc(arena, node->weight_count, sizeof(double[2]));
        if (!body->weights) return false;
        body->next_weights = body->weights + node->weight_count;
    }
    if (node->skin) body->joints = tsr_arena_alloc(arena, node->skin->joint_count, sizeof *body->joints);
    bool ok = body->limbs && (body->joints || !node->skin);
    for (size_t i = 0; ok && i < node->mesh->part_count; i++)
        ok = add_limb(bodies, body, node->mesh->parts[i].geometry, &body->limbs[i]);
    return ok;
}

static bool is_body(const tsr_node *node) {
    return node->mesh && (node->skin || is_morphed(node));
}

/* Each use of a mesh is bent for itself, so a small file could ask for any amount of memory. */
static bool check_size(const tsr_graph *graph, tsr_error *err) {
    size_t total = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const tsr_node *node = &graph->nodes.items[i];
        if (!is_body(node)) continue;
        total += node->weight_count + (node->skin ? node->skin->joint_count : 0);
        for (const tsr_part *part = node->mesh->parts; part < node->mesh->parts + node->mesh->part_count;
             part++)
            total += TSR_MAX((size_t)part->geometry->vertex_count + part->geometry->primitive_count,
                             LEAST_ITEMS_OF_A_PART);
        if (total > TSR_MAX_BENT_ITEMS)
            return tsr_fail(err, TSR_ERR_LIMIT,
                            "the skinned and morphed meshes have more than %d vertices, triangles and joints",
                            TSR_MAX_BENT_ITEMS);
    }
    return true;
}

bool tsr_bodies_init(tsr_bodies *bodies, const tsr_scene *scene, const tsr_places *places, tsr_error *err) {
    if (!check_size(&scene->graph, err)) return false;
    for (int i = 0; i < (int)scene->graph.nodes.count; i++) {
        const tsr_node *node = &scene->graph.nodes.items[i];
        if (is_body(node) && !add_body(bodies, node, i, places)) return tsr_fail_memory(err);
    }
    return true;
}

static void keep_if_new(tsr_body *body, void *kept, const void *value, size_t size) {
    if (tsr_same_bits(kept, value, size)) return;
    memcpy(kept, value, size);
    body->is_bent = false;
}

static void update_weights(tsr_body *body, const tsr_node *node, double seconds) {
    const size_t size = node->weight_count * sizeof(double);
    memcpy(body->next_weights, node->weights, size);
    tsr_tracks_apply(node->weight_tracks, seconds, body->next_weights);
    keep_if_new(body, body->weights, body->next_weights, size);
}

/* A joint outside the model's scene leaves its vertices where the node puts them. */
static tsr_affine joint_to_model(const tsr_body *body, const tsr_node *node, const tsr_places *places,
                                 size_t index) {
    const tsr_joint *joint = &node->skin->joints[index];
    if (joint->node == TSR_NONE) return places->to_model[body->node];
    return tsr_affine_multiply(&places->to_model[node->model_start + joint->node], &joint->inverse_bind);
}

/* A mirroring of the whole skeleton goes into the draw's matrix, where it flips the winding. */
static void update_joints(tsr_body *body, const tsr_node *node, const tsr_scene *scene,
                          const tsr_places *places) {
    const tsr_affine first = joint_to_model(body, node, places, 0);
    const double sign = tsr_affine_determinant(&first) < 0 ? -1 : 1;
    for (size_t i = 0; i < node->skin->joint_count; i++) {
        tsr_affine matrix = joint_to_model(body, node, places, i);
        tsr_joint_matrix joint = {0};
        for (int row = 0; row < 3; row++) {
            matrix.m[row][3] -= first.m[row][3];
            for (int column = 0; column < 4; column++)
                joint.columns[column][row] = (float)(sign * matrix.m[row][column]);
        }
        keep_if_new(body, &body->joints[i], &joint, sizeof joint);
    }
    const tsr_affine to_model = tsr_affine_from_columns(tsr_v3(sign, 0, 0), tsr_v3(0, sign, 0),
                                                        tsr_v3(0, 0, sign), tsr_affine_column(&first, 3));
    const int holder = scene->graph.nodes.items[node->model_start].parent;
    body->skin_to_world =
        holder == TSR_NONE ? to_model : tsr_affine_multiply(&places->to_world[holder], &to_model);
}

static bool is_due(const tsr_limb *limb, const tsr_places *places) {
    return !limb->body->is_bent && places->is_shown[limb->body->node];
}

/* Each task writes only its own range, and each loop ends before the next begins. */
static void bend_limbs(tsr_bodies *bodies, const tsr_places *places, int threads) {
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < bodies->vertex_tasks.count; i++) {
            const tsr_limb_range *task = &bodies->vertex_tasks.items[i];
            const tsr_limb *limb = task->limb;
            if (is_due(limb, places))
                tsr_bend_vertices(limb->rest, &limb->bend, task->first, task->end, &limb->bent);
        }
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < bodies->cluster_tasks.count; i++) {
            const tsr_limb_range *task = &bodies->cluster_tasks.items[i];
            tsr_limb *limb = task->limb;
            if (is_due(limb, places))
                tsr_refit_move(&limb->refit, limb->bent.positions, task->first, task->end);
        }
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < bodies->limbs.count; i++)
            if (is_due(bodies->limbs.items[i], places)) tsr_refit_finish(&bodies->limbs.items[i]->refit);
    }
}

/* True if its joints or weights carried it elsewhere, even without bending it. */
static bool update_body(tsr_body *body, const tsr_scene *scene, const tsr_places *places, double seconds) {
    const tsr_node *node = &scene->graph.nodes.items[body->node];
    const tsr_affine before = body->skin_to_world;
    if (body->weights) update_weights(body, node, seconds);
    if (body->joints) update_joints(body, node, scene, places);
    return !body->is_bent || !tsr_same_bits(&before, &body->skin_to_world, sizeof before);
}

bool tsr_bodies_update(tsr_bodies *bodies, const tsr_scene *scene, const tsr_places *places, double frame,
                       int threads) {
    if (bodies->is_placed && !bodies->can_move) return false;
    const double seconds = tsr_animation_seconds(&scene->animation, frame);
    bool changed = false;
    /* Each body writes only to itself. */
#pragma omp parallel for num_threads(threads) reduction(| : changed) if (bodies->all.count > FEW_BODIES)
    for (size_t i = 0; i < bodies->all.count; i++) {
        tsr_body *body = bodies->all.items[i];
        if (places->is_shown[body->node] && (body->can_move || !body->is_bent))
            changed |= update_body(body, scene, places, seconds);
    }
    bodies->is_placed = true;
    size_t due_vertices = 0;
    for (size_t i = 0; changed && i < bodies->limbs.count; i++)
        if (is_due(bodies->limbs.items[i], places)) due_vertices += bodies->limbs.items[i]->bent.vertex_count;
    if (due_vertices) bend_limbs(bodies, places, due_vertices > FEW_VERTICES ? threads : 1);
    for (size_t i = 0; changed && i < bodies->all.count; i++)
        bodies->all.items[i]->is_bent |= places->is_shown[bodies->all.items[i]->node];
    return changed;
}

void tsr_bodies_free(tsr_bodies *bodies) {
    for (size_t i = 0; i < bodies->limbs.count; i++)
        tsr_refit_free(&bodies->limbs.items[i]->refit);
    tsr_free(bodies->all.items);
    tsr_free(bodies->limbs.items);
    tsr_free(bodies->vertex_tasks.items);
    tsr_free(bodies->cluster_tasks.items);
    tsr_arena_free(&bodies->arena);
    *bodies = (tsr_bodies){0};
}
