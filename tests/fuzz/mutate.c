#include "fuzz/mutate.h"

#include "fuzz/dice.h"
#include "fuzz/thrift.h"
#include "image/png_chunks.h"
#include "import/json.h"

#include <ctype.h>
#include <isa-l.h>
#include <math.h>
#include <png.h>
#include <stdio.h>

enum { WORD = 4, GLB_HEADER = 12, GLB_JSON = 20, PNG_SIGNATURE = 8, STORED_HEADER = 7 };

static bool splice(mutant *file, size_t at, size_t old_size, const void *data, size_t size) {
    if (file->size - old_size + size > file->capacity) return false;
    memmove(file->data + at + size, file->data + at + old_size, file->size - at - old_size);
    memmove(file->data + at, data, size);
    file->size = file->size - old_size + size;
    return true;
}

typedef struct place {
    cJSON *parent, *value;
} place;

/* Gives each value below `parent` the same chance. */
static void pick_place(cJSON *parent, uint64_t *seed, size_t *seen, place *picked) {
    for (cJSON *value = parent->child; value; value = value->next) {
        if (one_in(seed, ++*seen)) *picked = (place){parent, value};
        pick_place(value, seed, seen, picked);
    }
}

static place any_place(cJSON *root, uint64_t *seed) {
    place picked = {0};
    pick_place(root, seed, &(size_t){0}, &picked);
    return picked;
}

static void mutate_tree(cJSON *root, uint64_t *seed) {
    const place to = any_place(root, seed);
    if (!to.value) return;
    if (cJSON_IsNumber(to.value) && !one_in(seed, 5)) {
        const double near = to.value->valuedouble + (double)roll(seed, 9) - 4;
        cJSON_SetNumberHelper(to.value, one_in(seed, 2) ? extreme_number(seed) : fabs(near));
        return;
    }
    place from = any_place(root, seed);
    for (int i = 0; i < 8 && from.value->type != to.value->type; i++)
        from = any_place(root, seed);
    const size_t choice = roll(seed, 4);
    if (choice) {
        const cJSON *named = choice == 1 && from.value->string ? from.value : to.value;
        cJSON_AddItemToObject(
            to.parent, named->string ? named->string : "",
            cJSON_Duplicate(choice == 2 && !to.value->string ? to.value : from.value, true));
        if (choice == 1 || (choice == 2 && !to.value->string)) return;
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(to.parent, to.value));
}

/* Returns the new size of the JSON. */
static size_t mutate_json(mutant *file, size_t at, size_t size, bool is_scene, uint64_t *seed) {
    cJSON *root =
        tsr_json_parse((tsr_bytes){file->data + at, size}, "", TSR_JSON_WITH_COMMENTS, &(tsr_error){0});
    if (!root) return size;
    if (is_scene && !one_in(seed, 4)) drop_slow_passes(root);
    (is_scene && !one_in(seed, 4) ? mutate_scene : mutate_tree)(root, seed);
    char *text = cJSON_PrintUnformatted(root);
    if (splice(file, at, size, text, strlen(text))) size = strlen(text);
    cJSON_free(text);
    cJSON_Delete(root);
    return size;
}

static void mutate_word(mutant *file, size_t from, size_t step, uint64_t *seed) {
    static const float FLOATS[] = {NAN,   INFINITY, -INFINITY, 3.4e38f, -3.4e38f, 1e30f,
                                   2e19f, 1e-20f,   1e-44f,    0,       -1};
    if (file->size < from + WORD) return;
    uint8_t *word = file->data + from + step * roll(seed, (file->size - from - WORD) / step + 1);
    if (one_in(seed, 3))
        word[roll(seed, WORD)] = (uint8_t)roll(seed, one_in(seed, 2) ? 8 : 256);
    else
        memcpy(word, &PICK(seed, FLOATS), WORD);
}

static void mutate_glb(mutant *file, uint64_t *seed) {
    uint32_t json_size;
    if (file->size < GLB_JSON) return;
    memcpy(&json_size, file->data + GLB_HEADER, WORD);
    if (json_size > file->size - GLB_JSON) return;
    if (!one_in(seed, 3)) {
        mutate_word(file, GLB_JSON + json_size, WORD, seed);
        return;
    }
    json_size = (uint32_t)mutate_json(file, GLB_JSON, json_size, false, seed);
    while (json_size % WORD && splice(file, GLB_JSON + json_size, 0, " ", 1))
        json_size++;
    memcpy(file->data + GLB_HEADER, &json_size, WORD);
    memcpy(file->data + GLB_HEADER - WORD, &(uint32_t){(uint32_t)file->size}, WORD);
}

static void mutate_numeral(mutant *file, uint64_t *seed) {
    size_t start = roll(seed, file->size);
    while (start < file->size && !isdigit(file->data[start]))
        start++;
    size_t end = start;
    while (end < file->size && (isdigit(file->data[end]) || file->data[end] == '.'))
        end++;
    char text[32];
    const double number = one_in(seed, 2) ? extreme_number(seed) : (double)roll(seed, 8);
    splice(file, start, end - start, text, (size_t)snprintf(text, sizeof text, "%.10g", number));
}

void mend_png(mutant *file) {
    if (file->size < PNG_SIGNATURE) return;
    tsr_bytes rest = {file->data + PNG_SIGNATURE, file->size - PNG_SIGNATURE};
    for (tsr_png_chunk chunk; tsr_png_take_chunk(&rest, &chunk);) {
        uint8_t *end = (uint8_t *)chunk.data.data + chunk.data.size;
        /* The rows of one stored block lie open to change. */
        const size_t rows_at = STORED_HEADER + (tsr_png_chunk_is(chunk, "fdAT") ? WORD : 0);
        if (chunk.data.size > rows_at + WORD &&
            !memcmp(chunk.data.data + rows_at - STORED_HEADER, "x\1\1", 3))
            png_save_uint_32(end - WORD,
                             isal_adler32(1, chunk.data.data + rows_at, chunk.data.size - rows_at - WORD));
        png_save_uint_32(end, crc32_gzip_refl(0, chunk.type, WORD + chunk.data.size));
    }
}

void mutate(trial_syntax syntax, mutant *file, uint64_t *seed) {
    switch (syntax) {
    case TRIAL_SCENE:
    case TRIAL_JSON: mutate_json(file, 0, file->size, syntax == TRIAL_SCENE, seed); break;
    case TRIAL_GLB: mutate_glb(file, seed); break;
    case TRIAL_LOOSE:
        if (memchr(file->data, 0, file->size) && !one_in(seed, 4))
            mutate_word(file, 0, 1, seed);
        else
            mutate_numeral(file, seed);
        break;
    case TRIAL_PNG:
        mutate_word(file, PNG_SIGNATURE, 1, seed);
        mend_png(file);
        break;
    }
}
