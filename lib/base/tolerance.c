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

tsr_tolerance tsr_tolerance_override(tsr_tolerance base, const tsr_tolerance *changes) {
    if (changes->max_difference != TSR_NO_LIMIT) base.max_difference = changes->max_difference;
    if (changes->max_pixels != TSR_NO_LIMIT) base.max_pixels = changes->max_pixels;
    if (changes->max_percent != TSR_NO_LIMIT) base.max_percent = changes->max_percent;
    if (changes->min_psnr != TSR_NO_LIMIT) base.min_psnr = changes->min_psnr;
    if (changes->min_ssim != TSR_NO_LIMIT) base.min_ssim = changes->min_ssim;
    if (changes->max_flip != TSR_NO_LIMIT) base.max_flip = changes->max_flip;
    base.ignore_antialiasing |= changes->ignore_antialiasing;
    if (changes->mask) {
        base.mask = changes->mask;
        base.mask_path = changes->mask_path;
    }
    if (changes->ignored_count) {
        base.ignored = changes->ignored;
        base.ignored_count = changes->ignored_count;
    }
    return base;
}
