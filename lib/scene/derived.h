/* Turns the draws of a pose's meshes into those that are shown: with lines, cut by sections, and with
 * sprites. Only what has changed since the pose's last frame is made again. */
#ifndef TSR_SCENE_DERIVED_H
#define TSR_SCENE_DERIVED_H

#include "scene/pose.h"

/* Comes once the draws and the camera are placed. */
bool tsr_derive_draws(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err);

/* Gives the pose the draws of its meshes back, if it has others. */
void tsr_withdraw_derived(tsr_pose *pose);

/* Accepts NULL. */
void tsr_derived_free(struct tsr_derived *derived);

#endif
