/* The draws of wireframes and outlines. */
#ifndef TSR_SCENE_LINEWORK_H
#define TSR_SCENE_LINEWORK_H

#include "base/names.h"
#include "geometry/made.h"
#include "scene/pose.h"

/* Zeroed, it is empty. It serves one pose. */
typedef struct tsr_linework {
    tsr_names edges, tracings; /* by the address of their geometry */
    tsr_arena arena;
    TSR_LIST(struct tsr_silhouette) silhouettes; /* to draw for each eye */
    tsr_made_list cap_lines, silhouette_lines;
    uint64_t round;
    size_t items; /* made in this round, or to be */
} tsr_linework;

/* Replaces the pose's draws with those of its meshes, each with those of its lines that suit any eye. */
bool tsr_draw_with_lines(tsr_linework *linework, const tsr_draw_list *meshes, const tsr_moving_list *moving,
                         tsr_pose *pose, const tsr_scene *scene, tsr_error *err);

/* Adds lines around the last draws, which are the caps of sections, where their nodes have lines. */
bool tsr_draw_cap_borders(tsr_linework *linework, size_t first_cap, tsr_pose *pose, const tsr_scene *scene,
                          tsr_error *err);

bool tsr_draw_silhouettes(tsr_linework *linework, tsr_pose *pose, tsr_error *err);

void tsr_linework_free(tsr_linework *linework);

#endif
