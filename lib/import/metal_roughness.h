/* One metal-roughness map from the two grey images that formats other than glTF have. */
#ifndef TSR_IMPORT_METAL_ROUGHNESS_H
#define TSR_IMPORT_METAL_ROUGHNESS_H

#include "base/arena.h"
#include "scene/material.h"

/* Gives the material a texture, in `arena`, that is joined when the scene is prepared. Each image replaces
 * the material's own value, unless it is NULL or missing. */
bool tsr_material_join_metal_roughness(tsr_material *material, const tsr_texture *roughness,
                                       const tsr_texture *metal, tsr_arena *arena, tsr_error *err);

#endif
