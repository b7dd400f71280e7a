/* Reading a JSON object by its section's table. */
#include "base/names.h"
#include "import/scene/schema.h"

#include <string.h>

const tsr_key *tsr_find_key(const tsr_section *section, const char *name) {
    for (size_t i = 0; i < section->key_count; i++)
        if (!strcmp(section->keys[i].name, name)) return &section->keys[i];
    return NULL;
}

static bool fail_unknown_key(const tsr_document *document, const cJSON *member, const tsr_section *section) {
    tsr_guess guess = {.wrong = member->string};
    for (size_t i = 0; i < section->key_count; i++)
        tsr_guess_consider(&guess, section->keys[i].name);
    return tsr_fail_at(document, member, "unknown key; %s", tsr_guess_advice(&guess));
}

const cJSON *tsr_stated(const cJSON *object, const char *key) {
    const cJSON *member = tsr_member(object, key), *keyframes = tsr_member(object, "keyframes");
    for (const cJSON *at = keyframes ? keyframes->child : NULL; at && !member; at = at->next)
        member = tsr_member(at, key);
    return member;
}

static bool check_company(const tsr_document *document, const cJSON *object, const cJSON *member,
                          const tsr_key *key) {
    if (key->needs && !tsr_stated(object, key->needs))
        return tsr_fail_at(document, member, "expected \"%s\" beside it", key->needs);
    for (size_t i = 0; i < TSR_COUNT_OF(key->excludes) && key->excludes[i]; i++) {
        const cJSON *rival = tsr_stated(object, key->excludes[i]);
        if (rival)
            return tsr_fail_at(document, tsr_document_culprit(document, member, rival),
                               "expected \"%s\" or \"%s\", not both", key->name, rival->string);
    }
    return true;
}

static bool check_type(const tsr_document *document, const cJSON *object, const cJSON *member,
                       const tsr_key *key, const tsr_section *section, const void *target) {
    if (!key->only_for) return true;
    const tsr_key *type_key = &section->keys[0];
    const int type = *(const int *)((const char *)target + type_key->field.offset);
    if (key->only_for & TSR_BIT(type)) return true;
    if (section->ignores_other_types && tsr_member(object, type_key->name)) return true;
    return tsr_fail_at(document, member, "applies only where \"%s\" is %s", type_key->name,
                       tsr_key_list_choices(type_key, key->only_for).text);
}

bool tsr_check_key(const tsr_document *document, const cJSON *object, const cJSON *member, const tsr_key *key,
                   const tsr_section *section, const void *target) {
    return check_company(document, object, member, key) &&
           check_type(document, object, member, key, section, target);
}

bool tsr_read_object(const tsr_document *document, const cJSON *object, const tsr_section *section,
                     void *target) {
    memset(target, 0, section->size);
    if (section->set_defaults) section->set_defaults(target);
    if (!object) return true;
    if (!cJSON_IsObject(object)) return tsr_fail_expected(document, object, "an object");
    for (const cJSON *member = object->child; member; member = member->next) {
        const tsr_key *key = tsr_find_key(section, member->string);
        if (!key) return fail_unknown_key(document, member, section);
        if (tsr_member(object, key->name) != member) return tsr_fail_at(document, member, "repeated key");
        if (!tsr_read_value(document, member, key, target)) return false;
    }
    for (const cJSON *member = object->child; member; member = member->next) {
        const tsr_key *key = tsr_find_key(section, member->string);
        if (!tsr_check_key(document, object, member, key, section, target)) return false;
    }
    return true;
}
