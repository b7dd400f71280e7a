#include "machine.h"

#include <tessera/render.h>

static bool set_threads(void *work, argument given) {
    const char *rest = given.value;
    int *threads = &((tsr_render_options *)work)->threads;
    return (take_number(&rest, threads) && !*rest && *threads > 0) ||
           reject(given, "expected a whole number, at least 1");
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
    {"--isa", "NAME", "generic, avx2, avx512 or neon; default: the best", set_isa, .choice_name = isa_name,
     .choice_count = TSR_ISA_COUNT},
    {0},
};
