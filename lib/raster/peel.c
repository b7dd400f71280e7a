/* Depth peeling of glass (Everitt 2001, "Interactive Order-Independent Transparency"), from sorted layers. */
#include "base/maths.h"
#include "raster/drawing.h"

static void make_solid(tsr_tile *tile, int stamp, int32_t slab) {
    const int x = stamp_x(stamp), y = stamp_y(stamp), across = tile->samples_across;
    expand_blocks(tile, blocks_between((tsr_span){x, y, x, y}));
    const tsr_samples *layer = slab_samples(tile, slab);
    for (int pass = 0; pass < tile->pass_count; pass++) {
        tsr_samples *solid = samples_at(tile, pass, x, y, across);
        for (int i = 0; i < across; i++, layer++)
            solid[i] = select_samples(layer->id != NO_TRIANGLE, *layer, solid[i]);
    }
}

int tsr_tile_peel_glass(tsr_tile *tile, const tsr_draw_tree *tree) {
    tsr_tile_draw_tree(tile, tree, TSR_RASTER_GLASS, NULL);
    if (!tile->slab_in_front.count) return 0;
    const int32_t *in_front = tile->slab_in_front.items;
    const int wanted = tile->job->glass_layer;
    int most = 0;
    FOR_EACH_STAMP (x, y, tile->rect) {
        const int stamp = stamp_at(x, y);
        int count = 0;
        for (int32_t slab = tile->farthest_slab[stamp]; slab != TSR_NONE; slab = in_front[slab])
            count++;
        most = TSR_MAX(most, count);
        if (!wanted || count <= wanted) continue;
        int32_t slab = tile->farthest_slab[stamp];
        for (int layer = count - 1; layer > wanted; layer--)
            slab = in_front[slab];
        make_solid(tile, stamp, slab);
    }
    tile->slab_in_front.count = tile->slab_samples.count = 0;
    return most;
}
