#include "scene/decal.h"

#include "scene/pose.h"

tsr_decal tsr_decal_defaults(void) {
    return (tsr_decal){.color = {1, 1, 1},
                       .opacity = 1,
                       .fade_angles = {60, 80},
                       .visible = true,
                       .node = TSR_NONE,
                       .transform = tsr_node_defaults().transform};
}

bool tsr_pose_decals(tsr_pose *pose, const tsr_scene *scene, double frame) {
    pose->decals.count = 0;
    for (size_t i = 0; i < scene->decal_count; i++) {
        tsr_decal decal = scene->decals[i];
        tsr_tracks_apply(decal.tracks, tsr_animation_seconds(&scene->animation, frame), &decal);
        tsr_affine to_world = tsr_transform_matrix(&decal.transform);
        if (decal.node != TSR_NONE) {
            to_world = tsr_affine_multiply(&pose->places.to_world[decal.node], &to_world);
            decal.visible &= pose->places.is_shown[decal.node];
        }
        const bool shows = decal.visible && decal.opacity > 0 && decal.texture->mipmap &&
                           isnormal(tsr_affine_determinant(&to_world));
        if (shows &&
            !TSR_LIST_PUSH(&pose->decals, (tsr_posed_decal){decal, to_world, scene->graph.nodes.items}))
            return false;
    }
    return true;
}

bool tsr_decal_lies_on(const tsr_posed_decal *posed, int node) {
    const tsr_decal *decal = &posed->decal;
    if (!decal->receivers) return true;
    for (; node != TSR_NONE; node = posed->nodes[node].parent)
        for (size_t i = 0; i < decal->receiver_count; i++)
            if (decal->receivers[i] == node) return true;
    return false;
}
