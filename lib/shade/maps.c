/* Opens a material's maps for a batch. They mostly share their taps, which are then found once. */
#include "shade/texels.h"

static bool have_same_taps(const tsr_map *a, const tsr_map *b) {
    const tsr_sampler *s = &a->texture->sampler, *t = &b->texture->sampler;
    const tsr_mipmap *size_a = a->texture->mipmap, *size_b = b->texture->mipmap;
    bool same = a->uv_set == b->uv_set && size_a->width == size_b->width &&
                size_a->height == size_b->height && s->wrap[0] == t->wrap[0] && s->wrap[1] == t->wrap[1] &&
                s->magnify == t->magnify && s->minify == t->minify && s->mip == t->mip;
    for (int i = 0; i < 6; i++)
        same &= a->uv_transform[i / 3][i % 3] == b->uv_transform[i / 3][i % 3];
    return same;
}

/* Worked out once for each material that a tile meets, and not for each batch. */
static unsigned slots_with_taps_of(tsr_batch *batch, tsr_map_slot slot) {
    if (batch->sharing_material != batch->material)
        memset(batch->sharing_slots, 0, sizeof batch->sharing_slots);
    batch->sharing_material = batch->material;
    const tsr_map *maps = batch->material->maps;
    if (!batch->sharing_slots[slot])
        for (int other = 0; other < TSR_MAP_COUNT; other++)
            batch->sharing_slots[slot] |=
                (unsigned)(maps[other].texture && have_same_taps(&maps[slot], &maps[other])) << other;
    return batch->sharing_slots[slot];
}

const tsr_mipmap *tsr_open_map(tsr_batch *batch, tsr_map_slot slot) {
    const tsr_map *map = &batch->material->maps[slot];
    if (!map->texture) return NULL;
    if (!(batch->located_slots >> slot & 1)) {
        tsr_locate_taps(batch, map);
        batch->located_slots = slots_with_taps_of(batch, slot);
    }
    return map->texture->mipmap;
}

void tsr_prefetch_map(tsr_batch *batch, tsr_map_slot slot, uint64_t vectors) {
    const tsr_map *map = &batch->material->maps[slot];
    if (batch->located_slots && !(batch->located_slots >> slot & 1)) return;
    tsr_open_map(batch, slot);
    const uint32_t *texels = map->texture->mipmap->texels;
    FOR_EACH_BIT (i, vectors) {
        const tsr_taps *taps = &batch->fragments[i].taps;
        TSR_UNROLL
        for (int lane = 0; lane < LANES; lane += 8) {
            __builtin_prefetch(row_address(texels, taps->first[0], lane, sizeof *texels));
            __builtin_prefetch(row_address(texels + TSR_STRIP_ROW, taps->first[0], lane + 3, sizeof *texels));
            __builtin_prefetch(row_address(texels, taps->first[0], (lane + 4) % LANES, sizeof *texels));
            __builtin_prefetch(
                row_address(texels + TSR_STRIP_ROW, taps->first[0], (lane + 7) % LANES, sizeof *texels));
            __builtin_prefetch(row_address(texels, taps->first[1], (lane + 5) % LANES, sizeof *texels));
        }
    }
}

/* The sums are whole numbers that a float holds, so a lane that repeats its probes keeps its value. */
void tsr_filter_probes(const tsr_batch *batch, size_t vector, const uint32_t *plane, bool is_color,
                       vf rgba[4]) {
    const int count = batch->probe_counts[vector];
    memset(rgba, 0, 4 * sizeof *rgba);
    for (int probe = 0; probe < count; probe++) {
        vf texel[4] = {0};
        filter_taps(plane, is_color, &batch->probes[vector][probe], texel);
        TSR_UNROLL
        for (int c = 0; c < 4; c++)
            rgba[c] += texel[c] * (1.0f / (float)count);
    }
}
