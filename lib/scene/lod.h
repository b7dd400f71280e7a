/* Levels of detail. The nodes of all levels hang below the node that shows them, and a pose leaves out those
 * of all but one. */
#ifndef TSR_SCENE_LOD_H
#define TSR_SCENE_LOD_H

#include "scene/pose.h"

typedef struct tsr_lod_level {
    double min_pixels; /* less than that of the level before */
    int first, end;    /* of its nodes, counted from the one that shows it */
} tsr_lod_level;

/* Shared by every node that shows it. */
typedef struct tsr_lod {
    tsr_lod_level *levels; /* from 1 to TSR_MAX_LOD_LEVELS */
    size_t level_count;
    bool is_measured;
    tsr_vec3 center, size; /* of the box around the first level, at rest */
} tsr_lod;

/* For a scene whose clusters are built. */
void tsr_measure_lods(tsr_scene *scene);

/* Sets up the pose's `is_left_out` to show each first level. False when memory runs out. */
bool tsr_begin_lods(tsr_pose *pose, const tsr_scene *scene);

/* Chooses by the pose's places and camera alone, never by an earlier choice. True if anything changed. */
bool tsr_choose_lods(tsr_pose *pose, const tsr_scene *scene);

#endif
