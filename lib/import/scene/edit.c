/* Applying an edit such as lights.sun.intensity=2 to a scene's JSON. */
#include "base/names.h"
#include "import/scene/document.h"

#include <stdlib.h>
#include <string.h>

typedef struct editor {
    tsr_document *document;
    const char *origin;
    const char *path, *rest; /* the whole path, and what follows the current step */
    int walked;              /* the length of the path before the current step */
    const char *step;
    tsr_arena arena;
} editor;

#define fail_edit(e, ...) tsr_fail((e)->document->err, TSR_ERR_INVALID, __VA_ARGS__)

static bool is_index(const char *text, size_t length) {
    return length > 0 && strspn(text, "0123456789") == length;
}

/* A step is `key` at the start, `.key`, `[3]`, or `["key"]` for a key with dots in it. */
static bool take_step(editor *e) {
    const char *start = e->rest, *end = NULL;
    e->walked = (int)(e->rest - e->path);
    if (!strncmp(start, "[\"", 2)) {
        start += 2;
        end = strstr(start, "\"]");
        if (end) e->rest = end + 2;
    } else if (*start == '[') {
        start++;
        end = strchr(start, ']');
        if (end) e->rest = end + 1;
    } else if (e->walked == 0 || *start++ == '.') {
        e->rest = start + strcspn(start, ".[");
        if (e->rest > start) end = e->rest;
    }
    if (!end) return fail_edit(e, "expected a path such as lights.sun.intensity or nodes[0].scale");
    e->step = tsr_arena_format(&e->arena, "%.*s", (int)(end - start), start);
    return e->step || tsr_fail_memory(e->document->err);
}

/* An item is picked by its index or its `name`. The index after the last gives NULL, to append. */
static bool find_item(const editor *e, const cJSON *list, cJSON **found) {
    if (is_index(e->step, strlen(e->step))) {
        const int count = cJSON_GetArraySize(list);
        const unsigned long index = strtoul(e->step, NULL, 10);
        if (index > (unsigned long)count)
            return fail_edit(e, "%.*s has no item %s; its length is %d", e->walked, e->path, e->step, count);
        *found = cJSON_GetArrayItem(list, (int)index);
        return true;
    }
    tsr_guess guess = {.wrong = e->step};
    *found = NULL;
    for (cJSON *item = list->child; item; item = item->next) {
        const char *name = cJSON_GetStringValue(tsr_member(item, "name"));
        if (!name) continue;
        tsr_guess_consider(&guess, name);
        if (strcmp(name, e->step) != 0) continue;
        if (*found)
            return fail_edit(e, "%.*s has several items named \"%s\"; use an index", e->walked, e->path,
                             name);
        *found = item;
    }
    return *found || fail_edit(e, "%.*s has no item named \"%.100s\"; %s", e->walked, e->path, e->step,
                               guess.options[0] ? tsr_guess_advice(&guess) : "expected an index");
}

static bool find_child(const editor *e, const cJSON *parent, cJSON **found) {
    if (cJSON_IsArray(parent)) return find_item(e, parent, found);
    if (!cJSON_IsObject(parent))
        return fail_edit(e, "%.*s is a single value, with no \"%s\" in it; set it whole", e->walked, e->path,
                         e->step);
    *found = cJSON_GetObjectItemCaseSensitive(parent, e->step);
    return true;
}

static void discard(tsr_document *document, cJSON *parent, cJSON *old) {
    if (old) cJSON_AddItemToArray(document->discarded, cJSON_DetachItemViaPointer(parent, old));
}

/* Puts `value`, which it takes over even on failure, in the place of `old`, or at the end. */
static bool put(const editor *e, cJSON *parent, cJSON *old, cJSON *value, bool is_implied) {
    tsr_document *document = e->document;
    if (!value || !cJSON_AddItemToObject(parent, e->step, value)) {
        cJSON_Delete(value);
        return tsr_fail_memory(document->err);
    }
    /* The order of a list matters, so what stood after `old` goes behind the new value again. */
    while (old && cJSON_IsArray(parent) && old->next != value)
        cJSON_AddItemToArray(parent, cJSON_DetachItemViaPointer(parent, old->next));
    discard(document, parent, old);
    return TSR_LIST_PUSH(&document->changes, (tsr_change){value, e->origin, is_implied}) ||
           tsr_fail_memory(document->err);
}

static bool put_value(const editor *e, cJSON *parent, cJSON *old, const char *text) {
    tsr_error syntax;
    cJSON *value =
        tsr_json_parse((tsr_bytes){(const uint8_t *)text, strlen(text)}, "", TSR_JSON_PLAIN, &syntax);
    if (!value && syntax.status != TSR_ERR_MEMORY) value = cJSON_CreateString(text);
    if (!cJSON_IsNull(value)) return put(e, parent, old, value, false);
    cJSON_Delete(value);
    discard(e->document, parent, old);
    return true;
}

static bool apply(editor *e, const char *text) {
    cJSON *parent = e->document->root;
    for (int depth = 0; depth < CJSON_NESTING_LIMIT; depth++) {
        cJSON *child;
        if (!take_step(e) || !find_child(e, parent, &child)) return false;
        if (!*e->rest) return put_value(e, parent, child, text);
        /* A switch such as `"shadow": true` stands for an object with every default. */
        if (!child || cJSON_IsBool(child)) {
            const bool is_list = is_index(e->rest + 1, strcspn(e->rest + 1, "].["));
            cJSON *holder = is_list ? cJSON_CreateArray() : cJSON_CreateObject();
            if (!put(e, parent, child, holder, true)) return false;
            child = holder;
        }
        parent = child;
    }
    return tsr_fail(e->document->err, TSR_ERR_LIMIT, "the path has more than %d steps", CJSON_NESTING_LIMIT);
}

bool tsr_document_edit(tsr_document *document, const tsr_edit *edit) {
    editor e = {document, edit->origin ? edit->origin : edit->path, edit->path, edit->path};
    if (!document->discarded) document->discarded = cJSON_CreateArray();
    const bool ok = document->discarded ? apply(&e, edit->value) : tsr_fail_memory(document->err);
    tsr_arena_free(&e.arena);
    return ok || tsr_fail_in(document->err, "%s: %.200s", document->name, e.origin);
}
