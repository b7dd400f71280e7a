/* The draws of a pose. Their list is made again only when something is shown, hidden or cut away;
 * otherwise those that can move are placed where they stand in it. */
#include "scene/pose.h"

#include "base/maths.h"
#include "scene/bodies.h"
#include "scene/derived.h"
#include "scene/lod.h"

#include <string.h>

typedef struct tsr_motion {
    tsr_bodies bodies;
    tsr_material *materials; /* those of the scene that change */
    tsr_box still_box;
    bool is_listed;
} tsr_motion;

static bool is_within_range(const tsr_box *box, const tsr_affine *to_world) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(box->min.at[axis]) + fabs(box->max.at[axis]) < 2 * TSR_LARGEST_COORDINATE) ||
            !isfinite(tsr_v3_length(tsr_affine_row(to_world, axis))))
            return false;
    return true;
}

/* Widens `all` to hold it. False if it is out of range. */
static bool place_draw(tsr_draw *draw, const tsr_affine *space, tsr_box *all) {
    draw->to_world = *space;
    const tsr_vec3 origin = tsr_affine_point(space, draw->geometry->origin);
    for (int row = 0; row < 3; row++)
        draw->to_world.m[row][3] = origin.at[row];
    const tsr_box box = tsr_box_transform(&draw->geometry->clusters->box, &draw->to_world);
    tsr_box_add_box(all, &box);
    return is_within_range(&box, &draw->to_world);
}

static bool fail_too_far(const tsr_scene *scene, const tsr_draw *draw, tsr_error *err) {
    return tsr_fail(err, TSR_ERR_LIMIT, "mesh \"%s\" is placed more than %g units from the origin",
                    scene->graph.nodes.items[draw->node].mesh->name, TSR_LARGEST_COORDINATE);
}

const tsr_material *tsr_posed_material(const tsr_pose *pose, const tsr_material *material) {
    if (!material) return tsr_material_fallback();
    return tsr_material_changes(material) ? &pose->motion->materials[material->posed_index] : material;
}

static bool add_draws(tsr_pose *pose, const tsr_scene *scene, int index, const tsr_body *body,
                      tsr_error *err) {
    tsr_motion *motion = pose->motion;
    const tsr_node *node = &scene->graph.nodes.items[index];
    for (size_t i = 0; i < node->mesh->part_count; i++) {
        const tsr_part *part = &node->mesh->parts[i];
        if (!part->geometry->clusters) continue;
        const tsr_limb *limb = body && body->limbs[i].rest ? &body->limbs[i] : NULL;
        const tsr_affine *space =
            limb && limb->bend.joints ? &body->skin_to_world : &pose->places.to_world[index];
        tsr_draw draw = {.geometry = limb ? &limb->bent : part->geometry,
                         .material =
                             tsr_posed_material(pose, node->material ? node->material : part->material),
                         .node = index,
                         .shadow_bans = pose->places.shadow_bans[index]};
        if (pose->places.levels[index] || (limb && body->can_move)) {
            if (!TSR_LIST_PUSH(&pose->moving, (tsr_moving_draw){pose->draws.count, space}))
                return tsr_fail_memory(err);
        } else if (!place_draw(&draw, space, &motion->still_box)) {
            return fail_too_far(scene, &draw, err);
        }
        if (!TSR_LIST_PUSH(&pose->draws, draw)) return tsr_fail_memory(err);
    }
    return true;
}

static bool list_draws(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    tsr_motion *motion = pose->motion;
    pose->list_revision++;
    pose->draws.count = pose->moving.count = 0;
    motion->still_box = tsr_box_empty();
    size_t next_body = 0;
    for (int i = 0; i < (int)scene->graph.nodes.count; i++) {
        const bool has_body =
            next_body < motion->bodies.all.count && motion->bodies.all.items[next_body]->node == i;
        const tsr_body *body = has_body ? motion->bodies.all.items[next_body++] : NULL;
        if (!tsr_pose_leaves_out(pose, (size_t)i) && scene->graph.nodes.items[i].mesh &&
            pose->places.is_shown[i] && !add_draws(pose, scene, i, body, err))
            return false;
    }
    return true;
}

static bool place_moving_draws(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    size_t first_too_far = SIZE_MAX;
    pose->box = pose->motion->still_box;
    /* Each thread writes only its own draws. The least and the greatest do not depend on the order. */
#pragma omp parallel num_threads(pose->threads) if (pose->moving.count > TSR_FEW_NODES)
    {
        tsr_box box = tsr_box_empty();
#pragma omp for reduction(min : first_too_far) nowait
        for (size_t i = 0; i < pose->moving.count; i++) {
            const tsr_moving_draw *moving = &pose->moving.items[i];
            if (!place_draw(&pose->draws.items[moving->index], moving->space, &box))
                first_too_far = TSR_MIN(moving->index, first_too_far);
        }
#pragma omp critical(tsr_pose_box)
        tsr_box_add_box(&pose->box, &box);
    }
    /* Except for the sign of a zero, which this takes away. */
    pose->box =
        (tsr_box){tsr_v3_add(pose->box.min, tsr_v3(0, 0, 0)), tsr_v3_add(pose->box.max, tsr_v3(0, 0, 0))};
    return first_too_far == SIZE_MAX || fail_too_far(scene, &pose->draws.items[first_too_far], err);
}

/* True if a change may alter what a surface covers, as against only its colour. */
static bool update_materials(tsr_material *posed, const tsr_scene *scene, double frame) {
    bool changed = false;
    for (size_t i = 0; i < scene->tracked_materials.count; i++) {
        tsr_material now;
        memcpy(&now, scene->tracked_materials.items[i], sizeof now);
        tsr_tracks_apply(now.tracks, tsr_animation_seconds(&scene->animation, frame), &now);
        tsr_material_derive(&now, tsr_animation_seconds(&scene->animation, frame));
        const bool alpha_covers =
            now.alpha_mode == TSR_ALPHA_MASK || now.blended_shadow || posed[i].blended_shadow;
        changed |= alpha_covers
                       ? !tsr_same_bits(&now, &posed[i], sizeof now)
                       : now.alpha_mode != posed[i].alpha_mode || now.double_sided != posed[i].double_sided ||
                             now.line_width != posed[i].line_width || now.point_size != posed[i].point_size ||
                             (now.transmission != posed[i].transmission ||
                              (now.transmission > 0 && now.metallic != posed[i].metallic));
        changed |= tsr_material_scatters(&now) != tsr_material_scatters(&posed[i]);
        changed |= now.water.is_on != posed[i].water.is_on;
        memcpy(&posed[i], &now, sizeof now);
    }
    return changed;
}

static bool start_motion(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    tsr_motion *motion = pose->motion = tsr_alloc_zeroed(1, sizeof *motion);
    if (!motion) return tsr_fail_memory(err);
    motion->bodies.positions_only = pose->is_only_measured;
    motion->materials = tsr_alloc_zeroed(scene->tracked_materials.count, sizeof(tsr_material));
    if (!motion->materials || !tsr_places_init(&pose->places, scene) || !tsr_begin_lods(pose, scene))
        return tsr_fail_memory(err);
    return tsr_bodies_init(&motion->bodies, scene, &pose->places, err);
}

static bool revise(tsr_pose *pose, const tsr_scene *scene, bool needs_list, tsr_error *err) {
    pose->revision++;
    pose->motion->is_listed =
        (!needs_list || list_draws(pose, scene, err)) && place_moving_draws(pose, scene, err);
    return pose->motion->is_listed;
}

bool tsr_pose_draws(tsr_pose *pose, const tsr_scene *scene, double frame, tsr_error *err) {
    tsr_withdraw_derived(pose);
    if (!pose->motion && !start_motion(pose, scene, err)) {
        tsr_pose_free(pose);
        return false;
    }
    tsr_motion *motion = pose->motion;
    pose->threads = TSR_MAX(pose->threads, 1);
    unsigned changes = tsr_places_update(&pose->places, scene, frame, pose->threads);
    if (tsr_bodies_update(&motion->bodies, scene, &pose->places, frame, pose->threads))
        changes |= TSR_SOME_MOVED;
    if (update_materials(motion->materials, scene, frame) || !motion->is_listed)
        changes |= TSR_SOME_SHOWN_OR_HIDDEN;
    return !changes || revise(pose, scene, changes & TSR_SOME_SHOWN_OR_HIDDEN, err);
}

bool tsr_pose_lods(tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    return !tsr_choose_lods(pose, scene) || revise(pose, scene, true, err);
}

const tsr_bodies *tsr_pose_bodies(const tsr_pose *pose) {
    return &pose->motion->bodies;
}

void tsr_pose_free(tsr_pose *pose) {
    if (pose->motion) {
        tsr_bodies_free(&pose->motion->bodies);
        tsr_free(pose->motion->materials);
    }
    tsr_free(pose->motion);
    tsr_derived_free(pose->derived);
    tsr_free(pose->draws.items);
    tsr_free(pose->moving.items);
    tsr_free(pose->lights.items);
    tsr_free(pose->decals.items);
    tsr_arena_free(&pose->places.arena);
    *pose = (tsr_pose){0};
}
