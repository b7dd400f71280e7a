/* A material's values at each fragment, from its factors and maps. */
#include "shade/texels.h"

/* Smoother than this, a highlight is too small for floats. */
static const float LEAST_ROUGHNESS = 0.045f;

static bool have_same_taps(const tsr_map *a, const tsr_map *b) {
    const tsr_sampler *s = &a->texture->sampler, *t = &b->texture->sampler;
    const tsr_mipmap *size_a = a->texture->mipmap, *size_b = b->texture->mipmap;
    bool same = a->uv_set == b->uv_set && size_a->width == size_b->width &&
                size_a->height == size_b->height && s->wrap[0] == t->wrap[0] && s->wrap[1] == t->wrap[1] &&
                s->magnify == t->magnify && s->minify == t->minify && s->mip == t->mip;
    for (int i = 0; i < 6; i++)
        same &= a->uv_transform[i / 3][i % 3] == b->uv_transform[i / 3][i % 3];
    return same;
}

/* Worked out once for each material that a tile meets, and not for each batch. */
static unsigned slots_with_taps_of(tsr_batch *batch, tsr_map_slot slot) {
    if (batch->sharing_material != batch->material)
        memset(batch->sharing_slots, 0, sizeof batch->sharing_slots);
    batch->sharing_material = batch->material;
    const tsr_map *maps = batch->material->maps;
    if (!batch->sharing_slots[slot])
        for (int other = 0; other < TSR_MAP_COUNT; other++)
            batch->sharing_slots[slot] |=
                (unsigned)(maps[other].texture && have_same_taps(&maps[slot], &maps[other])) << other;
    return batch->sharing_slots[slot];
}

/* The slot's mipmap with the batch's taps set for it, or NULL. A material's maps mostly share their taps. */
static const tsr_mipmap *open_map(tsr_batch *batch, tsr_map_slot slot) {
    const tsr_map *map = &batch->material->maps[slot];
    if (!map->texture) return NULL;
    if (!(batch->located_slots >> slot & 1)) {
        tsr_locate_taps(batch, map);
        batch->located_slots = slots_with_taps_of(batch, slot);
    }
    return map->texture->mipmap;
}

void tsr_prefetch_map(tsr_batch *batch, tsr_map_slot slot, uint64_t vectors) {
    const tsr_map *map = &batch->material->maps[slot];
    if (batch->located_slots && !(batch->located_slots >> slot & 1)) return;
    open_map(batch, slot);
    const uint32_t *texels = map->texture->mipmap->texels;
    FOR_EACH_BIT (i, vectors) {
        const tsr_taps *taps = &batch->fragments[i].taps;
        TSR_UNROLL
        for (int lane = 0; lane < LANES; lane += 8) {
            __builtin_prefetch(row_address(texels, taps->first[0], lane, sizeof *texels));
            __builtin_prefetch(row_address(texels + TSR_STRIP_ROW, taps->first[0], lane + 3, sizeof *texels));
            __builtin_prefetch(row_address(texels, taps->first[0], (lane + 4) % LANES, sizeof *texels));
            __builtin_prefetch(
                row_address(texels + TSR_STRIP_ROW, taps->first[0], (lane + 7) % LANES, sizeof *texels));
            __builtin_prefetch(row_address(texels, taps->first[1], (lane + 5) % LANES, sizeof *texels));
        }
    }
}

TSR_INLINE void multiply_alpha(tsr_batch *batch, const uint32_t *plane, int channel) {
    FOR_EACH_FRAGMENTS (f, batch) {
        vf texel[4];
        filter_texels(plane, false, &f->taps, texel);
        f->alpha *= texel[channel] * PER_TEXEL_UNIT;
    }
}

void tsr_shade_base_color(tsr_batch *batch) {
    const tsr_material *material = batch->material;
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_COLOR);
    const vf3 color = vf3_scale(vf3_splat(material->color), vf_splat(mipmap ? PER_TEXEL_UNIT : 1));
    const bool has_vertex_colors = batch->needs & NEEDS_COLOR;
    FOR_EACH_FRAGMENTS (f, batch) {
        vf3 base = has_vertex_colors ? vf3_multiply(f->base, color) : color;
        if (mipmap) {
            vf texel[4];
            filter_texels(mipmap->texels, true, &f->taps, texel);
            base = vf3_multiply(base, (vf3){texel[0], texel[1], texel[2]});
        }
        f->base = base;
    }
}

void tsr_shade_alpha(tsr_batch *batch) {
    const vf opacity = vf_splat(batch->material->opacity);
    FOR_EACH_FRAGMENTS (f, batch)
        f->alpha = batch->needs & NEEDS_COLOR ? f->alpha * opacity : opacity;
    const tsr_texture *color = batch->material->maps[TSR_MAP_COLOR].texture;
    if (color && color->mipmap->alpha) multiply_alpha(batch, open_map(batch, TSR_MAP_COLOR)->alpha, 3);
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_OPACITY);
    if (mipmap) multiply_alpha(batch, mipmap->texels, 0);
}

static void shade_metal_roughness(tsr_batch *batch) {
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_METAL_ROUGHNESS);
    const float unit = mipmap ? PER_TEXEL_UNIT : 1;
    const float metallic = batch->material->metallic * unit, roughness = batch->material->roughness * unit;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        vf texel[4] = {{0}, vf_splat(1), vf_splat(1)};
        if (mipmap) filter_texels(mipmap->texels, false, &f->taps, texel);
        f->roughness = vf_at_least(texel[1] * roughness, LEAST_ROUGHNESS);
        f->metallic = texel[2] * metallic;
    }
}

static void map_specular(tsr_batch *batch) {
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_SPECULAR);
    if (!mipmap) return;
    FOR_EACH_LIT (i, batch) {
        vf texel[4];
        filter_texels(mipmap->texels, true, &batch->fragments[i].taps, texel);
        batch->fragments[i].specular =
            vf3_scale((vf3){texel[0], texel[1], texel[2]}, vf_splat(PER_TEXEL_UNIT));
    }
}

static void bend_normals(tsr_batch *batch) {
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_NORMAL);
    if (!mipmap) return;
    const float scale = batch->material->normal_scale, middle = TSR_TEXEL_ONE / 2.0f;
    vf3 bends[BATCH_VECTORS];
    FOR_EACH_LIT (i, batch) {
        vf texel[4];
        filter_texels(mipmap->texels, false, &batch->fragments[i].taps, texel);
        bends[i] = (vf3){(texel[0] - middle) * scale, (texel[1] - middle) * scale, texel[2] - middle};
    }
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        const vf3 sideways =
            vf3_add(vf3_scale(f->tangent, bends[i].x),
                    vf3_scale(vf3_cross(f->normal, f->tangent), bends[i].y * f->bitangent_sign));
        f->normal = vf3_add(vf3_scale(sideways, vf_inverse_root(vf3_dot(f->tangent, f->tangent))),
                            vf3_scale(f->normal, bends[i].z));
    }
    FOR_EACH_LIT (i, batch)
        batch->fragments[i].normal = vf3_unit(batch->fragments[i].normal);
}

static void occlude_ambient(tsr_batch *batch, const tsr_view_lights *lights) {
    const bool is_lit = lights->ambient[0] > 0 || lights->ambient[1] > 0 || lights->ambient[2] > 0;
    const tsr_mipmap *mipmap = is_lit ? open_map(batch, TSR_MAP_OCCLUSION) : NULL;
    if (!mipmap) return;
    const float strength = batch->material->occlusion_strength;
    FOR_EACH_FRAGMENTS (f, batch) {
        vf texel[4];
        filter_texels(mipmap->texels, false, &f->taps, texel);
        f->tinted_light = vf3_scale(f->tinted_light, texel[0] * (strength * PER_TEXEL_UNIT) + (1 - strength));
    }
}

static void map_emission(tsr_batch *batch) {
    const tsr_mipmap *mipmap = open_map(batch, TSR_MAP_EMISSIVE);
    if (!mipmap) return;
    const vf3 factor = vf3_scale(vf3_splat(batch->material->emissive), vf_splat(PER_TEXEL_UNIT));
    FOR_EACH_FRAGMENTS (f, batch) {
        vf texel[4];
        filter_texels(mipmap->texels, true, &f->taps, texel);
        f->added_light = vf3_multiply(factor, (vf3){texel[0], texel[1], texel[2]});
    }
}

void tsr_shade_surface(tsr_batch *batch, const tsr_view_lights *lights) {
    static const float WHITE[3] = {1, 1, 1}, BLACK[3] = {0, 0, 0};
    const bool is_unlit = batch->is_unlit;
    const vf3 tinted = vf3_splat(is_unlit ? WHITE : lights->ambient),
              added = vf3_splat(is_unlit ? BLACK : batch->material->emissive);
    FOR_EACH_FRAGMENTS (f, batch) {
        f->tinted_light = tinted;
        f->added_light = added;
        if (batch->has_even_light) break;
    }
    if (is_unlit) return;
    if (batch->lit_vectors) {
        if (batch->material->type == TSR_MATERIAL_PBR)
            shade_metal_roughness(batch);
        else
            map_specular(batch);
        bend_normals(batch);
    }
    occlude_ambient(batch, lights);
    map_emission(batch);
}

void tsr_shade_as_normals(tsr_batch *batch) {
    batch->lit_vectors = all_vectors(batch);
    tsr_interpolate_normal(batch);
    bend_normals(batch);
    FOR_EACH_FRAGMENTS (f, batch) {
        f->base = f->tinted_light = (vf3){0};
        f->added_light = f->normal;
        f->alpha = vf_splat(1);
    }
}
