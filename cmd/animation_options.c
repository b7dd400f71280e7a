/* Like the other options that change a scene, these are edits of it. */
#include "batch.h"

/* Setting the angle makes a turntable where there is none, and keeps the node of one that is there. */
static bool edit_turntable(void *work, argument given) {
    return add_edit(work, given, "animation.frames", given.value) &&
           add_edit(work, given, "animation.turntable.degrees", "360");
}

const option animation_options[] = {
    {"--turntable", "N", "One full turn in N frames, which loop", edit_turntable},
    {"--spin", "WHAT", "What a turntable moves: camera or subject", edit_name,
     .scene_path = "animation.turntable.spin"},
    {"--clip", "NAME", "Play a model's animation: a name, an index or all", edit_name,
     .scene_path = "animation.clip"},
    {"--time", "SECONDS", "Show only this moment", edit_value, .scene_path = "animation.time"},
    {"--fps", "N", "Frames a second", edit_value, .scene_path = "animation.fps"},
    {0},
};
