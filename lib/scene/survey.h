/* Where a scene's meshes go in all of its frames. Maps that are fitted to this stay still as things move. */
#ifndef TSR_SCENE_SURVEY_H
#define TSR_SCENE_SURVEY_H

#include "scene/pose.h"

/* Fills in the scene's `occluders` and its ground's box, if it uses them. Its clusters must be built, and
 * its view chosen. */
bool tsr_survey_scene(tsr_scene *scene, int threads, tsr_error *err);

/* How many poses stand for the whole animation, and the frame of each. Several include the first and the
 * last. */
int tsr_count_poses(const tsr_animation *animation);
int tsr_frame_of_pose(const tsr_animation *animation, int index, int poses);

/* From the world to the space of the turntable's node, without its scale. With no such node, the identity. */
tsr_affine tsr_world_to_subject(const tsr_pose *pose, const tsr_animation *animation);

#endif
