/* JSON text to cJSON's tree, with syntax errors that name their place and cause. Safe to call from
 * any thread; use it in place of cJSON's own parse calls, which all write one global. */
#ifndef TSR_IMPORT_JSON_H
#define TSR_IMPORT_JSON_H

#include "base/file.h"

#include <cJSON.h>

typedef enum tsr_json_dialect { TSR_JSON_PLAIN, TSR_JSON_WITH_COMMENTS } tsr_json_dialect;

/* Parses UTF-8 or UTF-16, which may start with a byte-order mark and need not end in a NUL. The caller
 * releases the tree with cJSON_Delete(). On failure the message starts "NAME:LINE:COLUMN: ".
 * The tree may hold repeated keys and infinite numbers (1e999), which its reader must refuse. */
cJSON *tsr_json_parse(tsr_bytes text, const char *name, tsr_json_dialect dialect, tsr_error *err);

#endif
