/* A pose's lights, brought into the space and units of one view. Read from every thread. */
#ifndef TSR_SHADE_LIGHTS_H
#define TSR_SHADE_LIGHTS_H

#include "image/hdr_levels.h"
#include "shade/floor_shade.h"
#include "shade/projectors.h"
#include "shade/shadow_map.h"
#include "shade/world.h"

typedef struct tsr_shadow_look_up {
    const tsr_shadow_map *map; /* NULL for no shadow */
    int number;                /* among the lights that have one */
    float to_clip[3][4];       /* from view space to the map's clip space */
    float texel_steps[2][3];   /* the map's axes, one texel long; at distance 1 for a spot light */
    float gains[3];            /* the length of each row of that */
    float texel_size, near;
    float to_corner, last_corner; /* of the filter, in subtexels: from the middle of the map, and at most */
    const struct tsr_shadow_look_up *next; /* in the light's next map, or NULL */

    /* For a light with a size. */
    float spread;    /* a penumbra's radius in texels, for each unit of depth; 0 for a hard shadow */
    float source[3]; /* the light's position, or one unit of the map's depth along its rays */
    int last_level;
    int probes;             /* round blurs in a row that make a rectangle's; 0 for a round light */
    float half_sides[2][3]; /* a rectangle's, in clip space, over `spread` */
} tsr_shadow_look_up;

typedef struct tsr_view_light {
    tsr_light_type type; /* never ambient */
    float color[3];      /* with the intensity */
    float position[3];
    float toward[3];               /* against the way the light travels */
    float inverse_range_squared;   /* 0 for unlimited */
    float cone_scale, cone_offset; /* turn the cosine to the axis into the ramp */
    float per_area; /* of a rectangle, or of a sphere's outline; 0 for a light that shines as a point */
    float radius, half_sides[2][3];
    tsr_shadow_look_up shadow;
    tsr_view_cookie cookie;
} tsr_view_light;

typedef struct tsr_view_environment {
    const tsr_hdr_levels *panorama; /* NULL for none */
    float from_view[3][3];
    float intensity;
    bool visible;
    float blur; /* of the background, as a roughness */
} tsr_view_environment;

typedef struct tsr_view_ground {
    tsr_floor_shade shade;
    float opacity;
    int step;            /* pixels between the points that are shaded: 1, 2 or 4 */
    bool fades_at_edges; /* of the picture */
} tsr_view_ground;

/* Zeroed, there is no light. */
typedef struct tsr_view_lights {
    float ambient[3];
    TSR_LIST(tsr_view_light) direct;
    TSR_LIST(tsr_shadow_look_up) later_maps;
    TSR_LIST(tsr_view_decal) decals;
    int shadow_count;
    bool has_positions, has_reaches; /* whether any light has a position or a cookie, and a range or a cone */
    tsr_view_environment environment;

    /* What shows through glass: the scene without it, over this background. Set by the renderer. */
    const tsr_hdr_levels *backdrop;
    float background[4];

    /* These are set by the renderer too. */
    const struct tsr_occlusion_maps *occlusion; /* NULL for none */
    tsr_floor_shade floor;                      /* goes with that, for a level floor */
    /* With maps but none of this, a pass gives this picture's samples in place of colours. */
    const struct tsr_occlusion_picture *occlusion_picture;
    tsr_view_ground ground;
    tsr_view_world world;
} tsr_view_lights;

/* `maps` has one item for each of the pose's lights, and must outlive the use of `lights`. False when
 * memory runs out. */
bool tsr_view_lights_update(tsr_view_lights *lights, const tsr_pose *pose, const tsr_view *view,
                            const tsr_light_maps *maps);

tsr_affine tsr_view_to_world(const tsr_view *view);

void tsr_view_lights_free(tsr_view_lights *lights);

#endif
