/* A scene at one moment, flattened into world space: all that the renderer reads. */
#ifndef TSR_SCENE_POSE_H
#define TSR_SCENE_POSE_H

#include "scene/places.h"

/* Beyond this, squares of distances are no longer safe in a float. */
#define TSR_LARGEST_COORDINATE 1e18

/* One geometry in one place. It is never empty, and its clusters are built. */
typedef struct tsr_draw {
    tsr_affine to_world; /* of the geometry's positions: its origin is folded in */
    const tsr_geometry *geometry;
    const tsr_material *material; /* never NULL */
    int node;
    uint8_t shadow_bans;
} tsr_draw;

typedef struct tsr_moving_draw {
    size_t index;
    const tsr_affine *space; /* that it follows */
} tsr_moving_draw;

typedef TSR_LIST(tsr_draw) tsr_draw_list;
typedef TSR_LIST(tsr_moving_draw) tsr_moving_list;

/* Zeroed, a pose is empty. It points into its scene, and serves that scene only. */
typedef struct tsr_pose {
    tsr_draw_list draws;        /* in the order of the scene */
    TSR_LIST(tsr_light) lights; /* in world space, with unit directions; as many in every frame */
    tsr_box box;                /* around the draws' boxes */
    uint64_t revision;          /* rises when a draw changes, other than in colour; 0 until first posed */

    /* While this stays the same, so do the draws, except for colours and for those in `moving`. */
    uint64_t list_revision;
    tsr_moving_list moving;

    /* The last draws may follow the camera or the time with only `list_revision` rising. They cast no shadow
     * and need not be in `box`. What is kept for a `revision` must not depend on them. */
    size_t fleeting_count;

    TSR_LIST(tsr_posed_decal) decals; /* those that show, in the order of the scene */

    tsr_camera camera;   /* for its lens */
    tsr_affine eye;      /* the camera's right, up and back, of unit length, and its position */
    double eye_distance; /* to its target, or to the middle of the scene */

    /* Turns the lights that are on no node. To spin the subject, they circle it with the camera. */
    tsr_affine surroundings;

    double seconds; /* of the animation */

    bool has_ground; /* which any draw can shadow */
    tsr_environment environment;
    tsr_affine environment_axes; /* in world space */

    int threads;           /* that posing may use, set by the owner; 0 counts as 1 */
    bool is_only_measured; /* set by the owner at the start: bent meshes get no normals or tangents,
                              and nothing is derived */
    tsr_places places;
    bool *is_left_out; /* for each node: it is of a level of detail that is not chosen; NULL if none can be */
    struct tsr_motion *motion;   /* bent meshes and changed materials */
    struct tsr_derived *derived; /* lines, sections and sprites */
} tsr_pose;

/* Places the draws alone, as framing needs before there is a camera. A frame may be fractional. */
bool tsr_pose_draws(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err);

/* Once the camera is placed, chooses levels of detail. They stay until the next choice, and start as the
 * first. */
bool tsr_pose_lods(tsr_pose *pose, const tsr_scene *scene, tsr_error *err);

/* Places the draws, the camera and the lights. What stands still is not worked out again. */
bool tsr_pose_frame(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err);

void tsr_pose_free(tsr_pose *pose);

/* One of the scene's materials as its keyframes have it in this pose. */
const tsr_material *tsr_posed_material(const tsr_pose *pose, const tsr_material *material);

static inline size_t tsr_lasting_draw_count(const tsr_pose *pose) {
    return pose->draws.count - pose->fleeting_count;
}

static inline bool tsr_draw_casts_shadow(const tsr_draw *draw) {
    const tsr_material *material = draw->material;
    if (tsr_material_is_water(material)) return false;
    const bool is_clear = tsr_material_is_glass(material) && material->transmission >= 0.5f &&
                          material->metallic < 0.5f && !material->maps[TSR_MAP_TRANSMISSION].texture;
    return draw->geometry->type == TSR_TRIANGLES && !(draw->shadow_bans & TSR_CASTS_NO_SHADOW) &&
           ((material->alpha_mode != TSR_ALPHA_BLEND && !is_clear) || material->blended_shadow);
}

static inline bool tsr_draw_receives_shadow(const tsr_draw *draw) {
    return !(draw->shadow_bans & TSR_RECEIVES_NO_SHADOW);
}

static inline bool tsr_draw_is_bresenham(const tsr_draw *draw) {
    return draw->geometry->type == TSR_LINES && draw->material->line_style == TSR_LINE_BRESENHAM;
}

/* The width of its lines or points in pixels of the output, or 0 for triangles. Bresenham's pixels stray as
 * far as a wider line would. */
static inline float tsr_draw_stroke_width(const tsr_draw *draw) {
    if (tsr_draw_is_bresenham(draw)) return 1.5f;
    const tsr_primitive_type type = draw->geometry->type;
    return type == TSR_LINES    ? draw->material->line_width
           : type == TSR_POINTS ? draw->material->point_size
                                : 0;
}

/* Lines and points have no face to light, unless they have normals. */
static inline bool tsr_draw_is_unlit(const tsr_draw *draw) {
    return draw->material->type == TSR_MATERIAL_UNLIT ||
           (draw->geometry->type != TSR_TRIANGLES && !draw->geometry->normals);
}

static inline bool tsr_draw_is_glass(const tsr_draw *draw) {
    return tsr_material_is_glass(draw->material) && !tsr_draw_is_unlit(draw);
}

static inline bool tsr_pose_leaves_out(const tsr_pose *pose, size_t node) {
    return pose->is_left_out && pose->is_left_out[node];
}

/* In world units: of an orthographic view, or else at a distance of 1. */
double tsr_pose_view_height(const tsr_pose *pose);

/* Strictly inside, so never in an empty or flat box. */
bool tsr_pose_eye_is_in(const tsr_pose *pose, const tsr_box *box);

/* The greater of `at_least` and the greatest dot product of `direction` with a vertex of the draw. */
double tsr_draw_reach(const tsr_draw *draw, tsr_vec3 direction, double at_least);

/* Widens the box to hold the draw's vertices. */
void tsr_box_add_draw(tsr_box *box, const tsr_draw *draw);

/* Of the draws that cannot shadow themselves, being flat or convex. It is mostly a floor. NULL for none. */
const tsr_draw *tsr_largest_convex_draw(const tsr_pose *pose);

/* The way that the studio's key light travels, for this eye. */
tsr_vec3 tsr_studio_key_direction(const tsr_environment *environment, const tsr_affine *eye);

/* The turn about +Y that a turntable gives the camera at this frame. */
tsr_affine tsr_camera_orbit(const tsr_animation *animation, double frame);

/* An eye as tsr_pose has it. Looking along `up`, the top of the picture is the far side: -Z from above. */
tsr_affine tsr_look_along(tsr_vec3 position, tsr_vec3 forward, tsr_vec3 up);

#endif
