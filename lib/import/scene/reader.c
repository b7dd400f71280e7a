#include "import/scene/reader.h"

#include "import/asset_path.h"

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

bool tsr_read_entries(tsr_reader *reader, const cJSON *entries, tsr_entry_reader *read) {
    if (!entries) return true;
    const cJSON **sorted =
        tsr_arena_alloc(&reader->scratch, (size_t)cJSON_GetArraySize(entries), sizeof(cJSON *));
    if (!sorted) return tsr_fail_memory(reader->err);
    size_t count = 0;
    for (const cJSON *entry = entries->child; entry; entry = entry->next)
        sorted[count++] = entry;
    qsort(sorted, count, sizeof(cJSON *), compare_keys);
    for (size_t i = 1; i < count; i++)
        if (!compare_keys(&sorted[i - 1], &sorted[i]))
            return tsr_fail_at(reader->document, sorted[i], "repeated key");
    for (size_t i = 0; i < count; i++)
        if (!read(reader, sorted[i])) return false;
    return true;
}

tsr_name *tsr_find_name(const tsr_reader *reader, const tsr_names *names, const char *noun,
                        const cJSON *name) {
    tsr_name *found = tsr_names_find(names, name->valuestring);
    if (found) return found;
    tsr_guess guess = {.wrong = name->valuestring};
    tsr_guess_consider_all(&guess, names);
    tsr_fail_at(reader->document, name, "no %s is named \"%.100s\"; %s", noun, guess.wrong,
                tsr_guess_advice(&guess));
    return NULL;
}

bool tsr_check_new_name(const tsr_reader *reader, const cJSON *entries, const cJSON *entry) {
    const tsr_change *change = tsr_document_change(reader->document, entry);
    if (!change || !change->is_implied || tsr_member(entry, "type")) return true;
    tsr_guess guess = {.wrong = entry->string};
    for (const cJSON *other = entries->child; other; other = other->next)
        if (!tsr_document_change(reader->document, other)) tsr_guess_consider(&guess, other->string);
    return !guess.nearest ||
           tsr_fail_at(reader->document, entry, "unknown name; %s To add a new one, set its type too",
                       tsr_guess_advice(&guess));
}

const char *tsr_find_file(tsr_reader *reader, const cJSON *name) {
    if (!name->valuestring[0]) {
        tsr_fail_expected(reader->document, name, "a file name");
        return NULL;
    }
    const char *path = tsr_scene_file_path(&reader->scratch, reader->folder, name->valuestring);
    if (!path) tsr_fail_memory(reader->err);
    return path;
}

const char *tsr_use_file(tsr_reader *reader, const cJSON *name) {
    const char *path = tsr_find_file(reader, name);
    if (!path) return NULL;
    path = tsr_arena_text(&reader->scene->arena, path);
    if (path && TSR_LIST_PUSH(&reader->scene->files, path)) return path;
    tsr_fail_memory(reader->err);
    return NULL;
}
