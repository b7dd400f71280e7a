#include "scene/sections.h"

/* What is left of one draw. A rigid one is cut again only when the knives have moved through it. */
typedef struct tsr_kept_cut {
    const tsr_geometry *whole;
    tsr_knives knives;
    tsr_made kept;
} tsr_kept_cut;

static bool find_center(tsr_sections *sections, const tsr_scene *scene, int threads, tsr_error *err) {
    tsr_pose first = {.threads = threads, .is_only_measured = true};
    sections->has_center = tsr_pose_draws(&first, scene, 0, err);
    tsr_box box = tsr_box_empty();
    for (size_t i = 0; sections->has_center && i < first.draws.count; i++)
        if (tsr_may_be_cut(&first.draws.items[i], scene)) tsr_box_add_draw(&box, &first.draws.items[i]);
    if (!tsr_box_is_empty(&box)) sections->center = tsr_box_center(&box);
    tsr_pose_free(&first);
    return sections->has_center;
}

/* A knife that is there twice would cut its own cap away. */
static void add_plane(tsr_placed_sections *placed, const tsr_section_plane *plane, const tsr_pose *pose) {
    const tsr_affine space =
        plane->node == TSR_NONE ? tsr_affine_identity() : pose->places.to_world[plane->node];
    const tsr_affine for_normals = tsr_affine_for_normals(&space);
    const tsr_vec3 own_normal = tsr_v3_unit(plane->normal),
                   normal = tsr_v3_unit(tsr_affine_direction(&for_normals, own_normal));
    const tsr_vec3 point =
        tsr_affine_point(&space, tsr_v3_add(plane->position, tsr_v3_scale(own_normal, plane->offset)));
    const tsr_knife knife = {normal, tsr_v3_dot(normal, point)};
    tsr_knives *knives = &placed->knives;
    bool is_idle = !(tsr_v3_length(normal) > 0 && isfinite(knife.offset));
    for (int i = plane->is_corner ? 0 : knives->corner_count; i < knives->count; i++)
        is_idle |= tsr_same_bits(&knives->items[i], &knife, sizeof knife);
    if (is_idle) return;
    placed->caps[knives->count] = (tsr_cap_plan){
        plane->name, plane->material ? tsr_posed_material(pose, plane->material) : NULL, point};
    placed->has_cap[knives->count] = plane->has_cap;
    knives->items[knives->count++] = knife;
    knives->corner_count += plane->is_corner;
}

bool tsr_place_sections(tsr_sections *sections, const tsr_pose *pose, const tsr_scene *scene, double frame,
                        bool *have_moved, tsr_error *err) {
    const tsr_additions *additions = scene->additions;
    tsr_placed_sections placed = {0};
    for (int corners = 1; corners >= 0; corners--) {
        for (int i = 0; i < additions->section_count; i++) {
            tsr_section_plane plane = additions->sections[i];
            tsr_tracks_apply(plane.tracks, tsr_animation_seconds(&scene->animation, frame), &plane);
            if (!plane.is_enabled || plane.is_corner != corners) continue;
            if (plane.is_centered && !sections->has_center &&
                !find_center(sections, scene, pose->threads, err))
                return false;
            if (plane.is_centered) plane.position = sections->center;
            add_plane(&placed, &plane, pose);
        }
    }
    *have_moved = !tsr_same_bits(&placed, &sections->placed, sizeof placed);
    sections->placed = placed;
    tsr_update_cap_materials(&sections->caps);
    return true;
}

static tsr_cut_outcome aim_knives(const tsr_sections *sections, const tsr_draw *draw, const tsr_scene *scene,
                                  tsr_knives *knives) {
    if (!tsr_may_be_cut(draw, scene)) return TSR_ALL_KEPT;
    *knives = sections->placed.knives;
    for (int i = 0; i < knives->count; i++)
        knives->items[i] = tsr_knife_within(knives->items[i], &draw->to_world);
    return tsr_cut_box(knives, &draw->geometry->clusters->box);
}

static bool check_size(const tsr_sections *sections, const tsr_pose *pose, const tsr_scene *scene,
                       tsr_error *err) {
    size_t items = 0;
    for (const tsr_draw *draw = pose->draws.items; draw != TSR_LIST_END(&pose->draws); draw++) {
        tsr_knives knives;
        if (aim_knives(sections, draw, scene, &knives) == TSR_PARTLY_CUT)
            items += (size_t)draw->geometry->vertex_count + draw->geometry->primitive_count;
    }
    return items <= TSR_MAX_DERIVED_ITEMS ||
           tsr_fail(err, TSR_ERR_LIMIT,
                    "the meshes that sections cut have more than %d vertices and triangles",
                    TSR_MAX_DERIVED_ITEMS);
}

static const tsr_made *keep_cut(tsr_sections *sections, size_t index, const tsr_geometry *whole,
                                const tsr_knives *knives) {
    if (index == sections->cuts.count) {
        tsr_kept_cut *cut = tsr_alloc_zeroed(1, sizeof *cut);
        if (!cut || !TSR_LIST_PUSH(&sections->cuts, cut)) {
            tsr_free(cut);
            return NULL;
        }
    }
    tsr_kept_cut *cut = sections->cuts.items[index];
    if (cut->whole == whole && !whole->rig && tsr_same_bits(&cut->knives, knives, sizeof *knives))
        return &cut->kept;
    cut->knives = *knives;
    cut->whole = tsr_cut_geometry(whole, knives, &cut->kept) ? whole : NULL;
    return cut->whole ? &cut->kept : NULL;
}

static const tsr_made *cut_afresh(tsr_sections *sections, const tsr_geometry *whole,
                                  const tsr_knives *knives) {
    tsr_made *kept = tsr_made_list_add(&sections->fleeting_cuts);
    return kept && tsr_cut_geometry(whole, knives, kept) ? kept : NULL;
}

/* `cut_count` counts the kept cuts that are used. Without it, none is. */
static bool cut_draws(tsr_sections *sections, size_t first, size_t *cut_count, tsr_pose *pose,
                      const tsr_scene *scene) {
    size_t count = first;
    for (size_t i = first; i < pose->draws.count; i++) {
        tsr_draw draw = pose->draws.items[i];
        tsr_knives knives;
        const tsr_cut_outcome outcome = aim_knives(sections, &draw, scene, &knives);
        if (outcome == TSR_PARTLY_CUT) {
            const tsr_made *kept = cut_count ? keep_cut(sections, (*cut_count)++, draw.geometry, &knives)
                                             : cut_afresh(sections, draw.geometry, &knives);
            if (!kept) return false;
            draw.geometry = &kept->geometry;
        }
        if (outcome != TSR_ALL_CUT && draw.geometry->primitive_count) pose->draws.items[count++] = draw;
    }
    pose->draws.count = count;
    return true;
}

static void drop_cuts_from(tsr_sections *sections, size_t first) {
    while (sections->cuts.count > first) {
        tsr_kept_cut *cut = sections->cuts.items[--sections->cuts.count];
        tsr_made_clear(&cut->kept);
        tsr_free(cut);
    }
}

bool tsr_cut_and_cap(tsr_sections *sections, tsr_pose *pose, const tsr_scene *scene, size_t *first_cap,
                     tsr_error *err) {
    *first_cap = pose->draws.count;
    if (!scene->additions->section_count) return true;
    /* A draw that moves through a plane does not just move. */
    pose->moving.count = 0;
    if (!check_size(sections, pose, scene, err) ||
        !tsr_make_caps(&sections->caps, &sections->placed, &pose->draws, scene, err))
        return false;
    size_t cut_count = 0;
    if (!cut_draws(sections, 0, &cut_count, pose, scene)) return tsr_fail_memory(err);
    drop_cuts_from(sections, cut_count);
    *first_cap = pose->draws.count;
    return TSR_LIST_APPEND(&pose->draws, &sections->caps.draws) || tsr_fail_memory(err);
}

bool tsr_cut_fleeting(tsr_sections *sections, size_t first, tsr_pose *pose, const tsr_scene *scene,
                      tsr_error *err) {
    tsr_made_list_clear(&sections->fleeting_cuts);
    return !sections->placed.knives.count || cut_draws(sections, first, NULL, pose, scene) ||
           tsr_fail_memory(err);
}

void tsr_sections_free(tsr_sections *sections) {
    drop_cuts_from(sections, 0);
    tsr_free(sections->cuts.items);
    tsr_made_list_free(&sections->fleeting_cuts);
    tsr_caps_free(&sections->caps);
}
