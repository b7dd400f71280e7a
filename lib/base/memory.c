#include "base/memory.h"

#include "base/budget.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static void *allocate(size_t size, size_t alignment) {
    if (!tsr_budget_take((int64_t)size)) return NULL;
    void *block;
    if (posix_memalign(&block, alignment, size ? size : 1)) block = NULL;
    tsr_budget_adjust((int64_t)malloc_usable_size(block) - (int64_t)size);
    return block;
}

void *tsr_alloc(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX) return NULL;
    const bool huge = size >= HUGE_PAGE;
    void *block = allocate(size, huge ? HUGE_PAGE : TSR_ALIGNMENT);
#ifdef MADV_HUGEPAGE
    /* Textures and meshes are read all over: huge pages save both page faults and TLB misses. */
    if (block && huge) madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return block;
}

void *tsr_alloc_sparse(size_t size) {
    return allocate(size, TSR_ALIGNMENT);
}

void *tsr_alloc_zeroed(size_t count, size_t item_size) {
    void *block = tsr_alloc(count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void tsr_free(void *block) {
    if (block) tsr_budget_adjust(-(int64_t)malloc_usable_size(block));
    free(block);
}

void tsr_return_freed_memory(void) {
    malloc_trim(0);
}

bool tsr_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return true;
    size_t larger = *capacity < 8 ? 16 : 2 * *capacity;
    if (larger < needed) larger = needed;
    void *old_items, *items = tsr_alloc(larger, item_size);
    if (!items) return false;
    memcpy(&old_items, items_address, sizeof old_items);
    if (old_items) memcpy(items, old_items, *capacity * item_size);
    tsr_free(old_items);
    memcpy(items_address, &items, sizeof items);
    *capacity = larger;
    return true;
}
