/* All that one plane cuts is filled together, so that no two caps overlap. */
#include "scene/caps.h"

#include "base/maths.h"
#include "geometry/fill.h"
#include "geometry/topology.h"
#include "image/mipmap.h"

enum { MOST_COLORS_AVERAGED = 1024 };

/* A part's material as its cap has it, or else with two sides. */
typedef struct tsr_cut_material {
    tsr_material material;
    const tsr_material *source;
    bool is_for_cap;
    float tint[3]; /* the part's mean vertex colour */
    struct tsr_cut_material *next;
} tsr_cut_material;

/* One plane's way through the draws. The lists have an item for each draw that it passes through. */
typedef struct slicing {
    const tsr_placed_sections *placed;
    int plane;
    tsr_affine to_world; /* from the plane, which is z = 0 */
    TSR_LIST(tsr_draw *) draws;
    TSR_LIST(tsr_sliced_part) parts;
    tsr_segments segments, loops;
} slicing;

/* A cap has no texture coordinates of the part's, so it takes each map's mean. */
static void take_means_of_maps(tsr_material *material) {
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++) {
        const tsr_texture *texture = material->maps[slot].texture;
        material->maps[slot].texture = NULL;
        if (!texture) continue;
        float mean[3];
        tsr_mipmap_mean(texture->mipmap, texture->is_color, mean);
        float *color = slot == TSR_MAP_COLOR      ? material->color
                       : slot == TSR_MAP_EMISSIVE ? material->emissive
                                                  : NULL;
        for (int c = 0; color && c < 3; c++)
            color[c] *= mean[c];
        if (slot == TSR_MAP_TRANSMISSION) material->transmission *= mean[0];
        if (slot == TSR_MAP_METAL_ROUGHNESS) material->roughness *= mean[1], material->metallic *= mean[2];
    }
}

static void follow_source(tsr_cut_material *made) {
    made->material = *made->source;
    made->material.double_sided |= !made->is_for_cap;
    if (!made->is_for_cap) return;
    take_means_of_maps(&made->material);
    for (int c = 0; c < 3; c++)
        made->material.color[c] *= made->tint[c];
}

void tsr_update_cap_materials(tsr_caps *caps) {
    for (tsr_cut_material *made = caps->materials; made; made = made->next)
        if (tsr_material_changes(made->source)) follow_source(made);
}

static void average_colors(const tsr_geometry *geometry, float mean[3]) {
    const size_t count = TSR_MIN(geometry->vertex_count, MOST_COLORS_AVERAGED);
    for (size_t c = 0; c < 3; c++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += geometry->colors ? geometry->colors[4 * (i * geometry->vertex_count / count) + c] : 1;
        mean[c] = (float)(sum / (double)count);
    }
}

/* NULL when memory runs out. */
static const tsr_material *make_material(tsr_caps *caps, const tsr_draw *draw, bool is_for_cap) {
    tsr_cut_material *made = tsr_arena_alloc(&caps->arena, 1, sizeof *made);
    if (!made) return NULL;
    *made = (tsr_cut_material){.source = draw->material, .is_for_cap = is_for_cap, .next = caps->materials};
    caps->materials = made;
    average_colors(draw->geometry, made->tint);
    follow_source(made);
    return &made->material;
}

static const tsr_material *material_for_cap(tsr_caps *caps, const tsr_draw *part) {
    bool is_even = !part->geometry->colors;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        is_even &= !part->material->maps[slot].texture;
    return is_even ? part->material : make_material(caps, part, true);
}

static bool list_parts(slicing *s, tsr_draw_list *draws, const tsr_scene *scene) {
    const tsr_knife *knife = &s->placed->knives.items[s->plane];
    double least_size = INFINITY;
    for (tsr_draw *draw = draws->items; draw != TSR_LIST_END(draws); draw++) {
        if (draw->geometry->type != TSR_TRIANGLES || !tsr_may_be_cut(draw, scene)) continue;
        const tsr_box *box = &draw->geometry->clusters->box;
        const tsr_knives alone = {{tsr_knife_within(*knife, &draw->to_world)}, 1};
        if (tsr_cut_box(&alone, box) != TSR_PARTLY_CUT) continue;
        /* The same however the part is turned, so that the same one of two always shows. */
        tsr_vec3 sides = tsr_v3_sub(box->max, box->min);
        for (int axis = 0; axis < 3; axis++)
            sides.at[axis] *= tsr_v3_length(tsr_affine_column(&draw->to_world, axis));
        const double size = (float)tsr_v3_length(sides);
        if (!TSR_LIST_PUSH(&s->draws, draw) || !TSR_LIST_PUSH(&s->parts, (tsr_sliced_part){draw->node, size}))
            return false;
        if (size >= least_size) continue;
        /* Floats are finest near the origin, where the smallest part should be. */
        least_size = size;
        const tsr_vec3 middle = tsr_affine_point(&draw->to_world, tsr_box_center(box));
        const double height = tsr_v3_dot(knife->normal, middle) - knife->offset;
        s->to_world = tsr_look_along(tsr_v3_sub(middle, tsr_v3_scale(knife->normal, height)),
                                     tsr_v3_scale(knife->normal, -1), tsr_v3(0, 1, 0));
    }
    return true;
}

static void flatten(const slicing *s, tsr_vec3 in_world, float in_plane[2]) {
    const tsr_vec3 arm = tsr_v3_sub(in_world, tsr_affine_column(&s->to_world, 3));
    for (int axis = 0; axis < 2; axis++)
        in_plane[axis] = (float)tsr_v3_dot(arm, tsr_affine_column(&s->to_world, axis));
}

static bool slice_part(slicing *s, uint32_t part) {
    const tsr_draw *draw = s->draws.items[part];
    const tsr_knife knife = tsr_knife_within(s->placed->knives.items[s->plane], &draw->to_world);
    for (size_t triangle = 0; triangle < draw->geometry->primitive_count; triangle++) {
        float ends[2][3];
        if (!tsr_slice_triangle(draw->geometry, triangle, &knife, ends)) continue;
        tsr_segment segment = {.part = part};
        for (int i = 0; i < 2; i++)
            flatten(s, tsr_affine_point(&draw->to_world, tsr_v3_from_floats(ends[i])), segment.ends[i]);
        if (!tsr_same_bits(segment.ends[0], segment.ends[1], sizeof segment.ends[0]) &&
            !TSR_LIST_PUSH(&s->segments, segment))
            return false;
    }
    return true;
}

/* A corner's cap lies only where the corner's other planes cut too. */
static tsr_knives other_knives(const slicing *s) {
    const tsr_knives *all = &s->placed->knives;
    const bool is_corner = s->plane < all->corner_count;
    tsr_knives others = {.corner_count = is_corner ? 0 : all->corner_count};
    for (int i = 0; i < all->count; i++) {
        tsr_knife knife = tsr_knife_within(all->items[i], &s->to_world);
        if (is_corner && i < all->corner_count)
            knife = (tsr_knife){tsr_v3_scale(knife.normal, -1), -knife.offset};
        if (i != s->plane) others.items[others.count++] = knife;
    }
    return others;
}

/* Thin triangles would get poor normals from their own corners. */
static bool add_attributes(const slicing *s, tsr_made *cap) {
    tsr_geometry *geometry = &cap->geometry;
    geometry->normals = tsr_made_array(cap, geometry->vertex_count, sizeof(float[3]));
    geometry->tangents = tsr_made_array(cap, geometry->vertex_count, sizeof(float[4]));
    geometry->uvs[0] = tsr_made_array(cap, geometry->vertex_count, sizeof(float[2]));
    if (!geometry->normals || !geometry->tangents || !geometry->uvs[0]) return false;
    float origin[2];
    flatten(s, s->placed->caps[s->plane].uv_origin, origin);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        memcpy(geometry->normals + 3 * i, (float[]){0, 0, 1}, sizeof(float[3]));
        memcpy(geometry->tangents + 4 * i, (float[]){1, 0, 0, 1}, sizeof(float[4]));
        geometry->uvs[0][2 * i] = geometry->positions[3 * i] - origin[0];
        geometry->uvs[0][2 * i + 1] = origin[1] - geometry->positions[3 * i + 1];
    }
    /* Or it could be taken for the floor. */
    geometry->clusters->flat = false;
    return true;
}

static bool add_cap(tsr_caps *caps, const slicing *s, const tsr_draw *part, const tsr_filling *filling) {
    tsr_geometry whole = {.vertex_count = (uint32_t)(filling->count / 3),
                          .primitive_count = (uint32_t)(filling->count / 9),
                          .positions = filling->items,
                          .indices = tsr_alloc(filling->count / 3, sizeof(uint32_t))};
    if (!whole.indices) return false;
    tsr_topology_unroll(TSR_TRIANGLE_LIST, NULL, whole.vertex_count, whole.indices);
    const tsr_knives others = other_knives(s);
    tsr_made *cap = tsr_made_list_add(&caps->geometries);
    const bool ok = cap && tsr_cut_geometry(&whole, &others, cap);
    tsr_free(whole.indices);
    if (!ok || !cap->geometry.primitive_count) return ok;
    const tsr_material *chosen = s->placed->caps[s->plane].material;
    tsr_draw draw = *part;
    draw.to_world = s->to_world;
    draw.geometry = &cap->geometry;
    draw.material = chosen ? chosen : material_for_cap(caps, part);
    return draw.material && add_attributes(s, cap) && TSR_LIST_PUSH(&caps->draws, draw);
}

static bool fill_plane(tsr_caps *caps, slicing *s, bool *is_open, tsr_error *err) {
    const size_t count = s->parts.count;
    tsr_filling *fillings = tsr_alloc_zeroed(count, sizeof *fillings);
    bool ok = fillings;
    for (size_t part = 0; ok && part < count; part++)
        ok = slice_part(s, (uint32_t)part);
    ok = (ok && tsr_close_loops(&s->segments, s->parts.items, is_open, &s->loops)) || tsr_fail_memory(err);
    ok = ok && (tsr_fill_loops(&s->loops, s->parts.items, count, fillings, err) ||
                tsr_fail_in(err, "section \"%s\"", s->placed->caps[s->plane].name));
    for (size_t part = 0; fillings && part < count; part++) {
        if (ok && fillings[part].count)
            ok = add_cap(caps, s, s->draws.items[part], &fillings[part]) || tsr_fail_memory(err);
        tsr_free(fillings[part].items);
    }
    tsr_free(fillings);
    return ok;
}

/* `shows_inside` has an item for each draw. */
static bool cap_plane(tsr_caps *caps, slicing s, tsr_draw_list *draws, const tsr_scene *scene,
                      bool *shows_inside, tsr_error *err) {
    const bool has_cap = s.placed->has_cap[s.plane];
    bool *is_open = list_parts(&s, draws, scene) ? tsr_alloc_zeroed(s.parts.count, sizeof *is_open) : NULL;
    const bool ok = is_open ? !has_cap || fill_plane(caps, &s, is_open, err) : tsr_fail_memory(err);
    for (size_t part = 0; ok && part < s.parts.count; part++)
        shows_inside[s.draws.items[part] - draws->items] |= is_open[part] || !has_cap;
    void *owned[] = {is_open, s.draws.items, s.parts.items, s.segments.items, s.loops.items};
    for (size_t i = 0; i < TSR_COUNT_OF(owned); i++)
        tsr_free(owned[i]);
    return ok;
}

bool tsr_make_caps(tsr_caps *caps, const tsr_placed_sections *placed, tsr_draw_list *draws,
                   const tsr_scene *scene, tsr_error *err) {
    caps->draws.count = 0;
    caps->materials = NULL;
    tsr_arena_free(&caps->arena);
    tsr_made_list_clear(&caps->geometries);
    bool *shows_inside = tsr_alloc_zeroed(draws->count, sizeof *shows_inside);
    bool ok = shows_inside || tsr_fail_memory(err);
    for (int plane = 0; ok && plane < placed->knives.count; plane++)
        ok = cap_plane(caps, (slicing){placed, plane}, draws, scene, shows_inside, err);
    for (size_t i = 0; ok && i < draws->count; i++) {
        tsr_draw *draw = &draws->items[i];
        if (!shows_inside[i] || draw->material->double_sided) continue;
        const tsr_material *two_sided = make_material(caps, draw, false);
        if (two_sided) draw->material = two_sided;
        ok = two_sided || tsr_fail_memory(err);
    }
    tsr_free(shows_inside);
    return ok;
}

void tsr_caps_free(tsr_caps *caps) {
    tsr_free(caps->draws.items);
    tsr_made_list_free(&caps->geometries);
    tsr_arena_free(&caps->arena);
}
