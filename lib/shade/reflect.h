/* Kernel. What a batch's material makes of one direct light. */
#ifndef TSR_SHADE_REFLECT_H
#define TSR_SHADE_REFLECT_H

#include "shade/batch.h"

/* A Phong highlight fainter than 2^this is none, so that most vectors can skip it. */
static const float FAINTEST_HIGHLIGHT = -20;

typedef struct highlight {
    float shininess, least_cosine;
    bool is_blinn;
} highlight;

TSR_INLINE highlight highlight_of(const tsr_material *phong) {
    const float shininess = phong->shininess;
    return (highlight){shininess,
                       shininess > 1 ? vf_exp2(vf_splat(FAINTEST_HIGHLIGHT / shininess))[0] * 0.999f : 0,
                       phong->highlight == TSR_HIGHLIGHT_BLINN};
}

TSR_INLINE highlight gloss_of(const tsr_batch *batch) {
    return batch->model == PHONG ? highlight_of(batch->material) : (highlight){0};
}

#define tsr_prepare_microfacets TSR_KERNEL(tsr_prepare_microfacets)
#define tsr_reflect_with_gloss TSR_KERNEL(tsr_reflect_with_gloss)

/* Sets the parts of the BRDF that no light changes. */
void tsr_prepare_microfacets(tsr_batch *batch);

/* As tsr_reflect_light(), for a caller that keeps gloss_of() the batch from light to light. */
void tsr_reflect_with_gloss(tsr_batch *batch, const tsr_view_light *light, highlight gloss);

#endif
