#include "base/limit.h"
#include "import/scene/keyframes.h"

typedef struct shadow_draft {
    int size;
} shadow_draft;

static const tsr_key SHADOW_KEYS[] = {
    {"size", TSR_KEY_INTEGER, TSR_FIELD(shadow_draft, size), "Texels along each side of the shadow map.",
     TSR_UP_TO_LIMIT(TSR_MIN_SHADOW_SIDE, TSR_MAX_IMAGE_SIDE)},
};

static void set_shadow_defaults(void *target) {
    ((shadow_draft *)target)->size = 2048;
}

static const tsr_section SHADOW = {TSR_SECTION("shadow", SHADOW_KEYS, shadow_draft), set_shadow_defaults};

typedef struct draft {
    tsr_light light;
    const cJSON *node, *shadow, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

enum {
    SPOT = TSR_BIT(TSR_LIGHT_SPOT),
    PLACED = TSR_BIT(TSR_LIGHT_POINT) | SPOT,
    AIMED = TSR_BIT(TSR_LIGHT_DIRECTIONAL) | SPOT,
};

static const tsr_key KEYS[] = {
    {"type", TSR_KEY_CHOICE, AT(light.type),
     "Ambient light comes from everywhere, and directional light from far away.",
     TSR_CHOICES([TSR_LIGHT_AMBIENT] = "ambient", [TSR_LIGHT_DIRECTIONAL] = "directional",
                 [TSR_LIGHT_POINT] = "point", [TSR_LIGHT_SPOT] = "spot")},
    {"color", TSR_KEY_COLOR, AT(light.color), "The light's colour.", TSR_NOT_NEGATIVE},
    {"intensity", TSR_KEY_NUMBER, AT(light.intensity),
     "At 1, a matte white surface that faces the light is white; for a point or spot light, at a distance of 1.",
     TSR_NOT_NEGATIVE},
    {"node", TSR_KEY_TEXT, AT(node),
     "The light moves with this node, and its vectors are in the node's space."},
    {"position", TSR_KEY_VECTOR, AT(light.position), "Where the light is.", .only_for = PLACED},
    {"direction", TSR_KEY_VECTOR, AT(light.direction), "The way the light travels.", .only_for = AIMED,
     .arc = TSR_CURVE_DIRECTION},
    {"range", TSR_KEY_NUMBER, AT(light.range), "The light fades to nothing at this distance.", TSR_POSITIVE,
     .if_absent = "unlimited", .only_for = PLACED},
    {"inner_angle", TSR_KEY_NUMBER, AT(light.inner_angle), "From the axis to where the light starts to fade.",
     .range = {0, 90}, .only_for = SPOT},
    {"outer_angle", TSR_KEY_NUMBER, AT(light.outer_angle), "From the axis to where the light ends.",
     .range = {0, 90, .excludes_min = true}, .only_for = SPOT},
    {"shadow", TSR_KEY_OBJECT_OR_FLAG, AT(shadow), "Casts shadows. Not supported yet for point lights.",
     .section = &SHADOW, .if_absent = "`false`", .only_for = AIMED},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->light = tsr_light_defaults();
}

const tsr_section tsr_light_section = {TSR_SECTION("light", KEYS, draft), set_defaults,
                                       .ignores_other_types = true};

static bool read_shadow(const tsr_document *document, const cJSON *entry, const cJSON *value,
                        tsr_light *light) {
    if (!value || cJSON_IsFalse(value)) return true;
    shadow_draft shadow;
    if (!tsr_read_object(document, cJSON_IsTrue(value) ? NULL : value, &SHADOW, &shadow)) return false;
    if (light->type == TSR_LIGHT_POINT)
        return tsr_refuse_at(document, tsr_document_culprit(document, value, tsr_member(entry, "type")),
                             TSR_ERR_UNSUPPORTED,
                             "shadows of point lights are not supported yet; a spot light can cast them");
    if (TSR_BIT(light->type) & AIMED) light->shadow_size = shadow.size;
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
        !tsr_find_node(reader, read.node, &read.light.node) ||
        !read_shadow(document, entry, read.shadow, &read.light) || !check_beam(document, entry, &read.light))
        return false;
    read.light.name = tsr_arena_text(&reader->scene->arena, entry->string);
    return (read.light.name && TSR_LIST_PUSH(&graph->lights, read.light)) || tsr_fail_memory(reader->err);
}
