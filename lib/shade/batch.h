/* Kernel. A batch of fragments of one material, and the stages that shade it.
 *
 * A fragment is one triangle in one pixel, shaded at the pixel's centre. Each stage runs over the
 * whole batch before the next starts, so that its loop is short and its cache misses overlap.
 * Vectors are in view space, and normals face the eye's side of the surface. */
#ifndef TSR_SHADE_BATCH_H
#define TSR_SHADE_BATCH_H

#include "base/lane_maths.h"
#include "raster/tile.h"
#include "shade/lights.h"

enum { BATCH_VECTORS = LANES == 16 ? 16 : 32, BATCH_SIZE = BATCH_VECTORS * LANES };

/* Which rows of its triangles a batch needs. */
enum {
    NEEDS_UV = 1, /* shifted left by the set's number */
    NEEDS_COLOR = NEEDS_UV << TSR_UV_SETS,
    NEEDS_NORMAL = NEEDS_COLOR << 1,
    NEEDS_TANGENT = NEEDS_COLOR << 2,
    NEEDS_BULGE = NEEDS_COLOR << 3,
    NEEDS_VARIANCE = NEEDS_COLOR << 4,
};

/* A draw's matrices into view space, by columns. */
typedef struct tsr_draw_space {
    quad points[4], normals[3]; /* the last element of the translation is the mean scale */
    float handedness;           /* -1 if it mirrors, else 1; 0 until worked out */
} tsr_draw_space;

typedef struct tsr_shown_triangle {
    const tsr_geometry *geometry;
    const tsr_draw_space *space;
    tsr_tile_triangle triangle;
} tsr_shown_triangle;

/* What a triangle's fragments are interpolated from. An attribute is three rows: its value at the
 * first corner, and its changes to the other two. */
typedef struct tsr_triangle_rows {
    quad weights[3]; /* planes over the screen: two corners' weights, and what both are divided by */
    quad position[3], normal[3], tangent[3], color[3]; /* fourth come `scale`, `variance` and the sign */
    quad uv[TSR_UV_SETS][2]; /* u, then v; each with its value and its two changes */
    quad face_normal;
    quad bulge; /* for each edge, how far the smooth surface rises above it; then see triangle_note() */
} tsr_triangle_rows;

/* Slots count in the largest unit that an x86 address can scale by. */
enum { SLOT_UNIT = 8, SLOTS_PER_TRIANGLE = sizeof(tsr_triangle_rows) / SLOT_UNIT };

typedef struct tsr_uv {
    vf at[2], along_x[2], along_y[2]; /* the last two per pixel */
} tsr_uv;

/* Where a texture look-up reads, in each of two levels. */
typedef struct tsr_taps {
    _Alignas(vi) int32_t first[2][LANES];   /* the top left of four texels */
    vi across[2], down[2], to_second_level; /* weights in Q15, in both halves of a lane */
} tsr_taps;

/* Shadows of this many lights are looked up early, to learn which fragments no light reaches. */
enum { EARLY_SHADOWS = 4 };

/* After the mesh's own sets: coordinates that a stage works out for itself. */
enum { PROJECTED_UV = TSR_UV_SETS };

typedef struct tsr_fragments {
    tsr_uv weights; /* of the second and third corners */
    tsr_uv uv[TSR_UV_SETS + 1];
    tsr_taps taps;
    vf3 position, face_normal;
    vf scale;                         /* view units for each of the mesh's own */
    vf rise;                          /* of the smooth surface above the triangle */
    vf visibility[EARLY_SHADOWS + 1]; /* of those lights, and of any other that is in hand */
    vf3 base;
    vf alpha;
    vf3 tinted_light, added_light; /* the radiance is base * tinted_light + added_light */

    vf occlusion; /* the share of light from the surroundings that arrives */

    /* The rest is set only in the vectors that are lit. */
    vf3 normal, to_eye, tangent;
    vf3 specular; /* from its map, if there is one */
    vf bitangent_sign, metallic, roughness;
    vf variance;                         /* of the normal across the pixel, in the units of `alpha_squared` */
    vf alpha_squared, NoV, view_masking; /* the parts of the BRDF that no light changes */
    vf padding;
} tsr_fragments;

_Static_assert(sizeof(tsr_fragments) / sizeof(vf) % 2 == 1,
               "pad to an odd count of vectors, or one field of every vector falls in a few cache sets");

/* See finish.h. */
typedef struct tsr_finish {
    vf3 f0; /* the dielectric's reflectance, head on and at the edge */
    vf f90;
    vf coat, coat_roughness, coat_share;
    vf3 coat_normal;
    vf3 sheen;
    vf sheen_roughness, under_sheen;
    vf film, film_thickness;
    vf3 film_on_dielectric, film_on_metal;
    vf stretch;
    vf3 along, across; /* the grain */
    vf transmission, thickness, opacity;
} tsr_finish;

typedef enum reflection { MATTE, PHONG, METALLIC_ROUGHNESS, FINISH } reflection;

typedef struct tsr_batch {
    const tsr_tile *tile;
    const tsr_material *material;
    const tsr_draw *draw; /* that it is of, if it is a mirror or water */
    bool has_cover;       /* the finishes' `opacity` is its alpha, whatever its features */
    unsigned needs;
    bool is_unlit, receives_shadow;
    unsigned features;   /* of the material's finish */
    reflection model;    /* set if any vector is lit */
    bool is_flat;        /* all of one triangle, with one normal */
    bool has_one_normal; /* flat, and with no map that bends it */
    bool has_even_light; /* the first vector's `tinted_light` and `added_light` serve all, and it alone is lit
                          */
    bool has_probes, has_weights, has_positions, has_face_normals;
    bool starts_long_run;                 /* of batches of one triangle */
    float tile_visibility[EARLY_SHADOWS]; /* of that triangle's plane in all the tile; negative if unknown */
    unsigned located_slots;               /* a bit for each map that the taps serve */
    const tsr_material *sharing_material;
    unsigned sharing_slots[TSR_MAP_COUNT]; /* which of that material's maps share each one's taps, or 0 if
                                              unknown */
    const tsr_shown_triangle *shown;       /* what `triangles` were set up from */
    size_t triangle_count, decal_count;
    size_t vector_count;
    uint64_t lit_vectors; /* a bit for each that a direct light may reach */
    bool is_whole_stamps; /* each vector is one stamp of one triangle, and only its first lane is listed */
    _Alignas(vi) int32_t places[BATCH_SIZE]; /* stamp * LANES + lane, with other bits above */
    _Alignas(vi) int32_t slots[BATCH_SIZE];  /* where in `triangles` */
    tsr_fragments fragments[BATCH_VECTORS];
    tsr_triangle_rows triangles[BATCH_SIZE];
    tsr_finish finishes[BATCH_VECTORS];

    /* With anisotropic filtering, a look-up is the mean of these. */
    int probe_counts[BATCH_VECTORS];
    tsr_taps probes[BATCH_VECTORS][TSR_MAX_TEXTURE_PROBES];

    uint16_t decals[TSR_MAX_DECALS]; /* those of the view that may touch the tile */
} tsr_batch;

enum { PLACE_BITS = 12 };
_Static_assert(1 << PLACE_BITS == TILE_STAMPS * LANES, "a place numbers the pixels of a tile");

#define tsr_draw_space_of TSR_KERNEL(tsr_draw_space_of)
#define tsr_set_up_triangles TSR_KERNEL(tsr_set_up_triangles)
#define tsr_begin_batch TSR_KERNEL(tsr_begin_batch)
#define tsr_weigh_corners TSR_KERNEL(tsr_weigh_corners)
#define tsr_find_pixels TSR_KERNEL(tsr_find_pixels)
#define tsr_face_the_eye TSR_KERNEL(tsr_face_the_eye)
#define tsr_prefetch_map TSR_KERNEL(tsr_prefetch_map)
#define tsr_interpolate_position TSR_KERNEL(tsr_interpolate_position)
#define tsr_interpolate_face_normal TSR_KERNEL(tsr_interpolate_face_normal)
#define tsr_find_lit_vectors TSR_KERNEL(tsr_find_lit_vectors)
#define tsr_shade_base_color TSR_KERNEL(tsr_shade_base_color)
#define tsr_shade_alpha TSR_KERNEL(tsr_shade_alpha)
#define tsr_interpolate_normal TSR_KERNEL(tsr_interpolate_normal)
#define tsr_shade_surface TSR_KERNEL(tsr_shade_surface)
#define tsr_shade_as_normals TSR_KERNEL(tsr_shade_as_normals)
#define tsr_shade_lights TSR_KERNEL(tsr_shade_lights)
#define tsr_open_map TSR_KERNEL(tsr_open_map)
#define tsr_map_normals TSR_KERNEL(tsr_map_normals)
#define tsr_look_up_irradiance TSR_KERNEL(tsr_look_up_irradiance)
#define tsr_add_environment TSR_KERNEL(tsr_add_environment)
#define tsr_texels_per_pixel TSR_KERNEL(tsr_texels_per_pixel)
#define tsr_locate_taps TSR_KERNEL(tsr_locate_taps)
#define tsr_locate_points TSR_KERNEL(tsr_locate_points)
#define tsr_look_up_occlusion TSR_KERNEL(tsr_look_up_occlusion)
#define tsr_shade_as_occlusion_samples TSR_KERNEL(tsr_shade_as_occlusion_samples)
#define tsr_look_up_shadow TSR_KERNEL(tsr_look_up_shadow)

void tsr_draw_space_of(const tsr_draw *draw, const tsr_view *view, tsr_draw_space *space);

/* Fills the rows that the batch needs, from its first triangle on. */
void tsr_set_up_triangles(tsr_batch *batch, const tsr_shown_triangle *triangles, size_t count);

/* The stages, in order. The first leaves the vertex colour, if it is needed, in `base` and `alpha`. */
void tsr_begin_batch(tsr_batch *batch);
void tsr_find_lit_vectors(tsr_batch *batch, const tsr_view_lights *lights);
void tsr_shade_base_color(tsr_batch *batch);
void tsr_shade_alpha(tsr_batch *batch); /* for masks and blending */
void tsr_interpolate_normal(tsr_batch *batch);
/* Reads the other maps, and starts with ambient and emitted light. */
void tsr_shade_surface(tsr_batch *batch, const tsr_view_lights *lights);
void tsr_shade_lights(tsr_batch *batch, const tsr_view_lights *lights);

/* In place of all but the first: makes each fragment opaque, with its normal for a colour. */
void tsr_shade_as_normals(tsr_batch *batch);
/* Likewise, with its sample of shade/occlusion_picture.h. */
void tsr_shade_as_occlusion_samples(tsr_batch *batch, const tsr_view_lights *lights);

/* Set `weights`; `position`; and `face_normal` and `rise`; unless they are set. Some batches need none. */
void tsr_weigh_corners(tsr_batch *batch);
void tsr_interpolate_position(tsr_batch *batch);
void tsr_interpolate_face_normal(tsr_batch *batch);
/* The column and row of each of a vector's fragments, in the tile. */
void tsr_find_pixels(const tsr_batch *batch, size_t vector, vi *x, vi *y);
/* Sets `to_eye` and `NoV` in the lit vectors. */
void tsr_face_the_eye(tsr_batch *batch);
/* Starts fetching a map's texels for these vectors, so that they arrive while other stages run. */
void tsr_prefetch_map(tsr_batch *batch, tsr_map_slot slot, uint64_t vectors);
/* The slot's mipmap with the batch's taps set for it, or NULL. */
const struct tsr_mipmap *tsr_open_map(tsr_batch *batch, tsr_map_slot slot);
/* Gives each lit vector's normal as a map bends it, of any length. False if the slot has no map. */
bool tsr_map_normals(tsr_batch *batch, tsr_map_slot slot, float scale, vf3 *normals);
/* What a matte white surface shows of the environment, for the first `count` vectors. */
void tsr_look_up_irradiance(const tsr_batch *batch, const tsr_view_lights *lights, size_t count,
                            vf3 *irradiance);
void tsr_add_environment(tsr_batch *batch, const tsr_view_lights *lights);
/* How many texels of a map one pixel of the first vector crosses. */
vf tsr_texels_per_pixel(const tsr_batch *batch, const tsr_map *map);
/* Sets `occlusion`, from normals that no map has bent yet. Every vector must be lit. */
void tsr_look_up_occlusion(tsr_batch *batch, const tsr_view_lights *lights);
/* Sets `taps`. */
void tsr_locate_taps(tsr_batch *batch, const tsr_map *map);
/* Sets only the first level of `taps`, for the points in uv[PROJECTED_UV], which lie near the map's own. */
void tsr_locate_points(tsr_batch *batch, const tsr_map *map, uint64_t vectors);
/* Sets visibility[index]. True if it is known to be the same for all fragments. */
bool tsr_look_up_shadow(tsr_batch *batch, const tsr_shadow_look_up *shadow, int index);

/* Tells the compiler what it cannot see: a loop over a batch runs at least once. */
TSR_INLINE size_t never_none(size_t count) {
    if (count == 0) __builtin_unreachable();
    return count;
}

TSR_INLINE uint64_t all_vectors(const tsr_batch *batch) {
    return ((uint64_t)1 << batch->vector_count) - 1;
}

/* The unit vector to the eye from a point of the tile, given in pixels. */
TSR_INLINE vf3 to_eye_from(const tsr_tile *tile, vf x, vf y) {
    const tsr_view *view = &tile->job->view;
    if (view->orthographic) return (vf3){.z = vf_splat(1)};
    return vf3_unit((vf3){((float)(view->center[0] - tile->rect.x) - x) * (float)(1 / view->zoom[0]),
                          (y + (float)(tile->rect.y - view->center[1])) * (float)(1 / view->zoom[1]),
                          vf_splat(1)});
}

TSR_INLINE vf3 from_tangent_space(const tsr_fragments *f, vf3 v) {
    const vf3 sideways = vf3_add(vf3_scale(f->tangent, v.x),
                                 vf3_scale(vf3_cross(f->normal, f->tangent), v.y * f->bitangent_sign));
    return vf3_add(vf3_scale(sideways, vf_inverse_root(vf3_dot(f->tangent, f->tangent))),
                   vf3_scale(f->normal, v.z));
}

/* Of a flat batch. */
TSR_INLINE vf3 flat_normal(const tsr_batch *batch) {
    return vf3_unit(vf3_splat((const float *)batch->triangles->normal));
}

#define FOR_EACH_LIT(i, batch) FOR_EACH_BIT (i, (batch)->lit_vectors)
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name. */
#define FOR_EACH_FRAGMENTS(f, batch)                                                                         \
    for (tsr_fragments *f = (batch)->fragments, *f##_end = f + (batch)->vector_count; f < f##_end; f++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
