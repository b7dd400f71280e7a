/* What the air, and the water over a thing, do to its light. */
#include "shade/world_stages.h"

/* In view units: where the sky is. */
static const float ENDLESS = 1e12f;
/* An alpha that stays above 1 in a mean with a few other samples and texels. */
static const float ABOVE_WATER = 64;

TSR_INLINE vf halved(vf times) {
    return vf_exp2(vf_clamp(-times, -60, 60));
}

/* The mean of 2^-x for x from 0 to `span`. */
TSR_INLINE vf mean_of_halvings(vf span) {
    const vf x = span * 0.693147181f;
    const vf series = 1 - x * (1 / 2.0f - x * (1 / 6.0f - x * (1 / 24.0f - x * (1 / 120.0f))));
    return vf_select(x < 0.5f, series, (1 - halved(span)) / vf_at_least(x, 0.5f));
}

TSR_INLINE vf linear_share(const tsr_view_fog *fog, vf distance) {
    return vf_clamp((fog->end - distance) * (1 / (fog->end - fog->start)), 0, 1);
}

TSR_INLINE vf clear_share(const tsr_view_fog *fog, const tsr_ray *ray, vf length) {
    vf entry = vf_splat(0);
    if (fog->is_reflected)
        entry = vf_clamp(-vf3_apply_row(fog->entry, ray->origin) /
                             vf_at_least(vf3_dot(ray->direction, vf3_splat(fog->entry)), 1e-6f),
                         0, ENDLESS);
    if (fog->end > 0)
        return vf_clamp(linear_share(fog, length) / vf_at_least(linear_share(fog, entry), 1e-6f), 0, 1);
    const vf first = vf_at_least(entry, fog->start);
    const vf path = vf_at_least(length - first, 0);
    if (!fog->has_falloff) return halved(path * fog->density);
    const vf climb = vf3_dot(ray->direction, vf3_splat(fog->altitude));
    const vf at_first = vf3_apply_row(fog->altitude, ray->origin) + climb * first, gain = climb * path;
    const vf mean = halved(at_first + vf_min(gain, vf_splat(0))) * mean_of_halvings(vf_abs(gain));
    return halved(path * (mean * fog->density + fog->even_density));
}

TSR_INLINE vf share_from(const tsr_view_fog *fog, const tsr_view *view, vf3 point) {
    if (view->orthographic)
        return clear_share(fog, &(tsr_ray){{point.x, point.y}, {.z = vf_splat(-1)}}, -point.z);
    const vf length = vf_sqrt(vf_at_least(vf3_dot(point, point), 1e-30f));
    return clear_share(fog, &(tsr_ray){.direction = vf3_scale(point, 1 / length)}, length);
}

vf tsr_clear_share(const tsr_view_fog *fog, const tsr_view *view, const vf3 *point) {
    return share_from(fog, view, *point);
}

TSR_INLINE vf3 fogged(const tsr_view_fog *fog, vf3 light, vf share) {
    return vf3_add(vf3_scale(light, share), vf3_scale(vf3_splat(fog->color), 1 - share));
}

void tsr_shade_fog(tsr_batch *batch, const tsr_view_fog *fog) {
    tsr_interpolate_position(batch);
    settle_light(batch);
    const bool has_opacity = batch->has_cover || batch->features & TSR_HAS_TRANSMISSION;
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf share = share_from(fog, &batch->tile->job->view, f->position);
        /* What is behind added light already has the fog's own colour. */
        f->added_light = batch->material->adds_light ? vf3_scale(f->added_light, share)
                                                     : fogged(fog, f->added_light, share);
        if (has_opacity) batch->finishes[i].opacity = 1 - (1 - batch->finishes[i].opacity) * share;
    }
}

void tsr_take_fog_from(const tsr_batch *batch, const tsr_view_fog *fog, vf3 *light) {
    for (size_t i = 0; i < batch->vector_count; i++) {
        const vf share = tsr_clear_share(fog, &batch->tile->job->view, &batch->fragments[i].position);
        const vf3 clear = fogged(fog, light[i], 1 / vf_at_least(share, 1e-3f));
        light[i] = (vf3){vf_at_least(clear.x, 0), vf_at_least(clear.y, 0), vf_at_least(clear.z, 0)};
    }
}

/* Even fog would hide all of the sky. A layer of haze stands in for it, whose thickness goes as 1 / sine. */
void tsr_fog_sky(const tsr_view_world *world, size_t count, const tsr_ray *rays, vf3 *light) {
    const tsr_view_fog *fog = &world->fog;
    if (fog->density == 0 && fog->even_density == 0) return;
    tsr_view_fog layer = *fog;
    layer.even_density = 0;
    for (size_t i = 0; i < count; i++) {
        const vf rise = vf3_dot(rays[i].direction, vf3_splat(world->up));
        vf share = vf_where(rise > 0, halved(fog->haze * (1 - rise) / vf_at_least(rise, 1e-9f)));
        if (fog->has_falloff) share *= clear_share(&layer, &rays[i], vf_splat(ENDLESS));
        light[i] = fogged(fog, light[i], share);
    }
}

void tsr_shade_depths(tsr_batch *batch, const tsr_view_depths *depths) {
    tsr_interpolate_position(batch);
    settle_light(batch);
    batch->has_cover = true;
    const float *halvings = depths->halvings;
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf below = vf3_apply_row(depths->surface, f->position), depth = vf_at_least(below, 0);
        f->added_light =
            vf3_multiply(f->added_light, (vf3){halved(depth * halvings[0]), halved(depth * halvings[1]),
                                               halved(depth * halvings[2])});
        batch->finishes[i].opacity = vf_select(below < 0, vf_splat(ABOVE_WATER), halved(depth * halvings[3]));
        if (batch->material->alpha_mode == TSR_ALPHA_BLEND) f->alpha = vf_where(below >= 0, f->alpha);
    }
}
