#include "geometry/weld.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

/* Slots are prefetched a batch at a time, since nearly every one is a cache miss. */
enum { BATCH = 64, FEWEST_FOR_THREADS = 1 << 15 };

/* Open addressing. A slot holds one more than the lowest vertex seen with its value, or 0. */
typedef struct vertex_set {
    const tsr_weld_key *key;
    _Atomic uint32_t *slots;
    uint32_t size;
} vertex_set;

static uint32_t home_slot(const vertex_set *set, size_t vertex) {
    uint64_t hash = 0;
    for (size_t a = 0; a < TSR_COUNT_OF(set->key->arrays); a++) {
        const float *values = set->key->arrays[a].values;
        const size_t width = values ? (size_t)set->key->arrays[a].width : 0;
        for (size_t i = 0; i < width; i++) {
            const float value = values[vertex * width + i] + 0.0f; /* -0 becomes 0 */
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15u;
        }
    }
    return (uint32_t)((hash >> 32) * set->size >> 32);
}

static bool are_equal(const tsr_weld_key *key, size_t first, size_t second) {
    for (size_t a = 0; a < TSR_COUNT_OF(key->arrays); a++) {
        const float *values = key->arrays[a].values;
        const size_t width = values ? (size_t)key->arrays[a].width : 0;
        for (size_t i = 0; i < width; i++)
            if (values[first * width + i] != values[second * width + i]) return false;
    }
    return true;
}

/* Returns the slot of the vertex's value, searching from `slot`. */
static uint32_t insert(const vertex_set *set, uint32_t vertex, uint32_t slot) {
    for (;;) {
        uint32_t held = atomic_load_explicit(&set->slots[slot], memory_order_relaxed);
        if (held && !are_equal(set->key, held - 1, vertex))
            slot = slot + 1 == set->size ? 0 : slot + 1;
        else if ((held && held <= vertex) ||
                 atomic_compare_exchange_weak(&set->slots[slot], &held, vertex + 1))
            return slot;
    }
}

static void insert_batch(const vertex_set *set, uint32_t first, uint32_t end, uint32_t *slot_of) {
    for (uint32_t vertex = first; vertex < end; vertex++) {
        slot_of[vertex] = home_slot(set, vertex);
        __builtin_prefetch((const void *)&set->slots[slot_of[vertex]], 1);
    }
    for (uint32_t vertex = first; vertex < end; vertex++)
        slot_of[vertex] = insert(set, vertex, slot_of[vertex]);
}

uint32_t *tsr_weld(const tsr_weld_key *key, uint32_t vertex_count, int threads) {
    vertex_set set = {.key = key, .size = 3 * vertex_count};
    set.slots = tsr_alloc_zeroed(set.size, sizeof *set.slots);
    uint32_t *lowest = set.slots ? tsr_alloc(vertex_count, sizeof *lowest) : NULL;
    if (lowest) {
        /* Threads race for slots, but a value's slot ends up with its lowest vertex whoever wins. */
#pragma omp parallel num_threads(threads) if (vertex_count >= FEWEST_FOR_THREADS)
        {
#pragma omp for schedule(static)
            for (uint32_t first = 0; first < vertex_count; first += BATCH)
                insert_batch(&set, first, TSR_MIN(first + BATCH, vertex_count), lowest);
#pragma omp for schedule(static)
            for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
                lowest[vertex] = atomic_load_explicit(&set.slots[lowest[vertex]], memory_order_relaxed) - 1;
        }
    }
    tsr_free((void *)set.slots);
    return lowest;
}

bool tsr_weld_positions(tsr_geometry *geometry, int threads, tsr_arena *arena) {
    uint32_t *numbers =
        tsr_weld(&(tsr_weld_key){{{geometry->positions, 3}}}, geometry->vertex_count, threads);
    if (!numbers) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        count += numbers[i] == i;
    float *positions = tsr_arena_adopt(arena, tsr_alloc(count, sizeof(float[3])));
    for (size_t i = 0, next = 0; positions && i < geometry->vertex_count; i++) {
        if (numbers[i] == i) memcpy(positions + 3 * next, geometry->positions + 3 * i, sizeof(float[3]));
        numbers[i] = numbers[i] == i ? (uint32_t)next++ : numbers[numbers[i]];
    }
    for (size_t i = 0; positions && i < tsr_corner_count(geometry) * geometry->primitive_count; i++)
        geometry->indices[i] = numbers[geometry->indices[i]];
    tsr_free(numbers);
    if (!positions) return false;
    geometry->positions = positions;
    geometry->vertex_count = count;
    return true;
}
