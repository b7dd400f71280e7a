#include "import/scene/layers.h"

typedef struct draft {
    tsr_layer layer;
    const cJSON *texture;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"color", TSR_KEY_COLOR, AT(layer.color), "The layer's base colour.", TSR_NOT_NEGATIVE},
    {"texture", TSR_KEY_OBJECT_OR_FILE, AT(texture), "sRGB. It multiplies `color`.",
     .section = &tsr_texture_section},
    {"uv_scale", TSR_KEY_SCALE, AT(layer.uv_scale),
     "How often the texture repeats, in place of the material's."},
};

static void set_defaults(void *target) {
    ((draft *)target)->layer = (tsr_layer){{1, 1, 1}, {1, 1}};
}

const tsr_section tsr_layer_section = {TSR_SECTION("layer", KEYS, draft), set_defaults};

bool tsr_read_layers(tsr_reader *reader, const cJSON *list, const cJSON *weights, tsr_material *material) {
    if (!list) return true;
    if (!list->child || cJSON_GetArraySize(list) > TSR_MAX_LAYERS)
        return tsr_refuse_at(reader->document, list, list->child ? TSR_ERR_LIMIT : TSR_ERR_INVALID,
                             "expected from 1 to %d layers, not %d", TSR_MAX_LAYERS,
                             cJSON_GetArraySize(list));
    for (const cJSON *item = list->child; item; item = item->next) {
        draft read;
        tsr_map *map = &material->maps[TSR_MAP_FIRST_LAYER + material->layer_count];
        if (!tsr_read_object(reader->document, item, &tsr_layer_section, &read) ||
            !tsr_read_texture(reader, read.texture, true, &map->texture))
            return false;
        material->layers[material->layer_count++] = read.layer;
    }
    const tsr_texture kind = {.sampler.wrap = {TSR_WRAP_CLAMP, TSR_WRAP_CLAMP}};
    return tsr_read_texture_like(reader, weights, &kind, &material->maps[TSR_MAP_LAYER_WEIGHTS].texture);
}
