#include "base/limit.h"
#include "image/recast.h"
#include "import/scene/keyframes.h"

typedef struct shadow_draft {
    int size, cascades;
} shadow_draft;

static const tsr_key SHADOW_KEYS[] = {
    {"size", TSR_KEY_INTEGER, TSR_FIELD(shadow_draft, size), "Texels along each side of the shadow map.",
     TSR_UP_TO_LIMIT(TSR_MIN_SHADOW_SIDE, TSR_MAX_IMAGE_SIDE),
     .if_absent = "2048, or 1024 for each of the maps around a point or rectangle light"},
    {"cascades", TSR_KEY_INTEGER, TSR_FIELD(shadow_draft, cascades),
     "How many maps a directional light has, each finer and nearer to the camera than the next.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_CASCADES), .if_absent = "1 with `size`, or else what suits the scene"},
};

static const tsr_section SHADOW = {TSR_SECTION("shadow", SHADOW_KEYS, shadow_draft)};

typedef struct draft {
    tsr_light light;
    const cJSON *node, *shadow, *cookie, *cookie_sequence, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

enum {
    SPOT = TSR_BIT(TSR_LIGHT_SPOT),
    RECTANGLE = TSR_BIT(TSR_LIGHT_RECTANGLE),
    ROUND = TSR_BIT(TSR_LIGHT_POINT) | SPOT,
    PLACED = ROUND | RECTANGLE,
    AIMED = TSR_BIT(TSR_LIGHT_DIRECTIONAL) | SPOT | RECTANGLE,
    PROJECTING = TSR_BIT(TSR_LIGHT_DIRECTIONAL) | ROUND,
};

static const tsr_key IMAGE = {.type = TSR_KEY_OBJECT_OR_FILE, .section = &tsr_texture_section};

static const tsr_key KEYS[] = {
    {"type", TSR_KEY_CHOICE, AT(light.type),
     "Ambient light comes from everywhere, and directional light from far away.",
     TSR_CHOICES([TSR_LIGHT_AMBIENT] = "ambient", [TSR_LIGHT_DIRECTIONAL] = "directional",
                 [TSR_LIGHT_POINT] = "point", [TSR_LIGHT_SPOT] = "spot",
                 [TSR_LIGHT_RECTANGLE] = "rectangle")},
    {"color", TSR_KEY_COLOR, AT(light.color), "The light's colour.", TSR_NOT_NEGATIVE},
    {"intensity", TSR_KEY_NUMBER, AT(light.intensity),
     "At 1, a matte white surface that faces the light is white; for a light with a position, at a distance of 1.",
     TSR_NOT_NEGATIVE},
    {"node", TSR_KEY_TEXT, AT(node),
     "The light moves with this node, and its vectors are in the node's space."},
    {"position", TSR_KEY_VECTOR, AT(light.position), "Where the light is.", .only_for = PLACED},
    {"direction", TSR_KEY_VECTOR, AT(light.direction),
     "The way the light travels. For a point light, the middle of its cookie, which is +X unless given.",
     .only_for = AIMED | PLACED, .arc = TSR_CURVE_DIRECTION},
    {"range", TSR_KEY_NUMBER, AT(light.range), "The light fades to nothing at this distance.", TSR_POSITIVE,
     .if_absent = "unlimited", .only_for = PLACED},
    {"inner_angle", TSR_KEY_NUMBER, AT(light.inner_angle), "From the axis to where the light starts to fade.",
     .range = {0, 90}, .only_for = SPOT},
    {"outer_angle", TSR_KEY_NUMBER, AT(light.outer_angle), "From the axis to where the light ends.",
     .range = {0, 90, .excludes_min = true}, .only_for = SPOT},
    {"angular_size", TSR_KEY_NUMBER, AT(light.angular_size),
     "The angle across the light's disc, for soft shadows and wide highlights. The sun's is 0.53.",
     .range = {0, 90}, .only_for = TSR_BIT(TSR_LIGHT_DIRECTIONAL)},
    {"radius", TSR_KEY_NUMBER, AT(light.radius),
     "Makes the light a sphere, with soft shadows and wide highlights.", TSR_NOT_NEGATIVE, .only_for = ROUND},
    {"size", TSR_KEY_SCALE, AT(light.size),
     "The rectangle's width and height. It shines from one side, along `direction`.", TSR_POSITIVE,
     .only_for = RECTANGLE},
    {"up", TSR_KEY_VECTOR, AT(light.up), "The way that the height of the rectangle or the cookie runs.",
     .only_for = AIMED | PLACED},
    {"shadow", TSR_KEY_OBJECT_OR_FLAG, AT(shadow), "Casts [shadows](shadows.md).", .section = &SHADOW,
     .if_absent = "`false`", .only_for = AIMED | PLACED},
    {"cookie", TSR_KEY_OBJECT_OR_FILE, AT(cookie), "sRGB. The light [projects it](shading.md#cookies).",
     .section = &tsr_texture_section, .only_for = PROJECTING, .excludes = {"cookie_sequence"}},
    {"cookie_sequence", TSR_KEY_LIST, AT(cookie_sequence), "Cookies that are shown in turn, in a loop.",
     .item = &IMAGE, .only_for = PROJECTING},
    {"cookie_fps", TSR_KEY_NUMBER, AT(light.cookie.fps), "How many of them are shown in a second.",
     TSR_NOT_NEGATIVE, .if_absent = "`animation.fps`", .only_for = PROJECTING, .needs = "cookie_sequence"},
    {"cookie_scale", TSR_KEY_SCALE, AT(light.cookie.scale),
     "The image's width and height: in scene units for a directional light, or else as shares of the whole beam.",
     TSR_POSITIVE, .only_for = PROJECTING},
    {"cookie_offset", TSR_KEY_VECTOR, AT(light.cookie.offset),
     "Moves the image right and down, in whole images.", .only_for = PROJECTING},
    {"cookie_scroll", TSR_KEY_VECTOR, AT(light.cookie.scroll), "Is added to `cookie_offset` each second.",
     .only_for = PROJECTING},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->light = tsr_light_defaults();
}

const tsr_section tsr_light_section = {TSR_SECTION("light", KEYS, draft), set_defaults,
                                       .ignores_other_types = true};

static bool read_shadow(const tsr_document *document, const cJSON *value, tsr_light *light) {
    if (!value || cJSON_IsFalse(value)) return true;
    shadow_draft shadow;
    if (!tsr_read_object(document, cJSON_IsTrue(value) ? NULL : value, &SHADOW, &shadow)) return false;
    if (light->type == TSR_LIGHT_AMBIENT) return true;
    const bool has_one_view = light->type == TSR_LIGHT_DIRECTIONAL || light->type == TSR_LIGHT_SPOT;
    light->shadow_size = shadow.size ? shadow.size : has_one_view ? 2048 : 1024;
    if (light->type == TSR_LIGHT_DIRECTIONAL && (shadow.cascades || !shadow.size))
        light->cascades = shadow.cascades;
    return true;
}

static bool read_cookie(tsr_reader *reader, const cJSON *entry, draft *read) {
    tsr_light *light = &read->light;
    const cJSON *list = read->cookie_sequence;
    if (!(read->cookie || list) || !(PROJECTING & TSR_BIT(light->type))) return true;
    const int count = list ? cJSON_GetArraySize(list) : 1;
    if (!count) return tsr_fail_expected(reader->document, list, "1 image or more");
    if (count > TSR_MAX_COOKIE_IMAGES)
        return tsr_refuse_at(reader->document, list, TSR_ERR_LIMIT, "more than %d images",
                             TSR_MAX_COOKIE_IMAGES);
    tsr_texture **images = tsr_arena_alloc(&reader->scene->arena, (size_t)count, sizeof(tsr_texture *));
    if (!images) return tsr_fail_memory(reader->err);
    light->cookie.images = images;
    light->cookie.image_count = (size_t)count;
    if (!tsr_stated(entry, "cookie_fps")) light->cookie.fps = reader->scene->animation.fps;
    const bool is_panorama = light->type == TSR_LIGHT_POINT;
    if (is_panorama && !tsr_stated(entry, "direction")) light->direction = tsr_v3(1, 0, 0);
    const tsr_texture kind = {.is_color = true,
                              .sampler.wrap[1] = is_panorama ? TSR_WRAP_CLAMP : TSR_WRAP_REPEAT,
                              .make_image = tsr_make_premultiplied};
    const cJSON *item = list ? list->child : read->cookie, *value;
    for (int i = 0; i < count; i++, item = item->next)
        if (!tsr_read_value(reader->document, item, &IMAGE, &value) ||
            !tsr_read_loose_texture(reader, value, &kind, &images[i]))
            return false;
    return true;
}

static bool check_beam(const tsr_document *document, const cJSON *entry, const void *plain) {
    const tsr_light *light = plain;
    if (tsr_v3_length(light->direction) == 0)
        return tsr_fail_at(document, tsr_member_or_object(entry, "direction"),
                           "expected a direction, not zero");
    if (light->inner_angle <= light->outer_angle) return true;
    const cJSON *culprit = tsr_document_culprit(document, tsr_member(entry, "inner_angle"),
                                                tsr_member_or_object(entry, "outer_angle"));
    return tsr_fail_at(document, culprit, "expected \"inner_angle\" (%g) to be at most \"outer_angle\" (%g)",
                       light->inner_angle, light->outer_angle);
}

static const tsr_keyframed KEYFRAMED = {&tsr_light_section, sizeof(tsr_light), check_beam};

bool tsr_read_light(tsr_reader *reader, const cJSON *entry) {
    const tsr_document *document = reader->document;
    tsr_graph *graph = &reader->scene->graph;
    if (graph->lights.count == TSR_MAX_LIGHTS)
        return tsr_refuse_at(document, entry, TSR_ERR_LIMIT, "the scene has more than %d lights",
                             TSR_MAX_LIGHTS);
    draft read;
    if (!tsr_read_object(document, entry, &tsr_light_section, &read) ||
        !tsr_read_keyframes(reader, entry, &KEYFRAMED, &read, &read.light.tracks) ||
        !tsr_find_node(reader, read.node, &read.light.node) || !read_cookie(reader, entry, &read) ||
        !read_shadow(document, read.shadow, &read.light) || !check_beam(document, entry, &read.light))
        return false;
    read.light.name = tsr_arena_text(&reader->scene->arena, entry->string);
    return (read.light.name && TSR_LIST_PUSH(&graph->lights, read.light)) || tsr_fail_memory(reader->err);
}
