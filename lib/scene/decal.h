/* An image projected onto the surfaces inside a box. Plain data. */
#ifndef TSR_SCENE_DECAL_H
#define TSR_SCENE_DECAL_H

#include "scene/graph.h"

/* The box is the unit cube, centred. The image travels along -Y, with u along +X and v along +Z. */
typedef struct tsr_decal {
    tsr_texture *texture; /* premultiplied colour */
    float color[3], opacity;
    float fade_angles[2]; /* in degrees, between a surface's normal and the box's +Y */
    bool visible;
    int node; /* whose space the box is in; TSR_NONE for the world */
    tsr_transform transform;
    const int *receivers; /* nodes, with their descendants; NULL for all */
    size_t receiver_count;
    const tsr_track *tracks;
} tsr_decal;

/* A decal at one moment. Its box is not flat. */
typedef struct tsr_posed_decal {
    tsr_decal decal;
    tsr_affine to_world;
    const tsr_node *nodes; /* of its scene */
} tsr_posed_decal;

struct tsr_pose;
struct tsr_scene;

/* A scene file's defaults. */
tsr_decal tsr_decal_defaults(void);

/* Lists the decals that show, once the pose's nodes are placed. False when memory runs out. */
bool tsr_pose_decals(struct tsr_pose *pose, const struct tsr_scene *scene, double frame);

bool tsr_decal_lies_on(const tsr_posed_decal *posed, int node);

#endif
