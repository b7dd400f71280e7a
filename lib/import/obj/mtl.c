#include "import/obj/mtl.h"

#include "base/maths.h"
#include "import/encoding.h"
#include "import/metal_roughness.h"
#include "import/text.h"

/* Low enough that products of these stay finite. */
static const double LARGEST_VALUE = 1e15;

enum { BRIGHTEST_FACTOR = 10 };

/* Those up to SHEEN are colours. */
typedef enum value_key {
    DIFFUSE,
    SPECULAR,
    EMISSIVE,
    FILTER,
    SHEEN,
    SHININESS,
    DISSOLVE,
    TRANSPARENCY,
    MODEL,
    ROUGHNESS,
    METALLIC,
    CLEARCOAT,
    CLEARCOAT_ROUGHNESS,
    VALUE_KEYS
} value_key;

static const char *const VALUE_NAMES[VALUE_KEYS] = {"kd", "ks",    "ke", "tf", "ps", "ns", "d",
                                                    "tr", "illum", "pr", "pm", "pc", "pcr"};

/* Of two that share a slot, the earlier row wins. */
static const struct {
    const char *keyword;
    tsr_map_slot slot;
} MAPS[] = {
    {"map_kd", TSR_MAP_COLOR},    {"map_ks", TSR_MAP_SPECULAR},     {"map_ke", TSR_MAP_EMISSIVE},
    {"map_d", TSR_MAP_OPACITY},   {"map_opacity", TSR_MAP_OPACITY}, {"map_pr", TSR_MAP_METAL_ROUGHNESS},
    {"norm", TSR_MAP_NORMAL},     {"map_norm", TSR_MAP_NORMAL},     {"map_normal", TSR_MAP_NORMAL},
    {"map_kn", TSR_MAP_NORMAL},   {"map_bump", TSR_MAP_NORMAL},     {"bump", TSR_MAP_NORMAL},
    {"map_disp", TSR_MAP_NORMAL}, {"disp", TSR_MAP_NORMAL},
};

/* Options of a map that change nothing here, and take one word. */
static const char *const IDLE_OPTIONS[] = {"-blendu",     "-blendv",  "-boost",  "-cc",
                                           "-colorspace", "-imfchan", "-texres", "-type"};

typedef struct map_line {
    tsr_bytes text;     /* after the keyword */
    size_t number, row; /* number 0 for none */
} map_line;

typedef struct draft {
    bool has[VALUE_KEYS];
    float values[VALUE_KEYS][3];
    map_line maps[TSR_MAP_COUNT];
    map_line metal_map; /* shares its slot with the roughness map */
} draft;

/* Takes up to `most` numbers and returns their count. */
static int take_floats(tsr_bytes *line, int most, float *values) {
    int count = 0;
    for (double number; count < most; count++) {
        tsr_bytes rest = *line;
        if (!tsr_text_take_number(&rest, &number) || !(fabs(number) <= LARGEST_VALUE)) break;
        values[count] = (float)number;
        *line = rest;
    }
    return count;
}

static bool read_value(draft *d, value_key key, tsr_bytes line, tsr_error *err) {
    const uint8_t *comment = memchr(line.data, '#', line.size);
    if (comment) line.size = (size_t)(comment - line.data);
    tsr_bytes rest = line;
    const tsr_bytes first = tsr_text_take_word(&rest);
    if (!first.size) return true;
    if (tsr_word_is(first, "-halo")) line = rest;
    if (tsr_word_is(first, "spectral") || tsr_word_is(first, "xyz"))
        return tsr_fail(err, TSR_ERR_UNSUPPORTED,
                        "\"%.*s\" colours cannot be read; expected red, green and blue",
                        TSR_QUOTED_WORD(first));
    float *values = d->values[key];
    const int wanted = key <= SHEEN ? 3 : 1, count = take_floats(&line, wanted, values);
    if (count < wanted && (count != 1 || tsr_text_skip_spaces(line).size))
        return tsr_text_fail_number(line, err);
    if (count == 1) values[1] = values[2] = values[0];
    d->has[key] = true;
    return true;
}

static bool read_lines(const mtl_definition *definition, draft *d, tsr_error *err) {
    tsr_bytes text = definition->text;
    for (size_t number = definition->line + 1; text.size; number++) {
        tsr_bytes line = tsr_text_without_byte_order_mark(tsr_text_take_line(&text));
        const tsr_bytes keyword = tsr_text_take_word(&line);
        if (tsr_word_is(keyword, "newmtl")) break;
        if (keyword.size && keyword.data[0] != '#' && !tsr_text_check_spaces(keyword, err))
            return tsr_fail_in(err, "%s:%zu", definition->path, number);
        if (tsr_word_is(keyword, "map_pm") && tsr_text_as_name(line).size)
            d->metal_map = (map_line){line, number};
        /* Tf seldom counts, so it may be spectral or worse. */
        for (value_key key = 0; key < VALUE_KEYS; key++)
            if (tsr_word_is(keyword, VALUE_NAMES[key]) && !read_value(d, key, line, err) && key != FILTER)
                return tsr_fail_in(err, "%s:%zu", definition->path, number);
        for (size_t row = 0; row < TSR_COUNT_OF(MAPS); row++) {
            map_line *map = &d->maps[MAPS[row].slot];
            if (tsr_word_is(keyword, MAPS[row].keyword) && (!map->number || row <= map->row) &&
                tsr_text_as_name(line).size)
                *map = (map_line){line, number, row};
        }
    }
    return true;
}

typedef struct map_options {
    float scale[3], offset[3], bump;
    tsr_wrap wrap;
} map_options;

static bool take_option(tsr_bytes *line, map_options *options) {
    tsr_bytes rest = *line;
    const tsr_bytes option = tsr_text_take_word(&rest);
    float unused[3], *numbers = tsr_word_is(option, "-s")                                 ? options->scale
                                : tsr_word_is(option, "-o")                               ? options->offset
                                : tsr_word_is(option, "-bm")                              ? &options->bump
                                : tsr_word_is(option, "-t") || tsr_word_is(option, "-mm") ? unused
                                                                                          : NULL;
    const bool is_clamp = tsr_word_is(option, "-clamp");
    bool takes_word = is_clamp;
    for (size_t i = 0; i < TSR_COUNT_OF(IDLE_OPTIONS); i++)
        takes_word |= tsr_word_is(option, IDLE_OPTIONS[i]);
    if (numbers) take_floats(&rest, numbers == &options->bump ? 1 : 3, numbers);
    if (takes_word && tsr_word_is(tsr_text_take_word(&rest), "on") && is_clamp)
        options->wrap = TSR_WRAP_CLAMP;
    if (numbers || takes_word) *line = rest;
    return numbers || takes_word;
}

/* Options may stand before the file's name or after it. */
static tsr_bytes read_map_line(tsr_bytes line, map_options *options) {
    while (take_option(&line, options)) {
    }
    tsr_bytes name = {line.data, 0};
    do {
        tsr_text_take_word(&line);
        name.size = (size_t)(line.data - name.data);
    } while (line.size && !take_option(&line, options));
    while (take_option(&line, options)) {
    }
    return tsr_text_as_name(name);
}

static bool read_map(const tsr_source *source, const char *path, const map_line *line, tsr_map_slot slot,
                     tsr_texture_set *textures, tsr_material *material, tsr_error *err) {
    if (!line->number) return true;
    map_options options = {.scale = {1, 1, 1}, .bump = 1};
    const tsr_bytes name = read_map_line(line->text, &options);
    if (!name.size || tsr_word_is(name, ".")) return true; /* Blender's name for an image with no file */
    const tsr_texture_request request = {.name = tsr_text_keep(source->scratch, name),
                                         .named_in = path,
                                         .slot = slot,
                                         .wrap = {options.wrap, options.wrap}};
    const char *place = tsr_arena_format(source->scratch, "%s:%zu", path, line->number);
    if (!request.name || !place) return tsr_fail_memory(err);
    if (options.scale[0] == 0 && options.scale[1] == 0)
        options.scale[0] = options.scale[1] = 1; /* never set */
    tsr_map_set_upward_transform(&material->maps[slot], options.scale, options.offset);
    if (slot == TSR_MAP_NORMAL) material->normal_scale = options.bump;
    return tsr_texture_set_get(textures, source, &request, place, &material->maps[slot].texture, err);
}

/* Reads map_Pm, and joins it with what map_Pr gave. */
static bool read_metal_map(const tsr_source *source, const char *path, const draft *d,
                           tsr_texture_set *textures, tsr_material *material, tsr_error *err) {
    tsr_map *map = &material->maps[TSR_MAP_METAL_ROUGHNESS];
    const tsr_map roughness = *map;
    map->texture = NULL;
    if (!read_map(source, path, &d->metal_map, TSR_MAP_METAL_ROUGHNESS, textures, material, err))
        return false;
    const tsr_texture *metal = map->texture;
    if (roughness.texture) *map = roughness;
    return tsr_material_join_metal_roughness(material, roughness.texture, metal, &source->model->arena, err);
}

static float opacity_of(const draft *d) {
    const float dissolve = d->values[DISSOLVE][0], transparency = d->values[TRANSPARENCY][0];
    /* Some exporters write one number as both, and nobody means a material to be invisible. */
    if (d->has[DISSOLVE] && (dissolve > 0 || !d->has[TRANSPARENCY] || transparency > 0)) return dissolve;
    if (d->has[TRANSPARENCY]) return transparency < 1 ? 1 - transparency : 1;
    /* Maya writes opacity only as Tf, with one of the models for glass. */
    const float *filter = d->values[FILTER], mean = (filter[0] + filter[1] + filter[2]) / 3;
    const float model = d->values[MODEL][0];
    return d->has[FILTER] && mean > 0 && (model == 4 || model == 6 || model == 7 || model == 9) ? mean : 1;
}

/* People and scripts write bytes. No colour that is merely bright has whole numbers this high. */
static void scale_bytes(float color[3]) {
    const float brightest = TSR_MAX(color[0], TSR_MAX(color[1], color[2]));
    bool are_bytes = brightest > BRIGHTEST_FACTOR && brightest <= 255;
    for (int i = 0; i < 3; i++)
        are_bytes &= color[i] == floorf(color[i]);
    for (int i = 0; are_bytes && i < 3; i++)
        color[i] /= 255;
}

static void set_values(const draft *d, tsr_material *material) {
    const bool is_pbr = d->has[ROUGHNESS] || d->has[METALLIC] || d->metal_map.number ||
                        d->maps[TSR_MAP_METAL_ROUGHNESS].number;
    material->type = is_pbr ? TSR_MATERIAL_PBR : TSR_MATERIAL_PHONG;
    if (d->has[DIFFUSE] || !d->maps[TSR_MAP_COLOR].number)
        memcpy(material->color, d->has[DIFFUSE] ? d->values[DIFFUSE] : tsr_material_fallback()->color,
               sizeof material->color);
    memcpy(material->specular, d->values[SPECULAR], sizeof material->specular);
    memcpy(material->emissive, d->values[EMISSIVE], sizeof material->emissive);
    if (d->has[SHININESS]) material->shininess = d->values[SHININESS][0];
    if (d->has[MODEL] && d->values[MODEL][0] < 2) material->shininess = 0; /* the models with no highlight */
    scale_bytes(material->color);
    scale_bytes(material->specular);
    material->opacity = opacity_of(d);
    if (!is_pbr) return;
    if (d->has[ROUGHNESS]) material->roughness = d->values[ROUGHNESS][0];
    material->metallic = d->values[METALLIC][0];
    material->clearcoat = TSR_CLAMP(d->values[CLEARCOAT][0], 0, 1);
    material->clearcoat_roughness = TSR_CLAMP(d->values[CLEARCOAT_ROUGHNESS][0], 0, 1);
    for (int i = 0; i < 3; i++)
        material->sheen[i] = TSR_CLAMP(d->values[SHEEN][i], 0, 1);
    material->sheen_roughness = TSR_CLAMP(material->roughness, 0, 1);
}

bool tsr_mtl_read(const tsr_source *source, const mtl_definition *definition, tsr_texture_set *textures,
                  tsr_material *material, tsr_error *err) {
    draft d = {0};
    if (!read_lines(definition, &d, err)) return false;
    *material = tsr_material_defaults();
    material->name = tsr_arena_text(&source->model->arena, definition->name);
    if (!material->name) return tsr_fail_memory(err);
    set_values(&d, material);
    for (tsr_map_slot slot = 0; slot < TSR_MAP_COUNT; slot++)
        if (!read_map(source, definition->path, &d.maps[slot], slot, textures, material, err)) return false;
    if (!read_metal_map(source, definition->path, &d, textures, material, err)) return false;
    tsr_material_settle(material);
    return true;
}
