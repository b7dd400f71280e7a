#include "machine.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <tessera/memory.h>
#include <tessera/render.h>

static bool set_threads(void *work, argument given) {
    const char *rest = given.value;
    int *threads = &((tsr_render_options *)work)->threads;
    if (!take_number(&rest, threads) || *rest || *threads < 1)
        return reject(given, "expected a whole number, at least 1");
    *threads = tsr_threads_that_fit(*threads);
    return true;
}

/* As 512M, 4G, 4GB or 4GiB. */
static bool set_memory(void *work, argument given) {
    (void)work;
    static const char UNITS[] = "MGT";
    const char *rest = given.value, *unit = NULL;
    int count;
    if (take_number(&rest, &count) && *rest) unit = strchr(UNITS, toupper((unsigned char)*rest++));
    if (!unit || !count || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0))
        return reject(given, "expected a whole number and a unit, such as 512M or 8G");
    size_t bytes;
    if (__builtin_mul_overflow(count, 1ULL << (20 + 10 * (unit - UNITS)), &bytes)) bytes = SIZE_MAX;
    tsr_memory_set_budget(bytes);
    return true;
}

static const char *isa_name(int isa) {
    return tsr_isa_name((tsr_isa)isa);
}

static bool set_isa(void *work, argument given) {
    int isa;
    if (!choose(given, &isa)) return false;
    ((tsr_render_options *)work)->isa = (tsr_isa)isa;
    return tsr_isa_available((tsr_isa)isa) || reject(given, "this processor or build does not have it");
}

const option machine_options[] = {
    {"--threads", "N", "Default: every core that the process may use", set_threads},
    {"--memory", "SIZE", "A budget such as 8G; default: what the system can spare", set_memory},
    {"--isa", "NAME", "generic, avx2, avx512 or neon; default: the best", set_isa, .choice_name = isa_name,
     .choice_count = TSR_ISA_COUNT},
    {0},
};
