#include "import/scene/reader.h"
#include "import/shared.h"
#include "scene/missing.h"

enum { FILTER_TRILINEAR, FILTER_BILINEAR, FILTER_NEAREST };

typedef struct draft {
    const cJSON *file;
    int filter;
    tsr_sampler sampler;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"file", TSR_KEY_TEXT, AT(file), "The image.", .if_absent = "required"},
    {"filter", TSR_KEY_CHOICE, AT(filter),
     "Only `\"trilinear\"` uses mipmaps, and so stays smooth in the distance.",
     TSR_CHOICES([FILTER_TRILINEAR] = "trilinear", [FILTER_BILINEAR] = "bilinear",
                 [FILTER_NEAREST] = "nearest")},
    {"wrap", TSR_KEY_CHOICE_PAIR, AT(sampler.wrap), "What lies outside the image. A list gives u, then v.",
     TSR_CHOICES([TSR_WRAP_REPEAT] = "repeat", [TSR_WRAP_CLAMP] = "clamp", [TSR_WRAP_MIRROR] = "mirror",
                 [TSR_WRAP_BORDER] = "border"),
     .if_absent = "`\"repeat\"`, but `\"clamp\"` for light maps, matcaps and decals"},
    {"border", TSR_KEY_BACKDROP, AT(sampler.border), "What lies outside where `wrap` is `\"border\"`.",
     TSR_FRACTION, .needs = "wrap"},
};

const tsr_section tsr_texture_section = {TSR_SECTION("texture", KEYS, draft)};

static bool read_file(tsr_reader *reader, const cJSON *name, const char *path, tsr_texture *texture) {
    tsr_name *file = tsr_names_enter(&reader->files, path);
    texture->name = tsr_arena_text(&reader->scene->arena, path);
    if (!file || !texture->name) return tsr_fail_memory(reader->err);
    const bool is_shared = tsr_shared_texture(reader->loan, path, texture);
    if (file->item) {
        const tsr_texture *first = file->item;
        texture->file = first->file;
        texture->is_missing = first->is_missing;
        return true;
    }
    file->item = texture;
    if (!TSR_LIST_PUSH(&reader->scene->files, texture->name)) return tsr_fail_memory(reader->err);
    if (is_shared || tsr_file_read(path, &reader->scene->arena, &texture->file, reader->err)) return true;
    texture->is_missing = true;
    tsr_fail_within(reader->document, name);
    return tsr_excuse_missing(reader->assets.allows_missing, &reader->scene->warnings, reader->err);
}

static tsr_name *enter_texture(tsr_reader *reader, const char *path, const tsr_texture *texture) {
    char settings[TSR_TEXTURE_SETTINGS_SIZE];
    tsr_texture_settings(texture, settings);
    const char *identity = tsr_arena_format(&reader->scratch, "%s %s", settings, path);
    return identity ? tsr_names_enter(&reader->textures, identity) : NULL;
}

bool tsr_read_texture_like(tsr_reader *reader, const cJSON *value, const tsr_texture *kind,
                           tsr_texture **texture) {
    if (!value) return true;
    draft read;
    if (!tsr_read_object(reader->document, cJSON_IsString(value) ? NULL : value, &tsr_texture_section, &read))
        return false;
    if (cJSON_IsString(value)) read.file = value;
    if (!read.file) return tsr_fail_at(reader->document, value, "expected \"file\" in it");
    for (int axis = 0; axis < 2 && !tsr_member(value, "wrap"); axis++)
        read.sampler.wrap[axis] = kind->sampler.wrap[axis];
    if (read.filter != FILTER_TRILINEAR) read.sampler.mip = TSR_MIP_NONE;
    if (read.filter == FILTER_NEAREST) read.sampler.magnify = read.sampler.minify = TSR_FILTER_NEAREST;

    const char *path = tsr_find_file(reader, read.file);
    if (!path) return false;
    const tsr_texture unread = {
        .is_color = kind->is_color, .sampler = read.sampler, .make_image = kind->make_image};
    tsr_name *known = enter_texture(reader, path, &unread);
    if (known && !known->item) known->item = tsr_arena_alloc(&reader->scene->arena, 1, sizeof **texture);
    if (!known || !known->item) return tsr_fail_memory(reader->err);
    *texture = known->item;
    if (known->uses > 1) return true;
    **texture = unread;
    return read_file(reader, read.file, path, *texture);
}

bool tsr_read_texture(tsr_reader *reader, const cJSON *value, bool is_color, tsr_texture **texture) {
    return tsr_read_texture_like(reader, value, &(tsr_texture){.is_color = is_color}, texture);
}

bool tsr_read_loose_texture(tsr_reader *reader, const cJSON *value, const tsr_texture *kind,
                            tsr_texture **texture) {
    return tsr_read_texture_like(reader, value, kind, texture) &&
           (!value || TSR_LIST_PUSH(&reader->scene->loose_textures, *texture) ||
            tsr_fail_memory(reader->err));
}
