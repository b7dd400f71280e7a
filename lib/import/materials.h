/* What the readers of formats other than glTF share about textures and materials. */
#ifndef TSR_IMPORT_MATERIALS_H
#define TSR_IMPORT_MATERIALS_H

#include "base/names.h"
#include "import/source.h"

/* The images of one model, each read once. Zeroed, it is empty. */
typedef struct tsr_texture_set {
    tsr_names files, textures;
} tsr_texture_set;

typedef struct tsr_texture_request {
    const char *name, *named_in; /* as for tsr_source_read_asset_of(); `name` outlives the set */
    tsr_bytes embedded;          /* if not empty, the image's file, which is copied */
    tsr_map_slot slot;
    tsr_wrap wrap[2];
} tsr_texture_request;

/* Gives a texture in the model's arena. One for TSR_MAP_NORMAL may hold heights, and one for
 * TSR_MAP_OPACITY may hold alpha. A failure's message starts with `place`, and so does the warning for an
 * image that is allowed to be missing. */
bool tsr_texture_set_get(tsr_texture_set *set, const tsr_source *source, const tsr_texture_request *request,
                         const char *place, tsr_texture **texture, tsr_error *err);

void tsr_texture_set_free(tsr_texture_set *set);

/* Sets a map's transform from a scale and an offset that are meant for UVs whose v runs upward. */
void tsr_map_set_upward_transform(tsr_map *map, const float scale[2], const float offset[2]);

/* Finishes a material that has a file's values: chooses its alpha mode, and mends what exporters write
 * but do not mean. */
void tsr_material_settle(tsr_material *material);

/* Scanners write the same colours into both a texture and the vertices, so only one of them should count. */
static inline bool tsr_material_shows_texture(const tsr_material *material) {
    const tsr_texture *texture = material ? material->maps[TSR_MAP_COLOR].texture : NULL;
    return texture && !texture->is_missing;
}

#endif
