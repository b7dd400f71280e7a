#include "import/scene/material.h"

#include "image/recast.h"
#include "import/scene/keyframes.h"
#include "import/scene/layers.h"

typedef struct draft {
    tsr_material material;
    const cJSON *maps[TSR_MAP_COUNT], *keyframes, *layers, *layer_weights;
} draft;

#define AT(member) TSR_FIELD(draft, member)
#define MAP(slot, help) TSR_KEY_OBJECT_OR_FILE, AT(maps[slot]), help, .section = &tsr_texture_section

enum {
    PBR = TSR_BIT(TSR_MATERIAL_PBR),
    PHONG = TSR_BIT(TSR_MATERIAL_PHONG),
    TOON = TSR_BIT(TSR_MATERIAL_TOON),
    MATCAP = TSR_BIT(TSR_MATERIAL_MATCAP),
    LIT = PBR | PHONG | TOON,
    SHAPED = LIT | MATCAP,
};

static const tsr_key KEYS[] = {
    {"type", TSR_KEY_CHOICE, AT(material.type),
     "`\"pbr\"` is glTF's metallic-roughness model. [Shading](shading.md) has the last two.",
     TSR_CHOICES([TSR_MATERIAL_PBR] = "pbr", [TSR_MATERIAL_PHONG] = "phong", [TSR_MATERIAL_UNLIT] = "unlit",
                 [TSR_MATERIAL_TOON] = "toon", [TSR_MATERIAL_MATCAP] = "matcap")},
    {"color", TSR_KEY_COLOR, AT(material.color), "The base colour.", TSR_NOT_NEGATIVE},
    {"texture", MAP(TSR_MAP_COLOR, "sRGB. It multiplies `color`, and its alpha multiplies `opacity`.")},
    {"uv_scale", TSR_KEY_SCALE, AT(material.uv_scale),
     "Multiplies the texture coordinates, for every texture but `light_map` and layers."},
    {"uv_offset", TSR_KEY_VECTOR, AT(material.uv_offset), "Added to them after that."},
    {"uv_scroll", TSR_KEY_VECTOR, AT(material.uv_scroll), "Added to them each second."},
    {"layers", TSR_KEY_LIST, AT(layers), "Up to four more base colours: see [Terrain](surfaces.md#terrain).",
     .section = &tsr_layer_section, .needs = "layer_weights"},
    {"layer_weights", TSR_KEY_OBJECT_OR_FILE, AT(layer_weights),
     "Linear. Red, green, blue and alpha weigh the layers. It is never tiled or moved, and `wrap` defaults to `\"clamp\"`.",
     .section = &tsr_texture_section, .needs = "layers"},
    {"emissive", TSR_KEY_COLOR, AT(material.emissive),
     "Light that the surface gives off. It lights nothing else.", TSR_NOT_NEGATIVE},
    {"emissive_texture",
     MAP(TSR_MAP_EMISSIVE, "sRGB. It multiplies `emissive`, whose default becomes white.")},
    {"opacity", TSR_KEY_NUMBER, AT(material.opacity), "The surface's alpha.", TSR_FRACTION},
    {"opacity_texture", MAP(TSR_MAP_OPACITY, "Linear. Red multiplies `opacity`.")},
    {"alpha_mode", TSR_KEY_CHOICE, AT(material.alpha_mode),
     "Ignores alpha, cuts holes where it is below `alpha_cutoff`, blends by it, or adds light by it.",
     TSR_ALPHA_MODES,
     .if_absent = "`\"blend\"` if `opacity` is below 1 or has a texture, or else `\"opaque\"`"},
    {"alpha_cutoff", TSR_KEY_NUMBER, AT(material.alpha_cutoff), "For masks, and for `blended_shadow`.",
     TSR_FRACTION},
    {"blended_shadow", TSR_KEY_FLAG, AT(material.blended_shadow),
     "Clear glass casts a shadow, and a blended surface does where its alpha reaches `alpha_cutoff`."},
    {"double_sided", TSR_KEY_FLAG, AT(material.double_sided), "`false` culls back faces."},
    {"line_width", TSR_KEY_NUMBER, AT(material.line_width), "In pixels of the output.", TSR_STROKE_RANGE},
    {"line_style", TSR_KEY_CHOICE, AT(material.line_style), TSR_LINE_STYLES("line_width")},
    {"point_size", TSR_KEY_NUMBER, AT(material.point_size), "In pixels of the output.", TSR_STROKE_RANGE},
    {"metallic", TSR_KEY_NUMBER, AT(material.metallic), "1 for bare metal.", TSR_FRACTION, .only_for = PBR},
    {"roughness", TSR_KEY_NUMBER, AT(material.roughness), "0 for a polished surface.", TSR_FRACTION,
     .only_for = PBR},
    {"metallic_roughness_texture",
     MAP(TSR_MAP_METAL_ROUGHNESS,
         "Linear. Blue multiplies `metallic` and green `roughness`, whose defaults become 1."),
     .only_for = PBR},
    {"specular", TSR_KEY_COLOR, AT(material.specular), "The colour of highlights.", TSR_NOT_NEGATIVE,
     .only_for = PHONG | TOON},
    {"specular_texture",
     MAP(TSR_MAP_SPECULAR,
         "sRGB. It multiplies `specular`, whose default becomes white, or `specular_color`."),
     .only_for = LIT},
    {"shininess", TSR_KEY_NUMBER, AT(material.shininess), "The higher, the smaller the highlights.",
     TSR_NOT_NEGATIVE, .only_for = PHONG | TOON},
    {"highlight", TSR_KEY_CHOICE, AT(material.highlight),
     "`\"blinn\"` is Blinn-Phong, which needs 4 times the `shininess` for a highlight of the same size.",
     TSR_CHOICES([TSR_HIGHLIGHT_PHONG] = "phong", [TSR_HIGHLIGHT_BLINN] = "blinn"), .only_for = PHONG},
    {"shading", TSR_KEY_CHOICE, AT(material.shading),
     "Lights each pixel, each face by its own normal, or each vertex.",
     TSR_CHOICES([TSR_SHADING_PIXEL] = "pixel", [TSR_SHADING_FLAT] = "flat",
                 [TSR_SHADING_GOURAUD] = "gouraud"),
     .only_for = SHAPED},
    {"bands", TSR_KEY_INTEGER, AT(material.bands), "How many tones a light makes, with the unlit one.",
     TSR_UP_TO_LIMIT(2, TSR_MAX_TOON_BANDS), .only_for = TOON},
    {"band_softness", TSR_KEY_NUMBER, AT(material.band_softness),
     "The share of a band that fades into the next.", TSR_FRACTION, .only_for = TOON},
    {"matcap", MAP(TSR_MAP_MATCAP, "sRGB. A picture of a lit ball, which takes the place of all light."),
     .if_absent = "required", .only_for = MATCAP},
    {"normal_texture",
     MAP(TSR_MAP_NORMAL, "Linear, in tangent space, with green toward the top of the image."),
     .only_for = SHAPED},
    {"normal_scale", TSR_KEY_NUMBER, AT(material.normal_scale), "Multiplies the slopes of `normal_texture`.",
     .only_for = SHAPED},
    {"height_texture", MAP(TSR_MAP_HEIGHT, "Linear. Red is a height, whose slopes tilt the normal."),
     .only_for = SHAPED},
    {"height_scale", TSR_KEY_NUMBER, AT(material.height_scale),
     "How far black lies below white, as a share of the image's width.", TSR_FRACTION, .only_for = SHAPED,
     .needs = "height_texture"},
    {"parallax", TSR_KEY_FLAG, AT(material.parallax),
     "The heights also shift and hide the textures, as real relief would.", .only_for = SHAPED,
     .needs = "height_texture"},
    {"parallax_steps", TSR_KEY_INTEGER, AT(material.parallax_steps),
     "The most depths that are tried for one pixel.", TSR_UP_TO_LIMIT(1, TSR_MAX_PARALLAX_STEPS),
     .only_for = SHAPED, .needs = "parallax"},
    {"light_map", MAP(TSR_MAP_LIGHT, "sRGB. Baked light, on the second set of texture coordinates."),
     .only_for = LIT | TSR_BIT(TSR_MATERIAL_UNLIT)},
    {"light_map_intensity", TSR_KEY_NUMBER, AT(material.light_map_intensity), "Multiplies it.",
     TSR_NOT_NEGATIVE, .needs = "light_map"},
    {"subsurface", TSR_KEY_NUMBER, AT(material.subsurface),
     "How much light bleeds through the surface, as in skin, wax and marble.", TSR_FRACTION, .only_for = LIT},
    {"subsurface_color", TSR_KEY_COLOR, AT(material.subsurface_color),
     "How much of each colour bleeds, and how far.", TSR_FRACTION, .only_for = LIT},
    {"subsurface_radius", TSR_KEY_NUMBER, AT(material.subsurface_radius),
     "The thickness that leaves 37% of that light, in the mesh's own units.", TSR_POSITIVE,
     .if_absent = "a tenth of the mesh's diagonal", .only_for = LIT},
    {"occlusion_texture", MAP(TSR_MAP_OCCLUSION, "Linear. Red multiplies ambient and environment light."),
     .only_for = LIT},
    {"occlusion_strength", TSR_KEY_NUMBER, AT(material.occlusion_strength),
     "How much `occlusion_texture` counts.", TSR_FRACTION, .only_for = LIT},
    {"ior", TSR_KEY_NUMBER, AT(material.ior),
     "The index of refraction. It sets how much a non-metal reflects, and how glass bends light.",
     .range = {1, TSR_LARGEST_IOR}, .only_for = PBR},
    {"specular_strength", TSR_KEY_NUMBER, AT(material.specular_strength),
     "Multiplies a non-metal's reflection.", TSR_FRACTION, .only_for = PBR},
    {"specular_strength_texture", MAP(TSR_MAP_SPECULAR_STRENGTH, "Alpha multiplies `specular_strength`."),
     .only_for = PBR},
    {"specular_color", TSR_KEY_COLOR, AT(material.specular_color),
     "Tints a non-metal's reflection, other than at grazing angles.", TSR_NOT_NEGATIVE, .only_for = PBR},
    {"clearcoat", TSR_KEY_NUMBER, AT(material.clearcoat), "A layer of varnish on top.", TSR_FRACTION,
     .only_for = PBR},
    {"clearcoat_texture",
     MAP(TSR_MAP_CLEARCOAT, "Linear. Red multiplies `clearcoat`, whose default becomes 1."), .only_for = PBR},
    {"clearcoat_roughness", TSR_KEY_NUMBER, AT(material.clearcoat_roughness), "Of the varnish.", TSR_FRACTION,
     .only_for = PBR},
    {"clearcoat_roughness_texture",
     MAP(TSR_MAP_CLEARCOAT_ROUGHNESS,
         "Linear. Green multiplies `clearcoat_roughness`, whose default becomes 1."),
     .only_for = PBR},
    {"clearcoat_normal_texture",
     MAP(TSR_MAP_CLEARCOAT_NORMAL, "As `normal_texture`, for the varnish, which is otherwise smooth."),
     .only_for = PBR},
    {"clearcoat_normal_scale", TSR_KEY_NUMBER, AT(material.clearcoat_normal_scale), "Multiplies its slopes.",
     .only_for = PBR},
    {"sheen", TSR_KEY_COLOR, AT(material.sheen),
     "The colour of the glow of fibres at grazing angles, as on velvet.", TSR_FRACTION, .only_for = PBR},
    {"sheen_texture", MAP(TSR_MAP_SHEEN, "sRGB. It multiplies `sheen`, whose default becomes white."),
     .only_for = PBR},
    {"sheen_roughness", TSR_KEY_NUMBER, AT(material.sheen_roughness),
     "The higher, the farther the glow reaches from the edge.", TSR_FRACTION, .only_for = PBR},
    {"sheen_roughness_texture",
     MAP(TSR_MAP_SHEEN_ROUGHNESS, "Alpha multiplies `sheen_roughness`, whose default becomes 1."),
     .only_for = PBR},
    {"transmission", TSR_KEY_NUMBER, AT(material.transmission),
     "1 for glass: light passes through, tinted by `color` and blurred by `roughness`.", TSR_FRACTION,
     .only_for = PBR},
    {"transmission_texture",
     MAP(TSR_MAP_TRANSMISSION, "Linear. Red multiplies `transmission`, whose default becomes 1."),
     .only_for = PBR},
    {"thickness", TSR_KEY_NUMBER, AT(material.thickness),
     "How far light travels inside glass or for `subsurface`, in the mesh's own units. At 0 glass does not bend it.",
     TSR_NOT_NEGATIVE, .only_for = LIT},
    {"thickness_texture",
     MAP(TSR_MAP_THICKNESS, "Linear. Green multiplies `thickness`, whose default becomes 1."),
     .only_for = LIT},
    {"attenuation_color", TSR_KEY_COLOR, AT(material.attenuation_color),
     "What white light becomes after `attenuation_distance` inside glass.", TSR_FRACTION, .only_for = PBR},
    {"attenuation_distance", TSR_KEY_NUMBER, AT(material.attenuation_distance), "In scene units.",
     TSR_POSITIVE, .if_absent = "unlimited", .only_for = PBR},
    {"iridescence", TSR_KEY_NUMBER, AT(material.iridescence),
     "A thin film that colours reflections, as on a soap bubble.", TSR_FRACTION, .only_for = PBR},
    {"iridescence_texture",
     MAP(TSR_MAP_IRIDESCENCE, "Linear. Red multiplies `iridescence`, whose default becomes 1."),
     .only_for = PBR},
    {"iridescence_ior", TSR_KEY_NUMBER, AT(material.iridescence_ior), "Of the film.",
     .range = {1, TSR_LARGEST_IOR}, .only_for = PBR},
    {"iridescence_thickness", TSR_KEY_SCALE, AT(material.iridescence_thickness),
     "Of the film, in nanometres: where its texture is 0, and where it is 1 or absent.",
     .range = {0, TSR_THICKEST_FILM}, .only_for = PBR},
    {"iridescence_thickness_texture",
     MAP(TSR_MAP_IRIDESCENCE_THICKNESS, "Linear. Green chooses the thickness."), .only_for = PBR},
    {"anisotropy", TSR_KEY_NUMBER, AT(material.anisotropy),
     "Stretches highlights along u, as on brushed metal. It needs texture coordinates.", TSR_FRACTION,
     .only_for = PBR},
    {"anisotropy_angle", TSR_KEY_NUMBER, AT(material.anisotropy_angle),
     "Turns that direction, counter-clockwise in the image.", .only_for = PBR},
    {"anisotropy_texture",
     MAP(TSR_MAP_ANISOTROPY,
         "Linear. Red and green give the direction, and blue multiplies `anisotropy`, whose default becomes 1."),
     .only_for = PBR},
    {"mirror", TSR_KEY_NUMBER, AT(material.mirror.strength),
     "The share of the scene that a flat mesh reflects head on: 1 for a mirror, 0.05 for a polished floor.",
     TSR_FRACTION, .excludes = {"water"}},
    {"mirror_color", TSR_KEY_COLOR, AT(material.mirror.color), "Tints that reflection.", TSR_FRACTION,
     .needs = "mirror"},
    {"mirror_fresnel", TSR_KEY_FLAG, AT(material.mirror.has_fresnel),
     "The share rises to 1 at grazing angles.", .needs = "mirror"},
    {"water", TSR_KEY_FLAG, AT(material.water.is_on),
     "Makes a flat mesh water. `color` is that of its depths, and becomes dark blue; `roughness` becomes 0.12.",
     .only_for = PBR},
    {"water_clarity", TSR_KEY_NUMBER, AT(material.water.clarity),
     "The depth at which half of the bed is hidden.", TSR_POSITIVE, .needs = "water"},
    {"water_tint", TSR_KEY_COLOR, AT(material.water.tint), "Multiplies the rest at that depth.", TSR_FRACTION,
     .needs = "water"},
    {"water_shore", TSR_KEY_NUMBER, AT(material.water.shore), "The depth over which the surface fades in.",
     TSR_NOT_NEGATIVE, .needs = "water"},
    {"wave_length", TSR_KEY_NUMBER, AT(material.water.wave_length), "Of the longest waves, in scene units.",
     TSR_POSITIVE, .needs = "water"},
    {"wave_slope", TSR_KEY_NUMBER, AT(material.water.wave_slope),
     "Their root mean square slope: 0 for still water, 0.3 for rough.", TSR_FRACTION, .needs = "water"},
    {"wave_direction", TSR_KEY_NUMBER, AT(material.water.wave_direction),
     "The way they travel: 0 is toward +X, and 90 toward -Z.", .needs = "water"},
    {"wave_speed", TSR_KEY_NUMBER, AT(material.water.wave_speed), "At 1, the longest pass every two seconds.",
     TSR_NOT_NEGATIVE, .needs = "water"},
    {"wave_loop", TSR_KEY_NUMBER, AT(material.water.wave_loop), "They repeat after this many seconds.",
     TSR_POSITIVE, .if_absent = "never", .needs = "water"},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->material = tsr_material_defaults();
}

const tsr_section tsr_material_section = {TSR_SECTION("material", KEYS, draft), set_defaults,
                                          .ignores_other_types = true};

static const tsr_keyframed KEYFRAMED = {&tsr_material_section, sizeof(tsr_material)};

/* The defaults that depend on other keys. A map times a default of 0 would never show. */
static void imply_defaults(const cJSON *entry, draft *read) {
    tsr_material *material = &read->material;
    material->implies_alpha_mode = !tsr_member(entry, "alpha_mode");
    const struct {
        const char *key;
        float *factor;
        int count;
        tsr_map_slot slot;
    } FACTORS[] = {
        {"emissive", material->emissive, 3, TSR_MAP_EMISSIVE},
        {"specular", material->specular, 3, TSR_MAP_SPECULAR},
        {"metallic", &material->metallic, 1, TSR_MAP_METAL_ROUGHNESS},
        {"roughness", &material->roughness, 1, TSR_MAP_METAL_ROUGHNESS},
        {"clearcoat", &material->clearcoat, 1, TSR_MAP_CLEARCOAT},
        {"clearcoat_roughness", &material->clearcoat_roughness, 1, TSR_MAP_CLEARCOAT_ROUGHNESS},
        {"sheen", material->sheen, 3, TSR_MAP_SHEEN},
        {"sheen_roughness", &material->sheen_roughness, 1, TSR_MAP_SHEEN_ROUGHNESS},
        {"transmission", &material->transmission, 1, TSR_MAP_TRANSMISSION},
        {"thickness", &material->thickness, 1, TSR_MAP_THICKNESS},
        {"iridescence", &material->iridescence, 1, TSR_MAP_IRIDESCENCE},
        {"anisotropy", &material->anisotropy, 1, TSR_MAP_ANISOTROPY},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(FACTORS); i++)
        for (int c = 0;
             c < FACTORS[i].count && read->maps[FACTORS[i].slot] && !tsr_member(entry, FACTORS[i].key); c++)
            FACTORS[i].factor[c] = 1;
}

static bool read_map(tsr_reader *reader, const cJSON *value, tsr_map_slot slot, tsr_map *map) {
    tsr_texture kind = {.is_color = tsr_map_is_color(slot),
                        .make_image = slot == TSR_MAP_HEIGHT ? tsr_make_slope_map : NULL};
    if (slot == TSR_MAP_LIGHT || slot == TSR_MAP_MATCAP)
        kind.sampler.wrap[0] = kind.sampler.wrap[1] = TSR_WRAP_CLAMP;
    if (slot == TSR_MAP_LIGHT) map->uv_set = 1;
    if (!tsr_read_texture_like(reader, value, &kind, &map->texture)) return false;
    if (slot == TSR_MAP_HEIGHT && map->texture)
        map->texture->sampler.border[1] = map->texture->sampler.border[2] = TSR_LEVEL_SLOPE / 255.0f;
    return true;
}

static void imply_water_defaults(const cJSON *entry, draft *read) {
    static const float DEEP_BLUE[3] = {0.004f, 0.04f, 0.07f};
    if (!tsr_material_is_water(&read->material)) return;
    if (!tsr_member(entry, "color") && !read->maps[TSR_MAP_COLOR])
        memcpy(read->material.color, DEEP_BLUE, sizeof DEEP_BLUE);
    if (!tsr_member(entry, "roughness")) read->material.roughness = 0.12f;
}

bool tsr_read_material(tsr_reader *reader, const cJSON *entry) {
    draft read;
    if (!tsr_read_object(reader->document, entry, &tsr_material_section, &read)) return false;
    imply_defaults(entry, &read);
    imply_water_defaults(entry, &read);
    reader->scene->has_mirrors |= tsr_stated(entry, "mirror") || tsr_stated(entry, "water");
    if (!tsr_read_keyframes(reader, entry, &KEYFRAMED, &read, &read.material.tracks)) return false;
    if (read.material.type == TSR_MATERIAL_MATCAP && !read.maps[TSR_MAP_MATCAP])
        return tsr_fail_at(reader->document, entry, "expected \"matcap\" in it");
    for (tsr_map_slot slot = 0; slot < TSR_MAP_COUNT; slot++)
        if (!read_map(reader, read.maps[slot], slot, &read.material.maps[slot])) return false;
    if (!tsr_read_layers(reader, read.layers, read.layer_weights, &read.material)) return false;
    read.material.name = tsr_arena_text(&reader->scene->arena, entry->string);
    tsr_name *name = tsr_names_enter(&reader->materials, entry->string);
    if (!read.material.name || !name) return tsr_fail_memory(reader->err);
    name->item = tsr_keep_material(reader, &read.material);
    return name->item;
}

tsr_material *tsr_keep_material(tsr_reader *reader, const tsr_material *read) {
    tsr_scene *scene = reader->scene;
    tsr_material *material = tsr_arena_alloc(&scene->arena, 1, sizeof *material);
    if (!material || (tsr_material_changes(read) && !TSR_LIST_PUSH(&scene->tracked_materials, material))) {
        tsr_fail_memory(reader->err);
        return NULL;
    }
    *material = *read;
    if (tsr_material_changes(material)) material->posed_index = scene->tracked_materials.count - 1;
    tsr_material_derive(material, 0);
    scene->output.has_added_light |= material->adds_light;
    return material;
}
