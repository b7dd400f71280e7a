/* Kernel. The stages that shade/world.h feeds, and what they share. */
#ifndef TSR_SHADE_WORLD_STAGES_H
#define TSR_SHADE_WORLD_STAGES_H

#include "shade/surroundings.h"

#define tsr_shade_water TSR_KERNEL(tsr_shade_water)
#define tsr_shade_mirror TSR_KERNEL(tsr_shade_mirror)
#define tsr_shade_fog TSR_KERNEL(tsr_shade_fog)
#define tsr_shade_depths TSR_KERNEL(tsr_shade_depths)
#define tsr_clear_share TSR_KERNEL(tsr_clear_share)
#define tsr_take_fog_from TSR_KERNEL(tsr_take_fog_from)
#define tsr_fog_sky TSR_KERNEL(tsr_fog_sky)
#define tsr_plane_of TSR_KERNEL(tsr_plane_of)
#define tsr_add_reflection TSR_KERNEL(tsr_add_reflection)

/* In place of tsr_shade_lights(). */
void tsr_shade_water(tsr_batch *batch, const tsr_view_lights *lights);

/* After it. */
void tsr_shade_mirror(tsr_batch *batch, const tsr_view_world *world);
void tsr_shade_fog(tsr_batch *batch, const tsr_view_fog *fog);
void tsr_shade_depths(tsr_batch *batch, const tsr_view_depths *depths);

TSR_INLINE void shade_world(tsr_batch *batch, const tsr_view_world *world) {
    if (batch->material->mirror.strength > 0) tsr_shade_mirror(batch, world);
    if (world->fog.is_on) tsr_shade_fog(batch, &world->fog);
    if (world->depths.is_on) tsr_shade_depths(batch, &world->depths);
}

/* How much of a point's light gets through the fog to the eye. */
vf tsr_clear_share(const tsr_view_fog *fog, const tsr_view *view, const vf3 *point);

/* What shows through glass was fogged all the way to the eye. This undoes the part in front of the glass. */
void tsr_take_fog_from(const tsr_batch *batch, const tsr_view_fog *fog, vf3 *light);

typedef struct tsr_ray {
    vf3 origin, direction; /* the second of unit length */
} tsr_ray;

void tsr_fog_sky(const tsr_view_world *world, size_t count, const tsr_ray *rays, vf3 *light);

/* NULL if the batch's draw has no area. */
const tsr_view_plane *tsr_plane_of(const tsr_batch *batch, const tsr_view_world *world);

/* Adds this share of what the plane's reflection shows to a vector that was settled. */
void tsr_add_reflection(tsr_batch *batch, size_t vector, const tsr_view_world *world, const vrgba *seen,
                        const vf3 *share);

/* Gathers all of each fragment's radiance in `added_light`. */
TSR_INLINE void settle_light(tsr_batch *batch) {
    for (size_t i = batch->vector_count; i-- > 0;) {
        tsr_fragments *f = &batch->fragments[i];
        const tsr_fragments *lit = batch->has_even_light ? batch->fragments : f;
        f->added_light = vf3_add(vf3_multiply(f->base, lit->tinted_light), lit->added_light);
        f->tinted_light = (vf3){0};
    }
    batch->has_even_light = false;
}

/* Through a place in the view's picture. */
TSR_INLINE tsr_ray ray_through(const tsr_view *view, vf column, vf row) {
    const vf x = (column - (float)view->center[0]) * (float)(1 / view->zoom[0]),
             y = ((float)view->center[1] - row) * (float)(1 / view->zoom[1]);
    if (view->orthographic) return (tsr_ray){{x, y}, {.z = vf_splat(-1)}};
    return (tsr_ray){.direction = vf3_unit((vf3){x, y, vf_splat(-1)})};
}

/* Mirrors a coordinate that has left the range from 0 to 1 back into it. */
TSR_INLINE vf fold_back(vf x) {
    return 1 - vf_abs(1 - vf_abs(x));
}

/* The texels of a plane's picture that lie under a vector's own pixels. */
TSR_INLINE vrgba texels_under(const tsr_batch *batch, size_t vector, const tsr_hdr_levels *picture,
                              tsr_rect rect) {
    vi x, y;
    tsr_find_pixels(batch, vector, &x, &y);
    x = vi_clamp(x + (batch->tile->rect.x - rect.x), 0, rect.width - 1);
    y = vi_clamp(y + (batch->tile->rect.y - rect.y), 0, rect.height - 1);
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, 2 * (y * (rect.width + 2) + x));
    vrgba texels;
    vf_load_rows(picture->texels + tsr_hdr_row(picture, 0, 0), index, sizeof(quad) / 2, texels.channel);
    return texels;
}

TSR_INLINE vrgba vrgba_splat(const float color[4]) {
    vrgba result;
    vf_splat_row(color, result.channel);
    return result;
}

#endif
