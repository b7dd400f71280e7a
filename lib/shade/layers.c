#include "shade/layers.h"

#include "shade/texels.h"

typedef vf layer_weights[TSR_MAX_LAYERS];

/* Gives weights that add up to at most 1, and for each layer a bit for each vector where it shows. */
static void weigh_layers(tsr_batch *batch, layer_weights *weights, uint64_t showing[TSR_MAX_LAYERS]) {
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_LAYER_WEIGHTS);
    const int count = batch->material->layer_count;
    for (size_t i = 0; i < batch->vector_count; i++) {
        filter_texels(batch, i, mipmap->texels, false, weights[i]);
        vf sum = vf_splat(0);
        for (int layer = 0; layer < count; layer++)
            sum += weights[i][layer];
        const vf whole = vf_at_least(sum, TSR_TEXEL_ONE), unit = 1 / whole;
        batch->fragments[i].base = vf3_scale(batch->fragments[i].base, (whole - sum) * unit);
        for (int layer = 0; layer < count; layer++) {
            weights[i][layer] *= unit;
            showing[layer] |= (uint64_t)vi_any(weights[i][layer] > 0) << i;
        }
    }
}

void tsr_blend_layers(tsr_batch *batch) {
    layer_weights weights[BATCH_VECTORS];
    uint64_t showing[TSR_MAX_LAYERS] = {0};
    weigh_layers(batch, weights, showing);
    for (int layer = 0; layer < batch->material->layer_count; layer++) {
        if (!showing[layer]) continue;
        const tsr_mipmap *mipmap = tsr_open_map(batch, (tsr_map_slot)(TSR_MAP_FIRST_LAYER + layer));
        const vf3 color =
            vf3_scale(vf3_splat(batch->material->layers[layer].color), vf_splat(mipmap ? PER_TEXEL_UNIT : 1));
        FOR_EACH_BIT (i, showing[layer]) {
            vf texel[4] = {vf_splat(1), vf_splat(1), vf_splat(1)};
            if (mipmap) filter_texels(batch, i, mipmap->texels, true, texel);
            const vf3 own = vf3_multiply(color, (vf3){texel[0], texel[1], texel[2]});
            batch->fragments[i].base = vf3_add(batch->fragments[i].base, vf3_scale(own, weights[i][layer]));
        }
    }
}
