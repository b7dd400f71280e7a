/* Many allocations with one owner, released together. One thread at a time may use an arena. */
#ifndef TSR_BASE_ARENA_H
#define TSR_BASE_ARENA_H

#include "base/error.h"
#include "base/memory.h"

/* Zeroed, an arena is empty and ready. */
typedef struct tsr_arena {
    TSR_LIST(void *) blocks;
    char *spare;
    size_t spare_size;
} tsr_arena;

/* Zeroed room for `count` items, aligned to 16 bytes. This and the text functions give NULL when
 * memory runs out. */
void *tsr_arena_alloc(tsr_arena *arena, size_t count, size_t item_size);

/* Takes over a block from tsr_alloc() and returns it. On failure, or given NULL, it frees the
 * block and returns NULL. */
void *tsr_arena_adopt(tsr_arena *arena, void *block);

/* Moves a block that `from` has adopted to `arena`. When memory runs out, it stays and the result is false.
 */
bool tsr_arena_take(tsr_arena *arena, tsr_arena *from, const void *block);

/* The same for the items of a list, which keeps its count but no longer has them. */
#define TSR_LIST_GIVE(list, arena) tsr_arena_adopt_items(arena, &(list)->items)
void *tsr_arena_adopt_items(tsr_arena *arena, void *items_address);

/* Moves all that `other` holds into the arena. False, with nothing moved, when memory runs out. */
bool tsr_arena_take_over(tsr_arena *arena, tsr_arena *other);

char *tsr_arena_text(tsr_arena *arena, const char *text);
char *tsr_arena_format(tsr_arena *arena, const char *format, ...) TSR_PRINTF(2);

/* Releases everything and leaves the arena empty. */
void tsr_arena_free(tsr_arena *arena);

#endif
