/* Values come from the tables of keys, so a new key is tried without a change here. */
#include "fuzz/dice.h"
#include "fuzz/mutate.h"
#include "import/scene/keyframes.h"

typedef struct inventor {
    uint64_t *seed;
    const cJSON *scene;
    cJSON *object; /* the one to change, of the `seen` so far */
    const tsr_section *section;
    size_t seen;
} inventor;

static void pick_object(inventor *self, cJSON *object, const tsr_section *section) {
    if (!cJSON_IsObject(object)) return;
    /* An object with more keys to set gets more of the changes. */
    const size_t weight = 2 + section->key_count / 8;
    self->seen += weight;
    if (roll(self->seed, self->seen) < weight) self->object = object, self->section = section;
    for (cJSON *value = object->child; value; value = value->next) {
        const tsr_key *key = tsr_find_key(section, value->string);
        if (!key || !key->section || key->section == &tsr_keyframe_section) continue;
        if (key->type != TSR_KEY_LIST && key->type != TSR_KEY_OBJECTS_BY_NAME)
            pick_object(self, value, key->section);
        else
            for (cJSON *item = value->child; item; item = item->next)
                pick_object(self, item, key->section);
    }
}

static double invent_number(uint64_t *seed, tsr_range range, bool is_whole) {
    if (range.min == 0 && range.max == 0) range = (tsr_range){-INFINITY, INFINITY};
    double number = one_in(seed, 2) ? extreme_number(seed) : random_between(seed, range.min < 0 ? -3 : 0, 3);
    if (is_whole) number = fmin(floor(number), INT32_MAX);
    const double low = range.excludes_min ? nextafter(range.min, INFINITY) : range.min;
    const double high = range.excludes_max ? nextafter(range.max, -INFINITY) : range.max;
    if (number < low && low >= 0) number = -number;
    return fmin(fmax(number, fmax(low, -TSR_LARGEST_NUMBER)), fmin(high, TSR_LARGEST_NUMBER));
}

static cJSON *invent_numbers(uint64_t *seed, tsr_range range, size_t count) {
    cJSON *list = cJSON_CreateArray();
    const bool is_sparse = one_in(seed, 3);
    while (count--)
        cJSON_AddItemToArray(
            list, cJSON_CreateNumber(is_sparse && !one_in(seed, 3) ? 0 : invent_number(seed, range, false)));
    return list;
}

static const char *any_name_in(const inventor *self, const char *key) {
    const cJSON *all = cJSON_GetObjectItem(self->scene, key);
    const cJSON *item = cJSON_GetArrayItem(all, (int)roll(self->seed, (size_t)cJSON_GetArraySize(all)));
    const char *name =
        item && cJSON_IsObject(all) ? item->string : cJSON_GetStringValue(cJSON_GetObjectItem(item, "name"));
    return name ? name : "a";
}

/* Files are the assets of samples.py. */
static const char *invent_text(const inventor *self, const tsr_section *section, const char *key) {
    static const char *const NAMERS[][2] = {{"mesh", "meshes"},
                                            {"material", "materials"},
                                            {"camera", "cameras"},
                                            {"node", "nodes"},
                                            {"receivers", "nodes"}};
    static const char *const MODELS[] = {"model.obj", "rig.glb", "rig.glb", "cloud.ply"};
    static const char *const IMAGES[] = {"image.png", "image.png", "dot.png", "deep.png"};
    static const char *const WORDS[] = {"a", "b", "", "{name}\n{frame} {time}", "\t\xc3\xa9{{ \n\n"};
    for (size_t i = 0; i < TSR_COUNT_OF(NAMERS); i++)
        if (!strcmp(key, NAMERS[i][0])) return any_name_in(self, NAMERS[i][1]);
    if (!strcmp(key, "lut")) return "look.cube";
    if (!strcmp(key, "name") || !strcmp(key, "text")) return PICK(self->seed, WORDS);
    if (section == &tsr_mesh_section) return PICK(self->seed, MODELS);
    return strstr("sky environment", section->noun) && one_in(self->seed, 2) ? "sky.hdr"
                                                                             : PICK(self->seed, IMAGES);
}

static cJSON *invent_value(const inventor *self, const tsr_section *section, const tsr_key *key,
                           const char *name);

static void set_key(const inventor *self, cJSON *object, const tsr_section *section, const tsr_key *key) {
    cJSON *value = invent_value(self, section, key, key->name);
    cJSON *old = cJSON_GetObjectItemCaseSensitive(object, key->name);
    if (key->type == TSR_KEY_OBJECTS_BY_NAME || (key->section && key->type == TSR_KEY_LIST))
        while (old && old->type == value->type && old->child && key->section != &tsr_keyframe_section)
            cJSON_AddItemToArray(value, cJSON_DetachItemViaPointer(old, old->child));
    cJSON_DeleteItemFromObjectCaseSensitive(object, key->name);
    cJSON_AddItemToObject(object, key->name, value);
    for (size_t i = 0; i < TSR_COUNT_OF(key->excludes) && key->excludes[i]; i++)
        cJSON_DeleteItemFromObjectCaseSensitive(object, key->excludes[i]);
    const tsr_key *needed = key->needs ? tsr_find_key(section, key->needs) : NULL;
    if (needed && !cJSON_GetObjectItem(object, key->needs)) set_key(self, object, section, needed);
}

static const tsr_key *any_key(const inventor *self, const tsr_section *section) {
    return &section->keys[roll(self->seed, section->key_count)];
}

static cJSON *invent_object(const inventor *self, const tsr_section *section) {
    cJSON *object = cJSON_CreateObject();
    for (const tsr_key *key = section->keys; key < section->keys + section->key_count; key++)
        if (key->if_absent && !strcmp(key->if_absent, "required")) set_key(self, object, section, key);
    if (one_in(self->seed, 2)) set_key(self, object, section, section->keys);
    if (one_in(self->seed, 2)) set_key(self, object, section, any_key(self, section));
    return object;
}

static cJSON *invent_keyframes(const inventor *self, const tsr_section *owner) {
    const tsr_key *key = any_key(self, owner);
    for (int i = 0; i < 8 && (key->type > TSR_KEY_COLOR || key->type == TSR_KEY_INTEGER); i++)
        key = any_key(self, owner);
    cJSON *list = cJSON_CreateArray();
    double time = one_in(self->seed, 4) ? -fabs(extreme_number(self->seed)) : 0;
    for (size_t count = 1 + roll(self->seed, 4); count && !key->section; count--) {
        cJSON *keyframe = cJSON_CreateObject();
        cJSON_AddNumberToObject(keyframe, "time", time);
        time += one_in(self->seed, 4) ? fabs(extreme_number(self->seed)) : 0.1;
        set_key(self, keyframe, &tsr_keyframe_section, tsr_find_key(&tsr_keyframe_section, "interpolation"));
        cJSON_AddItemToObject(keyframe, key->name, invent_value(self, owner, key, key->name));
        cJSON_AddItemToArray(list, keyframe);
    }
    return list;
}

static cJSON *invent_list(const inventor *self, const tsr_section *section, const tsr_key *key,
                          const char *name) {
    if (key->section == &tsr_keyframe_section) return invent_keyframes(self, section);
    cJSON *list = cJSON_CreateArray();
    for (size_t count = key->item ? roll(self->seed, 7) : 1; count; count--)
        cJSON_AddItemToArray(list, key->item ? invent_value(self, section, key->item, name)
                                             : invent_object(self, key->section));
    return list;
}

static cJSON *invent_value(const inventor *self, const tsr_section *section, const tsr_key *key,
                           const char *name) {
    uint64_t *seed = self->seed;
    size_t choices = 0;
    while (key->choices && key->choices[choices])
        choices++;
    switch (key->type) {
    case TSR_KEY_FLAG: return cJSON_CreateBool(!one_in(seed, 3));
    case TSR_KEY_INTEGER: return cJSON_CreateNumber(invent_number(seed, key->range, true));
    case TSR_KEY_POWER_OF_TWO: return cJSON_CreateNumber(1 << roll(seed, 5));
    case TSR_KEY_NUMBER: return cJSON_CreateNumber(invent_number(seed, key->range, false));
    case TSR_KEY_SCALE:
        if (one_in(seed, 2)) return cJSON_CreateNumber(invent_number(seed, key->range, false));
        return invent_numbers(seed, key->range, tsr_field_length(&key->field));
    case TSR_KEY_VECTOR: return invent_numbers(seed, key->range, tsr_field_length(&key->field));
    case TSR_KEY_COLOR: return invent_numbers(seed, (tsr_range){0, INFINITY}, 3);
    case TSR_KEY_BACKDROP:
        return one_in(seed, 2) ? cJSON_CreateString("transparent")
                               : invent_numbers(seed, (tsr_range){0, 1}, 3);
    case TSR_KEY_CHOICE:
    case TSR_KEY_CHOICE_PAIR: return cJSON_CreateString(choices ? key->choices[roll(seed, choices)] : "");
    case TSR_KEY_TEXT: return cJSON_CreateString(invent_text(self, section, name));
    case TSR_KEY_NAME_OR_INDEX: return cJSON_CreateNumber((double)roll(seed, 2));
    case TSR_KEY_LIST: return invent_list(self, section, key, name);
    case TSR_KEY_OBJECTS_BY_NAME: {
        cJSON *named = cJSON_CreateObject();
        cJSON_AddItemToObject(named, (char[]){(char)('a' + roll(seed, 26)), 0},
                              invent_object(self, key->section));
        return named;
    }
    default: return invent_object(self, key->section);
    }
}

void mutate_scene(cJSON *scene, uint64_t *seed) {
    inventor self = {seed, scene};
    pick_object(&self, scene, &tsr_scene_section);
    if (!self.object) return;
    /* A key that is there already is one that suits the others. */
    const cJSON *stated =
        cJSON_GetArrayItem(self.object, (int)roll(seed, (size_t)cJSON_GetArraySize(self.object)));
    const tsr_key *key = stated && one_in(seed, 3) ? tsr_find_key(self.section, stated->string) : NULL;
    set_key(&self, self.object, self.section, key ? key : any_key(&self, self.section));
}
