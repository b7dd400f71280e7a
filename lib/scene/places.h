/* Where each node of a scene is at one moment. Only those that can move are worked out a second time. */
#ifndef TSR_SCENE_PLACES_H
#define TSR_SCENE_PLACES_H

#include "scene/scene.h"

/* A loop shorter than this is not worth sharing among threads. */
enum { TSR_FEW_NODES = 512 };

/* Bits of what a node, or one above it, has switched off. */
enum { TSR_CASTS_NO_SHADOW = 1, TSR_RECEIVES_NO_SHADOW = 2 };

/* Zeroed, it is empty. It serves one scene. */
typedef struct tsr_places {
    tsr_arena arena;
    tsr_affine *to_world; /* this and the next four have an item for each node */
    tsr_affine *to_model; /* to the space that the node's model hangs in; NULL in a scene with no skins */
    bool *is_shown;
    uint8_t *shadow_bans;
    int *levels; /* 0 for a node that never moves; else 1 more than its parent's */

    int *movers;          /* level by level */
    size_t *level_starts; /* in `movers`, for level 1 onward, and then their end */
    size_t level_count;
} tsr_places;

/* Places the nodes that never move. False when memory runs out. */
bool tsr_places_init(tsr_places *places, const tsr_scene *scene);

/* Bits of what an update changed. Only nodes that show a mesh count as moved. */
enum { TSR_SOME_MOVED = 1, TSR_SOME_SHOWN_OR_HIDDEN = 2 };

/* Places the others. */
unsigned tsr_places_update(tsr_places *places, const tsr_scene *scene, double frame, int threads);

/* One node at another time. A turntable goes by the frame, and keyframes by the seconds. */
tsr_affine tsr_node_to_world(const tsr_scene *scene, int index, double frame, double seconds);

#endif
