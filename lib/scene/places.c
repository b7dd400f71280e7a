#include "scene/places.h"

#include "base/maths.h"

/* Y is the outermost of a node's angles, so adding to it is a turn between T and the rest. */
static tsr_affine turned_about_y(const tsr_affine *still, double degrees) {
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(0, degrees, 0));
    tsr_affine turned = tsr_affine_multiply(&turn, still);
    for (int row = 0; row < 3; row++)
        turned.m[row][3] = still->m[row][3];
    return turned;
}

static unsigned place(tsr_places *places, const tsr_node *node, int index, const tsr_affine *local) {
    const int parent = node->parent;
    const tsr_affine to_world =
        parent == TSR_NONE ? *local : tsr_affine_multiply(&places->to_world[parent], local);
    const bool is_shown = node->visible && (parent == TSR_NONE || places->is_shown[parent]);
    const uint8_t bans = (node->casts_shadow ? 0 : TSR_CASTS_NO_SHADOW) |
                         (node->receives_shadow ? 0 : TSR_RECEIVES_NO_SHADOW) |
                         (parent == TSR_NONE ? 0 : places->shadow_bans[parent]);
    unsigned changes = is_shown == places->is_shown[index] && bans == places->shadow_bans[index]
                           ? 0
                           : TSR_SOME_SHOWN_OR_HIDDEN;
    if (is_shown && node->mesh && !tsr_same_bits(&to_world, &places->to_world[index], sizeof to_world))
        changes |= TSR_SOME_MOVED;
    places->to_world[index] = to_world;
    places->is_shown[index] = is_shown;
    places->shadow_bans[index] = bans;
    if (places->to_model)
        places->to_model[index] =
            parent < node->model_start ? *local : tsr_affine_multiply(&places->to_model[parent], local);
    return changes;
}

/* Gives the node as its keyframes have it, and returns its matrix. */
static tsr_affine move(const tsr_scene *scene, int index, double frame, double seconds, tsr_node *node) {
    *node = scene->graph.nodes.items[index];
    tsr_tracks_apply(node->tracks, seconds, node);
    const tsr_affine local = tsr_transform_matrix(&node->transform);
    return index == scene->animation.turntable.node
               ? turned_about_y(&local, tsr_turntable_degrees(&scene->animation, frame))
               : local;
}

static unsigned place_mover(tsr_places *places, const tsr_scene *scene, int index, double frame) {
    tsr_node node;
    const tsr_affine local =
        move(scene, index, frame, tsr_animation_seconds(&scene->animation, frame), &node);
    return place(places, &node, index, &local);
}

tsr_affine tsr_node_to_world(const tsr_scene *scene, int index, double frame, double seconds) {
    tsr_affine to_world = tsr_affine_identity();
    for (tsr_node node; index != TSR_NONE; index = node.parent) {
        const tsr_affine local = move(scene, index, frame, seconds, &node);
        to_world = tsr_affine_multiply(&local, &to_world);
    }
    return to_world;
}

static bool sort_movers(tsr_places *places, size_t node_count) {
    size_t *starts = places->level_starts =
        tsr_arena_alloc(&places->arena, places->level_count + 2, sizeof *starts);
    if (!starts) return false;
    for (size_t i = 0; i < node_count; i++)
        if (places->levels[i]) starts[places->levels[i] + 1]++;
    for (size_t level = 1; level <= places->level_count; level++)
        starts[level + 1] += starts[level];
    places->movers = tsr_arena_alloc(&places->arena, starts[places->level_count + 1], sizeof *places->movers);
    for (size_t i = 0; places->movers && i < node_count; i++)
        if (places->levels[i]) places->movers[starts[places->levels[i]]++] = (int)i;
    return places->movers != NULL;
}

static bool has_skins(const tsr_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].skin) return true;
    return false;
}

bool tsr_places_init(tsr_places *places, const tsr_scene *scene) {
    const size_t count = scene->graph.nodes.count;
    places->to_world = tsr_arena_alloc(&places->arena, count, sizeof *places->to_world);
    places->is_shown = tsr_arena_alloc(&places->arena, count, sizeof *places->is_shown);
    places->shadow_bans = tsr_arena_alloc(&places->arena, count, sizeof *places->shadow_bans);
    places->levels = tsr_arena_alloc(&places->arena, count, sizeof *places->levels);
    if (!places->to_world || !places->is_shown || !places->shadow_bans || !places->levels) return false;
    if (has_skins(&scene->graph)) {
        places->to_model = tsr_arena_alloc(&places->arena, count, sizeof *places->to_model);
        if (!places->to_model) return false;
    }
    for (int i = 0; i < (int)count; i++) {
        const tsr_node *node = &scene->graph.nodes.items[i];
        const int above = node->parent == TSR_NONE ? 0 : places->levels[node->parent];
        if (above || node->tracks || i == scene->animation.turntable.node) {
            places->levels[i] = above + 1;
            places->level_count = TSR_MAX((size_t)above + 1, places->level_count);
        } else {
            const tsr_affine local = tsr_transform_matrix(&node->transform);
            place(places, node, i, &local);
        }
    }
    return sort_movers(places, count);
}

unsigned tsr_places_update(tsr_places *places, const tsr_scene *scene, double frame, int threads) {
    unsigned changes = 0;
    for (size_t level = 0; level < places->level_count; level++) {
        const size_t first = places->level_starts[level], end = places->level_starts[level + 1];
        /* A node writes its own items, and reads those of the level before. */
#pragma omp parallel for num_threads(threads) reduction(| : changes) if (end - first > TSR_FEW_NODES)
        for (size_t i = first; i < end; i++)
            changes |= place_mover(places, scene, places->movers[i], frame);
    }
    return changes;
}
