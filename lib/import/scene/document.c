#include "import/scene/document.h"

#include <stdio.h>
#include <string.h>

/* Written from its end, so that a path too long for a message loses its start. */
typedef struct place {
    char buffer[256];
    char *path;
    bool is_cut;
    const tsr_change *change; /* the innermost edit on the way */
} place;

const tsr_change *tsr_document_change(const tsr_document *document, const cJSON *value) {
    for (size_t i = 0; i < document->changes.count; i++)
        if (document->changes.items[i].value == value) return &document->changes.items[i];
    return NULL;
}

const cJSON *tsr_document_culprit(const tsr_document *document, const cJSON *first, const cJSON *second) {
    return !first || tsr_document_change(document, second) ? second : first;
}

static void prepend_step(place *found, const char *key, size_t index) {
    char step[128];
    if (!key)
        snprintf(step, sizeof step, "[%zu]", index);
    else if (!key[0] || strpbrk(key, ".["))
        snprintf(step, sizeof step, "[\"%.100s\"]", key);
    else
        snprintf(step, sizeof step, ".%.100s", key);
    const size_t length = strlen(step);
    found->is_cut = found->is_cut || length > (size_t)(found->path - found->buffer);
    if (found->is_cut) return;
    found->path -= length;
    memcpy(found->path, step, length);
}

/* cJSON's values know neither their parent nor their position. One search when something is wrong
 * costs less than carrying a path through everything that is right. */
static bool find_below(const tsr_document *document, const cJSON *parent, const cJSON *value, place *found) {
    size_t index = 0;
    for (const cJSON *child = parent->child; child; child = child->next, index++) {
        if (child != value && !find_below(document, child, value, found)) continue;
        prepend_step(found, cJSON_IsObject(parent) ? child->string : NULL, index);
        if (!found->change) found->change = tsr_document_change(document, child);
        return true;
    }
    return false;
}

void tsr_document_locate(const tsr_document *document, const cJSON *value) {
    place found = {0};
    found.path = found.buffer + sizeof found.buffer - 1;
    find_below(document, document->root, value, &found);
    if (document->is_bare_model && !found.change && strstr(document->err->message, document->name)) return;
    if (found.path[0])
        tsr_error_prefix(document->err, "%s%s", found.is_cut ? "..." : "",
                         found.path + (found.path[0] == '.'));
    if (found.change) tsr_error_prefix(document->err, "%.200s", found.change->origin);
    tsr_error_prefix(document->err, "%s", document->name);
}

void tsr_document_free(tsr_document *document) {
    cJSON_Delete(document->root);
    cJSON_Delete(document->discarded);
    tsr_free(document->changes.items);
}
