#include "import/materials.h"

#include "base/maths.h"
#include "image/convert.h"

#include <string.h>

static bool read_image(const tsr_source *source, const tsr_texture_request *request, const char *place,
                       tsr_texture *texture, tsr_error *err) {
    tsr_arena *arena = &source->model->arena;
    if (request->embedded.size) {
        uint8_t *copy = tsr_arena_alloc(arena, request->embedded.size, 1);
        texture->name = tsr_arena_format(arena, "%s: %s", place, request->name);
        if (!copy || !texture->name) return tsr_fail_memory(err);
        texture->file =
            (tsr_bytes){memcpy(copy, request->embedded.data, request->embedded.size), request->embedded.size};
        return true;
    }
    texture->is_missing = !tsr_source_read_asset_of(source, request->named_in, request->name, arena,
                                                    &texture->name, &texture->file, err);
    if (!texture->is_missing) return true;
    tsr_error_prefix(err, "%s", place);
    return tsr_source_excuse_missing(source, err);
}

bool tsr_texture_set_get(tsr_texture_set *set, const tsr_source *source, const tsr_texture_request *request,
                         const char *place, tsr_texture **texture, tsr_error *err) {
    const bool is_color = tsr_map_is_color(request->slot);
    const char *file_key = tsr_arena_format(source->scratch, "%s\n%s", request->named_in, request->name);
    const char *key =
        file_key ? tsr_arena_format(source->scratch, "%d %d %d %s", is_color ? TSR_MAP_COLOR : request->slot,
                                    request->wrap[0], request->wrap[1], file_key)
                 : NULL;
    tsr_name *file = key ? tsr_names_enter(&set->files, file_key) : NULL;
    tsr_name *known = file ? tsr_names_enter(&set->textures, key) : NULL;
    if (!known) return tsr_fail_memory(err);
    if (!known->item) {
        tsr_texture *made = known->item = tsr_arena_alloc(&source->model->arena, 1, sizeof *made);
        if (!made) return tsr_fail_memory(err);
        if (file->item)
            *made = *(const tsr_texture *)file->item;
        else if (!read_image(source, request, place, made, err))
            return false;
        file->item = made;
        made->is_color = is_color;
        made->make_image = request->slot == TSR_MAP_NORMAL    ? tsr_make_normal_map
                           : request->slot == TSR_MAP_OPACITY ? tsr_make_opacity_map
                                                              : NULL;
        made->sampler = (tsr_sampler){.wrap = {request->wrap[0], request->wrap[1]}};
    }
    *texture = known->item;
    return true;
}

void tsr_texture_set_free(tsr_texture_set *set) {
    tsr_names_free(&set->files);
    tsr_names_free(&set->textures);
}

void tsr_map_set_upward_transform(tsr_map *map, const float scale[2], const float offset[2]) {
    map->uv_transform[0][0] = scale[0];
    map->uv_transform[0][2] = offset[0];
    map->uv_transform[1][1] = scale[1];
    map->uv_transform[1][2] = 1 - scale[1] - offset[1];
}

/* Where a map replaces a colour in their own program, exporters often write the colour as black. */
static void let_map_show(float color[3], const tsr_map *map) {
    for (int i = 0; i < 3; i++)
        color[i] = TSR_MAX(color[i], 0);
    if (map->texture && color[0] + color[1] + color[2] == 0) color[0] = color[1] = color[2] = 1;
}

void tsr_material_settle(tsr_material *material) {
    tsr_map *maps = material->maps;
    let_map_show(material->color, &maps[TSR_MAP_COLOR]);
    let_map_show(material->emissive, &maps[TSR_MAP_EMISSIVE]);
    let_map_show(material->specular, &maps[TSR_MAP_SPECULAR]);
    /* So wide a highlight would cover the whole surface. */
    if (material->shininess <= 1) {
        memset(material->specular, 0, sizeof material->specular);
        maps[TSR_MAP_SPECULAR].texture = NULL;
        material->shininess = 1;
    }
    material->metallic = TSR_CLAMP(material->metallic, 0, 1);
    material->roughness = TSR_CLAMP(material->roughness, 0, 1);

    const tsr_texture *opacity = maps[TSR_MAP_OPACITY].texture, *color = maps[TSR_MAP_COLOR].texture;
    material->opacity = opacity && material->opacity <= 0 ? 1 : TSR_CLAMP(material->opacity, 0, 1);
    if (opacity || material->opacity < 1) material->alpha_mode = TSR_ALPHA_BLEND;
    material->blended_shadow = opacity != NULL;
    /* The colour map's own alpha counts already. */
    if (opacity && color && opacity->file.data == color->file.data) maps[TSR_MAP_OPACITY].texture = NULL;
}
