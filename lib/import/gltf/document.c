#include "import/gltf/document.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PATH = 256, MOST_NUMBERS = 16 };

static const struct {
    const char *name, *extension;
} TABLES[GLTF_KIND_COUNT] = {
    [GLTF_ACCESSORS] = {"accessors"},
    [GLTF_BUFFERS] = {"buffers"},
    [GLTF_BUFFER_VIEWS] = {"bufferViews"},
    [GLTF_CAMERAS] = {"cameras"},
    [GLTF_IMAGES] = {"images"},
    [GLTF_LIGHTS] = {"lights", "KHR_lights_punctual"},
    [GLTF_MATERIALS] = {"materials"},
    [GLTF_MESHES] = {"meshes"},
    [GLTF_NODES] = {"nodes"},
    [GLTF_SAMPLERS] = {"samplers"},
    [GLTF_SCENES] = {"scenes"},
    [GLTF_TEXTURES] = {"textures"},
    [GLTF_VARIANTS] = {"variants", "KHR_materials_variants"},
    [GLTF_SKINS] = {"skins"},
    [GLTF_ANIMATIONS] = {"animations"},
};

/* Searching on failure saves carrying a path through every call. cJSON bounds the depth. */
static bool find_path(const cJSON *from, const cJSON *target, char path[LONGEST_PATH]) {
    if (from == target) return true;
    size_t index = 0;
    for (const cJSON *child = from->child; child; child = child->next, index++) {
        if (!find_path(child, target, path)) continue;
        char below[LONGEST_PATH];
        memcpy(below, path, sizeof below);
        if (child->string)
            snprintf(path, LONGEST_PATH, ".%.50s%.200s", child->string, below);
        else
            snprintf(path, LONGEST_PATH, "[%zu]%.200s", index, below);
        return true;
    }
    return false;
}

void tsr_gltf_locate_error(const gltf_document *document, const cJSON *at) {
    char path[LONGEST_PATH] = "";
    if (at && document->root && at != document->root && find_path(document->root, at, path))
        tsr_error_prefix(document->err, "%s", path + 1);
    tsr_error_prefix(document->err, "%s", document->source->path);
}

const cJSON *tsr_gltf_member(const cJSON *object, const char *key) {
    const cJSON *member, *last = NULL;
    if (!cJSON_IsObject(object)) return NULL;
    cJSON_ArrayForEach(member, object) {
        if (!strcmp(member->string, key)) last = member;
    }
    return last;
}

const cJSON *tsr_gltf_at(const cJSON *object, const char *key) {
    const cJSON *member = tsr_gltf_member(object, key);
    return member ? member : object;
}

/* What some exporters write for a link that they mean to leave out. */
enum { NO_INDEX = -1 };

bool tsr_gltf_require(const gltf_document *document, const cJSON *object, const char *key) {
    const cJSON *member = tsr_gltf_member(object, key);
    return (member && !cJSON_IsNull(member) && member->valuedouble != NO_INDEX) ||
           gltf_fail_missing(document, object, key);
}

/* `types` are cJSON's flags. Some exporters write null for a member that they mean to leave out. */
static bool find_member(const gltf_document *document, const cJSON *object, const char *key, int types,
                        const char *expected, const cJSON **value) {
    if (object && !cJSON_IsObject(object)) return gltf_invalid(document, object, "expected an object");
    const cJSON *member = tsr_gltf_member(object, key);
    if (!member || cJSON_IsNull(member)) return true;
    if (!(member->type & types)) return gltf_invalid(document, member, "expected %s", expected);
    *value = member;
    return true;
}

bool tsr_gltf_object(const gltf_document *document, const cJSON *object, const char *key,
                     const cJSON **value) {
    return find_member(document, object, key, cJSON_Object, "an object", value);
}

bool tsr_gltf_array(const gltf_document *document, const cJSON *object, const char *key,
                    const cJSON **value) {
    return find_member(document, object, key, cJSON_Array, "an array", value);
}

bool tsr_gltf_bool(const gltf_document *document, const cJSON *object, const char *key, bool *value) {
    const cJSON *member = NULL;
    if (!find_member(document, object, key, cJSON_True | cJSON_False, "true or false", &member)) return false;
    if (member) *value = cJSON_IsTrue(member);
    return true;
}

bool tsr_gltf_text(const gltf_document *document, const cJSON *object, const char *key, const char **value) {
    const cJSON *member = NULL;
    if (!find_member(document, object, key, cJSON_String, "a string", &member)) return false;
    if (member) *value = member->valuestring;
    return true;
}

bool tsr_gltf_keyword(const gltf_document *document, const cJSON *object, const char *key,
                      const char *const *words, size_t *value) {
    const char *text = NULL;
    if (!tsr_gltf_text(document, object, key, &text)) return false;
    if (!text) return true;
    for (*value = 0; words[*value]; ++*value)
        if (!strcmp(text, words[*value])) return true;
    char list[128] = "";
    for (size_t i = 0, used = 0; words[i]; i++, used = strlen(list))
        snprintf(list + used, sizeof list - used, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    return gltf_invalid(document, tsr_gltf_at(object, key), "expected %s", list);
}

static bool to_size(const gltf_document *document, const cJSON *json, size_t *value) {
    const double number = cJSON_IsNumber(json) ? json->valuedouble : -1;
    if (!(number >= 0 && number < 0x1p53) || number != floor(number))
        return gltf_invalid(document, json, "expected a whole number from 0 up");
    *value = (size_t)number;
    return true;
}

bool tsr_gltf_size(const gltf_document *document, const cJSON *object, const char *key, size_t *value) {
    const cJSON *member = NULL;
    return find_member(document, object, key, cJSON_Number, "a number", &member) &&
           (!member || to_size(document, member, value));
}

bool tsr_gltf_doubles(const gltf_document *document, const cJSON *object, const char *key, int count,
                      double *values) {
    const cJSON *member = NULL;
    if (count > 1 ? !tsr_gltf_array(document, object, key, &member)
                  : !find_member(document, object, key, cJSON_Number, "a number", &member))
        return false;
    if (!member) return true;
    if (count > 1 && cJSON_GetArraySize(member) != count)
        return gltf_invalid(document, member, "expected %d numbers", count);
    const cJSON *number = count > 1 ? member->child : member;
    for (int i = 0; i < count; i++, number = number->next) {
        if (!cJSON_IsNumber(number)) return gltf_invalid(document, number, "expected a number");
        if (fabs(number->valuedouble) > FLT_MAX)
            return gltf_invalid(document, number, "the number is too large");
        values[i] = number->valuedouble;
    }
    return true;
}

bool tsr_gltf_floats(const gltf_document *document, const cJSON *object, const char *key, int count,
                     float *values) {
    double wide[MOST_NUMBERS];
    for (int i = 0; i < count; i++)
        wide[i] = values[i];
    if (!tsr_gltf_doubles(document, object, key, count, wide)) return false;
    for (int i = 0; i < count; i++)
        values[i] = (float)wide[i];
    return true;
}

bool tsr_gltf_follow(const gltf_document *document, const cJSON *index, gltf_kind kind,
                     gltf_object **target) {
    const gltf_table *table = &document->tables[kind];
    size_t number;
    if (!to_size(document, index, &number)) return false;
    if (number >= table->count)
        return gltf_invalid(document, index, "there is no %s[%zu]; the file has %zu", TABLES[kind].name,
                            number, table->count);
    *target = &table->items[number];
    return true;
}

bool tsr_gltf_link(const gltf_document *document, const cJSON *object, const char *key, gltf_kind kind,
                   gltf_object **target) {
    const cJSON *member = NULL;
    return find_member(document, object, key, cJSON_Number, "an index", &member) &&
           (!member || member->valuedouble == NO_INDEX || tsr_gltf_follow(document, member, kind, target));
}

bool tsr_gltf_name(const gltf_document *document, const cJSON *object, const char **name) {
    const char *text = "";
    if (!tsr_gltf_text(document, object, "name", &text)) return false;
    if (!text[0]) return true;
    *name = tsr_arena_text(&document->model->arena, text);
    return *name || gltf_fail_memory(document);
}

bool tsr_gltf_extension(const gltf_document *document, const cJSON *object, const char *name,
                        const cJSON **value) {
    const cJSON *extensions = NULL;
    return tsr_gltf_object(document, object, "extensions", &extensions) &&
           tsr_gltf_object(document, extensions, name, value);
}

bool tsr_gltf_index(gltf_document *document) {
    for (int kind = 0; kind < GLTF_KIND_COUNT; kind++) {
        const char *extension = TABLES[kind].extension;
        const cJSON *owner = extension ? NULL : document->root, *array = NULL, *item;
        if ((extension && !tsr_gltf_extension(document, document->root, extension, &owner)) ||
            !tsr_gltf_array(document, owner, TABLES[kind].name, &array))
            return false;
        gltf_table *table = &document->tables[kind];
        table->items = tsr_arena_alloc(document->source->scratch, (size_t)cJSON_GetArraySize(array),
                                       sizeof *table->items);
        if (!table->items) return gltf_fail_memory(document);
        cJSON_ArrayForEach(item, array) {
            table->items[table->count] = (gltf_object){.json = item, .index = table->count};
            table->count++;
        }
    }
    return true;
}
