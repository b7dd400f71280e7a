/* How much of the machine a container lets this process use. Safe to call from any thread. */
#ifndef TSR_BASE_CORES_H
#define TSR_BASE_CORES_H

#include "base/error.h"

/* OpenMP ends the process, or overflows the stack, on a count that is far too large. */
bool tsr_check_threads(int threads, tsr_error *err);

/* The tightest CPU quota of the process's control group and those above it, in cores and rounded up,
 * or `at_most` or tsr_threads_that_fit() if less. `root` holds proc/ and sys/, and is "" but in tests. */
int tsr_cores_within_quota(const char *root, int at_most);

#endif
