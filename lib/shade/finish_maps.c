/* The values of a finish at each fragment, from its factors and maps. */
#include "baked/baked.h"
#include "base/maths.h"
#include "shade/finish.h"
#include "shade/texels.h"

enum { RED, GREEN, BLUE, ALPHA };

/* All 1 if the slot has no map. */
static void read_map(tsr_batch *batch, tsr_map_slot slot, vf texels[BATCH_VECTORS][4]) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, slot);
    for (size_t i = 0; i < batch->vector_count; i++) {
        vf texel[4] = {0};
        if (mipmap) filter_texels(batch, i, mipmap->texels, tsr_map_is_color(slot), texel);
        for (int c = 0; c < 4; c++)
            texels[i][c] = mipmap ? texel[c] * PER_TEXEL_UNIT : vf_splat(1);
    }
}

static void read_specular(tsr_batch *batch) {
    const tsr_material *material = batch->material;
    const float ratio = (material->ior - 1) / (material->ior + 1);
    const vf3 f0 = vf3_scale(vf3_splat(material->specular_color), vf_splat(ratio * ratio));
    vf colors[BATCH_VECTORS][4], strengths[BATCH_VECTORS][4];
    read_map(batch, TSR_MAP_SPECULAR, colors);
    read_map(batch, TSR_MAP_SPECULAR_STRENGTH, strengths);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_finish *x = &batch->finishes[i];
        x->f90 = strengths[i][ALPHA] * material->specular_strength;
        x->f0 =
            vf3_scale((vf3){vf_clamp(f0.x * colors[i][RED], 0, 1), vf_clamp(f0.y * colors[i][GREEN], 0, 1),
                            vf_clamp(f0.z * colors[i][BLUE], 0, 1)},
                      x->f90);
    }
}

static void read_coat(tsr_batch *batch) {
    const tsr_material *material = batch->material;
    vf amounts[BATCH_VECTORS][4], roughnesses[BATCH_VECTORS][4];
    vf3 normals[BATCH_VECTORS];
    read_map(batch, TSR_MAP_CLEARCOAT, amounts);
    read_map(batch, TSR_MAP_CLEARCOAT_ROUGHNESS, roughnesses);
    const bool is_bent =
        tsr_map_normals(batch, TSR_MAP_CLEARCOAT_NORMAL, material->clearcoat_normal_scale, normals);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_finish *x = &batch->finishes[i];
        x->coat = amounts[i][RED] * material->clearcoat;
        x->coat_roughness =
            vf_at_least(roughnesses[i][GREEN] * material->clearcoat_roughness, TSR_LEAST_ROUGHNESS);
        x->coat_normal = is_bent ? vf3_unit(normals[i]) : batch->fragments[i].normal;
    }
}

static void read_sheen(tsr_batch *batch) {
    vf colors[BATCH_VECTORS][4], roughnesses[BATCH_VECTORS][4];
    read_map(batch, TSR_MAP_SHEEN, colors);
    read_map(batch, TSR_MAP_SHEEN_ROUGHNESS, roughnesses);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_finish *x = &batch->finishes[i];
        x->sheen = vf3_multiply(vf3_splat(batch->material->sheen),
                                (vf3){colors[i][RED], colors[i][GREEN], colors[i][BLUE]});
        x->sheen_roughness =
            vf_at_least(roughnesses[i][ALPHA] * batch->material->sheen_roughness, TSR_LEAST_SHEEN_ROUGHNESS);
    }
}

static void read_film(tsr_batch *batch) {
    const float *range = batch->material->iridescence_thickness;
    vf amounts[BATCH_VECTORS][4], thicknesses[BATCH_VECTORS][4];
    read_map(batch, TSR_MAP_IRIDESCENCE, amounts);
    read_map(batch, TSR_MAP_IRIDESCENCE_THICKNESS, thicknesses);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_finish *x = &batch->finishes[i];
        x->film_thickness = range[0] + (range[1] - range[0]) * thicknesses[i][GREEN];
        x->film = vf_where(x->film_thickness > 0, amounts[i][RED] * batch->material->iridescence);
    }
}

static void read_grain(tsr_batch *batch) {
    const tsr_material *material = batch->material;
    const float cosine = (float)tsr_cos_degrees(material->anisotropy_angle),
                sine = (float)tsr_sin_degrees(material->anisotropy_angle);
    const bool is_mapped = material->maps[TSR_MAP_ANISOTROPY].texture;
    vf texels[BATCH_VECTORS][4];
    read_map(batch, TSR_MAP_ANISOTROPY, texels);
    for (size_t i = 0; i < batch->vector_count; i++) {
        const vf u = 2 * texels[i][RED] - 1, v = is_mapped ? 2 * texels[i][GREEN] - 1 : vf_splat(0);
        batch->finishes[i].along =
            from_tangent_space(&batch->fragments[i], (vf3){u * cosine - v * sine, u * sine + v * cosine});
        batch->finishes[i].stretch = texels[i][BLUE] * material->anisotropy;
    }
}

static void read_glass(tsr_batch *batch) {
    vf amounts[BATCH_VECTORS][4], thicknesses[BATCH_VECTORS][4];
    read_map(batch, TSR_MAP_TRANSMISSION, amounts);
    read_map(batch, TSR_MAP_THICKNESS, thicknesses);
    for (size_t i = 0; i < batch->vector_count; i++) {
        batch->finishes[i].transmission = amounts[i][RED] * batch->material->transmission;
        batch->finishes[i].thickness = thicknesses[i][GREEN] * batch->material->thickness;
    }
}

void tsr_read_finish(tsr_batch *batch) {
    read_specular(batch);
    if (batch->features & TSR_HAS_CLEARCOAT) read_coat(batch);
    if (batch->features & TSR_HAS_SHEEN) read_sheen(batch);
    if (batch->features & TSR_HAS_IRIDESCENCE) read_film(batch);
    if (batch->features & TSR_HAS_ANISOTROPY) read_grain(batch);
    if (batch->features & TSR_HAS_TRANSMISSION) read_glass(batch);
}
