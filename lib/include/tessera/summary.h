/* What a loaded scene holds. Meshes, materials and textures that no node shows are left out. */
#ifndef TESSERA_SUMMARY_H
#define TESSERA_SUMMARY_H

#include <stdint.h>
#include <tessera/scene.h>

typedef struct tsr_counts {
    uint64_t triangles, lines, points, vertices;
} tsr_counts;

/* A node's id is its place in the list, counted from 1. */
typedef struct tsr_node_summary {
    const char *name; /* NULL for none */
    int parent;       /* an id, or 0 */
    int mesh;         /* an index into the meshes, or -1 */
} tsr_node_summary;

typedef struct tsr_mesh_summary {
    const char *name;
    tsr_counts counts; /* of one instance */
    size_t instances;
} tsr_mesh_summary;

typedef struct tsr_texture_summary {
    const char *name;
    int width, height;
} tsr_texture_summary;

/* A model's own. */
typedef struct tsr_animation_summary {
    const char *name;
    double duration; /* in seconds */
} tsr_animation_summary;

/* A material or a light, with its `type` as a scene file spells it. */
typedef struct tsr_typed_name {
    const char *name, *type;
} tsr_typed_name;

/* The camera in use, in world space, by the keys of a scene file. */
typedef struct tsr_camera_summary {
    const char *name;  /* NULL unless it is one of the scene's cameras */
    bool is_automatic; /* if so, a camera with these values gives the same pixels */
    bool is_orthographic;
    double position[3], target[3], up[3];
    double fov, height, near, far; /* each NAN where the key is left out */
} tsr_camera_summary;

#define TSR_SUMMARY_LIST(type)                                                                               \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Its names belong to the scene. Zeroed, it is empty. */
typedef struct tsr_summary {
    int width, height, frames;
    tsr_counts counts; /* with each instance counted */
    bool has_bounds;   /* false when nothing is drawn */
    double min[3], max[3];
    tsr_camera_summary camera;
    TSR_SUMMARY_LIST(tsr_node_summary) nodes;
    TSR_SUMMARY_LIST(tsr_mesh_summary) meshes;
    TSR_SUMMARY_LIST(tsr_texture_summary) textures;
    TSR_SUMMARY_LIST(tsr_animation_summary) animations;
    TSR_SUMMARY_LIST(tsr_typed_name) materials, lights, cameras;
} tsr_summary;

/* The bounds, and a camera that moves with a node, are those of `frame`. The caller releases `summary`
 * with tsr_summary_free(), also after a failure. */
bool tsr_scene_summarize(const tsr_scene *scene, int frame, tsr_summary *summary, tsr_error *err);

void tsr_summary_free(tsr_summary *summary);

#endif
