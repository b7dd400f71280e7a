#include "base/cores.h"
#include "base/limit.h"
#include "base/maths.h"
#include "render/kernels.h"

#include <omp.h>

const char *tsr_isa_name(tsr_isa isa) {
    static const char *const NAMES[TSR_ISA_COUNT] = {"generic", "avx2", "avx512", "neon"};
    return NAMES[isa];
}

const tsr_kernels *tsr_kernels_for(tsr_isa isa) {
    if (isa == TSR_ISA_GENERIC) return &tsr_kernels_generic;
#if defined(__x86_64__) && !defined(TSR_FUZZING)
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl");
    if (isa == TSR_ISA_AVX2 && has_avx2) return &tsr_kernels_avx2;
    if (isa == TSR_ISA_AVX512 && has_avx512) return &tsr_kernels_avx512;
#elif defined(__aarch64__)
    if (isa == TSR_ISA_NEON) return &tsr_kernels_neon;
#endif
    return NULL;
}

bool tsr_isa_available(tsr_isa isa) {
    return tsr_kernels_for(isa) != NULL;
}

tsr_render_options tsr_render_defaults(void) {
    tsr_render_options options = {
        .threads = tsr_cores_within_quota("", TSR_MIN(omp_get_num_procs(), TSR_MAX_THREADS))};
    for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++)
        if (tsr_isa_available(isa)) options.isa = isa;
    return options;
}
