#include "scene/lod.h"

#include "base/maths.h"
#include "geometry/clusters.h"

static void add_node_box(const tsr_node *nodes, int index, int holder, tsr_box *box) {
    const tsr_mesh *mesh = nodes[index].mesh;
    tsr_affine to_holder = tsr_affine_identity();
    for (int at = index; mesh && at != holder; at = nodes[at].parent) {
        const tsr_affine local = tsr_transform_matrix(&nodes[at].transform);
        to_holder = tsr_affine_multiply(&local, &to_holder);
    }
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        const tsr_geometry *geometry = mesh->parts[i].geometry;
        if (!geometry->clusters) continue;
        const tsr_box own = {tsr_v3_add(geometry->clusters->box.min, geometry->origin),
                             tsr_v3_add(geometry->clusters->box.max, geometry->origin)},
                      placed = tsr_box_transform(&own, &to_holder);
        tsr_box_add_box(box, &placed);
    }
}

void tsr_measure_lods(tsr_scene *scene) {
    for (size_t i = 0; i < scene->lod_uses.count; i++) {
        const tsr_lod_use use = scene->lod_uses.items[i];
        if (use.lod->is_measured) continue;
        use.lod->is_measured = true;
        tsr_box box = tsr_box_empty();
        for (int node = use.lod->levels[0].first; node < use.lod->levels[0].end; node++)
            add_node_box(scene->graph.nodes.items, use.node + node, use.node, &box);
        if (tsr_box_is_empty(&box)) continue;
        use.lod->center = tsr_box_center(&box);
        use.lod->size = tsr_v3_sub(box.max, box.min);
    }
}

/* A choice past the last level shows none. True if it differs from the one before. */
static bool show_level(bool *is_left_out, tsr_lod_use use, size_t choice) {
    bool changed = false;
    for (size_t i = 0; i < use.lod->level_count; i++) {
        const tsr_lod_level *level = &use.lod->levels[i];
        if (is_left_out[use.node + level->first] == (i != choice)) continue;
        memset(is_left_out + use.node + level->first, i != choice, (size_t)(level->end - level->first));
        changed = true;
    }
    return changed;
}

bool tsr_begin_lods(tsr_pose *pose, const tsr_scene *scene) {
    if (!scene->lod_uses.count) return true;
    pose->is_left_out = tsr_arena_alloc(&pose->places.arena, scene->graph.nodes.count, sizeof(bool));
    for (size_t i = 0; pose->is_left_out && i < scene->lod_uses.count; i++)
        show_level(pose->is_left_out, scene->lod_uses.items[i], 0);
    return pose->is_left_out != NULL;
}

/* It goes by distance and not by depth, so that turning the camera changes nothing. `extent` is the height of
 * the view at a distance of 1, or at any distance if it is orthographic. */
static size_t choose_level(const tsr_pose *pose, tsr_lod_use use, double extent, int picture_height) {
    const tsr_lod *lod = use.lod;
    const tsr_affine *to_world = &pose->places.to_world[use.node];
    double side = 0;
    for (int axis = 0; axis < 3; axis++)
        side = TSR_MAX(lod->size.at[axis] * tsr_v3_length(tsr_affine_column(to_world, axis)), side);
    if (pose->camera.projection == TSR_PERSPECTIVE)
        extent *= tsr_v3_length(
            tsr_v3_sub(tsr_affine_point(to_world, lod->center), tsr_affine_column(&pose->eye, 3)));
    size_t choice = 0;
    while (choice < lod->level_count && side * picture_height < lod->levels[choice].min_pixels * extent)
        choice++;
    return choice;
}

bool tsr_choose_lods(tsr_pose *pose, const tsr_scene *scene) {
    const size_t count = scene->lod_uses.count;
    if (!count) return false;
    const double extent = tsr_pose_view_height(pose);
    bool changed = false;
    /* Each use writes only to its own nodes. */
#pragma omp parallel for num_threads(pose->threads) reduction(| : changed) if (count > TSR_FEW_NODES)
    for (size_t i = 0; i < count; i++) {
        const tsr_lod_use use = scene->lod_uses.items[i];
        changed |= show_level(pose->is_left_out, use, choose_level(pose, use, extent, scene->output.height));
    }
    return changed;
}
