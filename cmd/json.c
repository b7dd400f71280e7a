#include "json.h"

#include <stdarg.h>
#include <stdlib.h>

static cJSON *add(cJSON *parent, const char *key, cJSON *value) {
    if (!(key ? cJSON_AddItemToObjectCS(parent, key, value) : cJSON_AddItemToArray(parent, value)))
        run_out_of_memory();
    return value;
}

cJSON *json_object(void) {
    cJSON *object = cJSON_CreateObject();
    if (!object) run_out_of_memory();
    return object;
}

cJSON *add_object(cJSON *parent, const char *key) {
    return add(parent, key, json_object());
}

cJSON *add_list(cJSON *parent, const char *key) {
    return add(parent, key, cJSON_CreateArray());
}

void add_text(cJSON *parent, const char *key, const char *text) {
    cJSON *value = add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
    if (text) make_valid(value->valuestring);
}

void add_formatted(cJSON *parent, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) run_out_of_memory();
    va_end(arguments);
    add_text(parent, key, text);
    free(text);
}

void add_number(cJSON *parent, const char *key, double number) {
    add(parent, key, cJSON_CreateNumber(number));
}

const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(member(object, key));
}

char *json_text(const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    if (!text) run_out_of_memory();
    return text;
}

void print_json(const cJSON *value) {
    char *text = json_text(value);
    puts(text);
    cJSON_free(text);
}
