/* Making allocations fail one at a time, each in a process of its own. The work must then fail with an error
 * that says "memory", or give the same result as ever, and must leave nothing allocated or open. */
#ifndef TESTS_LIMITS_FAILING_H
#define TESTS_LIMITS_FAILING_H

#include <stdint.h>
#include <tessera/error.h>

/* Uses one thread, and releases all that it allocates. `result` stands for what it made. */
typedef bool fallible_work(const char *subject, uint64_t *result, tsr_error *err);

/* For work that changes no file: the process forks at each allocation. A chain of calls that has been tried
 * twice is passed over, unless TESSERA_EVERY_ALLOCATION is set. */
void fail_each_allocation(fallible_work *work, const char *subject);

/* For any work: it runs from the start for each allocation. */
void fail_each_allocation_afresh(fallible_work *work, const char *subject);

#endif
