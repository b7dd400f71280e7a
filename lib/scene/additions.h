/* What a scene draws besides its meshes as they are: lines along their edges, sections through them, and
 * sprites. Plain data, in the scene's arena. */
#ifndef TSR_SCENE_ADDITIONS_H
#define TSR_SCENE_ADDITIONS_H

#include "base/limit.h"
#include "scene/scene.h"

typedef enum tsr_pen_kind { TSR_WIREFRAME, TSR_OUTLINE, TSR_PEN_KINDS } tsr_pen_kind;

/* What shows between the lines. Of a node's two pens, the later choice counts. */
typedef enum tsr_surface_mode { TSR_SURFACE_SHADED, TSR_SURFACE_FLAT, TSR_SURFACE_NONE } tsr_surface_mode;

typedef struct tsr_pen {
    const tsr_material *material;
    tsr_surface_mode surface;
    double crease; /* an outline's, in degrees */
    bool draws_silhouette;
} tsr_pen;

/* A node's, with what it inherits. */
typedef struct tsr_treatment {
    const tsr_pen *pens[TSR_PEN_KINDS]; /* each NULL for none */
    bool is_never_cut;
} tsr_treatment;

typedef struct tsr_section_plane {
    tsr_vec3 position, normal; /* the normal points to what is cut away, and has any length but 0 */
    double offset;             /* along the normal */
    bool is_enabled, has_cap;

    bool is_corner;
    bool is_centered; /* `position` is the middle of what may be cut, at frame 0 */
    int node;         /* whose space the vectors are in; TSR_NONE for the world */
    const char *name;
    const tsr_material *material; /* of the cap; NULL for each part's own */
    const tsr_track *tracks;
} tsr_section_plane;

/* Values that are evenly spaced from birth to death. With none, the value is 1. */
typedef struct tsr_over_life {
    const float *values;
    int count;
} tsr_over_life;

/* Times are in seconds. Vectors are in the node's space, except for gravity. */
typedef struct tsr_emitter {
    double rate, start, stop; /* `start` is -INFINITY for one that has always run */
    int burst, seed;
    double life, life_variation;
    tsr_vec3 extent, velocity, gravity;
    double spread, speed_variation, drag;
    double size, size_variation, spin;
    tsr_over_life sizes, colors, opacities;
    bool is_attached;
} tsr_emitter;

/* A billboard, or all the particles of an emitter. */
typedef struct tsr_sprites {
    int node;
    const tsr_material *material;
    const tsr_emitter *emitter; /* NULL for a billboard, which has: */
    double size[2];
    bool is_upright;
    struct tsr_sprites *next; /* in the order of the nodes */
} tsr_sprites;

typedef struct tsr_material_link {
    const tsr_material *material;
    struct tsr_material_link *next;
} tsr_material_link;

typedef struct tsr_additions {
    const tsr_material *flat; /* for TSR_SURFACE_FLAT; NULL in a scene with no pens */
    tsr_section_plane sections[TSR_MAX_SECTIONS];
    int section_count;
    tsr_sprites *sprites, *last_sprites;
    tsr_texture *soft_disc; /* made when first needed */
    int emitter_count;
    double most_particles;

    tsr_material_link *materials; /* whose textures have to be prepared */
} tsr_additions;

static inline const tsr_material_link *tsr_added_materials(const tsr_scene *scene) {
    return scene->additions ? scene->additions->materials : NULL;
}

static inline tsr_treatment tsr_treatment_of(const tsr_node *node) {
    return node->treatment ? *node->treatment : (tsr_treatment){0};
}

#endif
