#include "scene/material.h"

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
    .normal_scale = 1,
    .occlusion_strength = 1,
    .line_width = 1.5f,
    .point_size = 3,
    .maps = {[0 ... TSR_MAP_COUNT - 1] = NO_MAP},
    .uv_scale = {1, 1},
};

tsr_material tsr_material_defaults(void) {
    tsr_material material = FALLBACK;
    material.color[0] = material.color[1] = material.color[2] = 1;
    return material;
}

void tsr_material_derive(tsr_material *material) {
    if (material->implies_alpha_mode)
        material->alpha_mode = material->opacity < 1 || material->maps[TSR_MAP_OPACITY].texture
                                   ? TSR_ALPHA_BLEND
                                   : TSR_ALPHA_OPAQUE;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        for (int axis = 0; axis < 2; axis++)
            material->maps[slot].uv_transform[axis][axis] = material->uv_scale[axis];
}

const tsr_material *tsr_material_fallback(void) {
    return &FALLBACK;
}
