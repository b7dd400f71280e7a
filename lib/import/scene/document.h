/* A scene's JSON, the edits made to it, and the way from any of its values to a place in a message. */
#ifndef TSR_IMPORT_SCENE_DOCUMENT_H
#define TSR_IMPORT_SCENE_DOCUMENT_H

#include "import/json.h"

#include <tessera/scene.h>

typedef struct tsr_change {
    const cJSON *value;
    const char *origin;
    bool is_implied; /* made only to hold what the edit's path goes on to */
} tsr_change;

typedef struct tsr_document {
    cJSON *root;
    const char *name;
    bool is_bare_model; /* nobody wrote this JSON, so the model's own errors get no path */
    tsr_error *err;
    TSR_LIST(tsr_change) changes;
    cJSON *discarded; /* what edits replaced, kept so that `changes` never dangles */
} tsr_document;

/* The root must be an object. `edit` must outlive the document. */
bool tsr_document_edit(tsr_document *document, const tsr_edit *edit);

/* The edit that put exactly this value there, or NULL. */
const tsr_change *tsr_document_change(const tsr_document *document, const cJSON *value);

/* Of two values that disagree, the one to blame: `second` if an edit made it or `first` is NULL. */
const cJSON *tsr_document_culprit(const tsr_document *document, const cJSON *first, const cJSON *second);

/* Puts the file, the edit if there was one, and the path of `value` before the document's error. */
void tsr_document_locate(const tsr_document *document, const cJSON *value);

void tsr_document_free(tsr_document *document);

/* Each is false. The first locates an error that is already set. */
#define tsr_fail_within(document, value) (tsr_document_locate(document, value), tsr_failed())
#define tsr_refuse_at(document, value, status, ...)                                                          \
    (tsr_error_set((document)->err, status, __VA_ARGS__), tsr_fail_within(document, value))
#define tsr_fail_at(document, value, ...) tsr_refuse_at(document, value, TSR_ERR_INVALID, __VA_ARGS__)

/* NULL when `object` is NULL or lacks the key. */
static inline const cJSON *tsr_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* What to blame for a key: its value, or else the object. */
static inline const cJSON *tsr_member_or_object(const cJSON *object, const char *key) {
    return tsr_member(object, key) ? tsr_member(object, key) : object;
}

#endif
