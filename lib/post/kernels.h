/* The entry into one instruction set's build of the effects' kernels. Each call writes only its own rows or
 * block, and any number may run at once. */
#ifndef TSR_POST_KERNELS_H
#define TSR_POST_KERNELS_H

#include "post/defocus.h"
#include "post/ink.h"
#include "post/streaks.h"

typedef struct tsr_effect_kernels {
    /* A bit for each layer that the pixels have. */
    unsigned (*find_defocus_layers)(const tsr_film *film, const tsr_lens *lens, tsr_rect pixels);
    /* Writes the block to the film's `spare`, unless the layer does not reach it and the result is false. */
    bool (*defocus_block)(const tsr_film *film, const tsr_lens *lens, const tsr_defocus_layer *layer,
                          tsr_rect block, tsr_defocus_workspace *work);

    /* For each cell of this row of cells, the key of its fastest pixel on the outline of something that
     * moves, or 0. */
    void (*find_outlines)(const tsr_film *film, int row, uint64_t *keys);
    /* Writes the block to the film's `spare`. */
    void (*streak_block)(const tsr_film *film, const tsr_passing *passing, tsr_rect block);

    /* Moves what a blur wrote to the block's `spare` into its light. */
    void (*keep_blurred)(const tsr_film *film, tsr_rect block);

    /* Row y of the light above the threshold, at half the film's size. */
    void (*collect_glow)(const tsr_film *film, float threshold, const tsr_channels *glow, int y);
    void (*shrink_glow)(const tsr_channels *from, const tsr_channels *half, int y);
    /* Multiplies row y by `weight`, and adds `half` unless that is NULL. */
    void (*merge_glow)(const tsr_channels *glow, float weight, const tsr_channels *half, int y);

    void (*develop_row)(const tsr_development *development, int y);
    void (*lay_ink)(const tsr_ink *ink, int y);
} tsr_effect_kernels;

/* Who does the work of an effect. */
typedef struct tsr_crew {
    const tsr_effect_kernels *kernels;
    int threads;
} tsr_crew;

#endif
