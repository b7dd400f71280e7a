#include "scene/node_path.h"

#include <string.h>

enum { MAX_LEVELS = 12 };

/* "" for no step. */
static const char *step_to(const tsr_graph *graph, int index, tsr_arena *arena) {
    const tsr_node *node = &graph->nodes.items[index];
    const char *name = node->name ? node->name : "";
    int place = 0, siblings = 0;
    bool is_shared = false;
    for (int i = node->parent + 1; i < (int)graph->nodes.count; i++) {
        const tsr_node *other = &graph->nodes.items[i];
        if (other->parent != node->parent || i == index) continue;
        siblings++;
        place += i < index;
        is_shared |= other->name && strcmp(other->name, name) == 0;
    }
    const bool needs_place = name[0] ? is_shared : siblings || node->parent == TSR_NONE;
    return needs_place ? tsr_arena_format(arena, "%s[%d]", name, place) : name;
}

const char *tsr_node_path(const tsr_graph *graph, int node, tsr_arena *arena) {
    const char *path = "";
    for (int level = 0; path && node != TSR_NONE && level <= MAX_LEVELS; level++) {
        const char *step = level < MAX_LEVELS ? step_to(graph, node, arena) : "...";
        path = step ? tsr_arena_format(arena, "%s%s%s", step, step[0] && path[0] ? "/" : "", path) : NULL;
        node = graph->nodes.items[node].parent;
    }
    return path;
}
