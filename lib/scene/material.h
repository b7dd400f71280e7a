/* How a surface looks. Plain data; colours are linear. */
#ifndef TSR_SCENE_MATERIAL_H
#define TSR_SCENE_MATERIAL_H

#include "image/texture.h"
#include "scene/track.h"

typedef enum tsr_material_type {
    TSR_MATERIAL_PBR,
    TSR_MATERIAL_PHONG,
    TSR_MATERIAL_UNLIT,
    TSR_MATERIAL_TOON,
    TSR_MATERIAL_MATCAP,
} tsr_material_type;
typedef enum tsr_shading { TSR_SHADING_PIXEL, TSR_SHADING_FLAT, TSR_SHADING_GOURAUD } tsr_shading;
typedef enum tsr_highlight { TSR_HIGHLIGHT_PHONG, TSR_HIGHLIGHT_BLINN } tsr_highlight;
/* tsr_material_derive() turns the last into blending with `adds_light`. */
typedef enum tsr_alpha_mode {
    TSR_ALPHA_OPAQUE,
    TSR_ALPHA_MASK,
    TSR_ALPHA_BLEND,
    TSR_ALPHA_ADD
} tsr_alpha_mode;
typedef enum tsr_line_style { TSR_LINE_SMOOTH, TSR_LINE_BRESENHAM } tsr_line_style;

enum { TSR_MAX_LAYERS = 4 };

/* Each map multiplies the material's value, with glTF's choice of channels where it has one. */
typedef enum tsr_map_slot {
    TSR_MAP_COLOR,                 /* colour: RGB, and opacity in A */
    TSR_MAP_METAL_ROUGHNESS,       /* data: roughness in G, metallic in B */
    TSR_MAP_NORMAL,                /* data: tangent space, +Y toward the top of the image */
    TSR_MAP_OCCLUSION,             /* data: R */
    TSR_MAP_EMISSIVE,              /* colour: RGB */
    TSR_MAP_SPECULAR,              /* colour: RGB, for `specular` or `specular_color` */
    TSR_MAP_OPACITY,               /* data: R */
    TSR_MAP_HEIGHT,                /* data, as tsr_make_slope_map() gives it */
    TSR_MAP_LIGHT,                 /* colour: RGB, which is added to the light; never tiled */
    TSR_MAP_MATCAP,                /* colour: RGB, chosen by the normal and not by coordinates */
    TSR_MAP_SPECULAR_STRENGTH,     /* data: A */
    TSR_MAP_CLEARCOAT,             /* data: R */
    TSR_MAP_CLEARCOAT_ROUGHNESS,   /* data: G */
    TSR_MAP_CLEARCOAT_NORMAL,      /* data, as TSR_MAP_NORMAL */
    TSR_MAP_SHEEN,                 /* colour: RGB */
    TSR_MAP_SHEEN_ROUGHNESS,       /* data: A */
    TSR_MAP_TRANSMISSION,          /* data: R */
    TSR_MAP_THICKNESS,             /* data: G */
    TSR_MAP_IRIDESCENCE,           /* data: R */
    TSR_MAP_IRIDESCENCE_THICKNESS, /* data: G goes from the least to the greatest */
    TSR_MAP_ANISOTROPY,            /* data: the direction in R and G, and the strength in B */
    TSR_MAP_LAYER_WEIGHTS,         /* data: a channel for each layer */
    TSR_MAP_FIRST_LAYER,           /* colour: RGB */
    TSR_MAP_LAST_LAYER = TSR_MAP_FIRST_LAYER + TSR_MAX_LAYERS - 1,
    TSR_MAP_COUNT,
} tsr_map_slot;

static inline bool tsr_map_is_color(tsr_map_slot slot) {
    return slot == TSR_MAP_COLOR || slot == TSR_MAP_EMISSIVE || slot == TSR_MAP_SPECULAR ||
           slot == TSR_MAP_SHEEN || slot == TSR_MAP_LIGHT || slot == TSR_MAP_MATCAP ||
           (slot >= TSR_MAP_FIRST_LAYER && slot <= TSR_MAP_LAST_LAYER);
}

enum { TSR_LARGEST_IOR = 1000, TSR_THICKEST_FILM = 100000 };

typedef struct tsr_map {
    tsr_texture *texture; /* NULL for none */
    int uv_set;
    float uv_transform[2][3]; /* rows, applied to (u, v, 1) */
} tsr_map;

typedef struct tsr_mirror {
    float strength, color[3];
    bool has_fresnel;
} tsr_mirror;

/* Lengths are in world units. */
typedef struct tsr_water {
    bool is_on;
    float clarity, tint[3], shore;
    float wave_length, wave_slope, wave_direction, wave_speed;
    double wave_loop; /* in seconds; 0 for none */
} tsr_water;

typedef struct tsr_layer {
    float color[3], uv_scale[2];
} tsr_layer;

typedef struct tsr_material {
    const char *name; /* never NULL */
    tsr_material_type type;
    float color[3], emissive[3];
    float opacity; /* counts only when masking or blending */
    tsr_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool adds_light; /* a blended surface hides nothing behind it */
    bool double_sided;
    bool blended_shadow; /* a blended surface casts a shadow where its alpha reaches the cutoff */
    float metallic, roughness;
    float specular[3], shininess;
    tsr_shading shading;
    tsr_highlight highlight;
    int bands; /* toon's */
    float band_softness;
    float normal_scale, occlusion_strength, light_map_intensity;
    float height_scale; /* from white to black, in widths of the height map */
    bool parallax;
    int parallax_steps;
    float subsurface, subsurface_color[3];
    float subsurface_radius;      /* in the mesh's own units; 0 to suit its size */
    float line_width, point_size; /* in pixels of the output */
    tsr_line_style line_style;
    /* The finish of a pbr material, as in glTF's extensions. */
    float ior, specular_strength, specular_color[3];
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen[3], sheen_roughness;
    float transmission, thickness;                                /* the second in the mesh's own units */
    float attenuation_color[3], attenuation_distance;             /* in world units; may be INFINITY */
    float iridescence, iridescence_ior, iridescence_thickness[2]; /* in nanometres */
    float anisotropy, anisotropy_angle;                           /* in degrees from the tangent */

    tsr_mirror mirror;
    tsr_water water;

    tsr_map maps[TSR_MAP_COUNT];
    tsr_layer layers[TSR_MAX_LAYERS]; /* over the base colour, if there is a map of their weights */
    int layer_count;

    /* A scene file's. They count only through tsr_material_derive(). */
    float uv_scale[2];
    double uv_offset[2], uv_scroll[2];
    bool implies_alpha_mode;

    const tsr_track *tracks;
    size_t posed_index; /* if it changes: its number among the scene's materials that do */
} tsr_material;

enum {
    TSR_HAS_OWN_SPECULAR = 1,
    TSR_HAS_CLEARCOAT = 2,
    TSR_HAS_SHEEN = 4,
    TSR_HAS_TRANSMISSION = 8,
    TSR_HAS_IRIDESCENCE = 16,
    TSR_HAS_ANISOTROPY = 32,
};

/* Those of its finish; 0 for plain metallic-roughness, and for the other types. */
unsigned tsr_material_features(const tsr_material *material);

/* The map whose coordinates its tangents follow, which may have no texture; NULL if it needs none. */
const tsr_map *tsr_material_tangent_map(const tsr_material *material);

static inline bool tsr_material_is_glass(const tsr_material *material) {
    return material->transmission > 0 && material->type == TSR_MATERIAL_PBR && !material->water.is_on;
}

static inline bool tsr_material_is_water(const tsr_material *material) {
    return material->water.is_on && material->type == TSR_MATERIAL_PBR;
}

static inline bool tsr_material_reflects(const tsr_material *material) {
    return material->mirror.strength > 0 || tsr_material_is_water(material);
}

/* With time. */
static inline bool tsr_material_changes(const tsr_material *material) {
    return material->tracks || material->uv_scroll[0] != 0 || material->uv_scroll[1] != 0;
}

static inline bool tsr_material_scatters(const tsr_material *material) {
    return material->subsurface > 0 && material->type != TSR_MATERIAL_UNLIT &&
           material->type != TSR_MATERIAL_MATCAP;
}

static inline bool tsr_material_is_lit_at_corners(const tsr_material *material) {
    return material->shading == TSR_SHADING_GOURAUD && material->type != TSR_MATERIAL_TOON;
}

/* The exponent of the Phong highlight that is as wide as the material's own. */
static inline float tsr_material_phong_shininess(const tsr_material *material) {
    return material->highlight == TSR_HIGHLIGHT_BLINN ? material->shininess / 4 : material->shininess;
}

/* A scene file's defaults: white, pbr, double-sided, with identity UV transforms. */
tsr_material tsr_material_defaults(void);

/* Sets what follows from a scene file's values: the maps' UV transforms at this second, and perhaps the
 * alpha mode. */
void tsr_material_derive(tsr_material *material, double seconds);

/* The light grey of a surface that has no material. It lives for ever. */
const tsr_material *tsr_material_fallback(void);

#endif
