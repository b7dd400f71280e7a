#include "render/later_pose.h"

#include "scene/lod.h"

/* In frames. It is short, so that a cut at the next frame is not taken for motion. */
static const double MOMENT = 1.0 / 32;

/* NULL if it is the same draw in the same place, or not the same draw at all. */
static const tsr_draw *if_moved(const tsr_draw *now, const tsr_draw *later) {
    const tsr_geometry *before = now->geometry, *after = later->geometry;
    if (before->indices != after->indices || before->vertex_count != after->vertex_count) return NULL;
    const bool is_bent =
        before->positions != after->positions &&
        !tsr_same_bits(before->positions, after->positions, before->vertex_count * sizeof(float[3]));
    return is_bent || !tsr_same_bits(&now->to_world, &later->to_world, sizeof now->to_world) ? later : NULL;
}

/* Both lists are in the order of their nodes, but either may lack some. Returns whether any draw moves. */
static bool pair_draws(const tsr_pose *now, const tsr_pose *later, const tsr_draw **partners) {
    bool any_moves = false;
    for (size_t i = 0, next = 0; i < now->draws.count; i++) {
        const tsr_draw *draw = &now->draws.items[i];
        while (next < later->draws.count && later->draws.items[next].node < draw->node)
            next++;
        const bool is_there = next < later->draws.count && later->draws.items[next].node == draw->node;
        partners[i] = is_there ? if_moved(draw, &later->draws.items[next++]) : NULL;
        any_moves |= partners[i] != NULL;
    }
    return any_moves;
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
    /* Keyframes mostly end at the last frame, which should still be in motion. A streak is the same both
     * ways. */
    const double moment = frame > 0 && frame == scene->animation.frames - 1 ? -MOMENT : MOMENT;
    later->pose.threads = renderer->threads;
    later->pose.is_only_measured = true;
    if (!tsr_pose_frame(&later->pose, scene, frame + moment, err) ||
        !tsr_pose_lods_as(&later->pose, now, scene, err))
        return false;
    if (!TSR_LIST_RESERVE(&later->partners, now->draws.count)) return tsr_fail_memory(err);
    *motion = (tsr_frame_motion){now->draws.items, later->partners.items, now->draws.count};
    const bool draws_move = pair_draws(now, &later->pose, later->partners.items);
    if (follow_camera(&later->pose, view, motion) || draws_move)
        motion->gain = (float)(shutter / 360 / MOMENT / 2 / scene->output.supersample);
    return true;
}

void tsr_later_pose_free(tsr_later_pose *later) {
    tsr_pose_free(&later->pose);
    tsr_free(later->partners.items);
}
