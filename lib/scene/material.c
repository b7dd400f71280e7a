#include "scene/material.h"

#include <math.h>

#define NO_MAP                                                                                               \
    {                                                                                                        \
        .uv_transform = { {1, 0, 0}, {0, 1, 0} }                                                             \
    }

static const tsr_material FALLBACK = {
    .name = "default",
    .color = {0.8f, 0.8f, 0.8f},
    .opacity = 1,
    .alpha_cutoff = 0.5f,
    .double_sided = true,
    .roughness = 0.5f,
    .shininess = 32,
    .bands = 3,
    .band_softness = 0.03f,
    .light_map_intensity = 1,
    .height_scale = 0.03f,
    .parallax_steps = 8,
    .subsurface_color = {1, 0.4f, 0.25f},
    .normal_scale = 1,
    .occlusion_strength = 1,
    .line_width = 1.5f,
    .point_size = 3,
    .ior = 1.5f,
    .specular_strength = 1,
    .specular_color = {1, 1, 1},
    .clearcoat_normal_scale = 1,
    .attenuation_color = {1, 1, 1},
    .attenuation_distance = INFINITY,
    .iridescence_ior = 1.3f,
    .iridescence_thickness = {100, 400},
    .mirror = {.color = {1, 1, 1}, .has_fresnel = true},
    .water = {.clarity = 0.7f,
              .tint = {0.5f, 0.9f, 0.95f},
              .shore = 0.04f,
              .wave_length = 1.5f,
              .wave_slope = 0.1f,
              .wave_speed = 1},
    .maps = {[0 ... TSR_MAP_COUNT - 1] = NO_MAP},
    .uv_scale = {1, 1},
};

tsr_material tsr_material_defaults(void) {
    tsr_material material = FALLBACK;
    material.color[0] = material.color[1] = material.color[2] = 1;
    return material;
}

/* Whole repeats are dropped, so that a float still holds the offset late in a long sequence. */
static void shift_map(tsr_map *map, int axis, double offset) {
    const tsr_wrap wrap = map->texture ? map->texture->sampler.wrap[axis] : TSR_WRAP_REPEAT;
    map->uv_transform[axis][2] = (float)fmod(offset, wrap == TSR_WRAP_REPEAT   ? 1
                                                     : wrap == TSR_WRAP_MIRROR ? 2
                                                                               : 1e30);
}

void tsr_material_derive(tsr_material *material, double seconds) {
    if (material->alpha_mode == TSR_ALPHA_ADD) {
        material->alpha_mode = TSR_ALPHA_BLEND;
        material->adds_light = true;
    }
    if (material->implies_alpha_mode)
        material->alpha_mode = material->opacity < 1 || material->maps[TSR_MAP_OPACITY].texture
                                   ? TSR_ALPHA_BLEND
                                   : TSR_ALPHA_OPAQUE;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        for (int axis = 0; axis < 2 && slot != TSR_MAP_LIGHT && slot != TSR_MAP_LAYER_WEIGHTS; axis++) {
            material->maps[slot].uv_transform[axis][axis] = material->uv_scale[axis];
            shift_map(&material->maps[slot], axis,
                      material->uv_offset[axis] + material->uv_scroll[axis] * seconds);
        }
    for (int i = 0; i < material->layer_count; i++)
        for (int axis = 0; axis < 2; axis++)
            material->maps[TSR_MAP_FIRST_LAYER + i].uv_transform[axis][axis] =
                material->layers[i].uv_scale[axis];
}

static bool has_own_specular(const tsr_material *material) {
    const float *color = material->specular_color;
    return material->ior != FALLBACK.ior || material->specular_strength != 1 || color[0] != 1 ||
           color[1] != 1 || color[2] != 1 || material->maps[TSR_MAP_SPECULAR].texture ||
           material->maps[TSR_MAP_SPECULAR_STRENGTH].texture;
}

unsigned tsr_material_features(const tsr_material *material) {
    if (material->type != TSR_MATERIAL_PBR || material->water.is_on) return 0;
    return (has_own_specular(material) ? TSR_HAS_OWN_SPECULAR : 0) |
           (material->clearcoat > 0 ? TSR_HAS_CLEARCOAT : 0) |
           (material->sheen[0] + material->sheen[1] + material->sheen[2] > 0 ? TSR_HAS_SHEEN : 0) |
           (material->transmission > 0 ? TSR_HAS_TRANSMISSION : 0) |
           (material->iridescence > 0 ? TSR_HAS_IRIDESCENCE : 0) |
           (material->anisotropy > 0 ? TSR_HAS_ANISOTROPY : 0);
}

const tsr_map *tsr_material_tangent_map(const tsr_material *material) {
    const tsr_map *maps = material->maps;
    if (maps[TSR_MAP_NORMAL].texture) return &maps[TSR_MAP_NORMAL];
    if (maps[TSR_MAP_CLEARCOAT_NORMAL].texture) return &maps[TSR_MAP_CLEARCOAT_NORMAL];
    if (maps[TSR_MAP_HEIGHT].texture) return &maps[TSR_MAP_HEIGHT];
    /* Keyframes may raise the anisotropy later. */
    return material->type == TSR_MATERIAL_PBR && (material->anisotropy > 0 || material->tracks)
               ? &maps[TSR_MAP_ANISOTROPY]
               : NULL;
}

const tsr_material *tsr_material_fallback(void) {
    return &FALLBACK;
}
