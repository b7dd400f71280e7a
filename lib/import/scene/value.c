/* Checking one JSON value against its key, and storing it. */
#include "base/maths.h"
#include "base/names.h"
#include "import/scene/schema.h"

#include <stdlib.h>
#include <string.h>

static bool fail_type(const tsr_document *document, const cJSON *value, const tsr_key *key) {
    return tsr_fail_expected(document, value, tsr_key_describe(key).text);
}

static bool is_in_range(double number, const tsr_range *range) {
    if (range->min == 0 && range->max == 0) return true;
    return (range->excludes_min ? number > range->min : number >= range->min) &&
           (range->excludes_max ? number < range->max : number <= range->max);
}

static bool check_number(const tsr_document *document, const cJSON *value, const tsr_key *key) {
    if (!cJSON_IsNumber(value) || isinf(value->valuedouble)) return fail_type(document, value, key);
    const double number = value->valuedouble;
    if (!is_in_range(number, &key->range)) {
        fail_type(document, value, key);
        if (key->range.max_is_limit && number > key->range.max) document->err->status = TSR_ERR_LIMIT;
        return false;
    }
    return fabs(number) <= TSR_LARGEST_NUMBER ||
           tsr_refuse_at(document, value, TSR_ERR_LIMIT, "%g is too large; the limit is %g", number,
                         TSR_LARGEST_NUMBER);
}

static bool read_integer(const tsr_document *document, const cJSON *value, const tsr_key *key, int *out) {
    if (!check_number(document, value, key)) return false;
    *out = value->valueint;
    const bool fits = *out == value->valuedouble &&
                      (key->type != TSR_KEY_POWER_OF_TWO || __builtin_popcount((unsigned)*out) == 1);
    return fits || fail_type(document, value, key);
}

/* Reads the field's numbers from a list if `is_list`, and otherwise all from the one value. */
static bool read_numbers(const tsr_document *document, const cJSON *value, const tsr_key *key, bool is_list,
                         void *out) {
    const size_t length = key->type == TSR_KEY_BACKDROP ? 3 : tsr_field_length(&key->field);
    if (is_list && !(cJSON_IsArray(value) && (size_t)cJSON_GetArraySize(value) == length))
        return fail_type(document, value, key);
    const tsr_key item_key = {.type = TSR_KEY_NUMBER, .range = key->range};
    const cJSON *number = is_list ? value->child : value;
    for (size_t i = 0; i < length; i++, number = is_list ? number->next : number) {
        if (!check_number(document, number, is_list ? &item_key : key)) return false;
        if (key->field.is_float)
            ((float *)out)[i] = (float)number->valuedouble;
        else
            ((double *)out)[i] = number->valuedouble;
    }
    return true;
}

static bool read_color(const tsr_document *document, const cJSON *value, const tsr_key *key, float *rgb) {
    const char *text = cJSON_GetStringValue(value);
    if (!text) return read_numbers(document, value, key, true, rgb);
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7])
        return fail_type(document, value, key);
    const unsigned long code = strtoul(text + 1, NULL, 16);
    for (int i = 0; i < 3; i++)
        rgb[i] = (float)tsr_srgb_to_linear((double)(code >> (16 - 8 * i) & 0xff) / 255);
    return true;
}

static bool read_backdrop(const tsr_document *document, const cJSON *value, const tsr_key *key, float *rgba) {
    memset(rgba, 0, sizeof(float[4]));
    if (cJSON_IsString(value) && !strcmp(value->valuestring, "transparent")) return true;
    rgba[3] = 1;
    return read_color(document, value, key, rgba);
}

static bool read_choice(const tsr_document *document, const cJSON *value, const tsr_key *key, int *out) {
    if (!cJSON_IsString(value)) return fail_type(document, value, key);
    for (*out = 0; key->choices[*out]; ++*out)
        if (!strcmp(key->choices[*out], value->valuestring)) return true;
    tsr_guess guess = {.wrong = value->valuestring};
    for (const char *const *choice = key->choices; *choice; choice++)
        tsr_guess_consider(&guess, *choice);
    return tsr_fail_at(document, value, "unknown value \"%.100s\"; %s", guess.wrong,
                       tsr_guess_advice(&guess));
}

static bool read_choice_pair(const tsr_document *document, const cJSON *value, const tsr_key *key, int *out) {
    const bool is_pair = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
    return read_choice(document, is_pair ? value->child : value, key, &out[0]) &&
           read_choice(document, is_pair ? value->child->next : value, key, &out[1]);
}

static bool keep(const tsr_document *document, const cJSON *value, const tsr_key *key, int json_types,
                 void *out) {
    *(const cJSON **)out = value;
    return (value->type & json_types) || fail_type(document, value, key);
}

bool tsr_read_value(const tsr_document *document, const cJSON *value, const tsr_key *key, void *target) {
    void *out = (char *)target + key->field.offset;
    switch (key->type) {
    case TSR_KEY_FLAG:
        *(bool *)out = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || fail_type(document, value, key);
    case TSR_KEY_INTEGER:
    case TSR_KEY_POWER_OF_TWO: return read_integer(document, value, key, out);
    case TSR_KEY_NUMBER: return read_numbers(document, value, key, false, out);
    case TSR_KEY_VECTOR: return read_numbers(document, value, key, true, out);
    case TSR_KEY_SCALE: return read_numbers(document, value, key, cJSON_IsArray(value), out);
    case TSR_KEY_COLOR: return read_color(document, value, key, out);
    case TSR_KEY_BACKDROP: return read_backdrop(document, value, key, out);
    case TSR_KEY_CHOICE: return read_choice(document, value, key, out);
    case TSR_KEY_CHOICE_PAIR: return read_choice_pair(document, value, key, out);
    case TSR_KEY_TEXT: return keep(document, value, key, cJSON_String, out);
    case TSR_KEY_NAME_OR_INDEX: return keep(document, value, key, cJSON_String | cJSON_Number, out);
    case TSR_KEY_OBJECT:
    case TSR_KEY_OBJECTS_BY_NAME: return keep(document, value, key, cJSON_Object, out);
    case TSR_KEY_OBJECT_OR_FLAG:
        return keep(document, value, key, cJSON_Object | cJSON_True | cJSON_False, out);
    case TSR_KEY_OBJECT_OR_FILE: return keep(document, value, key, cJSON_Object | cJSON_String, out);
    case TSR_KEY_LIST: return keep(document, value, key, cJSON_Array, out);
    }
    return false;
}
