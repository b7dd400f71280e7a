/* A material's values at each fragment, from its factors and maps. */
#include "baked/baked.h"
#include "shade/effects.h"
#include "shade/finish.h"
#include "shade/layers.h"
#include "shade/texels.h"

TSR_INLINE void multiply_alpha(tsr_batch *batch, const uint32_t *plane, int channel) {
    FOR_EACH_FRAGMENTS (f, batch) {
        vf texel[4];
        filter_texels(batch, (size_t)(f - batch->fragments), plane, false, texel);
        f->alpha *= texel[channel] * PER_TEXEL_UNIT;
    }
}

void tsr_shade_base_color(tsr_batch *batch) {
    const tsr_material *material = batch->material;
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_COLOR);
    const vf3 color = vf3_scale(vf3_splat(material->color), vf_splat(mipmap ? PER_TEXEL_UNIT : 1));
    const bool has_vertex_colors = batch->needs & NEEDS_COLOR;
    FOR_EACH_FRAGMENTS (f, batch) {
        vf3 base = has_vertex_colors ? vf3_multiply(f->base, color) : color;
        if (mipmap) {
            vf texel[4];
            filter_texels(batch, (size_t)(f - batch->fragments), mipmap->texels, true, texel);
            base = vf3_multiply(base, (vf3){texel[0], texel[1], texel[2]});
        }
        f->base = base;
    }
    if (material->maps[TSR_MAP_LAYER_WEIGHTS].texture) tsr_blend_layers(batch);
}

void tsr_shade_alpha(tsr_batch *batch) {
    const vf opacity = vf_splat(batch->material->opacity);
    FOR_EACH_FRAGMENTS (f, batch)
        f->alpha = batch->needs & NEEDS_COLOR ? f->alpha * opacity : opacity;
    const tsr_texture *color = batch->material->maps[TSR_MAP_COLOR].texture;
    if (color && color->mipmap->alpha) multiply_alpha(batch, tsr_open_map(batch, TSR_MAP_COLOR)->alpha, 3);
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_OPACITY);
    if (mipmap) multiply_alpha(batch, mipmap->texels, 0);
}

/* Leaves the map's red channel, which often is the occlusion, in `reds`. */
static void shade_metal_roughness(tsr_batch *batch, vf *reds) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_METAL_ROUGHNESS);
    const float unit = mipmap ? PER_TEXEL_UNIT : 1;
    const float metallic = batch->material->metallic * unit, roughness = batch->material->roughness * unit;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        vf texel[4] = {{0}, vf_splat(1), vf_splat(1)};
        if (mipmap) filter_texels(batch, i, mipmap->texels, false, texel);
        f->roughness = vf_at_least(texel[1] * roughness, TSR_LEAST_ROUGHNESS);
        f->metallic = texel[2] * metallic;
        reds[i] = texel[0];
    }
}

static void map_specular(tsr_batch *batch) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_SPECULAR);
    if (!mipmap) return;
    FOR_EACH_LIT (i, batch)
        batch->fragments[i].specular = filter_color(batch, i, mipmap, 1);
}

bool tsr_map_normals(tsr_batch *batch, tsr_map_slot slot, float scale, vf3 *normals) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, slot);
    if (!mipmap) return false;
    const float middle = TSR_TEXEL_ONE / 2.0f;
    FOR_EACH_LIT (i, batch) {
        vf texel[4];
        filter_texels(batch, i, mipmap->texels, false, texel);
        normals[i] = (vf3){texel[0] - middle, texel[1] - middle, texel[2] - middle};
    }
    /* A mean of normals is shorter the more they differ (Toksvig 2005). Rounding alone takes up to 1%. */
    FOR_EACH_BIT (i, batch->tile->job->smooths_highlights && slot == TSR_MAP_NORMAL ? batch->lit_vectors : 0)
        batch->fragments[i].variance +=
            vf_clamp(0.99f * middle * vf_inverse_root(vf3_dot(normals[i], normals[i])) - 1, 0, 0.25f) *
            (2 * scale * scale);
    FOR_EACH_LIT (i, batch)
        normals[i] = from_tangent_space(&batch->fragments[i],
                                        (vf3){normals[i].x * scale, normals[i].y * scale, normals[i].z});
    return true;
}

static void bend_normals(tsr_batch *batch) {
    vf3 normals[BATCH_VECTORS];
    const bool is_mapped = tsr_map_normals(batch, TSR_MAP_NORMAL, batch->material->normal_scale, normals);
    FOR_EACH_BIT (i, is_mapped ? batch->lit_vectors : 0)
        batch->fragments[i].normal = vf3_unit(normals[i]);
    if (batch->material->maps[TSR_MAP_HEIGHT].texture) tsr_bump_normals(batch);
}

/* Widens each lobe by how much the normal varies within the pixel, so that no highlight falls between two. */
static void smooth_highlights(tsr_batch *batch) {
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf variance = vf_clamp(2 * f->variance, 0, 0.2f);
        vf *roughnesses[] = {&f->roughness, &batch->finishes[i].coat_roughness};
        for (int layer = 0; layer < (batch->features & TSR_HAS_CLEARCOAT ? 2 : 1); layer++) {
            const vf alpha = *roughnesses[layer] * *roughnesses[layer];
            *roughnesses[layer] = vf_sqrt(vf_sqrt(vf_min(alpha * alpha + variance, vf_splat(1))));
        }
        f->variance = vf_splat(0);
    }
}

/* Sets `occlusion` only where a later stage reads it. */
static void occlude_ambient(tsr_batch *batch, const tsr_view_lights *lights, const vf *metal_roughness_reds) {
    const bool is_kept = lights->environment.panorama || batch->features || lights->occlusion;
    if (!is_kept && lights->ambient[0] <= 0 && lights->ambient[1] <= 0 && lights->ambient[2] <= 0) return;
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_OCCLUSION);
    if (!mipmap && !is_kept) return;
    const float strength = batch->material->occlusion_strength;
    const bool is_read = mipmap && batch->material->type == TSR_MATERIAL_PBR &&
                         batch->located_slots >> TSR_MAP_METAL_ROUGHNESS & 1 &&
                         mipmap == batch->material->maps[TSR_MAP_METAL_ROUGHNESS].texture->mipmap;
    for (size_t i = 0, count = batch->has_even_light ? 1 : batch->vector_count; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        vf texel[4] = {0};
        if (is_read && batch->lit_vectors >> i & 1)
            texel[0] = metal_roughness_reds[i];
        else if (mipmap)
            filter_texels(batch, i, mipmap->texels, false, texel);
        const vf mapped = mipmap ? texel[0] * (strength * PER_TEXEL_UNIT) + (1 - strength) : vf_splat(1);
        /* A baked map already holds the model's own occlusion, which must not count twice. */
        f->occlusion = lights->occlusion ? vf_min(f->occlusion, mapped) : mapped;
        f->tinted_light = vf3_scale(f->tinted_light, f->occlusion);
    }
}

static void map_emission(tsr_batch *batch) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_EMISSIVE);
    if (!mipmap) return;
    const vf3 factor = vf3_scale(vf3_splat(batch->material->emissive), vf_splat(PER_TEXEL_UNIT));
    FOR_EACH_FRAGMENTS (f, batch) {
        vf texel[4];
        filter_texels(batch, (size_t)(f - batch->fragments), mipmap->texels, true, texel);
        f->added_light = vf3_multiply(factor, (vf3){texel[0], texel[1], texel[2]});
    }
}

static void start_light(tsr_batch *batch, const tsr_view_lights *lights) {
    static const float WHITE[3] = {1, 1, 1}, BLACK[3] = {0, 0, 0};
    const bool is_unlit = batch->is_unlit;
    const vf3 tinted = vf3_splat(is_unlit ? WHITE : lights->ambient),
              added = vf3_splat(is_unlit ? BLACK : batch->material->emissive);
    FOR_EACH_FRAGMENTS (f, batch) {
        f->tinted_light = tinted;
        f->added_light = added;
        if (batch->has_even_light) break;
    }
}

static void prepare_for_lights(tsr_batch *batch, const tsr_view_lights *lights) {
    vf reds[BATCH_VECTORS];
    if (lights->occlusion) tsr_look_up_occlusion(batch, lights);
    if (batch->lit_vectors) {
        const bool is_pbr = batch->material->type == TSR_MATERIAL_PBR;
        if (is_pbr)
            shade_metal_roughness(batch, reds);
        else
            map_specular(batch);
        if (batch->features) tsr_read_finish(batch);
        bend_normals(batch);
        if (is_pbr && batch->tile->job->smooths_highlights) smooth_highlights(batch);
    }
    occlude_ambient(batch, lights, reds);
}

void tsr_shade_surface(tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_material *material = batch->material;
    if (batch->decal_count) tsr_lay_decals(batch, lights);
    start_light(batch, lights);
    if (!batch->is_unlit && material->type == TSR_MATERIAL_MATCAP) {
        bend_normals(batch);
        tsr_shade_matcap(batch);
        map_emission(batch);
        return;
    }
    if (!batch->is_unlit) {
        prepare_for_lights(batch, lights);
        map_emission(batch);
    }
    if (material->maps[TSR_MAP_LIGHT].texture) tsr_add_light_map(batch);
}

void tsr_shade_as_normals(tsr_batch *batch) {
    if (batch->material->parallax) tsr_shift_by_parallax(batch);
    batch->lit_vectors = all_vectors(batch);
    tsr_interpolate_normal(batch);
    bend_normals(batch);
    FOR_EACH_FRAGMENTS (f, batch) {
        f->base = f->tinted_light = (vf3){0};
        f->added_light = f->normal;
        f->alpha = vf_splat(1);
    }
}
