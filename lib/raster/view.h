/* Where a pass looks from. Plain data.
 *
 * View space has the eye at its origin, +X to the right and +Y up, and looks along -Z. It is scaled
 * by a power of two so that the scene has about the same size in it whatever the scene's units:
 * floats then neither overflow nor underflow, and are only ever relative to the eye. */
#ifndef TSR_RASTER_VIEW_H
#define TSR_RASTER_VIEW_H

#include "scene/pose.h"

enum {
    TSR_MAX_CLIP_PLANES = 6,
    TSR_SUBPIXEL_BITS = 8,
    TSR_SUBPIXELS = 1 << TSR_SUBPIXEL_BITS,
    /* Pixels from the middle of the picture beyond which triangles are clipped. */
    TSR_GUARD_BAND = 16384 + 64,
};

typedef struct tsr_view {
    tsr_affine from_world; /* if it mirrors, the winding of front faces is flipped */
    double scale;          /* view units per world unit */
    bool orthographic;
    int width, height; /* pixels */
    double zoom[2];    /* pixels per unit of x and y, at distance 1 if in perspective */
    double center[2];  /* the pixel position of the -Z axis */
    float near, far;   /* distances in view units; far may be INFINITY */
    int clip_plane_count;
    double clip_planes[TSR_MAX_CLIP_PLANES][4]; /* in view space; keeps plane . (x, y, z, 1) >= 0 */
} tsr_view;

/* A view from `eye` (as in tsr_pose) of a scene within `box`, with the lens left to the caller. */
tsr_view tsr_view_from_eye(const tsr_affine *eye, const tsr_box *box, int width, int height);

/* The view of the pose's camera. */
tsr_view tsr_view_from_camera(const tsr_pose *pose, int width, int height);

/* Adds a plane given in world space, which keeps normal . p >= offset. There must be room. */
void tsr_view_add_clip_plane(tsr_view *view, tsr_vec3 normal, double offset);

/* What the depth buffer holds: larger is nearer, and it is linear across a triangle on screen. */
static inline float tsr_depth_at_distance(bool orthographic, float distance) {
    return orthographic ? -distance : 1 / distance;
}

/* A depth becomes depth * gain + offset. */
typedef struct tsr_depth_lift {
    float gain, offset;
} tsr_depth_lift;

/* Lines and points are drawn nearer by twice their width. A surface that they lie in then cuts them only
 * when it is seen within 14 degrees of edge on. */
static inline tsr_depth_lift tsr_lift_for_stroke(const tsr_view *view, float pixels) {
    const float lift = 2 * pixels / (float)view->zoom[1];
    return view->orthographic ? (tsr_depth_lift){1, lift} : (tsr_depth_lift){1 + lift, 0};
}

/* The inverse of tsr_depth_at_distance(), in world units. */
static inline float tsr_view_distance(const tsr_view *view, float depth) {
    return (float)(tsr_depth_at_distance(view->orthographic, depth) / view->scale);
}

#endif
