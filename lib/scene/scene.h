/* A scene as plain data. Importers fill it in and prepare it; after that it is only read. */
#ifndef TSR_SCENE_SCENE_H
#define TSR_SCENE_SCENE_H

#include "base/warnings.h"
#include "scene/atmosphere.h"
#include "scene/decal.h"

#include <tessera/image.h>
#include <tessera/scene.h>

/* What one model file holds. Zeroed, it is empty. */
typedef struct tsr_model {
    tsr_arena arena; /* owns all that the graph points to */
    tsr_graph graph;
    tsr_path_list files; /* all that were read for it */
    tsr_warnings warnings;
    tsr_clip *clips; /* in the order of the file */
    size_t clip_count;
    bool is_one_space; /* its nodes are only groups of faces, which may share vertices */
    bool is_lent;      /* to scenes that do not own it */
} tsr_model;

typedef enum tsr_tone_map { TSR_TONE_MAP_NONE, TSR_TONE_MAP_NEUTRAL, TSR_TONE_MAP_ACES } tsr_tone_map;

typedef enum tsr_quality { TSR_QUALITY_NORMAL, TSR_QUALITY_DRAFT, TSR_QUALITY_HIGH } tsr_quality;

typedef struct tsr_output {
    tsr_quality quality; /* only chooses defaults */
    int width, height;
    int samples;         /* 1, 2, 4, 8 or 16 */
    int supersample;     /* shaded points along each side of a pixel */
    float background[4]; /* linear, with alpha 1; all 0 when transparent */
    float exposure;
    tsr_tone_map tone_map;
    bool has_added_light; /* some material gives light with no alpha */
    int texture_probes;   /* of anisotropic filtering: a power of two */
    bool smooths_masks, smooths_highlights;
    bool occludes_ambient;
    bool has_studio_shadow;
} tsr_output;

/* What ambient occlusion has to cover, in all frames. */
typedef struct tsr_occluders {
    tsr_box box; /* in the subject's space, without tsr_largest_convex_draw() */
    bool surround_camera;
    tsr_box
        on_floor; /* the same in the world, reaching down to that draw; empty unless it is a level floor */
} tsr_occluders;

/* An unseen floor that keeps only the shadows on it. */
typedef struct tsr_ground {
    bool is_on;
    float opacity;
    bool fades_at_edges; /* of the picture */
    tsr_box box;         /* around the vertices in all frames; the floor is its underside */
} tsr_ground;

typedef struct tsr_environment {
    const struct tsr_hdr_levels *panorama; /* NULL for none */
    const char *name;                      /* of the file, or NULL */

    float intensity;
    double rotation; /* degrees about +Y */
    bool visible;
    float blur; /* of the background, as a roughness */
} tsr_environment;

typedef struct tsr_turntable {
    double degrees;     /* over all the frames; 0 for no turntable */
    int node;           /* TSR_NONE circles the camera instead */
    bool spins_subject; /* with no node: the lights circle too */
} tsr_turntable;

typedef struct tsr_animation {
    int frames;
    double fps;
    tsr_turntable turntable;
    double moment;     /* the second that every frame shows, or NAN for time to run */
    bool moves_meshes; /* by keyframes or clips */
} tsr_animation;

static inline double tsr_animation_seconds(const tsr_animation *animation, double frame) {
    return isnan(animation->moment) ? frame / animation->fps : animation->moment;
}

static inline bool tsr_meshes_move(const tsr_animation *animation) {
    return animation->moves_meshes || animation->turntable.node != TSR_NONE;
}

static inline bool tsr_camera_circles(const tsr_animation *animation) {
    return animation->turntable.degrees != 0 && animation->turntable.node == TSR_NONE;
}

static inline double tsr_turntable_degrees(const tsr_animation *animation, double frame) {
    return animation->turntable.degrees * frame / animation->frames;
}

/* A node that shows levels of detail. */
typedef struct tsr_lod_use {
    int node;
    struct tsr_lod *lod;
} tsr_lod_use;

/* What preparing one texture or geometry allocated. */
typedef struct tsr_prepared {
    struct tsr_mipmap *mipmap;
    struct tsr_clusters *clusters;
    tsr_arena arena;
} tsr_prepared;

struct tsr_scene {
    tsr_arena arena;              /* owns all that the graph points to, other than the models' data */
    TSR_LIST(tsr_model *) models; /* unless lent, the structs live in `arena` */
    tsr_path_list files;          /* those that the scene file names, other than models */
    tsr_warnings warnings;        /* with those of its models */
    bool allows_missing;          /* textures */
    tsr_graph graph;
    tsr_decal *decals; /* each lies over those before it */
    size_t decal_count;
    int camera;                  /* index into graph.cameras, or TSR_NONE for automatic framing */
    bool studio_lights;          /* adds the studio's key light, which moves with the camera */
    tsr_environment environment; /* the studio moves with the camera too */
    tsr_output output;
    const struct tsr_effects *effects;   /* on the whole frame; NULL for none */
    const struct tsr_overlays *overlays; /* NULL for none */
    tsr_ground ground;
    tsr_sky sky;
    tsr_fog fog;
    bool has_mirrors; /* or water, in some material and frame */
    tsr_animation animation;
    TSR_LIST(const tsr_material *) tracked_materials; /* by their posed_index */
    TSR_LIST(tsr_texture *) loose_textures; /* of no material, such as cookies; one may come twice */
    TSR_LIST(tsr_lod_use) lod_uses;
    struct tsr_additions *additions; /* in `arena`; NULL for none */
    tsr_tolerance tolerance;
    tsr_image mask; /* the tolerance's, if it has one */

    tsr_camera view;   /* the chosen camera, with automatic framing worked out when prepared */
    tsr_box first_box; /* around frame 0, if the view is aimed by angles and tsr_box_may_change() */
    tsr_occluders occluders;
    TSR_LIST(tsr_prepared) prepared;
    struct tsr_hdr_levels *own_panorama; /* the environment's, unless that is built in or lent */
};

static inline bool tsr_box_may_change(const tsr_scene *scene) {
    return tsr_meshes_move(&scene->animation) || scene->lod_uses.count;
}

/* A scene file's defaults. */
tsr_output tsr_output_defaults(void);
tsr_animation tsr_animation_defaults(void);

/* An empty scene with every default, or NULL when memory runs out. */
tsr_scene *tsr_scene_create(void);

/* Makes a filled-in scene ready to draw: decodes the textures in use, adds missing tangents, builds
 * clusters and frames the camera. */
bool tsr_scene_prepare(tsr_scene *scene, int threads, tsr_error *err);

/* Releases what the model holds, not the struct. */
void tsr_model_free(tsr_model *model);

#endif
