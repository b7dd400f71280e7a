#include "import/obj/mtl.h"

#include "base/maths.h"
#include "import/text.h"

/* Low enough that products of these stay finite. */
static const double LARGEST_VALUE = 1e15;

typedef enum value_key {
    DIFFUSE,
    SPECULAR,
    EMISSIVE,
    SHININESS,
    DISSOLVE,
    TRANSPARENCY,
    MODEL,
    ROUGHNESS,
    METALLIC,
    VALUE_KEYS
} value_key;

static const char *const VALUE_NAMES[VALUE_KEYS] = {"kd", "ks", "ke", "ns", "d", "tr", "illum", "pr", "pm"};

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
    bool has_metal_map;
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
    const int wanted = key <= EMISSIVE ? 3 : 1, count = take_floats(&line, wanted, values);
    if (count < wanted && (count != 1 || tsr_text_skip_spaces(line).size))
        return tsr_text_fail_number(line, err);
    if (count == 1) values[1] = values[2] = values[0];
    d->has[key] = true;
    return true;
}

static bool read_lines(const mtl_definition *definition, draft *d, tsr_error *err) {
    tsr_bytes text = definition->text;
    for (size_t number = definition->line + 1; text.size; number++) {
        tsr_bytes line = tsr_text_take_line(&text);
        const tsr_bytes keyword = tsr_text_take_word(&line);
        if (tsr_word_is(keyword, "newmtl")) break;
        if (keyword.size && keyword.data[0] != '#' && !tsr_text_check_spaces(keyword, err))
            return tsr_fail_in(err, "%s:%zu", definition->path, number);
        d->has_metal_map |= tsr_word_is(keyword, "map_pm");
        for (value_key key = 0; key < VALUE_KEYS; key++)
            if (tsr_word_is(keyword, VALUE_NAMES[key]) && !read_value(d, key, line, err))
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

static bool read_map(const tsr_source *source, const char *path, const map_line *line,
                     tsr_texture_set *textures, tsr_material *material, tsr_error *err) {
    const tsr_map_slot slot = MAPS[line->row].slot;
    map_options options = {.scale = {1, 1, 1}, .bump = 1};
    const tsr_bytes name = read_map_line(line->text, &options);
    if (!name.size || tsr_word_is(name, ".")) return true; /* Blender's name for an image with no file */
    const tsr_texture_request request = {.name = tsr_text_keep(source->scratch, name),
                                         .named_in = path,
                                         .slot = slot,
                                         .wrap = {options.wrap, options.wrap}};
    const char *place = tsr_arena_format(source->scratch, "%s:%zu", path, line->number);
    if (!request.name || !place) return tsr_fail_memory(err);
    tsr_map_set_upward_transform(&material->maps[slot], options.scale, options.offset);
    if (slot == TSR_MAP_NORMAL) material->normal_scale = options.bump;
    return tsr_texture_set_get(textures, source, &request, place, &material->maps[slot].texture, err);
}

static void set_values(const draft *d, tsr_material *material) {
    const bool has_roughness_map = d->maps[TSR_MAP_METAL_ROUGHNESS].number;
    material->type =
        d->has[ROUGHNESS] || d->has[METALLIC] || has_roughness_map ? TSR_MATERIAL_PBR : TSR_MATERIAL_PHONG;
    if (d->has[DIFFUSE] || !d->maps[TSR_MAP_COLOR].number)
        memcpy(material->color, d->has[DIFFUSE] ? d->values[DIFFUSE] : tsr_material_fallback()->color,
               sizeof material->color);
    memcpy(material->specular, d->values[SPECULAR], sizeof material->specular);
    memcpy(material->emissive, d->values[EMISSIVE], sizeof material->emissive);
    if (d->has[SHININESS]) material->shininess = d->values[SHININESS][0];
    if (d->has[MODEL] && d->values[MODEL][0] < 2) material->shininess = 0; /* the models with no highlight */
    if (d->has[ROUGHNESS] || has_roughness_map)
        material->roughness = has_roughness_map ? 1 : d->values[ROUGHNESS][0];
    material->metallic = d->values[METALLIC][0];
    /* Some exporters write opacity as Tr, and nobody means a material to be invisible. */
    const float transparency = d->values[TRANSPARENCY][0];
    material->opacity = d->has[DISSOLVE] ? d->values[DISSOLVE][0] : transparency < 1 ? 1 - transparency : 1;
}

bool tsr_mtl_read(const tsr_source *source, const mtl_definition *definition, tsr_texture_set *textures,
                  tsr_material *material, tsr_error *err) {
    draft d = {0};
    if (!read_lines(definition, &d, err)) return false;
    *material = tsr_material_defaults();
    material->name = tsr_arena_text(&source->model->arena, definition->name);
    if (!material->name) return tsr_fail_memory(err);
    set_values(&d, material);
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        if (d.maps[slot].number &&
            !read_map(source, definition->path, &d.maps[slot], textures, material, err))
            return false;
    tsr_material_settle(material);
    return (!d.has_metal_map || tsr_source_warn(source, err, "%s: map_Pm is ignored", definition->path)) &&
           (material->opacity > 0 ||
            tsr_source_warn(source, err, "%s:%zu: \"%.100s\" has d 0, so it is invisible", definition->path,
                            definition->line, definition->name));
}
