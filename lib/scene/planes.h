/* The planes of a pose's mirrors and water. Draws that can share their pictures share a plane. */
#ifndef TSR_SCENE_PLANES_H
#define TSR_SCENE_PLANES_H

#include "base/limit.h"
#include "scene/pose.h"

/* In world space. */
typedef struct tsr_plane {
    tsr_vec3 normal;           /* of unit length; for water that is not upright, it points up */
    double offset;             /* normal . p */
    double thickness;          /* no vertex is farther from the plane */
    const tsr_material *water; /* NULL for a mirror */
} tsr_plane;

typedef struct tsr_flat_draw {
    const tsr_draw *draw;
    int plane;
    tsr_vec3 front;      /* the normal of its front faces */
    tsr_vec3 corners[4]; /* of a rectangle around it, as a strip */
} tsr_flat_draw;

/* Zeroed, there are none. The owner passes `draws.items` to tsr_free(). */
typedef struct tsr_planes {
    tsr_plane items[TSR_MAX_MIRROR_PLANES];
    int count;
    TSR_LIST(tsr_flat_draw) draws; /* in the pose's order, without those that have no area */
} tsr_planes;

/* Fails if a mirror or water is not flat, or if there are too many planes. */
bool tsr_find_planes(tsr_planes *planes, const tsr_pose *pose, const tsr_scene *scene, tsr_error *err);

/* Fails as that would in the first frame. */
bool tsr_check_planes(const tsr_scene *scene, int threads, tsr_error *err);

/* Two unit vectors in a plane. For +Y they are +X and -Z. */
void tsr_plane_axes(tsr_vec3 normal, tsr_vec3 axes[2]);

#endif
