#include "compare/planes.h"
#include "compare/tally.h"

extern const tsr_metric TSR_KERNEL(tsr_ssim), TSR_KERNEL(tsr_flip);

const tsr_compare_kernels TSR_KERNEL(tsr_compare_kernels) = {
    tsr_tally_row,
    tsr_load_metric_tile,
    &TSR_KERNEL(tsr_ssim),
    &TSR_KERNEL(tsr_flip),
};
