/* The one way in which the library allocates. Safe to call from any thread. */
#ifndef TSR_BASE_MEMORY_H
#define TSR_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define TSR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A cache line, and the widest vector. */
enum { TSR_ALIGNMENT = 64 };

/* Room for `count` items, aligned to TSR_ALIGNMENT, or NULL if the size overflows or memory runs
 * out. A count of 0 gives a valid block. */
void *tsr_alloc(size_t count, size_t item_size);
void *tsr_alloc_zeroed(size_t count, size_t item_size);

/* For a large block of which little is usually touched. It asks for no huge pages. */
void *tsr_alloc_sparse(size_t size);

/* Accepts NULL. */
void tsr_free(void *block);

/* Gives the system back what the allocator keeps for reuse. It may take milliseconds. */
void tsr_return_freed_memory(void);

/* Makes the array whose pointer is at `items_address` hold at least `needed` items, keeping its
 * contents and at least doubling it when it moves. On failure the array is as it was. */
bool tsr_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

/* For telling that work need not be done again: unlike ==, it tells -0 from 0, and finds a NaN unchanged. */
static inline bool tsr_same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* A growing array. Zeroed, it is empty; its owner passes `items` to tsr_free(). */
#define TSR_LIST(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Just past the last item. An empty list may have no block, and C allows no sum with NULL. */
#define TSR_LIST_END(list) ((list)->items ? (list)->items + (list)->count : NULL)

/* Both are false when memory runs out. */
#define TSR_LIST_RESERVE(list, needed)                                                                       \
    ((needed) <= (list)->capacity ||                                                                         \
     tsr_grow(&(list)->items, &(list)->capacity, needed, sizeof *(list)->items))
#define TSR_LIST_PUSH(list, ...)                                                                             \
    (TSR_LIST_RESERVE(list, (list)->count + 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* Adds the items of another list of the same type. False when memory runs out. */
#define TSR_LIST_APPEND(list, other)                                                                         \
    (!(other)->count || (TSR_LIST_RESERVE(list, (list)->count + (other)->count) &&                           \
                         (__builtin_memcpy((list)->items + (list)->count, (other)->items,                    \
                                           (other)->count * sizeof *(list)->items),                          \
                          (list)->count += (other)->count, true)))

#endif
