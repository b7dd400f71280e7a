/* Kernel. The functions behind the table in post/kernels.h. */
#ifndef TSR_POST_KERNEL_NAMES_H
#define TSR_POST_KERNEL_NAMES_H

#include "base/lanes.h"
#include "post/kernels.h"

extern const tsr_effect_kernels TSR_KERNEL(tsr_effect_kernels);

#define tsr_find_defocus_layers TSR_KERNEL(tsr_find_defocus_layers)
#define tsr_defocus_block TSR_KERNEL(tsr_defocus_block)
#define tsr_find_outlines TSR_KERNEL(tsr_find_outlines)
#define tsr_streak_block TSR_KERNEL(tsr_streak_block)
#define tsr_keep_blurred TSR_KERNEL(tsr_keep_blurred)
#define tsr_collect_glow TSR_KERNEL(tsr_collect_glow)
#define tsr_shrink_glow TSR_KERNEL(tsr_shrink_glow)
#define tsr_merge_glow TSR_KERNEL(tsr_merge_glow)
#define tsr_develop_row TSR_KERNEL(tsr_develop_row)
#define tsr_lay_ink TSR_KERNEL(tsr_lay_ink)

unsigned tsr_find_defocus_layers(const tsr_film *film, const tsr_lens *lens, tsr_rect pixels);
bool tsr_defocus_block(const tsr_film *film, const tsr_lens *lens, const tsr_defocus_layer *layer,
                       tsr_rect block, tsr_defocus_workspace *work);
void tsr_find_outlines(const tsr_film *film, int row, uint64_t *keys);
void tsr_streak_block(const tsr_film *film, const tsr_passing *passing, tsr_rect block);
void tsr_keep_blurred(const tsr_film *film, tsr_rect block);
void tsr_collect_glow(const tsr_film *film, float threshold, const tsr_channels *glow, int y);
void tsr_shrink_glow(const tsr_channels *from, const tsr_channels *half, int y);
void tsr_merge_glow(const tsr_channels *glow, float weight, const tsr_channels *half, int y);
void tsr_develop_row(const tsr_development *development, int y);
void tsr_lay_ink(const tsr_ink *ink, int y);

#endif
