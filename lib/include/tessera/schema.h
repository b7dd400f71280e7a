/* What a scene file may hold, for editors and shells. Safe to call from any thread. */
#ifndef TESSERA_SCHEMA_H
#define TESSERA_SCHEMA_H

#include <tessera/error.h>

/* The text of the JSON Schema (draft 7). The caller releases it with tsr_schema_free(). */
char *tsr_schema_create(tsr_error *err);

/* Accepts NULL. */
void tsr_schema_free(char *schema);

typedef struct tsr_choices {
    char words[256]; /* with a space between each two */
} tsr_choices;

/* The fixed values of the key at a path such as "output.tonemap". It is empty if the key has none. */
tsr_choices tsr_schema_choices(const char *path);

#endif
