/* Linux hands out memory that it does not have, and kills the process that touches it. So blocks are
 * counted as they are allocated, and the system is asked only when the count reaches a new height. Its answer
 * also covers other libraries' blocks, and other processes. */
#include "base/budget.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/spare_memory.h"

#include <stdatomic.h>

enum {
    FIRST_STEP = 16 << 20,
    LONGEST_STEP = 64 << 20,
    TOO_SMALL_TO_ASK = 1 << 20,
    /* Left for stacks, page tables and code: so many bytes, and one part in so many. */
    MARGIN_BYTES = 8 << 20,
    MARGIN_PARTS = 32,
};

static _Atomic int64_t held, chosen, exceeded;
static _Atomic int64_t granted = FIRST_STEP; /* `held` may reach this with no questions */

void tsr_memory_set_budget(size_t bytes) {
    chosen = (int64_t)TSR_MIN(bytes, (size_t)TSR_ENDLESS_MEMORY);
    granted = exceeded = 0;
}

size_t tsr_memory_exceeded_budget(void) {
    return (size_t)exceeded;
}

/* What would be left after `size` more, which `held` already includes. */
static int64_t measure_room(int64_t size, int64_t *budget) {
    const int64_t in_use = tsr_memory_in_use("");
    *budget = chosen;
    if (!*budget) {
        const int64_t all = in_use + tsr_spare_memory("");
        *budget = TSR_MAX(all - all / MARGIN_PARTS - MARGIN_BYTES, 1);
    }
    const int64_t counted = held;
    return *budget - TSR_MAX(counted, in_use + size);
}

static bool ask(int64_t size) {
    int64_t budget, room = measure_room(size, &budget);
    if (room < 0) {
        tsr_return_freed_memory();
        room = measure_room(size, &budget);
    }
    if (room < 0) exceeded = budget;
    if (room >= 0) granted = held + TSR_MIN(room / 2, LONGEST_STEP);
    return room >= 0;
}

bool tsr_budget_take(int64_t size) {
    if (size > TSR_ENDLESS_MEMORY / TSR_ALIGNMENT) return false;
    if (atomic_fetch_add(&held, size) + size <= granted || ask(size)) return true;
    held -= size;
    return false;
}

void tsr_budget_adjust(int64_t size) {
    held += size;
}

int64_t tsr_budget_held(void) {
    return held;
}

bool tsr_budget_has_room(size_t size) {
    if (size < TOO_SMALL_TO_ASK) return true;
    const int64_t wanted = (int64_t)TSR_MIN(size, (size_t)TSR_ENDLESS_MEMORY);
    if (!tsr_budget_take(wanted)) return false;
    /* It is not counted, so it must not be granted a second time. */
    granted -= wanted;
    held -= wanted;
    return true;
}

int64_t tsr_budget_room(void) {
    int64_t budget;
    const int64_t room = measure_room(0, &budget);
    return TSR_MAX(room, 0);
}
