#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHARED_BLOCK_SIZE = 32 << 10, LARGEST_SHARED = 2 << 10, GRAIN = 16 };

void *tsr_arena_adopt(tsr_arena *arena, void *block) {
    if (block && TSR_LIST_PUSH(&arena->blocks, block)) return block;
    tsr_free(block);
    return NULL;
}

bool tsr_arena_take(tsr_arena *arena, tsr_arena *from, const void *block) {
    for (size_t i = 0; i < from->blocks.count; i++) {
        if (from->blocks.items[i] != block) continue;
        if (!TSR_LIST_PUSH(&arena->blocks, from->blocks.items[i])) return false;
        from->blocks.items[i] = NULL;
        return true;
    }
    return false;
}

void *tsr_arena_adopt_items(tsr_arena *arena, void *items_address) {
    void *items, *const none = NULL;
    memcpy(&items, items_address, sizeof items);
    memcpy(items_address, &none, sizeof none);
    return tsr_arena_adopt(arena, items);
}

bool tsr_arena_take_over(tsr_arena *arena, tsr_arena *other) {
    if (!TSR_LIST_APPEND(&arena->blocks, &other->blocks)) return false;
    other->blocks.count = 0;
    tsr_arena_free(other);
    return true;
}

void *tsr_arena_alloc(tsr_arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size)) return NULL;
#ifdef TSR_FUZZING
    /* ASan sees only the ends of whole blocks. */
    return tsr_arena_adopt(arena, tsr_alloc_zeroed(size, 1));
#endif
    if (size > LARGEST_SHARED) return tsr_arena_adopt(arena, tsr_alloc_zeroed(size, 1));
    size = size ? (size + GRAIN - 1) / GRAIN * GRAIN : GRAIN;
    if (size > arena->spare_size) {
        char *block = tsr_arena_adopt(arena, tsr_alloc_zeroed(SHARED_BLOCK_SIZE, 1));
        if (!block) return NULL;
        arena->spare = block;
        arena->spare_size = SHARED_BLOCK_SIZE;
    }
    arena->spare += size;
    arena->spare_size -= size;
    return arena->spare - size;
}

char *tsr_arena_text(tsr_arena *arena, const char *text) {
    return tsr_arena_format(arena, "%s", text);
}

char *tsr_arena_format(tsr_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : tsr_arena_alloc(arena, (size_t)length + 1, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void tsr_arena_free(tsr_arena *arena) {
    for (size_t i = 0; i < arena->blocks.count; i++)
        tsr_free(arena->blocks.items[i]);
    tsr_free(arena->blocks.items);
    *arena = (tsr_arena){0};
}
