/* The meshes that skins and morph targets bend, as they are at one moment. A body is one node's. */
#ifndef TSR_SCENE_BODIES_H
#define TSR_SCENE_BODIES_H

#include "geometry/bend.h"
#include "geometry/refit.h"
#include "scene/places.h"

/* One part of a body's mesh. */
typedef struct tsr_limb {
    const tsr_geometry *rest; /* NULL for a part that nothing bends */
    tsr_geometry bent;
    tsr_refit refit;
    tsr_bend bend;
    const struct tsr_body *body;
} tsr_limb;

typedef struct tsr_body {
    int node;
    bool can_move;
    tsr_limb *limbs;          /* one for each part */
    tsr_affine skin_to_world; /* for skinned limbs, in place of the node's matrix */

    double *weights, *next_weights;
    tsr_joint_matrix *joints;
    bool is_bent; /* by these weights and joints */
} tsr_body;

/* Some vertices or some clusters of a limb. */
typedef struct tsr_limb_range {
    tsr_limb *limb;
    size_t first, end;
} tsr_limb_range;

typedef TSR_LIST(tsr_limb_range) tsr_limb_ranges;

/* Zeroed, it is empty. It serves one scene. */
typedef struct tsr_bodies {
    tsr_arena arena;
    TSR_LIST(tsr_body *) all; /* in the order of their nodes */
    TSR_LIST(tsr_limb *) limbs;
    tsr_limb_ranges vertex_tasks, cluster_tasks;
    bool is_placed, can_move;
    bool positions_only; /* set before tsr_bodies_init() */
} tsr_bodies;

bool tsr_bodies_init(tsr_bodies *bodies, const tsr_scene *scene, const tsr_places *places, tsr_error *err);

/* Bends the bodies that are shown, unless their joints and weights are as they were. True if any changed. */
bool tsr_bodies_update(tsr_bodies *bodies, const tsr_scene *scene, const tsr_places *places, double frame,
                       int threads);

void tsr_bodies_free(tsr_bodies *bodies);

struct tsr_pose;

/* Of a pose whose draws are placed. */
const tsr_bodies *tsr_pose_bodies(const struct tsr_pose *pose);

#endif
