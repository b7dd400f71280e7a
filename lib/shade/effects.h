/* Kernel. The stages that only some materials, lights and scenes have, and what they share. */
#ifndef TSR_SHADE_EFFECTS_H
#define TSR_SHADE_EFFECTS_H

#include "base/maths.h"
#include "shade/batch.h"

#define tsr_shift_by_parallax TSR_KERNEL(tsr_shift_by_parallax)
#define tsr_bump_normals TSR_KERNEL(tsr_bump_normals)
#define tsr_find_decals TSR_KERNEL(tsr_find_decals)
#define tsr_lay_decals TSR_KERNEL(tsr_lay_decals)
#define tsr_shade_matcap TSR_KERNEL(tsr_shade_matcap)
#define tsr_add_light_map TSR_KERNEL(tsr_add_light_map)
#define tsr_add_cookie_light TSR_KERNEL(tsr_add_cookie_light)
#define tsr_add_light TSR_KERNEL(tsr_add_light)
#define tsr_reflect_light TSR_KERNEL(tsr_reflect_light)
#define tsr_add_toon_light TSR_KERNEL(tsr_add_toon_light)
#define tsr_add_gouraud_light TSR_KERNEL(tsr_add_gouraud_light)
#define tsr_add_subsurface_light TSR_KERNEL(tsr_add_subsurface_light)
#define tsr_find_arrival TSR_KERNEL(tsr_find_arrival)

/* Moves the texture coordinates to where the eye's ray meets the heights. Call before any map is read. */
void tsr_shift_by_parallax(tsr_batch *batch);
/* Tilts the lit vectors' normals by the slopes of the height map. */
void tsr_bump_normals(tsr_batch *batch);

/* Lists the decals that may touch the batch's tile. `lights` may be NULL. */
void tsr_find_decals(tsr_batch *batch, const tsr_view_lights *lights);
/* Lays those over `base`. */
void tsr_lay_decals(tsr_batch *batch, const tsr_view_lights *lights);

/* Sets `tinted_light` from the normals, and leaves no vector to be lit. */
void tsr_shade_matcap(tsr_batch *batch);
/* To `tinted_light`; on an unlit surface, in its place. */
void tsr_add_light_map(tsr_batch *batch);

/* Each adds one light, whose shadow has been looked up, to the lit vectors. The first is the second, tinted
 * by the cookie. The second chooses among the rest by the material. */
void tsr_add_cookie_light(tsr_batch *batch, const tsr_view_light *light);
void tsr_add_light(tsr_batch *batch, const tsr_view_light *light);
void tsr_reflect_light(tsr_batch *batch, const tsr_view_light *light); /* by the batch's `model` */
void tsr_add_toon_light(tsr_batch *batch, const tsr_view_light *light);
void tsr_add_gouraud_light(tsr_batch *batch, const tsr_view_light *light);
void tsr_add_subsurface_light(tsr_batch *batch, const tsr_view_light *light);

typedef struct tsr_arrival {
    vf3 L; /* toward the light, of length 1 */
    vf strength;
} tsr_arrival;

/* The light as if it had no size and no shadow. It reaches the far side of a surface too. */
void tsr_find_arrival(const tsr_view_light *light, const tsr_fragments *f, tsr_arrival *arrival);

/* The rows that these stages need, even of an unlit draw. Any UV set brings the slopes of `weights`. */
static inline unsigned effect_needs(const tsr_material *material, const tsr_view_lights *lights) {
    const tsr_map *baked = &material->maps[TSR_MAP_LIGHT];
    return (baked->texture ? (unsigned)NEEDS_UV << baked->uv_set : 0) |
           (material->type == TSR_MATERIAL_TOON ? NEEDS_UV : 0) |
           (lights && lights->decals.count ? NEEDS_NORMAL : 0);
}

TSR_INLINE vf visibility_of(const tsr_view_light *light, const tsr_fragments *f) {
    return light->shadow.map ? f->visibility[TSR_MIN(light->shadow.number, EARLY_SHADOWS)] : vf_splat(1);
}

/* `row` is a member of the batch's first triangle. Gives that member of each lane's triangle. */
TSR_INLINE vf3 triangle_row(const tsr_batch *batch, size_t vector, const quad *row, vf *fourth) {
    vf words[4];
    if (batch->is_whole_stamps)
        vf_splat_row(row_address(row, batch->slots + vector, 0, SLOT_UNIT), words);
    else
        vf_load_rows(row, batch->slots + vector * LANES, SLOT_UNIT, words);
    if (fourth) *fourth = words[3];
    return (vf3){words[0], words[1], words[2]};
}

/* A stage may give each triangle a number of its own, and read it back for each lane. */
TSR_INLINE void note_on_triangle(tsr_batch *batch, size_t triangle, float number) {
    batch->triangles[triangle].bulge[3] = number;
}

TSR_INLINE vf triangle_note(const tsr_batch *batch, size_t vector) {
    vf number;
    triangle_row(batch, vector, &batch->triangles->bulge, &number);
    return number;
}

/* How much the mesh's normal changes for a change of the corners' weights. */
TSR_INLINE vf3 normal_change(const tsr_batch *batch, size_t vector, const vf weights[2]) {
    return vf3_add(vf3_scale(triangle_row(batch, vector, &batch->triangles->normal[1], NULL), weights[0]),
                   vf3_scale(triangle_row(batch, vector, &batch->triangles->normal[2], NULL), weights[1]));
}

/* From a position to those of the next pixels along x and y, in the plane of `face_normal`. */
TSR_INLINE void find_pixel_steps(const tsr_batch *batch, const tsr_fragments *f, vf3 steps[2]) {
    const tsr_view *view = &batch->tile->job->view;
    const vf3 ray = view->orthographic ? (vf3){.z = vf_splat(-1)} : f->position;
    const vf facing = vf3_dot(f->face_normal, ray),
             per_facing = facing / vf_at_least(facing * facing, 1e-20f);
    const vf across = ray.z * (float)(-1 / view->zoom[0]), down = ray.z * (float)(1 / view->zoom[1]);
    steps[0] = vf3_sub((vf3){.x = across}, vf3_scale(ray, across * f->face_normal.x * per_facing));
    steps[1] = vf3_sub((vf3){.y = down}, vf3_scale(ray, down * f->face_normal.y * per_facing));
}

/* Sets the taps of the first `count` vectors from their uv[PROJECTED_UV]. */
static inline const struct tsr_mipmap *open_projected(tsr_batch *batch, tsr_texture *texture, size_t count) {
    const size_t all = batch->vector_count;
    batch->vector_count = count;
    tsr_locate_taps(batch, &(tsr_map){texture, PROJECTED_UV, {{1, 0, 0}, {0, 1, 0}}});
    batch->vector_count = all;
    batch->located_slots = 0;
    return texture->mipmap;
}

#endif
