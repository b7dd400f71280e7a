/* Light that enters a surface and leaves it elsewhere: around the terminator, and through thin parts. How far
 * it has come is read from the light's shadow map (Green 2004, "Real-Time Approximations to Subsurface
 * Scattering"). */
#include "geometry/clusters.h"
#include "shade/effects.h"
#include "shade/shadow_place.h"
#include "shade/texels.h"

/* Shares of the diagonal of a mesh: the default radius, and the depth over which shadow ends the bleeding. */
static const float USUAL_RADIUS = 0.1f, SHADOW_REACH = 0.25f;

/* The mean distance that the light has come past the first surface in its way, in view units. The point is
 * sunk into its surface, so that the texels around it are of its own body. */
static vf depth_in_map(const tsr_shadow_look_up *shadow, const tsr_view_light *light,
                       const tsr_fragments *f) {
    const tsr_shadow_map *map = shadow->map;
    const bool is_orthographic = map->view.orthographic;
    vf sinking = vf_splat(2 * shadow->texel_size);
    if (!is_orthographic) sinking *= vf3_apply_row(shadow->to_clip[2], f->position);
    map_point point;
    project(shadow, vf3_sub(f->position, vf3_scale(f->normal, sinking)), is_orthographic, &point);
    vi_store(point.index,
             (point.y >> TSR_SUBPIXEL_BITS) * (int32_t)map->stride + (point.x >> TSR_SUBPIXEL_BITS));
    const vf right = vf_from_int(point.x & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS),
             bottom = vf_from_int(point.y & (TSR_SUBPIXELS - 1)) * (1.0f / TSR_SUBPIXELS);
    vf rows[TSR_SHADOW_FOOTPRINT];
    TSR_UNROLL
    for (size_t row = 0; row < TSR_SHADOW_FOOTPRINT; row++) {
        vf texels[4];
        vf_load_rows(map->depth + row * map->stride, point.index, sizeof(float), texels);
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            texels[i] = vf_at_least(texels[i] - point.depth, 0);
        rows[row] = vf_mix(texels[0], texels[3], right) + texels[1] + texels[2];
    }
    const vf nearer = (vf_mix(rows[0], rows[3], bottom) + rows[1] + rows[2]) * (1.0f / 9);
    if (is_orthographic) return nearer / shadow->gains[2];
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    return vf_sqrt(vf3_dot(to_light, to_light)) * nearer / (nearer + point.depth);
}

static vf depth_in_maps(const tsr_view_light *light, const tsr_fragments *f) {
    vf served = {0}, sum = {0};
    for (const tsr_shadow_look_up *shadow = &light->shadow; shadow; shadow = shadow->next) {
        const vf share = vf_min(claim_on(shadow, f->position), vf_at_least(1 - served, 0));
        if (!vi_any(share > 0)) continue;
        served += share;
        sum += vf_where(share > 0, share * depth_in_map(shadow, light, f));
    }
    return sum / vf_at_least(served, 1e-30f);
}

/* Notes the diagonal of each triangle's mesh, in its own units. */
static void note_sizes(tsr_batch *batch) {
    float size = 0;
    for (size_t i = 0; i < batch->triangle_count; i++) {
        const tsr_geometry *geometry = batch->shown[i].geometry;
        if (i == 0 || geometry != batch->shown[i - 1].geometry)
            size = (float)tsr_v3_length(tsr_v3_sub(geometry->clusters->box.max, geometry->clusters->box.min));
        note_on_triangle(batch, i, size);
    }
}

/* e to the power of -x. */
TSR_INLINE vf decay(vf x) {
    return vf_exp2(vf_clamp(x * -1.44269504f, -60, 0));
}

typedef struct path {
    vf NoL;
    vf around, through; /* how much of the light may come each way */
    vf radii;           /* the length of the second way */
} path;

/* What one channel gains. Its `tint` also shortens both ways. Around the terminator, max(N.L, 0) becomes its
 * mean over a range of N.L. */
TSR_INLINE vf bleed(const path *way, float amount, float tint) {
    const float width = TSR_MAX(amount * tint, 1e-6f);
    const vf inside = vf_at_least(width - vf_abs(way->NoL), 0);
    return way->around * (inside * inside) * (0.25f / width) +
           way->through * (amount * tint) * decay(way->radii * (1 / TSR_MAX(tint, 1e-6f)));
}

void tsr_add_subsurface_light(tsr_batch *batch, const tsr_view_light *light) {
    const tsr_material *material = batch->material;
    const bool has_depths = light->shadow.map && batch->receives_shadow;
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_THICKNESS);
    const float amount = TSR_MAX(material->subsurface, 1e-6f), *tint = material->subsurface_color;
    tsr_interpolate_position(batch);
    note_sizes(batch);
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        tsr_arrival arrival;
        tsr_find_arrival(light, f, &arrival);
        path way = {vf3_dot(f->normal, arrival.L), vf_splat(1)};
        if (!vi_any((way.NoL < amount) & (arrival.strength > 0))) continue;
        const vf size = triangle_note(batch, i) * f->scale;
        vf texel[4] = {[1] = vf_splat(TSR_TEXEL_ONE)};
        if (mipmap) filter_texels(batch, i, mipmap->texels, false, texel);
        vf depth = texel[1] * (material->thickness * PER_TEXEL_UNIT) * f->scale;
        if (has_depths) {
            const vf behind = depth_in_maps(light, f);
            depth = vf_max(behind, depth);
            /* A body's own shadow starts at the terminator, and must not end the bleeding there. */
            way.around = vf_max(decay(behind / (SHADOW_REACH * size)) * vf_clamp(1 - 4 * way.NoL, 0, 1),
                                vf_where(way.NoL > 0, visibility_of(light, f)));
        }
        if (has_depths || material->thickness > 0) way.through = vf_at_least(-way.NoL, 0);
        way.radii = depth / (material->subsurface_radius > 0 ? material->subsurface_radius * f->scale
                                                             : USUAL_RADIUS * size);
        const vf3 gained = {bleed(&way, amount, tint[0]), bleed(&way, amount, tint[1]),
                            bleed(&way, amount, tint[2])};
        const vf strength =
            material->type == TSR_MATERIAL_PBR ? arrival.strength * (1 - f->metallic) : arrival.strength;
        f->tinted_light =
            vf3_add(f->tinted_light, vf3_scale(vf3_multiply(gained, vf3_splat(light->color)), strength));
    }
}
