/* Sorts fragments by material and triangle, so that lanes are full and each triangle is set up once,
 * and takes them through the stages in batches. */
#include "shade/shader.h"

#include "base/maths.h"
#include "shade/effects.h"
#include "shade/world_stages.h"

/* A sorted fragment is its place, and above that the rank of its triangle among those that show. */
enum { RANK_SHIFT = 16 };
_Static_assert(MOST_FRAGMENTS <= 1 << RANK_SHIFT, "a place and a rank each fit half a word");

static unsigned uv_needs(const tsr_map *map) {
    return map->texture ? (unsigned)NEEDS_UV << map->uv_set : 0;
}

static unsigned base_color_needs(const tsr_draw *draw) {
    return uv_needs(&draw->material->maps[TSR_MAP_COLOR]) | uv_needs(&draw->material->maps[TSR_MAP_OPACITY]) |
           uv_needs(&draw->material->maps[TSR_MAP_LAYER_WEIGHTS]) |
           (draw->geometry->colors ? NEEDS_COLOR : 0);
}

static bool samples_occlusion(const tsr_view_lights *lights) {
    return lights && lights->occlusion && !lights->occlusion_picture;
}

static unsigned needs_of(const tsr_draw *draw, const tsr_raster_job *job, const tsr_view_lights *lights) {
    if (samples_occlusion(lights)) return NEEDS_NORMAL;
    const tsr_material *material = draw->material;
    unsigned needs = base_color_needs(draw) | effect_needs(material, lights);
    if (lights && tsr_draw_is_unlit(draw)) return needs;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        needs |= uv_needs(&material->maps[slot]);
    if (tsr_material_tangent_map(material)) needs |= NEEDS_TANGENT;
    if (lights && (lights->environment.panorama || job->smooths_highlights)) needs |= NEEDS_VARIANCE;
    return needs | NEEDS_NORMAL | (lights && lights->shadow_count ? NEEDS_BULGE : 0);
}

static vf test_mask(void *context, const tsr_tile *tile, tsr_tile_triangle triangle, int stamp) {
    tsr_shader *shader = context;
    tsr_batch *batch = &shader->batch;
    const tsr_draw *draw = tile->draws.items[triangle.draw].draw;
    const bool is_new_draw = draw != shader->masked_draw;
    if (is_new_draw) {
        tsr_draw_space_of(draw, &tile->job->view, &shader->masked_space);
        batch->material = draw->material;
        batch->needs = base_color_needs(draw);
        batch->is_whole_stamps = true;
        batch->vector_count = 1;
        batch->slots[0] = 0;
    }
    if (is_new_draw || triangle.primitive != shader->masked_primitive) {
        const tsr_shown_triangle shown = {draw->geometry, &shader->masked_space, triangle};
        tsr_set_up_triangles(batch, &shown, 1);
    }
    shader->masked_draw = draw;
    shader->masked_primitive = triangle.primitive;
    batch->places[0] = stamp * LANES;
    tsr_begin_batch(batch);
    tsr_shade_alpha(batch);
    const tsr_map *maps = draw->material->maps,
                  *map = maps + (maps[TSR_MAP_OPACITY].texture ? TSR_MAP_OPACITY : TSR_MAP_COLOR);
    const vf excess = batch->fragments[0].alpha - draw->material->alpha_cutoff;
    if (!tile->job->smooths_masks || !map->texture) return vf_where(excess >= 0, vf_splat(1));
    /* A sharp edge in the map goes from clear to solid in one texel. Spread that over one pixel. */
    const vf per_pixel = vf_clamp(tsr_texels_per_pixel(batch, map), 1e-3f, 1),
             cutoff = vf_splat(draw->material->alpha_cutoff);
    return 0.5f + excess / vf_at_least(2 * per_pixel * vf_min(cutoff, 1 - cutoff), 1e-6f);
}

void tsr_shader_begin(tsr_shader *shader, tsr_tile *tile, const tsr_view_lights *lights) {
    tile->mask_test = test_mask;
    tile->mask_context = shader;
    shader->batch.tile = tile;
    shader->batch.sharing_material = NULL;
    tsr_find_decals(&shader->batch, lights);
    shader->lights = lights;
    shader->masked_draw = NULL;
    shader->mixed_count = 0;
    shader->whole = (tsr_fragment_list){0, shader->whole_storage[0], shader->whole_storage[1]};
    shader->loose = (tsr_fragment_list){0, shader->loose_storage[0], shader->loose_storage[1]};
}

static bool can_share_a_batch(const tsr_draw *a, const tsr_draw *b) {
    return a->material == b->material && tsr_draw_is_unlit(a) == tsr_draw_is_unlit(b) &&
           tsr_draw_receives_shadow(a) == tsr_draw_receives_shadow(b) &&
           !a->geometry->colors == !b->geometry->colors && !tsr_material_reflects(a->material);
}

/* Only the latest groups are searched: a material in two groups costs a little speed, and nothing else. */
static void join_group(tsr_shader *shader, const tsr_tile *tile, int32_t number) {
    const size_t count = shader->groups.count, searched = 32;
    const tsr_tile_draw *draws = tile->draws.items;
    for (size_t i = count; i-- > (count > searched ? count - searched : 0);) {
        tsr_group *group = &shader->groups.items[i];
        if (!can_share_a_batch(draws[group->first_draw].draw, draws[number].draw)) continue;
        shader->draws.items[group->last_draw].next = number;
        group->last_draw = number;
        return;
    }
    shader->groups.items[shader->groups.count++] = (tsr_group){number, number};
}

bool tsr_group_draws(tsr_shader *shader, const tsr_tile *tile, bool blended) {
    if (!TSR_LIST_RESERVE(&shader->groups, tile->draws.count) ||
        !TSR_LIST_RESERVE(&shader->draws, tile->draws.count) ||
        !TSR_LIST_RESERVE(&shader->tallies, tile->triangles.count + LANES) ||
        !TSR_LIST_RESERVE(&shader->shown, TSR_MIN(tile->triangles.count, MOST_FRAGMENTS)))
        return false;
    shader->masked_draw = NULL;
    shader->groups.count = 0;
    memset(shader->tallies.items, 0, (tile->triangles.count + LANES) * sizeof *shader->tallies.items);
    for (size_t i = 0; i < tile->draws.count; i++) {
        const tsr_tile_draw *draw = &tile->draws.items[i];
        if (draw->first_id == draw->end_id ||
            (draw->draw->material->alpha_mode == TSR_ALPHA_BLEND) != blended)
            continue;
        shader->draws.items[i].space.handedness = 0;
        shader->draws.items[i].next = TSR_NONE;
        join_group(shader, tile, (int32_t)i);
    }
    return true;
}

typedef struct sort_cursor {
    uint32_t rank, position;
} sort_cursor;

/* Turns the tally of each triangle that shows into its rank and the position of its first fragment. */
static sort_cursor rank_triangles(tsr_shader *shader, const tsr_tile *tile, int32_t number,
                                  sort_cursor next) {
    const tsr_tile_draw draw = tile->draws.items[number];
    tsr_draw_space *space = &shader->draws.items[number].space;
    uint32_t *tallies = shader->tallies.items;
    const uint32_t first_rank = next.rank;
    for (uint32_t first = draw.first_id; first < draw.end_id; first += LANES) {
        const vi shows =
            (vi_load((int32_t *)tallies + first) != 0) & (vi_lane_numbers() < (int32_t)(draw.end_id - first));
        vi_compress(shader->shown_ids + next.rank, vi_signs(shows), vi_lane_numbers() + (int32_t)first);
        next.rank += (uint32_t)__builtin_popcount(vi_signs(shows));
    }
    for (uint32_t rank = first_rank; rank < next.rank; rank++) {
        const int32_t id = shader->shown_ids[rank];
        const uint32_t count = tallies[id];
        tallies[id] = rank << RANK_SHIFT | next.position;
        next.position += count;
        shader->shown.items[rank] =
            (tsr_shown_triangle){draw.draw->geometry, space, tile->triangles.items[id]};
    }
    if (next.rank > first_rank && space->handedness == 0)
        tsr_draw_space_of(draw.draw, &tile->job->view, space);
    return next;
}

/* Whole stamps come in long runs of one triangle, whose tally is best kept in a register. */
TSR_INLINE void sort_fragments(tsr_shader *shader, const tsr_tile *tile, tsr_fragment_list list,
                               bool has_runs) {
    uint32_t *tallies = shader->tallies.items;
    for (int i = 0; i < list.count;) {
        const int32_t id = list.ids[i];
        uint32_t tally = tallies[id];
        do
            tally++;
        while (++i < list.count && has_runs && list.ids[i] == id);
        tallies[id] = tally;
    }
    sort_cursor next = {0, 0};
    for (tsr_group *group = shader->groups.items; group < shader->groups.items + shader->groups.count;
         group++) {
        for (int32_t draw = group->first_draw; draw != TSR_NONE; draw = shader->draws.items[draw].next)
            next = rank_triangles(shader, tile, draw, next);
        group->end = (int)next.position;
    }
    const uint32_t low_half = (1 << RANK_SHIFT) - 1;
    for (int i = 0; i < list.count;) {
        const int32_t id = list.ids[i];
        uint32_t tally = tallies[id];
        do {
            shader->sorted[tally & low_half] = (tally & ~low_half) | (uint32_t)list.places[i];
            tally++;
        } while (++i < list.count && has_runs && list.ids[i] == id);
        tallies[id] = tally;
    }
    for (uint32_t rank = 0; rank < next.rank; rank++)
        tallies[shader->shown_ids[rank]] = 0;
}

/* A long run of one triangle gets batches to itself, which may then be flat. */
static int batch_length(const tsr_batch *batch, const uint32_t *sorted, int available) {
    enum { LONG_RUN = BATCH_VECTORS / 2 };
    if (!batch->is_whole_stamps) return TSR_MIN(available, BATCH_SIZE);
    const int most = TSR_MIN(available, BATCH_VECTORS);
    if (sorted[most - 1] >> RANK_SHIFT == sorted[0] >> RANK_SHIFT) return most;
    for (int i = 1; i < most; i++) {
        const uint32_t rank = sorted[i] >> RANK_SHIFT;
        if (rank == sorted[i - 1] >> RANK_SHIFT) continue;
        const bool ends_a_run =
            i >= LONG_RUN && sorted[i - LONG_RUN] >> RANK_SHIFT == sorted[i - 1] >> RANK_SHIFT;
        if (ends_a_run || (i + LONG_RUN <= available && sorted[i + LONG_RUN - 1] >> RANK_SHIFT == rank))
            return i;
    }
    return most;
}

/* Spare lanes repeat the last fragment. */
static void fill_batch(tsr_shader *shader, const uint32_t *sorted, int count, int available,
                       uint32_t *set_up_ranks) {
    enum { LONG_RUN = 3 * BATCH_VECTORS };
    tsr_batch *batch = &shader->batch;
    const uint32_t first_rank = sorted[0] >> RANK_SHIFT, last_rank = sorted[count - 1] >> RANK_SHIFT;
    for (int i = 0; i < count; i += LANES) {
        const vu entries = (vu)vi_select(vi_lane_numbers() < count - i, vi_load((const int32_t *)sorted + i),
                                         vi_splat((int32_t)sorted[count - 1]));
        vi_store(batch->places + i, (vi)(entries % (1 << RANK_SHIFT)));
        vi_store(batch->slots + i, (vi)((entries >> RANK_SHIFT) - first_rank) * SLOTS_PER_TRIANGLE);
    }
    batch->vector_count = (size_t)(batch->is_whole_stamps ? count : (count + LANES - 1) / LANES);
    /* A large triangle fills batch after batch. */
    const uint32_t ranks = first_rank << RANK_SHIFT | last_rank;
    batch->starts_long_run =
        ranks != *set_up_ranks && available >= LONG_RUN && sorted[LONG_RUN - 1] >> RANK_SHIFT == first_rank;
    if (ranks == *set_up_ranks) return;
    tsr_set_up_triangles(batch, shader->shown.items + first_rank, last_rank - first_rank + 1);
    for (int shadow = 0; shadow < EARLY_SHADOWS; shadow++)
        batch->tile_visibility[shadow] = -1;
    *set_up_ranks = ranks;
}

static void request_map(tsr_batch *batch, tsr_map_slot slot, uint64_t vectors) {
    if (batch->material->maps[slot].texture && vectors && (slot == TSR_MAP_COLOR || !batch->is_unlit))
        tsr_prefetch_map(batch, slot, vectors);
}

static void shade_batch(tsr_batch *batch, const tsr_view_lights *lights) {
    if (batch->material->parallax) tsr_shift_by_parallax(batch);
    request_map(batch, TSR_MAP_COLOR, all_vectors(batch));
    request_map(batch, TSR_MAP_OCCLUSION, all_vectors(batch));
    tsr_find_lit_vectors(batch, lights);
    request_map(batch, TSR_MAP_METAL_ROUGHNESS, batch->lit_vectors);
    tsr_interpolate_normal(batch);
    request_map(batch, TSR_MAP_NORMAL, batch->lit_vectors);
    tsr_shade_base_color(batch);
    if (batch->material->alpha_mode == TSR_ALPHA_BLEND) tsr_shade_alpha(batch);
    request_map(batch, TSR_MAP_EMISSIVE, all_vectors(batch));
    tsr_shade_surface(batch, lights);
    (tsr_material_is_water(batch->material) ? tsr_shade_water : tsr_shade_lights)(batch, lights);
    shade_world(batch, &lights->world);
}

static void shade_list(tsr_shader *shader, const tsr_tile *tile, tsr_fragment_list *list,
                       tsr_tile_colors *colors) {
    if (!list->count) return;
    tsr_batch *batch = &shader->batch;
    batch->is_whole_stamps = list == &shader->whole;
    if (batch->is_whole_stamps)
        sort_fragments(shader, tile, *list, true);
    else
        sort_fragments(shader, tile, *list, false);
    uint32_t set_up_ranks = 1 << RANK_SHIFT;
    int first = 0;
    for (const tsr_group *group = shader->groups.items; first < list->count; first = group++->end) {
        if (group->end == first) continue;
        const tsr_draw *draw = tile->draws.items[group->first_draw].draw;
        batch->material = draw->material;
        batch->draw = draw;
        batch->is_unlit = tsr_draw_is_unlit(draw);
        batch->receives_shadow = tsr_draw_receives_shadow(draw);
        batch->needs = needs_of(draw, tile->job, shader->lights);
        batch->features = batch->is_unlit || !shader->lights ? 0 : tsr_material_features(draw->material);
        for (int count; first < group->end; first += count) {
            count = batch_length(batch, shader->sorted + first, group->end - first);
            fill_batch(shader, shader->sorted + first, count, group->end - first, &set_up_ranks);
            tsr_begin_batch(batch);
            if (samples_occlusion(shader->lights))
                tsr_shade_as_occlusion_samples(batch, shader->lights);
            else if (shader->lights)
                shade_batch(batch, shader->lights);
            else
                tsr_shade_as_normals(batch);
            tsr_store_batch(shader, colors);
        }
    }
    list->count = 0;
}

void tsr_shade_fragments(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    shade_list(shader, tile, &shader->whole, colors);
    shade_list(shader, tile, &shader->loose, colors);
}

void tsr_shader_release(tsr_shader *shader) {
    tsr_free(shader->groups.items);
    tsr_free(shader->draws.items);
    tsr_free(shader->tallies.items);
    tsr_free(shader->shown.items);
}
