#include "import/gltf/extensions.h"

#include <stdio.h>
#include <string.h>

static const char *const SUPPORTED[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

static bool is_supported(const char *name) {
    for (size_t i = 0; i < TSR_COUNT_OF(SUPPORTED); i++)
        if (!strcmp(name, SUPPORTED[i])) return true;
    return false;
}

const char *tsr_gltf_extension_advice(const char *name) {
    return strcmp(name, "KHR_texture_basisu") ? "" : " (KTX2 textures; save them as PNG, JPEG or WebP)";
}

bool tsr_gltf_check_extensions(const gltf_document *document) {
    const cJSON *required = NULL, *item;
    if (!tsr_gltf_array(document, document->root, "extensionsRequired", &required)) return false;
    char names[512] = "";
    size_t count = 0;
    cJSON_ArrayForEach(item, required) {
        if (!cJSON_IsString(item)) return gltf_invalid(document, item, "expected a string");
        if (is_supported(item->valuestring)) continue;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.100s%s", count++ ? ", " : "", item->valuestring,
                 tsr_gltf_extension_advice(item->valuestring));
    }
    return !count || gltf_fail(document, required, TSR_ERR_UNSUPPORTED, "the extension%s %s %s not supported",
                               count > 1 ? "s" : "", names, count > 1 ? "are" : "is");
}

bool tsr_gltf_is_required(const gltf_document *document, const char *name) {
    const cJSON *item;
    cJSON_ArrayForEach(item, tsr_gltf_member(document->root, "extensionsRequired")) {
        if (!strcmp(item->valuestring, name)) return true;
    }
    return false;
}
