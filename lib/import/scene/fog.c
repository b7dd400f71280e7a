#include "import/scene/keyframes.h"

typedef struct draft {
    tsr_fog fog;
    const cJSON *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"color", TSR_KEY_COLOR, AT(fog.color), "What far things become.", TSR_NOT_NEGATIVE,
     .if_absent = "the sky's at the horizon, or else the background's"},
    {"density", TSR_KEY_NUMBER, AT(fog.density), "Of a surface, `exp(-density * distance)` is left.",
     TSR_NOT_NEGATIVE, .if_absent = "0.25 over the distance from the camera to its target"},
    {"start", TSR_KEY_NUMBER, AT(fog.start), "The air is clear up to this distance from the camera.",
     TSR_NOT_NEGATIVE},
    {"end", TSR_KEY_NUMBER, AT(fog.end), "Makes the fog linear: nothing is left at this distance.",
     TSR_POSITIVE, .if_absent = "none", .excludes = {"density", "falloff"}},
    {"falloff", TSR_KEY_NUMBER, AT(fog.falloff),
     "Makes it height fog: at `y`, the density is multiplied by `exp((height - y) / falloff)`.", TSR_POSITIVE,
     .if_absent = "none"},
    {"height", TSR_KEY_NUMBER, AT(fog.height), "Where the density is as stated.", .needs = "falloff"},
    {"even_density", TSR_KEY_NUMBER, AT(fog.even_density), "Added to that at every height.", TSR_NOT_NEGATIVE,
     .needs = "falloff"},
    {"horizon", TSR_KEY_NUMBER, AT(fog.horizon),
     "Haze hides half of the sky this many degrees above the horizon, and all of it below.",
     .range = {0, 89}},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->fog = (tsr_fog){.is_on = true,
                                       .color = {NAN, NAN, NAN},
                                       .density = NAN,
                                       .end = NAN,
                                       .falloff = INFINITY,
                                       .horizon = 2};
}

const tsr_section tsr_fog_section = {TSR_SECTION("fog", KEYS, draft), set_defaults};

static bool check_ends(const tsr_document *document, const cJSON *object, const void *plain) {
    const tsr_fog *fog = plain;
    return !(fog->end <= fog->start) ||
           tsr_fail_at(document, object, "\"end\" is %g; expected more than \"start\", which is %g", fog->end,
                       fog->start);
}

static const tsr_keyframed KEYFRAMED = {&tsr_fog_section, sizeof(tsr_fog), check_ends};

bool tsr_read_fog(tsr_reader *reader, const cJSON *value) {
    if (!value || cJSON_IsFalse(value)) return true;
    const cJSON *object = cJSON_IsTrue(value) ? NULL : value;
    draft read;
    if (!tsr_read_object(reader->document, object, &tsr_fog_section, &read) ||
        !tsr_read_keyframes(reader, object, &KEYFRAMED, &read, &read.fog.tracks))
        return false;
    reader->scene->fog = read.fog;
    return check_ends(reader->document, value, &read.fog);
}
