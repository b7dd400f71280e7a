#include "import/scene/keyframes.h"

typedef struct keyframe {
    double time, frame;
    tsr_interpolation interpolation;
    const cJSON *json;
} keyframe;

static const tsr_key KEYS[] = {
    {"time", TSR_KEY_NUMBER, TSR_FIELD(keyframe, time), "In seconds.", .if_absent = "`frame / fps`",
     .excludes = {"frame"}},
    {"frame", TSR_KEY_NUMBER, TSR_FIELD(keyframe, frame), "The time, in frames.", .if_absent = "none"},
    {"interpolation", TSR_KEY_CHOICE, TSR_FIELD(keyframe, interpolation),
     "How the values go on from this keyframe to their next.",
     TSR_CHOICES([TSR_STEP] = "step", [TSR_LINEAR] = "linear", [TSR_EASE] = "ease", [TSR_EASE_IN] = "ease_in",
                 [TSR_EASE_OUT] = "ease_out", [TSR_CUBIC] = "cubic"),
     .if_absent = "that of the keyframe before, or else `\"linear\"`"},
};

const tsr_section tsr_keyframe_section = {TSR_SECTION("keyframe", KEYS, keyframe)};

typedef struct keyframe_reader {
    tsr_reader *reader;
    const cJSON *object;
    const tsr_keyframed *kind;
    void *draft;
    keyframe *keyframes;
    size_t count;
} keyframe_reader;

static tsr_storage storage_of(const tsr_key *key) {
    if (key->type == TSR_KEY_FLAG) return TSR_AS_FLAG;
    if (key->type == TSR_KEY_INTEGER) return TSR_AS_INTEGER;
    return key->field.is_float ? TSR_AS_FLOATS : TSR_AS_DOUBLES;
}

static size_t width_of(const tsr_key *key) {
    return key->type == TSR_KEY_FLAG || key->type == TSR_KEY_INTEGER ? 1 : tsr_field_length(&key->field);
}

bool tsr_suits_keyframes(const tsr_key *key) {
    const unsigned numeric = TSR_BIT(TSR_KEY_FLAG) | TSR_BIT(TSR_KEY_INTEGER) | TSR_BIT(TSR_KEY_NUMBER) |
                             TSR_BIT(TSR_KEY_VECTOR) | TSR_BIT(TSR_KEY_SCALE) | TSR_BIT(TSR_KEY_COLOR);
    return (numeric & TSR_BIT(key->type)) && width_of(key) <= TSR_WIDEST_FLOAT_FIELD;
}

static bool can_change(const tsr_keyframed *kind, const tsr_key *key) {
    return tsr_suits_keyframes(key) && key->field.offset < kind->size;
}

static bool fail_key(const keyframe_reader *r, const cJSON *member, bool is_known) {
    const tsr_section *section = r->kind->section;
    tsr_guess guess = {.wrong = member->string};
    for (size_t i = 0; !is_known && i < TSR_COUNT_OF(KEYS); i++)
        tsr_guess_consider(&guess, KEYS[i].name);
    for (size_t i = 0; i < section->key_count; i++)
        if (can_change(r->kind, &section->keys[i])) tsr_guess_consider(&guess, section->keys[i].name);
    return tsr_fail_at(r->reader->document, member, "%s; %s",
                       is_known ? "this cannot change with time" : "unknown key", tsr_guess_advice(&guess));
}

/* Reads the keyframe's own keys, and makes sure that the rest are its owner's. */
static bool read_keyframe(const keyframe_reader *r, keyframe *read) {
    const tsr_document *document = r->reader->document;
    const cJSON *json = read->json;
    if (!cJSON_IsObject(json)) return tsr_fail_expected(document, json, "an object");
    for (const cJSON *member = json->child; member; member = member->next) {
        const tsr_key *own = tsr_find_key(&tsr_keyframe_section, member->string);
        const tsr_key *owners = tsr_find_key(r->kind->section, member->string);
        if (!own && !(owners && can_change(r->kind, owners))) return fail_key(r, member, owners);
        if (tsr_member(json, member->string) != member) return tsr_fail_at(document, member, "repeated key");
        if (own && !(tsr_read_value(document, member, own, read) &&
                     tsr_check_key(document, json, member, own, &tsr_keyframe_section, read)))
            return false;
    }
    if (tsr_member(json, "frame"))
        read->time = read->frame / r->reader->scene->animation.fps;
    else if (!tsr_member(json, "time"))
        return tsr_fail_at(document, json, "expected \"time\" or \"frame\" in it");
    return fabs(read->time) <= TSR_LARGEST_NUMBER ||
           tsr_refuse_at(document, json, TSR_ERR_LIMIT, "its time is too large");
}

static void copy_field(const tsr_key *key, const void *draft, double *out) {
    const void *field = (const char *)draft + key->field.offset;
    for (size_t i = 0; i < width_of(key); i++) {
        switch (storage_of(key)) {
        case TSR_AS_DOUBLES: out[i] = ((const double *)field)[i]; break;
        case TSR_AS_FLOATS: out[i] = ((const float *)field)[i]; break;
        case TSR_AS_INTEGER: out[i] = *(const int *)field; break;
        case TSR_AS_FLAG: out[i] = *(const bool *)field; break;
        }
    }
}

/* Brings a rotation or a direction to length 1, and a rotation to the side of the one before it. */
static bool prepare_for_arcs(const tsr_document *document, const cJSON *member, const tsr_curve *curve,
                             double *value) {
    const bool is_rotation = curve->kind == TSR_CURVE_QUATERNION;
    if (!is_rotation && curve->kind != TSR_CURVE_DIRECTION) return true;
    if (!tsr_normalize(value, curve->width))
        return tsr_fail_at(document, member, "expected a %s, not zero",
                           is_rotation ? "rotation" : "direction");
    double cosine = 0;
    for (size_t i = 0; curve->key_count && i < curve->width; i++)
        cosine += value[i] * (value - curve->width)[i];
    for (size_t i = 0; is_rotation && cosine < 0 && i < curve->width; i++)
        value[i] = -value[i];
    return is_rotation || cosine > -1 + 1e-12 || curve->interpolations[curve->key_count - 1] == TSR_STEP ||
           tsr_fail_at(
               document, member,
               "it is opposite to the one before; expected a keyframe between them, to say which way it turns");
}

static bool add_key(const keyframe_reader *r, const tsr_key *key, const keyframe *from, const cJSON *member,
                    tsr_curve *curve) {
    const tsr_document *document = r->reader->document;
    const size_t index = curve->key_count;
    if (!tsr_read_value(document, member, key, r->draft) ||
        (!index && !tsr_check_key(document, r->object, member, key, r->kind->section, r->draft)))
        return false;
    if (index && from->time < curve->times[index - 1])
        return tsr_fail_at(
            document, member,
            "this is at %g s, and the one before it at %g s; expected them in the order of time", from->time,
            curve->times[index - 1]);
    double *value = curve->values + index * curve->width;
    copy_field(key, r->draft, value);
    if (!prepare_for_arcs(document, member, curve, value)) return false;
    curve->times[index] = from->time;
    curve->interpolations[index] = key->type == TSR_KEY_FLAG ? TSR_STEP : from->interpolation;
    curve->key_count++;
    return true;
}

static bool add_track(const keyframe_reader *r, const tsr_key *key, const tsr_track **tracks) {
    size_t count = 0;
    bool is_cubic = false;
    for (const keyframe *at = r->keyframes; at < r->keyframes + r->count; at++) {
        count += tsr_member(at->json, key->name) != NULL;
        is_cubic |= at->interpolation == TSR_CUBIC;
    }
    if (!count) return true;
    tsr_arena *arena = &r->reader->scene->arena;
    const size_t width = width_of(key);
    tsr_track *track = tsr_arena_alloc(arena, 1, sizeof *track);
    tsr_curve *curve = tsr_arena_alloc(arena, 1, sizeof *curve);
    double *numbers = tsr_arena_alloc(arena, count, (1 + width * (is_cubic ? 3 : 1)) * sizeof *numbers);
    tsr_interpolation *interpolations = tsr_arena_alloc(arena, count, sizeof *interpolations);
    if (!track || !curve || !numbers || !interpolations) return tsr_fail_memory(r->reader->err);
    *curve = (tsr_curve){key->arc,
                         0,
                         width,
                         numbers,
                         numbers + count,
                         is_cubic ? numbers + count * (1 + width) : NULL,
                         .interpolations = interpolations};
    for (const keyframe *at = r->keyframes; at < r->keyframes + r->count; at++) {
        const cJSON *member = tsr_member(at->json, key->name);
        if (member && !add_key(r, key, at, member, curve)) return false;
    }
    if (is_cubic) tsr_curve_find_slopes(curve);
    *track = (tsr_track){curve, key->field.offset, storage_of(key), .next = *tracks};
    *tracks = track;
    return true;
}

static bool read_tracks(keyframe_reader *r, const cJSON *list, const tsr_track **tracks) {
    tsr_interpolation interpolation = TSR_LINEAR;
    for (const cJSON *json = list->child; json; json = json->next) {
        keyframe *read = &r->keyframes[r->count++];
        *read = (keyframe){.interpolation = interpolation, .json = json};
        if (!read_keyframe(r, read)) return false;
        interpolation = read->interpolation;
    }
    const tsr_section *section = r->kind->section;
    for (const tsr_key *key = section->keys; key < section->keys + section->key_count; key++)
        if (can_change(r->kind, key) && !add_track(r, key, tracks)) return false;
    for (const keyframe *at = r->keyframes; at < r->keyframes + r->count; at++) {
        tsr_animation_reaches(r->reader, at->time);
        if (!r->kind->check) continue;
        tsr_tracks_apply(*tracks, at->time, r->draft);
        if (!r->kind->check(r->reader->document, at->json, r->draft)) return false;
    }
    tsr_tracks_apply(*tracks, tsr_animation_seconds(&r->reader->scene->animation, 0), r->draft);
    return true;
}

bool tsr_read_keyframes(tsr_reader *reader, const cJSON *object, const tsr_keyframed *kind, void *draft,
                        const tsr_track **tracks) {
    const cJSON *list = tsr_member(object, "keyframes");
    if (!list) return true;
    keyframe_reader r = {reader, object, kind, draft,
                         tsr_alloc((size_t)cJSON_GetArraySize(list), sizeof(keyframe))};
    const bool ok = r.keyframes ? read_tracks(&r, list, tracks) : tsr_fail_memory(reader->err);
    tsr_free(r.keyframes);
    return ok;
}
