#include "base/cores.h"

#include "base/control_groups.h"
#include "base/limit.h"
#include "base/maths.h"

#include <pthread.h>
#include <sys/resource.h>
#include <tessera/memory.h>

bool tsr_check_threads(int threads, tsr_error *err) {
    return (threads >= 1 && threads <= TSR_MAX_THREADS) ||
           tsr_fail(err, TSR_ERR_INVALID, "expected from 1 to %d threads, not %d", TSR_MAX_THREADS, threads);
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No quota is "max" or -1. */
static void apply_quota(const char *folder, void *context) {
    int *cores = context;
    long long quota = tsr_read_system_number(folder, "cpu.max", "", 0);
    if (quota < 0) quota = tsr_read_system_number(folder, "cpu.cfs_quota_us", "", 0);
    if (quota <= 0) return;
    long long period = tsr_read_system_number(folder, "cpu.max", "", 1);
    if (period < 0) period = tsr_read_system_number(folder, "cpu.cfs_period_us", "", 0);
    if (period > 0 && (quota - 1) / period < *cores) *cores = (int)((quota - 1) / period) + 1;
}

int tsr_cores_within_quota(const char *root, int at_most) {
    tsr_visit_control_groups(root, "cpu", apply_quota, &at_most);
    return tsr_threads_that_fit(at_most);
}

int tsr_threads_that_fit(int wanted) {
    enum { SHARE_OF_STACKS = 8 };
    struct rlimit all, data;
    pthread_attr_t usual;
    if (getrlimit(RLIMIT_AS, &all) || getrlimit(RLIMIT_DATA, &data) || pthread_attr_init(&usual))
        return wanted;
    size_t stack_size;
    pthread_attr_getstacksize(&usual, &stack_size);
    pthread_attr_destroy(&usual);
    const rlim_t count = TSR_MIN(all.rlim_cur, data.rlim_cur) / SHARE_OF_STACKS / stack_size;
    return (int)TSR_CLAMP(count, 1, (rlim_t)wanted);
}
