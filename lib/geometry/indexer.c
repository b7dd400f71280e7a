#include "geometry/indexer.h"

#include "base/limit.h"

#include <string.h>

enum { FEWEST_SLOTS = 64 };

bool tsr_indexer_start(tsr_indexer *indexer, size_t position_count, tsr_error *err) {
    *indexer = (tsr_indexer){.first_at = tsr_alloc_zeroed(position_count, sizeof *indexer->first_at)};
    /* With room for seams, most meshes never have to grow the list. */
    return (indexer->first_at && TSR_LIST_RESERVE(&indexer->vertices, position_count + position_count / 2)) ||
           tsr_fail_memory(err);
}

static bool are_equal(const tsr_corner_key *a, const tsr_corner_key *b) {
    return a->position == b->position && a->others[0] == b->others[0] && a->others[1] == b->others[1];
}

/* A slot holds a vertex, or 0 when empty: vertex 0 is the first at its position, so is never here. */
static uint32_t *find_slot(const tsr_indexer *indexer, const tsr_corner_key *key) {
    const uint64_t odd = 0x9e3779b97f4a7c15u;
    size_t slot = ((key->position * odd + key->others[0]) * odd + key->others[1]) * odd >> 32;
    for (;; slot++) {
        uint32_t *held = &indexer->slots[slot & (indexer->slot_count - 1)];
        if (!*held || are_equal(&indexer->vertices.items[*held], key)) return held;
    }
}

static bool grow_slots(tsr_indexer *indexer) {
    const size_t old_count = indexer->slot_count, count = old_count ? 2 * old_count : FEWEST_SLOTS;
    uint32_t *old = indexer->slots, *slots = tsr_alloc_zeroed(count, sizeof *slots);
    if (!slots) return false;
    indexer->slots = slots;
    indexer->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i]) *find_slot(indexer, &indexer->vertices.items[old[i]]) = old[i];
    tsr_free(old);
    return true;
}

static bool number_corner(tsr_indexer *indexer, tsr_corner_key key, uint32_t *vertex, tsr_error *err) {
    uint32_t *entry = &indexer->first_at[key.position];
    bool is_known =
        *entry < indexer->vertices.count && indexer->vertices.items[*entry].position == key.position;
    if (is_known && !are_equal(&indexer->vertices.items[*entry], &key)) {
        if (2 * indexer->slots_used >= indexer->slot_count && !grow_slots(indexer))
            return tsr_fail_memory(err);
        entry = find_slot(indexer, &key);
        is_known = *entry != 0;
        indexer->slots_used += !is_known;
    }
    if (!is_known) {
        if (indexer->vertices.count == TSR_MAX_VERTICES)
            return tsr_fail(err, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
        if (!TSR_LIST_PUSH(&indexer->vertices, key)) return tsr_fail_memory(err);
        *entry = (uint32_t)indexer->vertices.count - 1;
    }
    *vertex = *entry;
    return true;
}

bool tsr_indexer_add(tsr_indexer *indexer, uint32_t *corners, const uint32_t *const others[2], size_t count,
                     tsr_error *err) {
    for (size_t i = 0; i < count; i++) {
        const tsr_corner_key key = {
            corners[i], {others[0] ? others[0][i] : UINT32_MAX, others[1] ? others[1][i] : UINT32_MAX}};
        if (!number_corner(indexer, key, &corners[i], err)) return false;
    }
    return true;
}

void tsr_indexer_clear(tsr_indexer *indexer) {
    tsr_free(indexer->slots);
    indexer->slots = NULL;
    indexer->vertices.count = indexer->slot_count = indexer->slots_used = 0;
}

float *tsr_indexer_gather(const tsr_indexer *indexer, int part, const float *values, size_t width,
                          tsr_arena *arena) {
    float *gathered = tsr_arena_adopt(arena, tsr_alloc(indexer->vertices.count, width * sizeof *values));
    for (size_t i = 0; gathered && i < indexer->vertices.count; i++) {
        const tsr_corner_key *key = &indexer->vertices.items[i];
        const uint32_t pick = part ? key->others[part - 1] : key->position;
        for (size_t k = 0; k < width; k++)
            gathered[i * width + k] = pick == UINT32_MAX ? 0 : values[pick * width + k];
    }
    return gathered;
}

void tsr_indexer_free(tsr_indexer *indexer) {
    tsr_free(indexer->vertices.items);
    tsr_free(indexer->first_at);
    tsr_free(indexer->slots);
    *indexer = (tsr_indexer){0};
}
