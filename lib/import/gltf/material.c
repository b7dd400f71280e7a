#include "base/maths.h"
#include "import/gltf/glossiness.h"
#include "import/gltf/objects.h"

#include <float.h>
#include <limits.h>
#include <string.h>

/* KHR_texture_transform: translation * rotation * scale. */
static bool read_uv_transform(const gltf_document *document, const cJSON *json, float matrix[2][3]) {
    double offset[2] = {0, 0}, scale[2] = {1, 1}, radians = 0;
    if (!tsr_gltf_doubles(document, json, "offset", 2, offset) ||
        !tsr_gltf_doubles(document, json, "scale", 2, scale) ||
        !tsr_gltf_doubles(document, json, "rotation", 1, &radians))
        return false;
    const double degrees = radians * 180 / TSR_PI, c = tsr_cos_degrees(degrees), s = tsr_sin_degrees(degrees);
    const float rows[2][3] = {{(float)(c * scale[0]), (float)(s * scale[1]), (float)offset[0]},
                              {(float)(-s * scale[0]), (float)(c * scale[1]), (float)offset[1]}};
    memcpy(matrix, rows, sizeof rows);
    return true;
}

bool tsr_gltf_map(gltf_document *document, const cJSON *owner, const char *key, tsr_map_slot slot,
                  tsr_material *material) {
    const cJSON *json = NULL, *transform = NULL;
    if (!tsr_gltf_object(document, owner, key, &json)) return false;
    if (!json) return true;
    tsr_map *map = &material->maps[slot];
    gltf_object *texture = NULL;
    size_t uv_set = 0;
    if (!tsr_gltf_link(document, json, "index", GLTF_TEXTURES, &texture) ||
        !tsr_gltf_size(document, json, "texCoord", &uv_set) ||
        !tsr_gltf_extension(document, json, "KHR_texture_transform", &transform) ||
        !tsr_gltf_size(document, transform, "texCoord", &uv_set) ||
        (transform && !read_uv_transform(document, transform, map->uv_transform)) ||
        (slot == TSR_MAP_NORMAL && !tsr_gltf_floats(document, json, "scale", 1, &material->normal_scale)) ||
        (slot == TSR_MAP_CLEARCOAT_NORMAL &&
         !tsr_gltf_floats(document, json, "scale", 1, &material->clearcoat_normal_scale)) ||
        (slot == TSR_MAP_OCCLUSION &&
         !tsr_gltf_floats(document, json, "strength", 1, &material->occlusion_strength)))
        return false;
    if (!texture) return true;
    map->uv_set = (int)TSR_MIN(uv_set, INT_MAX); /* until choose_texcoords() */
    return tsr_gltf_texture(document, texture, tsr_map_is_color(slot), &map->texture);
}

static bool read_alpha(const gltf_document *document, const cJSON *json, tsr_material *material) {
    static const char *const MODES[] = {
        [TSR_ALPHA_OPAQUE] = "OPAQUE", [TSR_ALPHA_MASK] = "MASK", [TSR_ALPHA_BLEND] = "BLEND", NULL};
    size_t mode = TSR_ALPHA_OPAQUE;
    if (!tsr_gltf_keyword(document, json, "alphaMode", MODES, &mode)) return false;
    material->alpha_mode = (tsr_alpha_mode)mode;
    return tsr_gltf_floats(document, json, "alphaCutoff", 1, &material->alpha_cutoff);
}

static bool read_color(gltf_document *document, const cJSON *json, const char *factor_key,
                       const char *map_key, tsr_material *material) {
    float color[4] = {1, 1, 1, 1};
    if (!tsr_gltf_floats(document, json, factor_key, 4, color)) return false;
    for (int i = 0; i < 3; i++)
        material->color[i] = TSR_MAX(color[i], 0);
    material->opacity = TSR_CLAMP(color[3], 0, 1);
    return tsr_gltf_map(document, json, map_key, TSR_MAP_COLOR, material);
}

static bool read_emission(gltf_document *document, const cJSON *json, tsr_material *material) {
    const cJSON *extension = NULL;
    double color[3] = {0}, strength = 1;
    if (!tsr_gltf_doubles(document, json, "emissiveFactor", 3, color) ||
        !tsr_gltf_extension(document, json, "KHR_materials_emissive_strength", &extension) ||
        !tsr_gltf_doubles(document, extension, "emissiveStrength", 1, &strength))
        return false;
    for (int i = 0; i < 3; i++)
        material->emissive[i] = (float)TSR_CLAMP(color[i] * strength, 0, FLT_MAX);
    return tsr_gltf_map(document, json, "emissiveTexture", TSR_MAP_EMISSIVE, material);
}

static bool read_metallic_roughness(gltf_document *document, const cJSON *json, tsr_material *material) {
    const cJSON *pbr = NULL;
    if (!tsr_gltf_object(document, json, "pbrMetallicRoughness", &pbr) ||
        !read_color(document, pbr, "baseColorFactor", "baseColorTexture", material))
        return false;
    if (material->type == TSR_MATERIAL_UNLIT) return true;
    const bool ok =
        tsr_gltf_floats(document, pbr, "metallicFactor", 1, &material->metallic) &&
        tsr_gltf_floats(document, pbr, "roughnessFactor", 1, &material->roughness) &&
        tsr_gltf_map(document, pbr, "metallicRoughnessTexture", TSR_MAP_METAL_ROUGHNESS, material);
    material->metallic = TSR_CLAMP(material->metallic, 0, 1);
    material->roughness = TSR_CLAMP(material->roughness, 0, 1);
    return ok;
}

static bool read_reflection(gltf_document *document, const cJSON *json, tsr_material *material) {
    const cJSON *glossy = NULL;
    if (!tsr_gltf_extension(document, json, "KHR_materials_pbrSpecularGlossiness", &glossy)) return false;
    if (!glossy || material->type == TSR_MATERIAL_UNLIT)
        return read_metallic_roughness(document, json, material);
    return read_color(document, glossy, "diffuseFactor", "diffuseTexture", material) &&
           tsr_gltf_map(document, glossy, "specularGlossinessTexture", TSR_MAP_SPECULAR, material) &&
           tsr_gltf_convert_glossiness(document, glossy, material);
}

static bool read_lighting(gltf_document *document, const cJSON *json, tsr_material *material) {
    const bool ok = tsr_gltf_map(document, json, "normalTexture", TSR_MAP_NORMAL, material) &&
                    tsr_gltf_map(document, json, "occlusionTexture", TSR_MAP_OCCLUSION, material) &&
                    read_emission(document, json, material) && tsr_gltf_finish(document, json, material);
    material->occlusion_strength = TSR_CLAMP(material->occlusion_strength, 0, 1);
    return ok;
}

static bool read_material(gltf_document *document, const gltf_object *object, tsr_material *material) {
    const cJSON *json = object->json;
    *material = tsr_material_defaults();
    material->name =
        json ? tsr_arena_format(&document->model->arena, "material%zu", object->index) : "default";
    if (!material->name) return gltf_fail_memory(document);
    material->metallic = material->roughness = 1;
    material->double_sided = false;
    const cJSON *unlit = NULL;
    if (!tsr_gltf_name(document, json, &material->name) ||
        !tsr_gltf_bool(document, json, "doubleSided", &material->double_sided) ||
        !read_alpha(document, json, material) ||
        !tsr_gltf_extension(document, json, "KHR_materials_unlit", &unlit))
        return false;
    material->type = unlit ? TSR_MATERIAL_UNLIT : TSR_MATERIAL_PBR;
    return read_reflection(document, json, material) && (unlit || read_lighting(document, json, material));
}

/* TEXCOORD_0 and TEXCOORD_1 keep their places, and a later one takes a place that no map needs. */
static bool choose_texcoords(const gltf_document *document, const cJSON *json, gltf_material *made) {
    tsr_map *maps = made->material.maps;
    bool is_taken[TSR_UV_SETS] = {0};
    for (size_t set = 0; set < TSR_UV_SETS; set++)
        made->texcoords[set] = set;
    for (const tsr_map *map = maps; map < maps + TSR_MAP_COUNT; map++)
        if (map->texture && map->uv_set < TSR_UV_SETS) is_taken[map->uv_set] = true;
    for (tsr_map *map = maps; map < maps + TSR_MAP_COUNT; map++) {
        if (!map->texture) map->uv_set = 0;
        if (map->uv_set < TSR_UV_SETS) continue;
        int set = TSR_UV_SETS - 1;
        while (set >= 0 && is_taken[set] && made->texcoords[set] != (size_t)map->uv_set)
            set--;
        if (set < 0)
            return gltf_fail(document, json, TSR_ERR_LIMIT,
                             "its textures use more than %d sets of texture coordinates", TSR_UV_SETS);
        is_taken[set] = true;
        made->texcoords[set] = (size_t)map->uv_set;
        map->uv_set = set;
    }
    return true;
}

bool tsr_gltf_material(gltf_document *document, gltf_object *object, const gltf_material **material) {
    if (!object) object = &document->default_material;
    if (!object->made) {
        gltf_material *made = object->made = tsr_arena_alloc(&document->model->arena, 1, sizeof *made);
        if (!made) return gltf_fail_memory(document);
        if (!read_material(document, object, &made->material) ||
            !choose_texcoords(document, object->json, made))
            return false;
    }
    *material = object->made;
    return true;
}
