/* Sorts fragments by material, so that lanes are full, and takes them through the stages in batches. */
#include "shade/shader.h"

#include "base/maths.h"

static unsigned uv_needs(const tsr_map *map) {
    return map->texture ? (unsigned)NEEDS_UV << map->uv_set : 0;
}

static unsigned base_color_needs(const tsr_material *material, bool has_vertex_colors) {
    return uv_needs(&material->maps[TSR_MAP_COLOR]) | (has_vertex_colors ? NEEDS_COLOR : 0);
}

static unsigned needs_of(const tsr_group *group, const tsr_view_lights *lights) {
    const tsr_material *material = group->material;
    unsigned needs = base_color_needs(material, group->has_vertex_colors);
    if (material->type == TSR_MATERIAL_UNLIT) return needs;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        needs |= uv_needs(&material->maps[slot]);
    if (material->maps[TSR_MAP_NORMAL].texture) needs |= NEEDS_TANGENT;
    if (lights->shadow_count) needs |= NEEDS_SHADOW_POINT;
    if (lights->needs_positions || material->type == TSR_MATERIAL_PBR || has_highlight(material))
        needs |= NEEDS_POSITION;
    return needs | NEEDS_NORMAL;
}

static vi test_mask(void *context, const tsr_tile *tile, tsr_tile_triangle triangle, int stamp) {
    tsr_shader *shader = context;
    tsr_batch *batch = &shader->batch;
    const tsr_draw *draw = tile->draws.items[triangle.draw];
    const bool is_new_draw = draw != shader->masked_draw;
    if (is_new_draw) {
        tsr_draw_space_of(draw, &tile->job->view, &shader->masked_space);
        batch->material = draw->material;
        batch->needs = base_color_needs(draw->material, draw->geometry->colors);
        batch->is_whole_stamps = true;
        batch->vector_count = 1;
        batch->slots[0] = 0;
    }
    if (is_new_draw || triangle.primitive != shader->masked_primitive)
        tsr_set_up_triangle(batch, &shader->masked_space, triangle, batch->triangles);
    shader->masked_draw = draw;
    shader->masked_primitive = triangle.primitive;
    batch->places[0] = stamp * LANES;
    batch->located = NULL;
    tsr_interpolate_coordinates(batch);
    tsr_shade_base_color(batch);
    return batch->fragments[0].alpha >= draw->material->alpha_cutoff;
}

void tsr_shader_begin(tsr_shader *shader, tsr_tile *tile, const tsr_view_lights *lights) {
    tile->mask_test = test_mask;
    tile->mask_context = shader;
    shader->batch.tile = tile;
    shader->lights = lights;
    shader->masked_draw = NULL;
    shader->groups.count = shader->draws.count = shader->triangles.count = 0;
    shader->next_slot = 1;
    shader->mixed_count = 0;
    shader->whole = (tsr_fragment_list){0, shader->whole_storage[0], shader->whole_storage[1]};
    shader->loose = (tsr_fragment_list){0, shader->loose_storage[0], shader->loose_storage[1]};
}

/* Only the latest groups are searched: a material in two groups costs a little speed, and nothing else. */
static uint32_t group_for(tsr_shader *shader, const tsr_draw *draw) {
    const tsr_group wanted = {draw->material, draw->geometry->colors != NULL, 0};
    const size_t count = shader->groups.count, searched = 32;
    for (size_t i = count; i-- > (count > searched ? count - searched : 0);) {
        const tsr_group *group = &shader->groups.items[i];
        if (group->material == wanted.material && group->has_vertex_colors == wanted.has_vertex_colors)
            return (uint32_t)i;
    }
    shader->groups.items[shader->groups.count++] = wanted;
    return (uint32_t)count;
}

/* Extends the shader's lists to all that the tile has drawn so far. */
static bool catch_up(tsr_shader *shader, const tsr_tile *tile) {
    if (!TSR_LIST_RESERVE(&shader->groups, tile->draws.count) ||
        !TSR_LIST_RESERVE(&shader->draws, tile->draws.count) ||
        !TSR_LIST_RESERVE(&shader->triangles, tile->triangles.count))
        return false;
    for (size_t i = shader->draws.count; i < tile->draws.count; i++) {
        shader->draws.items[i].space.handedness = 0;
        shader->draws.items[i].group = group_for(shader, tile->draws.items[i]);
    }
    shader->draws.count = tile->draws.count;
    for (size_t id = shader->triangles.count; id < tile->triangles.count; id++)
        shader->triangles.items[id] =
            (tsr_shaded_triangle){shader->draws.items[tile->triangles.items[id].draw].group, 0};
    shader->triangles.count = tile->triangles.count;
    return true;
}

/* Gives each distinct triangle of the batch a slot, and sets it up there. */
static void set_up_triangles(tsr_shader *shader, const tsr_tile *tile, const int32_t *ids, int count) {
    tsr_batch *batch = &shader->batch;
    tsr_shaded_triangle *known = shader->triangles.items;
    const uint32_t first = shader->next_slot;
    uint32_t next = first;
    int32_t distinct[BATCH_SIZE];
    for (int i = 0; i < count; i++) {
        const bool is_new = known[ids[i]].slot < first;
        const uint32_t slot = is_new ? next : known[ids[i]].slot;
        distinct[next - first] = ids[i];
        known[ids[i]].slot = slot;
        batch->slots[i] = (int32_t)(slot - first) * SLOTS_PER_TRIANGLE;
        next += is_new;
    }
    shader->next_slot = next;
    for (uint32_t slot = 0; slot < next - first; slot++) {
        const tsr_tile_triangle triangle = tile->triangles.items[distinct[slot]];
        tsr_draw_space *space = &shader->draws.items[triangle.draw].space;
        if (space->handedness == 0)
            tsr_draw_space_of(tile->draws.items[triangle.draw], &tile->job->view, space);
        tsr_set_up_triangle(batch, space, triangle, &batch->triangles[slot]);
    }
}

static void shade_batch(tsr_batch *batch, const tsr_view_lights *lights) {
    batch->located = NULL;
    tsr_interpolate_coordinates(batch);
    tsr_request_map(batch, TSR_MAP_COLOR, all_vectors(batch));
    tsr_interpolate_position(batch);
    tsr_request_map(batch, TSR_MAP_OCCLUSION, all_vectors(batch));
    tsr_find_lit_vectors(batch, lights);
    tsr_request_map(batch, TSR_MAP_METAL_ROUGHNESS, batch->lit_vectors);
    tsr_interpolate_normal(batch);
    tsr_request_map(batch, TSR_MAP_NORMAL, batch->lit_vectors);
    tsr_shade_base_color(batch);
    tsr_request_map(batch, TSR_MAP_EMISSIVE, all_vectors(batch));
    tsr_shade_surface(batch, lights);
    tsr_shade_lights(batch, lights);
}

static void shade_run(tsr_shader *shader, const tsr_tile *tile, const tsr_group *group, tsr_fragment_list run,
                      tsr_tile_colors *colors) {
    tsr_batch *batch = &shader->batch;
    batch->material = group->material;
    batch->needs = needs_of(group, shader->lights);
    const int per_vector = batch->is_whole_stamps ? 1 : LANES, most = BATCH_VECTORS * per_vector;
    for (int first = 0; first < run.count; first += most) {
        const int count = TSR_MIN(run.count - first, most);
        const int vectors = batch->is_whole_stamps ? count : (count + LANES - 1) / LANES;
        batch->vector_count = (size_t)vectors;
        set_up_triangles(shader, tile, run.ids + first, count);
        memcpy(batch->places, run.places + first, (size_t)count * sizeof *run.places);
        for (int spare = count; spare < vectors * per_vector; spare++) {
            batch->places[spare] = batch->places[count - 1];
            batch->slots[spare] = batch->slots[count - 1];
        }
        shade_batch(batch, shader->lights);
        tsr_store_batch(shader, colors);
    }
}

static tsr_fragment_list sort_by_group(tsr_shader *shader, tsr_fragment_list list) {
    tsr_group *groups = shader->groups.items;
    const tsr_shaded_triangle *triangles = shader->triangles.items;
    if (shader->groups.count == 1) {
        groups[0].end = list.count;
        return list;
    }
    for (size_t g = 0; g < shader->groups.count; g++)
        groups[g].end = 0;
    for (int i = 0; i < list.count; i++)
        groups[triangles[list.ids[i]].group].end++;
    int start = 0;
    for (size_t g = 0; g < shader->groups.count; g++) {
        const int count = groups[g].end;
        groups[g].end = start;
        start += count;
    }
    const tsr_fragment_list sorted = {list.count, shader->sorted[0], shader->sorted[1]};
    for (int i = 0; i < list.count; i++) {
        const int place = groups[triangles[list.ids[i]].group].end++;
        sorted.ids[place] = list.ids[i];
        sorted.places[place] = list.places[i];
    }
    return sorted;
}

static void shade_list(tsr_shader *shader, const tsr_tile *tile, tsr_fragment_list *list,
                       tsr_tile_colors *colors) {
    if (!list->count) return;
    shader->batch.is_whole_stamps = list == &shader->whole;
    const tsr_fragment_list sorted = sort_by_group(shader, *list);
    int start = 0;
    for (const tsr_group *group = shader->groups.items; start < sorted.count; start = group++->end)
        if (group->end > start)
            shade_run(shader, tile, group,
                      (tsr_fragment_list){group->end - start, sorted.ids + start, sorted.places + start},
                      colors);
    list->count = 0;
}

bool tsr_shade_fragments(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    if (!shader->whole.count && !shader->loose.count) return true;
    if (!catch_up(shader, tile)) return false;
    shader->masked_draw = NULL;
    shade_list(shader, tile, &shader->whole, colors);
    shade_list(shader, tile, &shader->loose, colors);
    return true;
}

void tsr_shader_release(tsr_shader *shader) {
    tsr_free(shader->groups.items);
    tsr_free(shader->draws.items);
    tsr_free(shader->triangles.items);
}
