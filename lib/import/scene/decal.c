#include "base/limit.h"
#include "image/recast.h"
#include "import/scene/keyframes.h"

typedef struct draft {
    tsr_decal decal;
    const cJSON *texture, *node, *receivers, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key NODE_NAME = {.type = TSR_KEY_TEXT};

static const tsr_key KEYS[] = {
    {"texture", TSR_KEY_OBJECT_OR_FILE, AT(texture),
     "sRGB, with alpha. It covers the base colour of the surfaces in the box.",
     .section = &tsr_texture_section, .if_absent = "required"},
    {"color", TSR_KEY_COLOR, AT(decal.color), "Multiplies `texture`.", TSR_NOT_NEGATIVE},
    {"opacity", TSR_KEY_NUMBER, AT(decal.opacity), "Multiplies its alpha.", TSR_FRACTION},
    {"node", TSR_KEY_TEXT, AT(node), "The box moves with this node, and is placed in the node's space."},
    {"translation", TSR_KEY_VECTOR, AT(decal.transform.translation), "The middle of the box."},
    {"rotation", TSR_KEY_VECTOR, AT(decal.transform.angles),
     "As a node's. Unturned, the image falls along -Y; `[90, 0, 0]` suits a wall that faces +Z.",
     .arc = TSR_CURVE_ANGLES},
    {"scale", TSR_KEY_SCALE, AT(decal.transform.scale),
     "The image's width, how deep it reaches, and its height."},
    {"fade_angles", TSR_KEY_SCALE, AT(decal.fade_angles),
     "It fades out on surfaces that are turned from it by the first angle to the second.", .range = {0, 180},
     .if_absent = "`[60, 80]`"},
    {"receivers", TSR_KEY_LIST, AT(receivers), "Only these nodes and their descendants show it.",
     .item = &NODE_NAME, .if_absent = "all"},
    {"visible", TSR_KEY_FLAG, AT(decal.visible), "`false` hides it."},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->decal = tsr_decal_defaults();
}

const tsr_section tsr_decal_section = {TSR_SECTION("decal", KEYS, draft), set_defaults};

static bool check_fade(const tsr_document *document, const cJSON *object, const void *plain) {
    const float *angles = ((const tsr_decal *)plain)->fade_angles;
    return angles[0] <= angles[1] ||
           tsr_fail_at(document, tsr_member_or_object(object, "fade_angles"),
                       "expected the first angle (%g) to be at most the second (%g)", angles[0], angles[1]);
}

static const tsr_keyframed KEYFRAMED = {&tsr_decal_section, sizeof(tsr_decal), check_fade};

static bool read_receivers(tsr_reader *reader, const cJSON *names, tsr_decal *decal) {
    if (!names) return true;
    if (!names->child) return tsr_fail_expected(reader->document, names, "1 name or more");
    int *nodes = tsr_arena_alloc(&reader->scene->arena, (size_t)cJSON_GetArraySize(names), sizeof *nodes);
    if (!nodes) return tsr_fail_memory(reader->err);
    decal->receivers = nodes;
    for (const cJSON *item = names->child, *name; item; item = item->next)
        if (!tsr_read_value(reader->document, item, &NODE_NAME, &name) ||
            !tsr_find_node(reader, name, &nodes[decal->receiver_count++]))
            return false;
    return true;
}

static bool read_decal(tsr_reader *reader, const cJSON *object, tsr_decal *decal) {
    static const tsr_texture KIND = {.is_color = true,
                                     .sampler.wrap = {TSR_WRAP_CLAMP, TSR_WRAP_CLAMP},
                                     .make_image = tsr_make_premultiplied};
    const tsr_document *document = reader->document;
    draft read;
    if (!tsr_read_object(document, object, &tsr_decal_section, &read) ||
        !tsr_read_keyframes(reader, object, &KEYFRAMED, &read, &read.decal.tracks) ||
        !check_fade(document, object, &read.decal))
        return false;
    if (!read.texture) return tsr_fail_at(document, object, "expected \"texture\" in it");
    *decal = read.decal;
    return tsr_find_node(reader, read.node, &decal->node) && read_receivers(reader, read.receivers, decal) &&
           tsr_read_loose_texture(reader, read.texture, &KIND, &decal->texture);
}

bool tsr_read_decals(tsr_reader *reader, const cJSON *list) {
    const int count = cJSON_GetArraySize(list);
    if (!count) return true;
    if (count > TSR_MAX_DECALS)
        return tsr_refuse_at(reader->document, list, TSR_ERR_LIMIT, "the scene has more than %d decals",
                             TSR_MAX_DECALS);
    tsr_scene *scene = reader->scene;
    scene->decals = tsr_arena_alloc(&scene->arena, (size_t)count, sizeof *scene->decals);
    if (!scene->decals) return tsr_fail_memory(reader->err);
    for (const cJSON *object = list->child; object; object = object->next)
        if (!read_decal(reader, object, &scene->decals[scene->decal_count++])) return false;
    return true;
}
