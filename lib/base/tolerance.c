#include <tessera/tolerance.h>

tsr_tolerance tsr_tolerance_defaults(void) {
    return (tsr_tolerance){
        .max_difference = TSR_NO_LIMIT,
        .max_pixels = TSR_NO_LIMIT,
        .max_percent = TSR_NO_LIMIT,
        .min_psnr = TSR_NO_LIMIT,
        .min_ssim = TSR_NO_LIMIT,
        .max_flip = TSR_NO_LIMIT,
    };
}
