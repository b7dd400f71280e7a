#include "base/spare_memory.h"

#include "base/control_groups.h"
#include "base/maths.h"

#include <stdbool.h>

enum { KIBIBYTE = 1024 };

typedef struct room {
    int64_t memory, swap;
} room;

static int64_t read_or(int64_t otherwise, const char *folder, const char *name, const char *key) {
    const int64_t number = tsr_read_system_number(folder, name, key, 0);
    return number < 0 ? otherwise : TSR_MIN(number, TSR_ENDLESS_MEMORY);
}

int64_t tsr_memory_in_use(const char *root) {
    return KIBIBYTE * (read_or(0, root, "proc/self/status", "RssAnon:") +
                       read_or(0, root, "proc/self/status", "VmSwap:"));
}

/* A group's cached files do not count, since they make way. */
static void apply_limit(const char *folder, void *context) {
    room *left = context;
    int64_t limit = read_or(-1, folder, "memory.max", ""), swap;
    const bool is_version_1 = limit < 0;
    if (is_version_1) limit = read_or(TSR_ENDLESS_MEMORY, folder, "memory.limit_in_bytes", "");
    if (limit == TSR_ENDLESS_MEMORY) return;
    if (is_version_1)
        swap = read_or(TSR_ENDLESS_MEMORY, folder, "memory.memsw.limit_in_bytes", "") - limit -
               read_or(0, folder, "memory.stat", "total_swap ");
    else
        swap = read_or(TSR_ENDLESS_MEMORY, folder, "memory.swap.max", "") -
               read_or(0, folder, "memory.swap.current", "");
    const int64_t used = read_or(0, folder, "memory.stat", is_version_1 ? "total_rss " : "anon ") +
                         read_or(0, folder, "memory.stat", is_version_1 ? "total_shmem " : "shmem ");
    left->memory = TSR_MIN(left->memory, limit - used);
    left->swap = TSR_MIN(left->swap, swap);
}

int64_t tsr_spare_memory(const char *root) {
    room left = {KIBIBYTE * read_or(TSR_ENDLESS_MEMORY / KIBIBYTE, root, "proc/meminfo", "MemAvailable:"),
                 KIBIBYTE * read_or(0, root, "proc/meminfo", "SwapFree:")};
    tsr_visit_control_groups(root, "memory", apply_limit, &left);
    return TSR_MAX(left.memory, 0) + TSR_MAX(left.swap, 0);
}
