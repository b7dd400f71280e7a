/* The one entry into each instruction set's build of the kernels. */
#ifndef TSR_RENDER_KERNELS_H
#define TSR_RENDER_KERNELS_H

#include "render/pass.h"
#include "shade/occlusion_picture.h"

typedef struct tsr_kernels {
    const struct tsr_effect_kernels *effects;
    /* One thread's working memory; NULL when memory runs out. */
    void *(*create_workspace)(void);
    void (*free_workspace)(void *workspace);
    /* False when memory runs out. */
    bool (*run_tile)(void *workspace, const tsr_pass *pass, tsr_rect rect);
    /* As in shade/shadow_store.h and shade/shadow_soft.h. */
    void (*fill_look_up_bounds)(tsr_shadow_map *map, int row);
    void (*fill_shadow_cells)(tsr_shadow_map *map, int level, int row);
    void (*fill_shadow_ranges)(tsr_shadow_map *map, int level, int row);
    /* As in shade/occlusion_samples.h. */
    void (*smooth_occlusion_strip)(const tsr_occlusion_picture *picture, tsr_sweep sweep, int strip,
                                   void *memory);
} tsr_kernels;

extern const tsr_kernels tsr_kernels_generic, tsr_kernels_avx2, tsr_kernels_avx512, tsr_kernels_neon;

/* NULL if the instruction set is not available. */
const tsr_kernels *tsr_kernels_for(tsr_isa isa);

#endif
