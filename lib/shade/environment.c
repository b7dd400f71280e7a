/* Adds the environment's light to a batch of a plain material. */
#include "shade/surroundings.h"

static void add_diffuse(tsr_batch *batch, size_t count, const vf3 *irradiance) {
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        f->tinted_light = vf3_add(f->tinted_light, vf3_scale(irradiance[i], f->occlusion));
    }
}

/* The lobe cos^n has 2 / (n + 1) of a matte surface's albedo, and about the width of this GGX lobe. */
static void add_phong_highlights(tsr_batch *batch, const tsr_view_lights *lights, size_t count) {
    const tsr_material *material = batch->material;
    const float shininess = tsr_material_phong_shininess(material);
    const vf roughness = vf_sqrt(vf_sqrt(vf_splat(2 / (4 * shininess + 2))));
    const vf3 color = vf3_scale(vf3_splat(material->specular), vf_splat(2 / (shininess + 1)));
    tsr_glance glances[BATCH_VECTORS];
    vf3 mirrored[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++)
        glances[i] = mirror_glance(&batch->fragments[i], batch->fragments[i].normal, roughness);
    tsr_look_up_environment(&lights->environment, count, glances, mirrored);
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf3 tint = material->maps[TSR_MAP_SPECULAR].texture ? vf3_multiply(color, f->specular) : color;
        f->added_light = vf3_add(f->added_light, vf3_scale(vf3_multiply(mirrored[i], tint), f->occlusion));
    }
}

/* Also takes what is mirrored out of `irradiance`. */
static void add_reflections(tsr_batch *batch, const tsr_view_lights *lights, size_t count, vf3 *irradiance) {
    tsr_glance glances[BATCH_VECTORS];
    specular_albedo albedos[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++) {
        const tsr_fragments *f = &batch->fragments[i];
        glances[i] = mirror_glance(f, f->normal, f->roughness);
        albedos[i] = specular_albedo_of(f);
    }
    vf3 mirrored[BATCH_VECTORS];
    tsr_look_up_environment(&lights->environment, count, glances, mirrored);
    const vf one = vf_splat(1);
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const specular_albedo albedo = albedos[i];
        const vf dielectric = 1 - f->metallic, gloss = dielectric * reflectance(albedo, vf_splat(0.04f), one);
        const vf3 share = {gloss + f->metallic * reflectance(albedo, f->base.x, one),
                           gloss + f->metallic * reflectance(albedo, f->base.y, one),
                           gloss + f->metallic * reflectance(albedo, f->base.z, one)};
        f->added_light = vf3_add(f->added_light, vf3_scale(vf3_multiply(mirrored[i], share), f->occlusion));
        irradiance[i] = vf3_scale(irradiance[i], dielectric - gloss);
    }
}

void tsr_look_up_irradiance(const tsr_batch *batch, const tsr_view_lights *lights, size_t count,
                            vf3 *irradiance) {
    tsr_glance glances[BATCH_VECTORS];
    size_t distinct = 0;
    do
        glances[distinct] = (tsr_glance){batch->fragments[distinct].normal, vf_splat(1)};
    while (++distinct < count && !batch->has_one_normal);
    tsr_look_up_environment(&lights->environment, distinct, glances, irradiance);
    for (size_t i = distinct; i < count; i++)
        irradiance[i] = irradiance[0];
}

void tsr_add_environment(tsr_batch *batch, const tsr_view_lights *lights) {
    const size_t count = batch->has_even_light ? 1 : batch->vector_count;
    vf3 irradiance[BATCH_VECTORS];
    tsr_look_up_irradiance(batch, lights, count, irradiance);
    if (batch->model == PHONG) add_phong_highlights(batch, lights, count);
    if (batch->model == METALLIC_ROUGHNESS) add_reflections(batch, lights, count, irradiance);
    add_diffuse(batch, count, irradiance);
}
