#include "resources.h"

#include "command.h"
#include "text.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <tessera/abandon.h>
#include <tessera/memory.h>
#include <unistd.h>

static const rlim_t SPACE_PER_ARENA = 1ULL << 30, AMPLE_SPACE = 1ULL << 40;

static atomic_bool is_guarding;

/* libgomp exits with status 1 if it cannot allocate or start a thread, which would mean "pictures differ". */
static void catch_early_exit(int status, void *unused) {
    (void)unused;
    if (!is_guarding) return;
    tsr_abandon_files();
    if (status != STATUS_TROUBLE)
        fputs("tessera: the system has no memory or threads to spare; try fewer --threads\n", stderr);
    _exit(STATUS_TROUBLE);
}

void guard_resources(void) {
    is_guarding = true;
    on_exit(catch_early_exit, NULL);
    /* For each thread that calls it, malloc would reserve 64 MiB of address space. */
    struct rlimit space;
    if (!getrlimit(RLIMIT_AS, &space) && space.rlim_cur < AMPLE_SPACE)
        mallopt(M_ARENA_MAX, 1 + (int)(space.rlim_cur / SPACE_PER_ARENA));
}

void release_guard(int status) {
    is_guarding = false;
    const size_t budget = tsr_memory_exceeded_budget();
    if (budget && status == STATUS_TROUBLE)
        print_error("the memory budget of %zu MiB was not enough; --memory sets another", budget >> 20);
}
