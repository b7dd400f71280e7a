#include "import/assimp/reader.h"

#include "base/limit.h"
#include "base/maths.h"

#include <stdlib.h>

enum { TGA_HEADER_SIZE = 18 };

/* Of two that share a slot, the earlier row wins. */
static const struct {
    enum aiTextureType type;
    tsr_map_slot slot;
} MAPS[] = {
    {aiTextureType_DIFFUSE, TSR_MAP_COLOR},        {aiTextureType_BASE_COLOR, TSR_MAP_COLOR},
    {aiTextureType_SPECULAR, TSR_MAP_SPECULAR},    {aiTextureType_EMISSIVE, TSR_MAP_EMISSIVE},
    {aiTextureType_OPACITY, TSR_MAP_OPACITY},      {aiTextureType_NORMALS, TSR_MAP_NORMAL},
    {aiTextureType_NORMAL_CAMERA, TSR_MAP_NORMAL}, {aiTextureType_HEIGHT, TSR_MAP_NORMAL},
};

/* Leaves `values` alone unless the material has that many sensible ones. */
static void get_floats(const assimp_reader *reader, const struct aiMaterial *from, const char *key,
                       unsigned type, unsigned index, unsigned wanted, float *values) {
    float found[4];
    unsigned count = wanted;
    if (reader->library->aiGetMaterialFloatArray(from, key, type, index, found, &count) != aiReturn_SUCCESS ||
        count < wanted)
        return;
    for (unsigned i = 0; i < wanted; i++)
        if (!(fabsf(found[i]) < 1e15f)) return;
    memcpy(values, found, wanted * sizeof *values);
}

/* Assimp's bare pixels are laid out as those of a TGA file, so they need only its header. */
static bool wrap_pixels(const assimp_reader *reader, const struct aiTexture *image, tsr_bytes *file) {
    const unsigned width = image->mWidth, height = image->mHeight;
    if (width > TSR_MAX_IMAGE_SIDE || height > TSR_MAX_IMAGE_SIDE)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "%s: an image has a side of more than %d pixels",
                        reader->source->path, TSR_MAX_IMAGE_SIDE);
    const uint8_t header[TGA_HEADER_SIZE] = {
        [2] = 2, [12] = (uint8_t)width, (uint8_t)(width >> 8), (uint8_t)height, (uint8_t)(height >> 8), 32,
        0x28};
    const size_t size = 4 * (size_t)width * height;
    uint8_t *bytes = tsr_arena_alloc(reader->source->scratch, sizeof header + size, 1);
    if (!bytes) return tsr_fail_memory(reader->err);
    memcpy(mempcpy(bytes, header, sizeof header), image->pcData, size);
    *file = (tsr_bytes){bytes, sizeof header + size};
    return true;
}

static bool find_embedded(const assimp_reader *reader, const char *name, tsr_bytes *file) {
    const tsr_name *known = tsr_names_find(&reader->embedded, tsr_assimp_file_name(name));
    const size_t index = name[0] == '*' ? strtoul(name + 1, NULL, 10)
                         : known        ? (size_t)known->index
                                        : SIZE_MAX;
    if (index >= reader->scene->mNumTextures) return true;
    const struct aiTexture *image = reader->scene->mTextures[index];
    *file = (tsr_bytes){(const uint8_t *)image->pcData, image->mWidth};
    return !image->mHeight || wrap_pixels(reader, image, file);
}

static tsr_wrap to_wrap(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? TSR_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? TSR_WRAP_MIRROR
                                             : TSR_WRAP_CLAMP;
}

static bool read_map(assimp_reader *reader, const struct aiMaterial *from, enum aiTextureType type,
                     tsr_map_slot slot, tsr_map *map) {
    const tsr_source *source = reader->source;
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (map->texture || reader->library->aiGetMaterialTexture(from, type, 0, &name, NULL, &uv_set, NULL, NULL,
                                                              modes, NULL) != aiReturn_SUCCESS)
        return true;
    /* These stand for no file: procedural textures, and the skins that a game would supply. */
    if (!name.length || !strncmp(name.data, "Procedural,", strlen("Procedural,")) ||
        !strncmp(name.data, "$texture", strlen("$texture")) || !strcmp(name.data, "dummy_texture.bmp"))
        return true;
    const bool is_from_blender = !strncmp(name.data, "//", 2); /* its mark for the model's folder */
    tsr_texture_request request = {.name =
                                       tsr_arena_text(source->scratch, name.data + (is_from_blender ? 2 : 0)),
                                   .named_in = source->path,
                                   .slot = slot,
                                   .wrap = {to_wrap(modes[0]), to_wrap(modes[1])}};
    if (!request.name) return tsr_fail_memory(reader->err);
    map->uv_set = uv_set < TSR_UV_SETS ? (int)uv_set : 0;
    return find_embedded(reader, request.name, &request.embedded) &&
           tsr_texture_set_get(&reader->textures, source, &request, source->path, &map->texture, reader->err);
}

static void read_values(const assimp_reader *reader, const struct aiMaterial *from, tsr_material *material) {
    float strength = 1;
    float color[3];
    memcpy(color, tsr_material_fallback()->color, sizeof color);
    get_floats(reader, from, AI_MATKEY_COLOR_DIFFUSE, 3, color);
    get_floats(reader, from, AI_MATKEY_COLOR_SPECULAR, 3, material->specular);
    get_floats(reader, from, AI_MATKEY_COLOR_EMISSIVE, 3, material->emissive);
    material->shininess = 0;
    get_floats(reader, from, AI_MATKEY_SHININESS, 1, &material->shininess);
    get_floats(reader, from, AI_MATKEY_SHININESS_STRENGTH, 1, &strength);
    get_floats(reader, from, AI_MATKEY_OPACITY, 1, &material->opacity);
    if (material->opacity <= 0) material->opacity = 1; /* exporters disagree on which end is opaque */
    const bool is_srgb = tsr_path_has_extension(reader->source->path, "3mf");
    for (int i = 0; i < 3; i++) {
        material->specular[i] *= TSR_CLAMP(strength, 0, 1);
        if (is_srgb) color[i] = (float)tsr_srgb_to_linear(TSR_CLAMP(color[i], 0, 1));
    }
    /* In most of these formats a texture replaces the colour. */
    float *kept = material->color;
    if (!tsr_material_shows_texture(material)) memcpy(kept, color, sizeof color);
}

bool tsr_assimp_material(assimp_reader *reader, const struct aiMaterial *from, const tsr_material **result) {
    tsr_arena *arena = &reader->source->model->arena;
    struct aiString name = {0};
    reader->library->aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    tsr_material *material = tsr_arena_alloc(arena, 1, sizeof *material);
    if (!material) return tsr_fail_memory(reader->err);
    *material = tsr_material_defaults();
    material->type = TSR_MATERIAL_PHONG;
    material->name = tsr_arena_text(arena, name.data);
    if (!material->name) return tsr_fail_memory(reader->err);
    for (size_t i = 0; i < TSR_COUNT_OF(MAPS); i++)
        if (!read_map(reader, from, MAPS[i].type, MAPS[i].slot, &material->maps[MAPS[i].slot])) return false;
    read_values(reader, from, material);
    tsr_material_settle(material);
    const bool is_made_up =
        (!strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) || !strcmp(name.data, "%%%DEFAULT") ||
         tsr_path_has_extension(reader->source->path, "off")) &&
        !material->maps[TSR_MAP_COLOR].texture;
    *result = is_made_up ? NULL : material;
    return true;
}
