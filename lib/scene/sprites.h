/* The draws of billboards and particles: rectangles that face the camera. */
#ifndef TSR_SCENE_SPRITES_H
#define TSR_SCENE_SPRITES_H

#include "geometry/made.h"
#include "scene/pose.h"

/* Adds a draw for each billboard and emitter that shows, and replaces the `geometries`. */
bool tsr_draw_sprites(tsr_made_list *geometries, tsr_pose *pose, const tsr_scene *scene, double frame,
                      tsr_error *err);

/* Whether any would, even if it has no particle just now. */
bool tsr_sprites_cast_shadows(const tsr_pose *pose, const tsr_scene *scene);

/* As tsr_draw_reach(), for any camera, and for the whole lives of particles that are born in this pose. */
double tsr_sprites_reach(const tsr_pose *pose, const tsr_scene *scene, tsr_vec3 direction, double at_least);

#endif
