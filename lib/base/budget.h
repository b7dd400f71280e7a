/* Keeping to the memory budget of tessera/memory.h. Sizes are in bytes. Safe to call from any thread. */
#ifndef TSR_BASE_BUDGET_H
#define TSR_BASE_BUDGET_H

#include <stdbool.h>
#include <stdint.h>
#include <tessera/memory.h>

/* For base/memory.c. The first counts `size` if it fits. The second counts it anyway, and it may be negative.
 */
bool tsr_budget_take(int64_t size);
void tsr_budget_adjust(int64_t size);

/* All that is allocated through base/memory.h. */
int64_t tsr_budget_held(void);

/* Ask this before another library allocates much. What it then uses counts too. */
bool tsr_budget_has_room(size_t size);

/* How much more may be used. It asks the system, which takes a fraction of a millisecond. */
int64_t tsr_budget_room(void);

#endif
