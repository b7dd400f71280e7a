#include "import/metal_roughness.h"

#include "import/image_pair.h"

#include <string.h>

/* Each is read from the channel that it goes to, so an image that is packed already serves as both. */
enum { ROUGHNESS, METAL, SOURCE_COUNT, FIRST_CHANNEL = 1 };

typedef struct joined_texture {
    tsr_texture texture;
    const tsr_texture *sources[SOURCE_COUNT];
} joined_texture;

static void stretch_channel(const tsr_image *from, tsr_image *to, size_t channel) {
    uint8_t *out = to->pixels + channel;
    for (size_t y = 0; y < (size_t)to->height; y++) {
        const uint8_t *row = from->pixels + y * from->height / to->height * from->width * 4 + channel;
        for (size_t x = 0; x < (size_t)to->width; x++, out += 4)
            *out = row[x * from->width / to->width * 4];
    }
}

static void join_channels(const tsr_texture *texture, const tsr_image *sources, tsr_image *image) {
    (void)texture;
    memset(image->pixels, 255, 4 * (size_t)image->width * (size_t)image->height);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (sources[i].pixels) stretch_channel(&sources[i], image, FIRST_CHANNEL + i);
}

static bool make_image(const tsr_texture *texture, tsr_image *image, tsr_error *err) {
    return tsr_mix_image_pair(texture, ((const joined_texture *)texture)->sources, join_channels, image, err);
}

bool tsr_material_join_metal_roughness(tsr_material *material, const tsr_texture *roughness,
                                       const tsr_texture *metal, tsr_arena *arena, tsr_error *err) {
    if (roughness && roughness->is_missing) roughness = NULL;
    if (metal && metal->is_missing) metal = NULL;
    material->maps[TSR_MAP_METAL_ROUGHNESS].texture = NULL;
    if (!roughness && !metal) return true;
    joined_texture *joined = tsr_arena_alloc(arena, 1, sizeof *joined);
    if (!joined) return tsr_fail_memory(err);
    *joined = (joined_texture){roughness ? *roughness : *metal, {roughness, metal}};
    joined->texture.make_image = make_image;
    if (roughness && metal)
        joined->texture.name = tsr_arena_format(arena, "%s with %s", roughness->name, metal->name);
    if (roughness) material->roughness = 1;
    if (metal) material->metallic = 1;
    material->maps[TSR_MAP_METAL_ROUGHNESS].texture = &joined->texture;
    return joined->texture.name || tsr_fail_memory(err);
}
