/* Building the JSON that --json prints. As in text.h, running out of memory ends the program. */
#ifndef CMD_JSON_H
#define CMD_JSON_H

#include "text.h"

#include <cJSON.h>

/* The caller releases it with cJSON_Delete(). */
cJSON *json_object(void);

/* Each adds a member to an object or, where `key` is NULL, an item to a list. Keys are literals. */
cJSON *add_object(cJSON *parent, const char *key);
cJSON *add_list(cJSON *parent, const char *key);
void add_text(cJSON *parent, const char *key, const char *text); /* NULL gives null */
void add_formatted(cJSON *parent, const char *key, const char *format, ...) PRINTF_LIKE(3);
void add_number(cJSON *parent, const char *key, double number); /* one that is not finite gives null */

/* Each is NULL if the object lacks it. */
const cJSON *member(const cJSON *object, const char *key);
const char *text_of(const cJSON *object, const char *key);

/* The caller releases the text with cJSON_free(). */
char *json_text(const cJSON *value);

void print_json(const cJSON *value);

#endif
