/* Light that was worked out beforehand. */
#include "shade/effects.h"
#include "shade/texels.h"

void tsr_add_light_map(tsr_batch *batch) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_LIGHT);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vf3 light = filter_color(batch, i, mipmap, batch->material->light_map_intensity);
        f->tinted_light = batch->is_unlit ? light : vf3_add(f->tinted_light, light);
    }
}
