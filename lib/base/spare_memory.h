/* What the system says of memory, in bytes. `root` holds proc/ and sys/, and is "" but in tests. Safe to
 * call from any thread. */
#ifndef TSR_BASE_SPARE_MEMORY_H
#define TSR_BASE_SPARE_MEMORY_H

#include <stdint.h>

/* As good as no limit, and safe to add to. */
#define TSR_ENDLESS_MEMORY (INT64_MAX / 4)

/* What the process has touched and not given back, in memory or in swap, other than mapped files. */
int64_t tsr_memory_in_use(const char *root);

/* How much more it could touch before the machine or its container ran out, swap included. */
int64_t tsr_spare_memory(const char *root);

#endif
