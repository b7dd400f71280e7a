/* What a message calls a node. */
#ifndef TSR_SCENE_NODE_PATH_H
#define TSR_SCENE_NODE_PATH_H

#include "scene/graph.h"

/* The steps from the root, such as "car/wheel". A node that has no name, or a sibling's, is told by
 * its place among them: "car/[2]", "car/wheel[2]". An only child without a name adds no step, and a
 * very deep path starts with "...". NULL when memory runs out. */
const char *tsr_node_path(const tsr_graph *graph, int node, tsr_arena *arena);

#endif
