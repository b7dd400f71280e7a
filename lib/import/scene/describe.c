/* Saying in words what a key takes and what it was given. */
#include "import/scene/schema.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera/schema.h>

static void add(tsr_phrase *phrase, const char *format, ...) TSR_PRINTF(2);
static void add(tsr_phrase *phrase, const char *format, ...) {
    const size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

static const char *separator(bool is_first, bool is_last) {
    return is_first ? "" : is_last ? " or " : ", ";
}

tsr_phrase tsr_key_list_choices(const tsr_key *key, unsigned mask) {
    tsr_phrase phrase = {0};
    for (int i = 0; key->choices[i]; i++) {
        const bool is_last = !key->choices[i + 1] || mask >> (i + 1) == 0;
        if (mask & TSR_BIT(i)) add(&phrase, "%s\"%s\"", separator(!phrase.text[0], is_last), key->choices[i]);
    }
    return phrase;
}

static void add_range(tsr_phrase *phrase, const tsr_range *range) {
    if (range->min == 0 && range->max == 0) return;
    if (isinf(range->max))
        add(phrase, range->excludes_min ? " above %.15g" : " of %.15g or more", range->min);
    else if (range->excludes_min)
        add(phrase, " above %.15g and %s %.15g", range->min, range->excludes_max ? "below" : "up to",
            range->max);
    else
        add(phrase, " from %.15g to %s%.15g", range->min, range->excludes_max ? "below " : "", range->max);
}

static void add_numbers(tsr_phrase *phrase, const tsr_key *key) {
    const size_t length = tsr_field_length(&key->field);
    switch (key->type) {
    case TSR_KEY_INTEGER: add(phrase, "a whole number"); break;
    case TSR_KEY_VECTOR: add(phrase, "a list of %zu numbers", length); break;
    case TSR_KEY_SCALE: add(phrase, "a number or a list of %zu", length); break;
    default: add(phrase, "a number"); break;
    }
    add_range(phrase, &key->range);
}

tsr_phrase tsr_key_describe(const tsr_key *key) {
    tsr_phrase phrase = {0};
    switch (key->type) {
    case TSR_KEY_FLAG: add(&phrase, "true or false"); break;
    case TSR_KEY_INTEGER:
    case TSR_KEY_NUMBER:
    case TSR_KEY_VECTOR:
    case TSR_KEY_SCALE: add_numbers(&phrase, key); break;
    case TSR_KEY_POWER_OF_TWO:
        for (int n = (int)key->range.min; n <= key->range.max; n *= 2)
            add(&phrase, "%s%d", separator(n == key->range.min, n == key->range.max), n);
        break;
    case TSR_KEY_COLOR: add(&phrase, "\"#rrggbb\" or [r, g, b]"); break;
    case TSR_KEY_BACKDROP: add(&phrase, "\"#rrggbb\", [r, g, b] or \"transparent\""); break;
    case TSR_KEY_CHOICE: return tsr_key_list_choices(key, ~0u);
    case TSR_KEY_CHOICE_PAIR:
        add(&phrase, "%s, or a list of two", tsr_key_list_choices(key, ~0u).text);
        break;
    case TSR_KEY_TEXT: add(&phrase, "a string"); break;
    case TSR_KEY_NAME_OR_INDEX: add(&phrase, "a name, or a number counted from 0"); break;
    case TSR_KEY_OBJECT: add(&phrase, "an object"); break;
    case TSR_KEY_OBJECT_OR_FLAG: add(&phrase, "true, false or an object"); break;
    case TSR_KEY_OBJECT_OR_FILE: add(&phrase, "a file name or an object"); break;
    case TSR_KEY_OBJECTS_BY_NAME:
        add(&phrase, "an object with a name for each %s", key->section->noun);
        break;
    case TSR_KEY_LIST:
        add(&phrase, "a list, each item %s", key->item ? tsr_key_describe(key->item).text : "an object");
        break;
    }
    return phrase;
}

static const tsr_key *key_at(const tsr_section *section, const char *path) {
    char name[64];
    const size_t length = strcspn(path, ".");
    snprintf(name, sizeof name, "%.*s", (int)length, path);
    const tsr_key *key = section ? tsr_find_key(section, name) : NULL;
    return key && path[length] ? key_at(key->section, path + length + 1) : key;
}

tsr_choices tsr_schema_choices(const char *path) {
    const tsr_key *key = key_at(&tsr_scene_section, path);
    tsr_choices choices = {0};
    if (!key) return choices;
    tsr_phrase phrase = {0};
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        add(&phrase, " %s", *choice);
    if (key->type == TSR_KEY_BACKDROP) add(&phrase, " transparent");
    if (key->type == TSR_KEY_POWER_OF_TWO)
        for (int n = (int)key->range.min; n <= key->range.max; n *= 2)
            add(&phrase, " %d", n);
    snprintf(choices.words, sizeof choices.words, "%s", phrase.text + 1);
    return choices;
}

static bool is_number_in_quotes(const char *text) {
    char *end;
    return isfinite(strtod(text, &end)) && end != text && !*end;
}

static tsr_phrase describe_value(const cJSON *value) {
    tsr_phrase phrase = {0};
    if (cJSON_IsString(value))
        add(&phrase,
            is_number_in_quotes(value->valuestring) ? "\"%.100s\", a number in quotes"
                                                    : "the string \"%.100s\"",
            value->valuestring);
    else if (cJSON_IsNumber(value) && isinf(value->valuedouble))
        add(&phrase, "a number too large to hold");
    else if (cJSON_IsNumber(value))
        add(&phrase, "%.15g", value->valuedouble);
    else if (cJSON_IsArray(value))
        add(&phrase, "a list of %d", cJSON_GetArraySize(value));
    else if (cJSON_IsBool(value))
        add(&phrase, cJSON_IsTrue(value) ? "true" : "false");
    else
        add(&phrase, cJSON_IsObject(value) ? "an object" : "null");
    return phrase;
}

bool tsr_fail_expected(const tsr_document *document, const cJSON *value, const char *expected) {
    return tsr_fail_at(document, value, "expected %s, not %s", expected, describe_value(value).text);
}
