/* A flat surface whose normals are those of waves. It looks into two pictures: the scene above it, mirrored,
 * and the scene below it, so that nothing in front can smear into what it refracts. */
#include "base/maths.h"
#include "shade/microfacets.h"
#include "shade/world_stages.h"

static const float IOR = 1.333f, HEAD_ON_REFLECTANCE = 0.02f;
/* Turns by which the wave before, and each swell, shift a wave's phase. That breaks up their regular pattern.
 */
static const float WARP = 0.17f, BEND = 0.4f;
/* What is reflected is taken to be this share of the way to the eye from the surface. */
static const float REACH = 0.2f;

typedef struct ripples {
    vf at[2], pixel; /* along the plane's axes; and the longer side of what a pixel covers there */
    vf bends[2];     /* slow fields that curve the crests */
    vf slope[2], last_wave, kept; /* `kept` counts the waves that the pixel can show */
} ripples;

typedef struct spot {
    vf3 point;
    vf distance, depth, cosine;
} spot;

/* They arrive while the waves are added up. */
TSR_INLINE void prefetch_texels(const tsr_hdr_levels *picture, tsr_rect rect, vi x, vi y) {
    const vi index =
        vi_clamp(y - rect.y, 0, rect.height - 1) * (rect.width + 2) + vi_clamp(x - rect.x, 0, rect.width - 1);
    TSR_UNROLL
    for (int lane = STAMP_WIDTH - 1; lane < LANES; lane += STAMP_WIDTH)
        __builtin_prefetch(picture->texels + tsr_hdr_row(picture, 0, 0) + index[lane]);
}

TSR_INLINE void meet_plane(tsr_batch *batch, size_t vector, const tsr_view_plane *plane, spot *on,
                           ripples *sum) {
    const tsr_tile *tile = batch->tile;
    const tsr_view *view = &tile->job->view;
    vi x, y;
    tsr_find_pixels(batch, vector, &x, &y);
    if (plane->refraction)
        prefetch_texels(plane->refraction, plane->rect, x + tile->rect.x, y + tile->rect.y);
    const tsr_ray ray =
        ray_through(view, vf_from_int(x + tile->rect.x) + 0.5f, vf_from_int(y + tile->rect.y) + 0.5f);
    const vf per_descent = 1 / vf_at_least(-vf3_dot(ray.direction, vf3_splat(plane->surface)), 1e-5f);
    on->distance = vf3_apply_row(plane->surface, ray.origin) * per_descent;
    on->point = vf3_add(ray.origin, vf3_scale(ray.direction, on->distance));
    batch->fragments[vector].to_eye = vf3_scale(ray.direction, vf_splat(-1));
    sum->at[0] = vf3_dot(on->point, vf3_splat(plane->axes[0]));
    sum->at[1] = vf3_dot(on->point, vf3_splat(plane->axes[1]));
    sum->pixel = (view->orthographic ? vf_splat(1) : -on->point.z) * (float)(1 / view->zoom[1]) * per_descent;
    sum->slope[0] = sum->slope[1] = sum->last_wave = sum->kept = vf_splat(0);
}

TSR_INLINE vf phase_at(const tsr_wave *wave, const vf place[2]) {
    return place[0] * wave->turns[0] + (place[1] * wave->turns[1] + wave->phase);
}

/* A wave fades as it shrinks from eight pixels to two. */
TSR_INLINE vf strength_of(const tsr_wave *wave, vf pixel) {
    return vf_clamp(4 / 3.0f - pixel * (wave->number * (8 / 3.0f)), 0, 1);
}

/* In two loops, so that the long chains of several vectors overlap. */
static void add_wave(tsr_wave wave, int index, ripples *sums, size_t count) {
    vf cosines[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++)
        cosines[i] =
            vf_cos_turns(phase_at(&wave, sums[i].at) + sums[i].bends[index % 2] + WARP * sums[i].last_wave);
    for (size_t i = 0; i < count; i++) {
        ripples *sum = &sums[i];
        const vf strength = strength_of(&wave, sum->pixel);
        sum->last_wave = strength * cosines[i];
        sum->slope[0] += sum->last_wave * wave.slope[0];
        sum->slope[1] += sum->last_wave * wave.slope[1];
        sum->kept += strength * strength;
    }
}

/* The slopes of the waves that have faded become roughness, so the glitter goes on as a smooth band. */
static void raise_waves(tsr_batch *batch, const tsr_view_plane *plane, spot *spots) {
    const size_t count = never_none(batch->vector_count);
    ripples sums[BATCH_VECTORS];
    vf least_pixel = vf_splat(INFINITY);
    for (size_t i = 0; i < count; i++) {
        meet_plane(batch, i, plane, &spots[i], &sums[i]);
        least_pixel = vf_min(sums[i].pixel, least_pixel);
    }
    for (size_t i = 0; i < count; i++) {
        vf swells[TSR_SWELLS];
        TSR_UNROLL
        for (int swell = 0; swell < TSR_SWELLS; swell++)
            swells[swell] = BEND * vf_cos_turns(phase_at(&plane->swells[swell], sums[i].at));
        sums[i].bends[0] = swells[0] + swells[1];
        sums[i].bends[1] = swells[2] - swells[0];
    }
    for (int index = 0; index < TSR_WAVES && vi_any(strength_of(&plane->waves[index], least_pixel) > 0);
         index++)
        add_wave(plane->waves[index], index, sums, count);
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf3 tilt = vf3_add(vf3_scale(vf3_splat(plane->axes[0]), sums[i].slope[0]),
                                 vf3_scale(vf3_splat(plane->axes[1]), sums[i].slope[1]));
        const vf lost = vf_at_least(TSR_WAVES - sums[i].kept, 0) * plane->wave_variance;
        f->normal = vf3_unit(vf3_add(vf3_splat(plane->surface), tilt));
        f->variance = lost;
        /* At a low angle, the facets that show are those that lean toward the eye. */
        const vf cosine = vf_at_least(vf3_dot(f->normal, f->to_eye), 0);
        spots[i].cosine = vf_min(vf_sqrt(cosine * cosine + lost), vf_splat(1));
    }
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf alpha = f->roughness * f->roughness;
        f->roughness = vf_sqrt(vf_sqrt(vf_min(alpha * alpha + f->variance, vf_splat(1))));
    }
}

/* Leaves the glints in `added_light`. The environment lights only the water's body: the picture reflects the
 * rest. */
static void light_surface(tsr_batch *batch, const tsr_view_lights *lights) {
    for (size_t i = 1; batch->has_even_light && i < batch->vector_count; i++) {
        batch->fragments[i].tinted_light = batch->fragments->tinted_light;
        batch->fragments[i].added_light = batch->fragments->added_light;
    }
    batch->has_even_light = false;
    tsr_view_lights direct = *lights;
    direct.environment.panorama = NULL;
    tsr_shade_lights(batch, &direct);
    if (!lights->environment.panorama) return;
    vf3 irradiance;
    tsr_look_up_environment(&lights->environment, 1, &(tsr_glance){vf3_splat(lights->world.up), vf_splat(1)},
                            &irradiance);
    FOR_EACH_FRAGMENTS (f, batch)
        f->tinted_light = vf3_add(f->tinted_light, vf3_scale(irradiance, f->occlusion));
}

TSR_INLINE tsr_hdr_point place_in(const tsr_view *view, tsr_rect rect, vf3 point) {
    const vf per_distance = view->orthographic ? vf_splat(1) : 1 / vf_at_least(-point.z, view->near);
    const vf x = point.x * per_distance * (float)view->zoom[0] + (float)(view->center[0] - rect.x),
             y = (float)(view->center[1] - rect.y) - point.y * per_distance * (float)view->zoom[1];
    return (tsr_hdr_point){fold_back(x * (1 / (float)rect.width)), fold_back(y * (1 / (float)rect.height))};
}

/* The bed moves as far as the waves' tilt bends the ray over its depth, so the shoreline stays in place. */
static void look_down(const tsr_batch *batch, const tsr_view_plane *plane, spot *spots, vrgba *below) {
    const tsr_view *view = &batch->tile->job->view;
    const tsr_water *water = &batch->material->water;
    const float clarity = (float)(water->clarity * view->scale),
                length = (float)(water->wave_length * view->scale);
    const size_t count = never_none(batch->vector_count);
    for (size_t i = 0; i < count; i++) {
        spots[i].depth = vf_splat(1e12f);
        if (!plane->refraction) below[i] = (vrgba){0};
    }
    if (!plane->refraction) return;
    tsr_hdr_point points[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++) {
        below[i] = texels_under(batch, i, plane->refraction, plane->rect);
        const vf unhidden = below[i].channel[3] = vf_min(below[i].channel[3], vf_splat(1));
        if (!plane->is_overhead) spots[i].depth = -clarity * vf_log2(vf_clamp(unhidden, 1e-30f, 1));
        const vf3 tilt = vf3_sub(vf3_splat(plane->surface), batch->fragments[i].normal);
        const vf shift = vf_clamp(spots[i].depth, 0, length) * (3 * (1 - 1 / IOR));
        points[i] = place_in(view, plane->rect, vf3_add(spots[i].point, vf3_scale(tilt, shift)));
    }
    vrgba bent[BATCH_VECTORS];
    tsr_filter_hdr(plane->refraction, count, points, bent);
    for (size_t i = 0; i < count; i++) {
        TSR_UNROLL
        for (int c = 0; c < 4; c++)
            below[i].channel[c] = vf_select(bent[i].channel[3] > 1, below[i].channel[c], bent[i].channel[c]);
    }
}

/* Shallow water shifts its reflection less, so what stands in it stays joined to its image. */
static void look_up(const tsr_batch *batch, const tsr_view_plane *plane, const spot *spots, vrgba *above) {
    const tsr_view *view = &batch->tile->job->view;
    const vf3 flat = vf3_splat(plane->surface);
    const vf length = vf_splat((float)(batch->material->water.wave_length * view->scale));
    tsr_hdr_point points[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(batch->vector_count); i++) {
        const tsr_fragments *f = &batch->fragments[i];
        const vf3 out = vf3_sub(vf3_scale(f->normal, 2 * vf3_dot(f->normal, f->to_eye)), f->to_eye);
        const vf rise = vf3_dot(out, flat);
        const vf3 mirrored = vf3_sub(out, vf3_scale(flat, rise + vf_abs(rise)));
        const vf reach = vf_min(view->orthographic ? length : REACH * spots[i].distance, 4 * spots[i].depth);
        points[i] = place_in(view, plane->rect, vf3_add(spots[i].point, vf3_scale(mirrored, reach)));
    }
    tsr_filter_hdr(plane->reflection, batch->vector_count, points, above);
}

void tsr_shade_water(tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_view_world *world = &lights->world;
    const tsr_view_plane *plane = tsr_plane_of(batch, world);
    if (!plane || batch->is_unlit) {
        tsr_shade_lights(batch, lights);
        return;
    }
    spot spots[BATCH_VECTORS];
    vrgba below[BATCH_VECTORS], above[BATCH_VECTORS];
    raise_waves(batch, plane, spots);
    light_surface(batch, lights);
    look_down(batch, plane, spots, below);
    if (plane->reflection) look_up(batch, plane, spots, above);
    const float per_shore =
        (float)(1 / TSR_MAX(batch->material->water.shore * batch->tile->job->view.scale, 1e-6));
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf wet = vf_clamp(spots[i].depth * per_shore, 0, 1);
        const vf share =
            wet * (HEAD_ON_REFLECTANCE + (1 - HEAD_ON_REFLECTANCE) * edge_share(spots[i].cosine));
        const vf3 body =
            plane->is_overhead ? vf3_splat(world->background) : vf3_multiply(f->base, f->tinted_light);
        const vf3 inside = vf3_add(rgb_of(&below[i]), vf3_scale(body, 1 - below[i].channel[3]));
        f->added_light = vf3_add(vf3_scale(inside, 1 - share), vf3_scale(f->added_light, wet));
        f->tinted_light = (vf3){0};
        if (!plane->reflection) above[i] = vrgba_splat(world->horizon);
        tsr_add_reflection(batch, i, world, &above[i], &(vf3){share, share, share});
    }
}
