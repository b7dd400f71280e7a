#include "render/later_pose.h"

#include "scene/bodies.h"

#include <stdlib.h>

/* In frames. It is short, so that a cut at the next frame is not taken for motion. */
static const double MOMENT = 1.0 / 32;

/* What a draw follows in one pose. */
typedef struct carrier {
    const tsr_affine *space;
    const float *positions;
} carrier;

static int compare_to_body(const void *node, const void *body) {
    return *(const int *)node - (*(const tsr_body *const *)body)->node;
}

/* Lines that are drawn along a bent mesh have its positions, and so follow its bending too. */
static void find_carriers(const tsr_draw *draw, const tsr_scene *scene, const tsr_pose *const poses[2],
                          carrier carriers[2]) {
    for (int i = 0; i < 2; i++)
        carriers[i] = (carrier){&poses[i]->places.to_world[draw->node], draw->geometry->positions};
    const tsr_bodies *bodies = tsr_pose_bodies(poses[0]);
    if (!bodies->all.count) return;
    tsr_body **found =
        bsearch(&draw->node, bodies->all.items, bodies->all.count, sizeof(tsr_body *), compare_to_body);
    for (size_t part = 0; found && part < scene->graph.nodes.items[draw->node].mesh->part_count; part++) {
        if ((*found)->limbs[part].bent.positions != draw->geometry->positions) continue;
        for (int i = 0; i < 2; i++) {
            const tsr_body *body = tsr_pose_bodies(poses[i])->all.items[found - bodies->all.items];
            if (body->limbs[part].bend.joints) carriers[i].space = &body->skin_to_world;
            carriers[i].positions = body->limbs[part].bent.positions;
        }
        return;
    }
}

static tsr_affine placed_in(const tsr_affine *space, const tsr_geometry *geometry) {
    return tsr_affine_from_columns(tsr_affine_column(space, 0), tsr_affine_column(space, 1),
                                   tsr_affine_column(space, 2), tsr_affine_point(space, geometry->origin));
}

static tsr_moved_draw follow_draw(const tsr_draw *draw, const tsr_scene *scene,
                                  const tsr_pose *const poses[2]) {
    const tsr_geometry *geometry = draw->geometry;
    tsr_moved_draw moved = {draw->to_world, geometry->velocities ? geometry->positions : NULL};
    if (moved.positions || draw->node == TSR_NONE || !poses[1]->places.is_shown[draw->node]) return moved;
    carrier carriers[2];
    find_carriers(draw, scene, poses, carriers);
    if (tsr_same_bits(carriers[0].space, carriers[1].space, sizeof(tsr_affine)) &&
        (carriers[0].positions == carriers[1].positions ||
         tsr_same_bits(carriers[0].positions, carriers[1].positions,
                       geometry->vertex_count * sizeof(float[3]))))
        return moved;
    const tsr_affine placed = placed_in(carriers[0].space, geometry);
    if (tsr_same_bits(&placed, &draw->to_world, sizeof placed))
        return (tsr_moved_draw){placed_in(carriers[1].space, geometry), carriers[1].positions};
    /* A billboard or a section's cap goes along with its node, but does not turn with it. */
    for (int row = 0; row < 3; row++)
        moved.to_world.m[row][3] += carriers[1].space->m[row][3] - carriers[0].space->m[row][3];
    moved.positions = geometry->positions;
    return moved;
}

/* Returns whether the camera moves or zooms. */
static bool follow_camera(const tsr_pose *later, const tsr_view *view, tsr_frame_motion *motion) {
    const tsr_view next = tsr_view_from_camera(later, view->width, view->height);
    /* Both scales are powers of two, so this is exact. */
    const double rescale = view->scale / next.scale;
    tsr_affine change;
    bool moves = false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            motion->later_view.m[row][column] = next.from_world.m[row][column] * rescale;
            change.m[row][column] = motion->later_view.m[row][column] - view->from_world.m[row][column];
            moves |= change.m[row][column] != 0;
        }
    }
    const tsr_affine to_world = tsr_view_to_world(view), shift = tsr_affine_multiply(&change, &to_world);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            motion->camera_shift[row][column] = (float)shift.m[row][column];
    for (int axis = 0; axis < 2; axis++) {
        motion->later_zoom[axis] = (float)(next.zoom[axis] / (view->orthographic ? rescale : 1));
        moves |= motion->later_zoom[axis] != (float)view->zoom[axis];
    }
    return moves;
}

bool tsr_find_motion(tsr_later_pose *later, const tsr_renderer *renderer, int frame, const tsr_view *view,
                     double shutter, tsr_frame_motion *motion, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    const tsr_pose *now = &renderer->pose;
    const size_t count = now->draws.count;
    /* Keyframes mostly end at the last frame, which should still be in motion. A streak is the same both
     * ways. */
    const double moment = frame > 0 && frame == scene->animation.frames - 1 ? -MOMENT : MOMENT;
    later->pose.threads = renderer->threads;
    later->pose.is_only_measured = true;
    if (!tsr_pose_frame(&later->pose, scene, frame + moment, err)) return false;
    if (!TSR_LIST_RESERVE(&later->moved, count)) return tsr_fail_memory(err);
    *motion =
        (tsr_frame_motion){now->draws.items, later->moved.items, count, later->pose.seconds - now->seconds};
    bool draws_move = false;
#pragma omp parallel for num_threads(later->pose.threads) reduction(| : draws_move) if (count > TSR_FEW_NODES)
    for (size_t i = 0; i < count; i++) {
        later->moved.items[i] =
            follow_draw(&now->draws.items[i], scene, (const tsr_pose *[]){now, &later->pose});
        draws_move |= later->moved.items[i].positions != NULL;
    }
    motion->camera_moves = follow_camera(&later->pose, view, motion);
    if (motion->camera_moves || draws_move)
        motion->gain = (float)(shutter / 360 / MOMENT / 2 / scene->output.supersample);
    return true;
}

void tsr_later_pose_free(tsr_later_pose *later) {
    tsr_pose_free(&later->pose);
    tsr_free(later->moved.items);
}
