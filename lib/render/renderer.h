/* The renderer's state, for the code that builds frames out of passes. */
#ifndef TSR_RENDER_RENDERER_H
#define TSR_RENDER_RENDERER_H

#include "render/shadows.h"

/* Whatever is kept from frame to frame is kept only while it would come out the same again. */
struct tsr_renderer {
    const tsr_scene *scene;
    int threads;
    tsr_workers *workers;

    tsr_pose pose;
    uint64_t trees_revision; /* of the pose, when the trees were built */
    tsr_draw_tree solid, blended;

    tsr_shadows shadows;
    tsr_view_lights lights;
    tsr_hdr_levels *backdrop;      /* NULL until there is glass */
    struct tsr_darkroom *darkroom; /* NULL until there are effects or overlays */

    /* Each is NULL until used. */
    struct tsr_occlusion *occlusion;
    struct tsr_floor_picture *ground;
    struct tsr_reflections *reflections;
};

/* Brings the pose and the trees to this frame, which is enough for a pass without lights. */
bool tsr_renderer_pose(tsr_renderer *renderer, int frame, tsr_error *err);

/* Poses the frame, brings the shadow maps up to date, and gives the camera's pass with no target.
 * The pass points into the renderer, and is good until the next call. */
bool tsr_renderer_begin_frame(tsr_renderer *renderer, int frame, tsr_pass *pass, tsr_error *err);

/* The second half of that: brings the lights into one view of the posed frame, and gives its pass. */
bool tsr_renderer_aim(tsr_renderer *renderer, const tsr_view *view, const tsr_view_world *world,
                      tsr_pass *pass, tsr_error *err);

#endif
