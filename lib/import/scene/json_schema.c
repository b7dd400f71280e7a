/* The key tables as a JSON Schema. It accepts every scene that loads; what it cannot know, such as
 * whether a name or a file exists, it lets pass. */
#include "base/memory.h"
#include "import/scene/keyframes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera/schema.h>

typedef struct builder {
    cJSON *definitions; /* a schema for each section, under its noun */
    bool has_failed;
} builder;

/* Takes over `item`, as a member or, with no name, an item of a list. When memory runs out it is NULL,
 * which will do as a parent, so that only the end need be checked. */
static cJSON *put(builder *b, cJSON *parent, const char *name, cJSON *item) {
    if (name ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item)) return item;
    cJSON_Delete(item);
    b->has_failed = true;
    return NULL;
}

static cJSON *put_object(builder *b, cJSON *parent, const char *name) {
    return put(b, parent, name, cJSON_CreateObject());
}

static cJSON *put_list(builder *b, cJSON *parent, const char *name) {
    return put(b, parent, name, cJSON_CreateArray());
}

static void put_text(builder *b, cJSON *parent, const char *name, const char *text) {
    put(b, parent, name, cJSON_CreateString(text));
}

static void put_number(builder *b, cJSON *parent, const char *name, double number) {
    put(b, parent, name, cJSON_CreateNumber(number));
}

static void require(builder *b, cJSON *schema, const char *name) {
    put_text(b, put_list(b, schema, "required"), NULL, name);
}

static void allow_number(builder *b, cJSON *schema, const tsr_key *key) {
    const tsr_range *range = &key->range;
    put_text(b, schema, "type", key->type == TSR_KEY_INTEGER ? "integer" : "number");
    if (range->min == 0 && range->max == 0) return;
    if (isfinite(range->min))
        put_number(b, schema, range->excludes_min ? "exclusiveMinimum" : "minimum", range->min);
    if (isfinite(range->max))
        put_number(b, schema, range->excludes_max ? "exclusiveMaximum" : "maximum", range->max);
}

/* Gives the schema of the items. A length of 0 allows any. */
static cJSON *allow_list(builder *b, cJSON *schema, size_t length) {
    put_text(b, schema, "type", "array");
    if (length) put_number(b, schema, "minItems", (double)length);
    if (length) put_number(b, schema, "maxItems", (double)length);
    return put_object(b, schema, "items");
}

static void allow_choices(builder *b, cJSON *schema, const tsr_key *key, unsigned mask) {
    cJSON *choices = put_list(b, schema, "enum");
    for (int i = 0; key->choices[i]; i++)
        if (mask & TSR_BIT(i)) put_text(b, choices, NULL, key->choices[i]);
}

static void allow_powers_of_two(builder *b, cJSON *schema, const tsr_range *range) {
    cJSON *choices = put_list(b, schema, "enum");
    for (int n = (int)range->min; n <= range->max; n *= 2)
        put_number(b, choices, NULL, n);
}

static void allow_color(builder *b, cJSON *forms, const tsr_key *key) {
    cJSON *code = put_object(b, forms, NULL);
    put_text(b, code, "type", "string");
    put_text(b, code, "pattern", "^#[0-9a-fA-F]{6}$");
    allow_number(b, allow_list(b, put_object(b, forms, NULL), 3), key);
    if (key->type == TSR_KEY_BACKDROP) put_text(b, put_object(b, forms, NULL), "const", "transparent");
}

static void define(builder *b, cJSON *schema, const tsr_section *section);

static void refer(builder *b, cJSON *schema, const tsr_section *section) {
    char reference[64];
    snprintf(reference, sizeof reference, "#/definitions/%s", section->noun);
    /* Draft 7 ignores whatever stands beside a $ref. */
    put_text(b, put_object(b, put_list(b, schema, "allOf"), NULL), "$ref", reference);
    if (!b->has_failed && !tsr_member(b->definitions, section->noun))
        define(b, put_object(b, b->definitions, section->noun), section);
}

static void allow_key(builder *b, cJSON *schema, const tsr_key *key);

/* For the keys that take one of several forms. */
static void allow_forms(builder *b, cJSON *forms, const tsr_key *key) {
    switch (key->type) {
    case TSR_KEY_SCALE:
        allow_number(b, put_object(b, forms, NULL), key);
        allow_number(b, allow_list(b, put_object(b, forms, NULL), tsr_field_length(&key->field)), key);
        break;
    case TSR_KEY_CHOICE_PAIR:
        allow_choices(b, put_object(b, forms, NULL), key, ~0u);
        allow_choices(b, allow_list(b, put_object(b, forms, NULL), 2), key, ~0u);
        break;
    case TSR_KEY_NAME_OR_INDEX:
        put_text(b, put_object(b, forms, NULL), "type", "string");
        allow_number(b, put_object(b, forms, NULL), &(tsr_key){.type = TSR_KEY_INTEGER, TSR_NOT_NEGATIVE});
        break;
    case TSR_KEY_OBJECT_OR_FLAG:
    case TSR_KEY_OBJECT_OR_FILE:
        put_text(b, put_object(b, forms, NULL), "type",
                 key->type == TSR_KEY_OBJECT_OR_FLAG ? "boolean" : "string");
        refer(b, put_object(b, forms, NULL), key->section);
        break;
    default: allow_color(b, forms, key); break;
    }
}

static void allow_key(builder *b, cJSON *schema, const tsr_key *key) {
    if (key->alternative) {
        cJSON *forms = put_list(b, schema, "anyOf");
        allow_key(b, put_object(b, forms, NULL), key->alternative);
        schema = put_object(b, forms, NULL);
    }
    switch (key->type) {
    case TSR_KEY_FLAG: put_text(b, schema, "type", "boolean"); break;
    case TSR_KEY_TEXT: put_text(b, schema, "type", "string"); break;
    case TSR_KEY_INTEGER:
    case TSR_KEY_NUMBER: allow_number(b, schema, key); break;
    case TSR_KEY_POWER_OF_TWO: allow_powers_of_two(b, schema, &key->range); break;
    case TSR_KEY_VECTOR: allow_number(b, allow_list(b, schema, tsr_field_length(&key->field)), key); break;
    case TSR_KEY_CHOICE: allow_choices(b, schema, key, ~0u); break;
    case TSR_KEY_OBJECT: refer(b, schema, key->section); break;
    case TSR_KEY_OBJECTS_BY_NAME:
        put_text(b, schema, "type", "object");
        refer(b, put_object(b, schema, "additionalProperties"), key->section);
        break;
    case TSR_KEY_LIST:
        if (key->item)
            allow_key(b, allow_list(b, schema, 0), key->item);
        else
            refer(b, allow_list(b, schema, 0), key->section);
        break;
    case TSR_KEY_SCALE:
    case TSR_KEY_COLOR:
    case TSR_KEY_BACKDROP:
    case TSR_KEY_CHOICE_PAIR:
    case TSR_KEY_NAME_OR_INDEX:
    case TSR_KEY_OBJECT_OR_FLAG:
    case TSR_KEY_OBJECT_OR_FILE: allow_forms(b, put_list(b, schema, "anyOf"), key); break;
    }
}

/* Six digits, so that a float's 0.1 stays 0.1. */
static cJSON *create_default_number(const tsr_key *key, const void *field, size_t index) {
    char digits[32];
    snprintf(digits, sizeof digits, "%g",
             key->field.is_float ? ((const float *)field)[index] : ((const double *)field)[index]);
    return cJSON_CreateNumber(strtod(digits, NULL));
}

static void put_default(builder *b, cJSON *schema, const tsr_key *key, const void *field) {
    cJSON *list;
    switch (key->type) {
    case TSR_KEY_FLAG: put(b, schema, "default", cJSON_CreateBool(*(const bool *)field)); break;
    case TSR_KEY_INTEGER:
    case TSR_KEY_POWER_OF_TWO: put_number(b, schema, "default", *(const int *)field); break;
    case TSR_KEY_NUMBER:
    case TSR_KEY_SCALE: put(b, schema, "default", create_default_number(key, field, 0)); break;
    case TSR_KEY_VECTOR:
    case TSR_KEY_COLOR:
        list = put_list(b, schema, "default");
        for (size_t i = 0; i < tsr_field_length(&key->field); i++)
            put(b, list, NULL, create_default_number(key, field, i));
        break;
    case TSR_KEY_CHOICE: put_text(b, schema, "default", key->choices[*(const int *)field]); break;
    default: break;
    }
}

/* Gives the list of its properties, beyond which the object may have none. */
static cJSON *allow_object(builder *b, cJSON *schema) {
    put_text(b, schema, "type", "object");
    put(b, schema, "additionalProperties", cJSON_CreateFalse());
    return put_object(b, schema, "properties");
}

static cJSON *put_property(builder *b, cJSON *properties, const tsr_key *key) {
    cJSON *schema = put_object(b, properties, key->name);
    put_text(b, schema, "description", key->help);
    return schema;
}

static void allow_keyframe(builder *b, cJSON *schema, const tsr_section *owner) {
    cJSON *properties = allow_object(b, schema), *moments = put_list(b, schema, "oneOf");
    require(b, put_object(b, moments, NULL), "time");
    require(b, put_object(b, moments, NULL), "frame");
    const tsr_section *own = &tsr_keyframe_section;
    for (const tsr_key *key = own->keys; key < own->keys + own->key_count; key++)
        allow_key(b, put_property(b, properties, key), key);
    for (const tsr_key *key = owner->keys; key < owner->keys + owner->key_count; key++)
        if (tsr_suits_keyframes(key) && !tsr_find_key(own, key->name))
            allow_key(b, put_property(b, properties, key), key);
}

/* What must hold of an object that has the key, as tsr_check_key() has it. */
static void put_conditions(builder *b, cJSON *all, const tsr_section *section, const tsr_key *key,
                           const char *defaults) {
    if (key->needs) {
        cJSON *places = put_list(b, put_object(b, all, NULL), "anyOf");
        require(b, put_object(b, places, NULL), key->needs);
        if (tsr_find_key(section, "keyframes") && tsr_suits_keyframes(tsr_find_key(section, key->needs)))
            require(b, put_object(b, places, NULL), "keyframes");
    }
    for (size_t i = 0; i < TSR_COUNT_OF(key->excludes) && key->excludes[i]; i++)
        require(b, put_object(b, put_object(b, all, NULL), "not"), key->excludes[i]);
    if (!key->only_for) return;
    const tsr_key *type = &section->keys[0];
    if (!(key->only_for & TSR_BIT(*(const int *)(defaults + type->field.offset))))
        require(b, put_object(b, all, NULL), type->name);
    if (!section->ignores_other_types)
        allow_choices(b, put_object(b, put_object(b, put_object(b, all, NULL), "properties"), type->name),
                      type, key->only_for);
}

static void remove_if_empty(cJSON *parent, cJSON *item) {
    if (item && !item->child) cJSON_Delete(cJSON_DetachItemViaPointer(parent, item));
}

static void define(builder *b, cJSON *schema, const tsr_section *section) {
    char *defaults = tsr_alloc(1, section->size);
    if (!defaults) {
        b->has_failed = true;
        return;
    }
    tsr_read_object(NULL, NULL, section, defaults);
    cJSON *properties = allow_object(b, schema), *required = put_list(b, schema, "required"),
          *dependencies = put_object(b, schema, "dependencies");
    for (const tsr_key *key = section->keys; key < section->keys + section->key_count; key++) {
        cJSON *property = put_property(b, properties, key);
        if (key->section == &tsr_keyframe_section)
            allow_keyframe(b, allow_list(b, property, 0), section);
        else
            allow_key(b, property, key);
        if (!key->if_absent)
            put_default(b, property, key, defaults + key->field.offset);
        else if (!strcmp(key->if_absent, "required") && !key->only_for)
            put_text(b, required, NULL, key->name);
        cJSON *dependency = put_object(b, dependencies, key->name), *all = put_list(b, dependency, "allOf");
        put_conditions(b, all, section, key, defaults);
        remove_if_empty(dependency, all);
        remove_if_empty(dependencies, dependency);
    }
    remove_if_empty(schema, required);
    remove_if_empty(schema, dependencies);
    tsr_free(defaults);
}

char *tsr_schema_create(tsr_error *err) {
    cJSON *root = cJSON_CreateObject();
    builder b = {cJSON_CreateObject()};
    put_text(&b, root, "$schema", "http://json-schema.org/draft-07/schema#");
    put_text(&b, root, "title", "A scene for Tessera " TSR_VERSION);
    define(&b, root, &tsr_scene_section);
    put(&b, root, "definitions", b.definitions);
    char *text = b.has_failed ? NULL : cJSON_Print(root);
    cJSON_Delete(root);
    if (!text) (void)tsr_fail_memory(err);
    return text;
}

void tsr_schema_free(char *schema) {
    cJSON_free(schema);
}
