/* How fast everything moves at a frame, from a second pose a moment later. */
#ifndef TSR_RENDER_LATER_POSE_H
#define TSR_RENDER_LATER_POSE_H

#include "post/film.h"
#include "render/renderer.h"

/* Zeroed, it is empty. It serves one renderer. */
typedef struct tsr_later_pose {
    tsr_pose pose;
    TSR_LIST(tsr_moved_draw) moved;
} tsr_later_pose;

/* The renderer must be posed at this frame, with `view` as its camera's. `shutter` is in degrees. The result
 * points into both poses, and has no gain if nothing moves. */
bool tsr_find_motion(tsr_later_pose *later, const tsr_renderer *renderer, int frame, const tsr_view *view,
                     double shutter, tsr_frame_motion *motion, tsr_error *err);

void tsr_later_pose_free(tsr_later_pose *later);

#endif
