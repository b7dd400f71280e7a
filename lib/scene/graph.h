/* Nodes, and the meshes, cameras and lights that hang on them. Plain data, in scene units and
 * degrees. Scenes and models each have one graph. */
#ifndef TSR_SCENE_GRAPH_H
#define TSR_SCENE_GRAPH_H

#include "geometry/geometry.h"
#include "scene/cookie.h"
#include "scene/material.h"

/* In place of an index. */
enum { TSR_NONE = -1 };

typedef struct tsr_part {
    tsr_geometry *geometry;
    const tsr_material *material; /* NULL for the fallback */
} tsr_part;

/* Shared by every node that shows it. */
typedef struct tsr_mesh {
    const char *name; /* never NULL */
    tsr_part *parts;
    size_t part_count;
} tsr_mesh;

typedef enum tsr_transform_form {
    TSR_TRANSFORM_ANGLES,     /* T * Ry * Rx * Rz * S */
    TSR_TRANSFORM_QUATERNION, /* T * R * S */
    TSR_TRANSFORM_MATRIX,
} tsr_transform_form;

typedef struct tsr_transform {
    tsr_transform_form form;
    union {
        struct {
            tsr_vec3 translation, scale, angles;
            tsr_quat quaternion;
        };
        tsr_affine matrix;
    };
} tsr_transform;

typedef struct tsr_joint {
    int node; /* counted from the first of its model; TSR_NONE for one outside the model's scene */
    tsr_affine inverse_bind;
} tsr_joint;

typedef struct tsr_skin {
    tsr_joint *joints; /* at least as many as the rigs that it bends use */
    size_t joint_count;
} tsr_skin;

typedef struct tsr_node {
    const char *name; /* NULL for none */
    int parent;       /* a lower index, or TSR_NONE */
    tsr_transform transform;
    const tsr_mesh *mesh;               /* NULL for none */
    const tsr_material *material;       /* replaces those of this node's mesh; NULL keeps them */
    bool visible;                       /* false hides its descendants too, and the lights on them all */
    bool casts_shadow, receives_shadow; /* false holds for its descendants too */
    const tsr_track *tracks;
    const struct tsr_treatment *treatment; /* its lines and sections; NULL for the defaults */

    int model_start;       /* the first node of the copy of a model that this one is part of */
    const tsr_skin *skin;  /* NULL for none */
    const double *weights; /* of the mesh's morph targets */
    size_t weight_count;
    const tsr_track *weight_tracks; /* their object is a copy of `weights` */
} tsr_node;

typedef enum tsr_projection { TSR_PERSPECTIVE, TSR_ORTHOGRAPHIC } tsr_projection;

typedef enum tsr_aim {
    TSR_AIM_AUTOMATIC, /* placed so that it frames the scene */
    TSR_AIM_TARGET,    /* from `position` toward `target` */
    TSR_AIM_ANGLES,    /* from `position` along -Z, turned by `angles` as a node is */
} tsr_aim;

typedef struct tsr_camera {
    const char *name; /* never NULL */
    int node;         /* whose space the vectors are in; TSR_NONE for the world */
    tsr_projection projection;
    tsr_aim aim;
    tsr_vec3 position, target, up, angles;
    double fov;       /* vertical */
    double height;    /* orthographic; NAN for what `fov` would show at the target */
    double near, far; /* each NAN to fit the scene */
    const tsr_track *tracks;

    double azimuth, elevation, margin; /* of automatic framing */
} tsr_camera;

typedef enum tsr_light_type {
    TSR_LIGHT_AMBIENT,
    TSR_LIGHT_DIRECTIONAL,
    TSR_LIGHT_POINT,
    TSR_LIGHT_SPOT,
    TSR_LIGHT_RECTANGLE,
} tsr_light_type;

typedef struct tsr_light {
    const char *name; /* never NULL */
    int node;         /* whose space the vectors are in; TSR_NONE for the world */
    tsr_light_type type;
    float color[3], intensity;
    tsr_vec3 position, direction; /* the way the light travels, of any length but 0 */
    double range;                 /* INFINITY for unlimited */
    double inner_angle, outer_angle;
    double angular_size;  /* of a directional light: the degrees from one side of its disc to the other */
    double radius;        /* of a point or spot light */
    double size[2];       /* a rectangle's width and height */
    tsr_vec3 up;          /* along its height, as nearly as can be */
    int shadow_size;      /* texels along a side; 0 for no shadow */
    int cascades;         /* of a directional light's shadow; 0 to suit the scene */
    bool shines_as_point; /* `angular_size` softens its shadows, and leaves its highlights alone */
    tsr_cookie cookie;
    const tsr_track *tracks;
} tsr_light;

/* The graph owns these lists but nothing that their items point to. Nodes stand in the order of
 * the scene, which settles equal depths; lights in the order in which they are added up. */
typedef struct tsr_graph {
    TSR_LIST(tsr_node) nodes;
    TSR_LIST(tsr_camera) cameras;
    TSR_LIST(tsr_light) lights;
} tsr_graph;

/* A scene file's defaults. */
tsr_node tsr_node_defaults(void);
tsr_camera tsr_camera_defaults(void);
tsr_light tsr_light_defaults(void);

/* The radius of a penumbra for each unit from its caster to its receiver; for a light with a position, if the
 * caster is one unit from that. */
double tsr_light_spread(const tsr_light *light);

tsr_affine tsr_transform_matrix(const tsr_transform *transform);

/* Adds a copy of `branch` below node `parent`, sharing its meshes. If `parent` has a material,
 * the copied nodes take it. */
bool tsr_graph_graft(tsr_graph *graph, int parent, const tsr_graph *branch, tsr_error *err);

void tsr_graph_free(tsr_graph *graph);

#endif
