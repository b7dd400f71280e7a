/* Placing a camera so that the whole scene just fits, through all of its motion. */
#ifndef TSR_SCENE_FRAMING_H
#define TSR_SCENE_FRAMING_H

#include "scene/scene.h"

/* Turns an automatic camera into one aimed by target, in world space, keeping its lens. The scene's
 * clusters must be built. */
bool tsr_frame_camera(const tsr_scene *scene, tsr_camera *camera, int threads, tsr_error *err);

#endif
