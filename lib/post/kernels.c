#include "post/kernel_names.h"

const tsr_effect_kernels TSR_KERNEL(tsr_effect_kernels) = {
    tsr_find_defocus_layers, tsr_defocus_block, tsr_find_outlines, tsr_streak_block, tsr_keep_blurred,
    tsr_collect_glow,        tsr_shrink_glow,   tsr_merge_glow,    tsr_develop_row,  tsr_lay_ink,
};
