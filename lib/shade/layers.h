/* Kernel. Texture layers, blended by a weight map. */
#ifndef TSR_SHADE_LAYERS_H
#define TSR_SHADE_LAYERS_H

#include "shade/batch.h"

#define tsr_blend_layers TSR_KERNEL(tsr_blend_layers)

/* Lays the material's layers over `base`, which keeps what their weights leave. Needs a weight map. */
void tsr_blend_layers(tsr_batch *batch);

#endif
