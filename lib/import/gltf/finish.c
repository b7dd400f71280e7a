/* The KHR_materials extensions that add to metallic-roughness. */
#include "base/maths.h"
#include "import/gltf/objects.h"

#include <float.h>

typedef struct factor {
    const char *key;
    size_t offset, count;
    float least, most;
} factor;

typedef struct extension {
    const char *name;
    factor factors[4];
    struct {
        const char *key;
        tsr_map_slot slot;
    } maps[3];
} extension;

#define AT(member) offsetof(tsr_material, member)

static const extension EXTENSIONS[] = {
    {"KHR_materials_ior", {{"ior", AT(ior), 1, 0, TSR_LARGEST_IOR}}},
    {"KHR_materials_specular",
     {{"specularFactor", AT(specular_strength), 1, 0, 1},
      {"specularColorFactor", AT(specular_color), 3, 0, FLT_MAX}},
     {{"specularTexture", TSR_MAP_SPECULAR_STRENGTH}, {"specularColorTexture", TSR_MAP_SPECULAR}}},
    {"KHR_materials_clearcoat",
     {{"clearcoatFactor", AT(clearcoat), 1, 0, 1},
      {"clearcoatRoughnessFactor", AT(clearcoat_roughness), 1, 0, 1}},
     {{"clearcoatTexture", TSR_MAP_CLEARCOAT},
      {"clearcoatRoughnessTexture", TSR_MAP_CLEARCOAT_ROUGHNESS},
      {"clearcoatNormalTexture", TSR_MAP_CLEARCOAT_NORMAL}}},
    {"KHR_materials_sheen",
     {{"sheenColorFactor", AT(sheen), 3, 0, 1}, {"sheenRoughnessFactor", AT(sheen_roughness), 1, 0, 1}},
     {{"sheenColorTexture", TSR_MAP_SHEEN}, {"sheenRoughnessTexture", TSR_MAP_SHEEN_ROUGHNESS}}},
    {"KHR_materials_transmission",
     {{"transmissionFactor", AT(transmission), 1, 0, 1}},
     {{"transmissionTexture", TSR_MAP_TRANSMISSION}}},
    {"KHR_materials_volume",
     {{"thicknessFactor", AT(thickness), 1, 0, FLT_MAX},
      {"attenuationColor", AT(attenuation_color), 3, 0, 1},
      {"attenuationDistance", AT(attenuation_distance), 1, FLT_MIN, INFINITY}},
     {{"thicknessTexture", TSR_MAP_THICKNESS}}},
    {"KHR_materials_iridescence",
     {{"iridescenceFactor", AT(iridescence), 1, 0, 1},
      {"iridescenceIor", AT(iridescence_ior), 1, 1, TSR_LARGEST_IOR},
      {"iridescenceThicknessMinimum", AT(iridescence_thickness[0]), 1, 0, TSR_THICKEST_FILM},
      {"iridescenceThicknessMaximum", AT(iridescence_thickness[1]), 1, 0, TSR_THICKEST_FILM}},
     {{"iridescenceTexture", TSR_MAP_IRIDESCENCE},
      {"iridescenceThicknessTexture", TSR_MAP_IRIDESCENCE_THICKNESS}}},
    {"KHR_materials_anisotropy",
     {{"anisotropyStrength", AT(anisotropy), 1, 0, 1},
      {"anisotropyRotation", AT(anisotropy_angle), 1, -1e6f, 1e6f}},
     {{"anisotropyTexture", TSR_MAP_ANISOTROPY}}},
};

static bool read_extension(gltf_document *document, const cJSON *json, const extension *known,
                           tsr_material *material) {
    for (const factor *f = known->factors; f < known->factors + TSR_COUNT_OF(known->factors) && f->key; f++) {
        float *values = (float *)((char *)material + f->offset);
        if (!tsr_gltf_floats(document, json, f->key, f->count, values)) return false;
        for (size_t i = 0; i < f->count; i++)
            values[i] = TSR_CLAMP(values[i], f->least, f->most);
    }
    for (size_t i = 0; i < TSR_COUNT_OF(known->maps) && known->maps[i].key; i++)
        if (!tsr_gltf_map(document, json, known->maps[i].key, known->maps[i].slot, material)) return false;
    return true;
}

bool tsr_gltf_finish(gltf_document *document, const cJSON *json, tsr_material *material) {
    for (size_t i = 0; i < TSR_COUNT_OF(EXTENSIONS); i++) {
        const cJSON *found = NULL;
        if (!tsr_gltf_extension(document, json, EXTENSIONS[i].name, &found) ||
            (found && !read_extension(document, found, &EXTENSIONS[i], material)))
            return false;
    }
    /* An index of 0 stands for an infinite one. */
    material->ior = material->ior == 0 ? TSR_LARGEST_IOR : TSR_MAX(material->ior, 1);
    material->anisotropy_angle *= (float)(180 / TSR_PI);
    return true;
}
