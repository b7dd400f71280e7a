#include "raster/draw_tree.h"

#include "base/maths.h"
#include "geometry/clusters.h"

/* Draws that wander swell the boxes above them, until a new shape pays. In a scene that shrinks the
 * swelling does not show, so a shape also grows old. */
static const double MOST_SWELLING = 1.3;
enum { MOST_REFITS = 32 };

static bool belongs(const tsr_draw *draw, bool blended) {
    return (draw->material->alpha_mode == TSR_ALPHA_BLEND) == blended;
}

static tsr_bounds bounds_of(const tsr_draw_tree *tree, uint32_t index) {
    const tsr_draw *draw = &tree->draws[index];
    const tsr_box box = tsr_box_transform(&draw->geometry->clusters->box, &draw->to_world);
    tsr_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (float)(box.min.at[axis] - tree->origin.at[axis]);
        bounds.max[axis] = (float)(box.max.at[axis] - tree->origin.at[axis]);
    }
    return bounds;
}

static double bulk_of(const tsr_bvh *bvh) {
    double bulk = 0;
    for (size_t n = 0; n < bvh->nodes.count; n++) {
        const tsr_bounds *bounds = &bvh->nodes.items[n].bounds;
        const tsr_vec3 size = tsr_v3_sub(tsr_v3_from_floats(bounds->max), tsr_v3_from_floats(bounds->min));
        bulk += tsr_v3_dot(size, size);
    }
    return bulk;
}

static bool build(tsr_draw_tree *tree, const uint32_t *members, tsr_bounds *bounds, float (*centers)[3]) {
    for (size_t i = 0; i < tree->count; i++) {
        bounds[i] = bounds_of(tree, members[i]);
        tree->has_glass |= tsr_draw_is_glass(&tree->draws[members[i]]);
        tree->widest_stroke = TSR_MAX(tsr_draw_stroke_width(&tree->draws[members[i]]), tree->widest_stroke);
        for (int axis = 0; axis < 3; axis++)
            centers[i][axis] = 0.5f * (bounds[i].min[axis] + bounds[i].max[axis]);
    }
    if (!tsr_bvh_build(&tree->bvh, (const float(*)[3])centers, (uint32_t)tree->count, 1)) return false;
    for (size_t leaf = 0; leaf < tree->count; leaf++) {
        tree->bvh.items[leaf] = members[tree->bvh.items[leaf]];
        bounds[leaf] = bounds_of(tree, tree->bvh.items[leaf]);
        if (tree->leaves) tree->leaves[tree->bvh.items[leaf]] = (uint32_t)leaf;
    }
    tsr_bvh_fit(&tree->bvh, bounds);
    tree->bulk_when_shaped = bulk_of(&tree->bvh);
    return true;
}

/* False if the tree had better be shaped again. */
static bool refit(tsr_draw_tree *tree, const tsr_pose *pose, bool blended) {
    if (!tree->count) return true;
    if (++tree->refits > MOST_REFITS) return false;
        /* Each draw has its own leaf. */
#pragma omp parallel for num_threads(pose->threads) if (pose->moving.count > TSR_FEW_NODES)
    for (size_t i = 0; i < pose->moving.count; i++) {
        const uint32_t index = (uint32_t)pose->moving.items[i].index;
        if (belongs(&tree->draws[index], blended)) tree->bounds[tree->leaves[index]] = bounds_of(tree, index);
    }
    tsr_bvh_fit(&tree->bvh, tree->bounds);
    return bulk_of(&tree->bvh) <= MOST_SWELLING * tree->bulk_when_shaped;
}

bool tsr_draw_tree_update(tsr_draw_tree *tree, const tsr_pose *pose, bool blended) {
    if (tree->leaves && tree->list_revision == pose->list_revision && refit(tree, pose, blended)) return true;
    tsr_draw_tree_free(tree);
    uint32_t *members = tsr_alloc(pose->draws.count, sizeof *members);
    if (!members) return false;
    *tree = (tsr_draw_tree){.draws = pose->draws.items,
                            .origin = tsr_box_center(&pose->box),
                            .list_revision = pose->list_revision};
    if (pose->moving.count) tree->leaves = tsr_alloc(pose->draws.count, sizeof *tree->leaves);
    for (size_t i = 0; i < pose->draws.count; i++)
        if (belongs(&pose->draws.items[i], blended)) members[tree->count++] = (uint32_t)i;
    tsr_bounds *bounds = tree->bounds = tsr_alloc(tree->count, sizeof *bounds);
    float(*centers)[3] = tsr_alloc(tree->count, sizeof *centers);
    const bool ok = bounds && centers && (!tree->count || build(tree, members, bounds, centers));
    tsr_free(members);
    tsr_free(centers);
    if (!ok) tsr_draw_tree_free(tree);
    return ok;
}

void tsr_draw_tree_free(tsr_draw_tree *tree) {
    tsr_bvh_free(&tree->bvh);
    tsr_free(tree->bounds);
    tsr_free(tree->leaves);
    *tree = (tsr_draw_tree){0};
}
