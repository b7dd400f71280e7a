/* How a surface looks. Plain data; colours are linear. */
#ifndef TSR_SCENE_MATERIAL_H
#define TSR_SCENE_MATERIAL_H

#include "image/texture.h"
#include "scene/track.h"

typedef enum tsr_material_type { TSR_MATERIAL_PBR, TSR_MATERIAL_PHONG, TSR_MATERIAL_UNLIT } tsr_material_type;
typedef enum tsr_alpha_mode { TSR_ALPHA_OPAQUE, TSR_ALPHA_MASK, TSR_ALPHA_BLEND } tsr_alpha_mode;

/* Each map multiplies the material's value, with glTF's choice of channels where it has one. */
typedef enum tsr_map_slot {
    TSR_MAP_COLOR,           /* colour: RGB, and opacity in A */
    TSR_MAP_METAL_ROUGHNESS, /* data: roughness in G, metallic in B */
    TSR_MAP_NORMAL,          /* data: tangent space, +Y toward the top of the image */
    TSR_MAP_OCCLUSION,       /* data: R */
    TSR_MAP_EMISSIVE,        /* colour: RGB */
    TSR_MAP_SPECULAR,        /* colour: RGB, for phong */
    TSR_MAP_OPACITY,         /* data: R */
    TSR_MAP_COUNT,
} tsr_map_slot;

static inline bool tsr_map_is_color(tsr_map_slot slot) {
    return slot == TSR_MAP_COLOR || slot == TSR_MAP_EMISSIVE || slot == TSR_MAP_SPECULAR;
}

typedef struct tsr_map {
    tsr_texture *texture; /* NULL for none */
    int uv_set;
    float uv_transform[2][3]; /* rows, applied to (u, v, 1) */
} tsr_map;

typedef struct tsr_material {
    const char *name; /* never NULL */
    tsr_material_type type;
    float color[3], emissive[3];
    float opacity; /* counts only when masking or blending */
    tsr_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool blended_shadow; /* a blended surface casts a shadow where its alpha reaches the cutoff */
    float metallic, roughness;
    float specular[3], shininess;
    float normal_scale, occlusion_strength;
    float line_width, point_size; /* in pixels of the output */
    tsr_map maps[TSR_MAP_COUNT];

    /* A scene file's. They count only through tsr_material_derive(). */
    float uv_scale[2];
    bool implies_alpha_mode;

    const tsr_track *tracks;
    size_t posed_index; /* with tracks: its number among the scene's materials that have them */
} tsr_material;

/* A scene file's defaults: white, pbr, double-sided, with identity UV transforms. */
tsr_material tsr_material_defaults(void);

/* Sets what follows from a scene file's values: the maps' UV transforms, and perhaps the alpha mode. */
void tsr_material_derive(tsr_material *material);

/* The light grey of a surface that has no material. It lives for ever. */
const tsr_material *tsr_material_fallback(void);

#endif
